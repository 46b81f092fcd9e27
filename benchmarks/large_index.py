"""The embedded index at a tenth and at full size: `python -m benchmarks.large_index [PASSAGES]`.

The passages are made up. A million take 2.3 GB of disk. Times are the processor's, through the retriever, for
queries that are encoded already.
"""

import argparse
import json
import multiprocessing
import shutil
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
import psutil

from claimstream.claims.queries import searchable
from claimstream.evidence.embedded import EmbeddedIndex
from claimstream.evidence.index import Entry, Vectors
from claimstream.evidence.ingest import BATCH
from claimstream.evidence.retrieval import Retriever
from claimstream.models.encoder import DIMENSIONS, Encoder
from claimstream.schemas import Evidence

from .made_up_passages import Writer
from .workload import planted_and_chatter

DEPTH = 40  # as verification asks for
QUERIES = 512
QUERIES_AT_ONCE = 32
RECALL_DEPTHS = (1, 10, DEPTH)
MB = 1e6


class Queries(NamedTuple):
    texts: Sequence[str]
    vectors: Vectors

    def part(self, start: int, size: int) -> "Queries":
        return Queries(self.texts[start : start + size], self.vectors[start : start + size])


def build(folder: Path, size: int) -> None:
    """In the importer's batches, which decide how the word index is split into segments."""
    shutil.rmtree(folder, ignore_errors=True)
    writer, seconds = Writer(seed=0), 0.0
    with closing(EmbeddedIndex(folder)) as index:
        index.use_encoder(Encoder.name, DIMENSIONS)
        for start in range(0, size, BATCH):
            rows = zip(map(str, range(start, size)), *writer.passages(BATCH), strict=False)
            entries = [
                Entry(key, "made-up", Evidence(id=key, text=text), vector) for key, text, vector in rows
            ]
            started = time.process_time()
            index.put(entries)
            seconds += time.process_time() - started
    (folder / "built.json").write_text(json.dumps({"seconds": seconds}))


def seconds_to_search(retriever: Retriever, queries: Queries, at_once: int) -> float:
    started = time.process_time()
    for start in range(0, len(queries.texts), at_once):
        texts, vectors = queries.part(start, at_once)
        retriever.search(texts, DEPTH, fact_checks=False, vectors=vectors)
    return time.process_time() - started


def milliseconds_a_query(retrievers: Sequence[Retriever], queries: Queries, at_once: int) -> list[float]:
    """The indexes take turns, so that both see the same machine."""
    turns = [
        [seconds_to_search(retriever, queries.part(start, 128), at_once) for retriever in retrievers]
        for start in range(0, QUERIES, 128)
    ]
    return list(np.sum(turns, axis=0) * 1_000 / QUERIES)


def recall(index: EmbeddedIndex, queries: Queries) -> list[float]:
    """The share of the nearest passages, by a scan of every vector, that the index finds."""
    keys: list[str] = []
    scores, nearest = np.empty((len(queries.texts), 0)), np.empty((len(queries.texts), 0), int)
    entries = index.added_between(0, index.mark())
    while page := list(islice(entries, 10_000)):
        block = queries.vectors @ np.array([entry.vector for entry in page]).T
        places = np.argpartition(-block, min(DEPTH, len(page) - 1))[:, :DEPTH]
        scores = np.hstack([scores, np.take_along_axis(block, places, 1)])
        nearest = np.hstack([nearest, places + len(keys)])
        keys += [entry.key for entry in page]
    exact = [[keys[place] for place in row] for row in np.take_along_axis(nearest, np.argsort(-scores), 1)]
    found = index.search(*queries, DEPTH, fact_checks=False)
    ours = [[entry.key for entry, _ in each.by_meaning] for each in found]
    return [overlap(ours, exact, depth) for depth in RECALL_DEPTHS]


def overlap(ours: Sequence[Sequence[str]], exact: Sequence[Sequence[str]], depth: int) -> float:
    return mean(len({*a[:depth]} & {*b[:depth]}) / depth for a, b in zip(ours, exact, strict=True))


def row(name: str, values: Sequence[float], form: str, *, ratio: bool = False) -> None:
    cells = "".join(f"{value:>12{form}}" for value in values)
    print(f"{name:<38}{cells}" + (f"{values[1] / values[0]:>8.2f} times" if ratio else ""), flush=True)


def compare_sizes(work: Path, size: int) -> None:
    sizes = size // 10, size
    folders = [work / str(each) for each in sizes]
    # In another process, whose memory is not counted.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as builder:
        for folder, each in zip(folders, sizes, strict=True):
            if not (folder / "built.json").exists():
                builder.submit(build, folder, each).result()
    writer = Writer(seed=1)
    warm_up, singles, batched = (Queries(*writer.queries(QUERIES)) for _ in range(3))
    encoder, process = Encoder(threads=1), psutil.Process()
    indexes, retrievers, starts, memory = [], [], [], []
    for folder in reversed(folders):  # the larger first, so that it pays for loading the libraries
        before = process.memory_info().rss
        indexes.insert(0, EmbeddedIndex(folder))
        retrievers.insert(0, Retriever(indexes[0], encoder))
        starts.insert(0, seconds_to_search(retrievers[0], warm_up.part(0, 1), 1))
        seconds_to_search(retrievers[0], warm_up, QUERIES_AT_ONCE)
        memory.insert(0, (process.memory_info().rss - before) / MB)

    row("Passages", sizes, ",")
    row("ms a query, one at a time", milliseconds_a_query(retrievers, singles, 1), ".2f", ratio=True)
    times = milliseconds_a_query(retrievers, batched, QUERIES_AT_ONCE)
    row(f"ms a query, {QUERIES_AT_ONCE} at a time", times, ".2f", ratio=True)
    wordless = Queries([""] * QUERIES, singles.vectors)
    times = milliseconds_a_query(retrievers, wordless, QUERIES_AT_ONCE)
    row("The same, by meaning alone", times, ".2f", ratio=True)
    for depth, *shares in zip(RECALL_DEPTHS, *(recall(index, batched) for index in indexes), strict=True):
        row(f"Found of the nearest {depth}", shares, ".1%")
    row("First query, s", starts, ".2f")
    row("Resident memory added, MB", memory, ".0f")
    row("Disk, MB", [sum(path.stat().st_size for path in each.rglob("*")) / MB for each in folders], ",.0f")
    row("Build, s", [json.loads((each / "built.json").read_text())["seconds"] for each in folders], ".0f")
    for index in indexes:
        index.close()


def compare_on_real_vectors(data: Path, home: Path) -> None:
    """The large index's search, forced on a copy of the home's fact-checks, against the exact one."""
    planted = planted_and_chatter(data, "train")[0][-QUERIES:]
    encoder, texts = Encoder(), [searchable(tweet["text"]) for tweet in planted]
    vectors = encoder.encode(texts)
    by_meaning, fused, answered = [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(home / "evidence", Path(scratch, "evidence"))
        for limit in (0, 2**62):
            with closing(EmbeddedIndex(folder, exact_limit=limit)) as index:
                found = index.search(texts, vectors, DEPTH, fact_checks=True)
                hits = Retriever(index, encoder).search(texts, DEPTH, fact_checks=True, vectors=vectors)
            by_meaning.append([[entry.key for entry, _ in each.by_meaning] for each in found])
            fused.append([[hit.entry.key for hit in each] for each in hits])
            answered.append([[hit.entry.evidence.id for hit in each] for each in hits])
    print()
    row(f"{len(texts)} real tweets, to a depth of", RECALL_DEPTHS, "")
    row("Same as exact, by meaning", [overlap(*by_meaning, depth) for depth in RECALL_DEPTHS], ".1%")
    row("Same as exact, fused", [overlap(*fused, depth) for depth in RECALL_DEPTHS], ".1%")
    for name, ids in zip(("clusters", "exact"), answered, strict=True):
        pairs = [({*tweet["matches"]}, each) for tweet, each in zip(planted, ids, strict=True)]
        shares = [mean(bool(own & {*each[:depth]}) for own, each in pairs) for depth in RECALL_DEPTHS]
        row(f"Its own fact-check found, {name}", shares, ".1%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passages", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--work", type=Path, help="keep the indexes here, for the next run")
    parser.add_argument(
        "--real",
        nargs=2,
        type=Path,
        metavar=("DATA", "HOME"),
        help="also measure recall with DATA's Snopes tweets, on the fact-checks that HOME holds",
    )
    arguments = parser.parse_args()
    if arguments.passages < 10 * DEPTH:
        parser.error(f"passages must be at least {10 * DEPTH}")
    with tempfile.TemporaryDirectory() as scratch:
        compare_sizes(arguments.work or Path(scratch), arguments.passages)
    if arguments.real:
        compare_on_real_vectors(*arguments.real)


if __name__ == "__main__":
    main()
