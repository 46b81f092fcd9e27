"""Does a search server agree with the embedded index, and how fast is each?

`python -m benchmarks.back_ends DATA URL`, where `make servers` gives a URL. The indices
claimstream-benchmark-* are left on the server, for the next run.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import mean

from claimstream.cli.importing import import_paths
from claimstream.evidence.embedded import EmbeddedIndex
from claimstream.evidence.retrieval import Retriever
from claimstream.schemas import Post
from claimstream.streams import Monitor

from .workload import planted_and_chatter, rows

EVIDENCE = ("snopes/factchecks", "politifact/factchecks", "fever/corpus")
BATCH = 32
DEPTH = 40  # as verification asks for


def fill(data: Path, embedded: Monitor, server: Monitor) -> None:
    """The same entries in both, encoded once."""
    source, target = embedded.resources.index, server.resources.index
    paths = [data / f"verify/{name}.jsonl.gz" for name in EVIDENCE]
    import_paths(embedded.resources, paths)
    if source.collections() != target.collections():
        ids = [row["id"] for path in paths for row in rows(path)]
        for start in range(0, len(ids), 1_000):
            if not target.with_ids(ids[start : start + 1_000][-1:]):
                target.put(source.with_ids(ids[start : start + 1_000]))


def compare_retrieval(texts: list[str], embedded: Monitor, server: Monitor) -> None:
    encoder = embedded.resources.encoder
    vectors = encoder.encode(texts)
    by_clusters = EmbeddedIndex(embedded.resources.settings.home / "evidence", exact_limit=0)
    indices = {
        "embedded": embedded.resources.index,
        "clusters": by_clusters,
        "server": server.resources.index,
    }
    print(f"{len(texts)} queries of {mean(len(text.split()) for text in texts):.0f} words on average")
    exact: list[list[str]] = []
    for name, index in indices.items():
        retriever, top = Retriever(index, encoder), []
        retriever.search(texts[:BATCH], DEPTH, fact_checks=True, vectors=vectors[:BATCH])
        started = time.perf_counter()
        for part in (slice(start, start + BATCH) for start in range(0, len(texts), BATCH)):
            found = retriever.search(texts[part], DEPTH, fact_checks=True, vectors=vectors[part])
            top += [[hit.entry.key for hit in hits[:5]] for hits in found]
        milliseconds = (time.perf_counter() - started) * 1_000 / len(texts)
        exact = exact or top
        pairs = list(zip(exact, top, strict=True))
        print(
            f"{name:>9}: {milliseconds:.1f} ms a query;"
            f" same first hit {mean(a[0] == b[0] for a, b in pairs):.1%},"
            f" same five in order {mean(a == b for a, b in pairs):.1%}"
        )


def compare_verdicts(texts: list[str], embedded: Monitor, server: Monitor) -> None:
    posts = [Post(id=str(n), text=text) for n, text in enumerate(texts)]
    ours, theirs = (
        {each.id: (each.verdict, each.method, each.evidence[:1]) for each in monitor.watch(posts)}
        for monitor in (embedded, server)
    )
    claims = ours.keys() | theirs.keys()
    pairs = [(ours.get(id_, ()), theirs.get(id_, ())) for id_ in claims]
    print(
        f"{len(posts)} posts, {len(claims)} claims,"
        f" {sum(each[0] != 'unverified' for each in ours.values())} decided:"
        f" same verdict and method {mean(a[:2] == b[:2] for a, b in pairs):.1%},"
        f" and the same first evidence too {mean(a == b for a, b in pairs):.1%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("url")
    parser.add_argument("--work", type=Path, help="keep the embedded index here, for the next run")
    parser.add_argument("--only", choices=["retrieval", "verdicts"])
    arguments = parser.parse_args()
    planted, chatter = planted_and_chatter(arguments.data, "dev")
    claims = planted + rows(arguments.data / "verify/politifact/dev.jsonl.gz")
    others = rows(arguments.data / "verify/fever/dev.jsonl.gz")[:100] + chatter[:500]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Monitor(arguments.work or Path(scratch), search_url="") as embedded,
        Monitor(Path(scratch), search_url=arguments.url, search_prefix="claimstream-benchmark") as server,
    ):
        fill(arguments.data, embedded, server)
        if arguments.only != "verdicts":
            compare_retrieval([row["text"] for row in claims], embedded, server)
        if arguments.only != "retrieval":
            compare_verdicts([row["text"] for row in claims + others], embedded, server)


if __name__ == "__main__":
    main()
