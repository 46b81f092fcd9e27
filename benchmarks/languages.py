"""The cascade in seven languages: `python -m benchmarks.languages DATA --work FOLDER`.

The claims of `post_claims_multilingual` and `austr` are indexed as fact-checks rated false, beside those of
Snopes and PolitiFact. That takes some minutes, so FOLDER keeps the index for the next run.
"""

import argparse
import logging
import random
import resource
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.matching.score import by_post, inherited, share
from benchmarks.scoring import EVIDENCE_COUNTED, OPPOSITE
from benchmarks.workload import Row, fact_check_files, mix_of, rows, warm_up_posts
from claimstream.evidence.ingest import add_evidence
from claimstream.schemas import Evidence, Verdict
from claimstream.schemas.base import digest
from claimstream.streams.monitor import Monitor

OTHERS = ("es", "pt", "fr", "de", "ar", "hi")
ALL = ",".join(("en", *OTHERS))
PAIRS = "post_claims_multilingual"
PLANTED_SHARE = 0.02


def rows_of(data: Path, name: str, split: str, most: int | None = None) -> list[Row]:
    """In the six languages, shuffled, and at most so many of each."""
    found = rows(data / f"languages/{name}/{split}.jsonl.gz")
    random.Random(0).shuffle(found)
    found = [row | {"id": f"{name}/{split}/{number}"} for number, row in enumerate(found)]
    return [row for lang in OTHERS for row in [each for each in found if each["lang"] == lang][:most]]


def id_of_claim(row: Row) -> str:
    return digest(row["claim"])


def prepare(data: Path, work: Path) -> Path:
    """Returns the home. No fact-check declares its language."""
    home, imported = work / "home", work / "imported"
    with Monitor(home, languages=ALL) as monitor:
        resources = monitor.resources
        if not resources.index.collections():
            for path in fact_check_files(data):
                monitor.add_evidence(path)
        if not imported.exists():
            pairs = (
                row
                for name in (PAIRS, "austr")
                for split in ("train", "dev")
                for row in rows_of(data, name, split)
            )
            checks = (Evidence(id=id_of_claim(row), text=row["claim"], rating="False") for row in pairs)
            add_evidence(resources.index, resources.encoder, checks, "claims")
            imported.touch()
        assert resources.multilingual_index
        resources.multilingual_index.catch_up()
    return home


@contextmanager
def on_a_copy(home: Path, languages: str) -> Iterator[Monitor]:
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("evidence", "multilingual"):
            shutil.copytree(home / folder, Path(scratch, folder))
        with Monitor(scratch, languages=languages) as monitor:
            yield monitor


def first_five(verdicts: Sequence[Verdict]) -> list[str]:
    """Of the whole post, however many sentences it has: by reciprocal rank, summed over its verdicts."""
    votes: dict[str, float] = defaultdict(float)
    for verdict in verdicts:
        for rank, evidence in enumerate(verdict.evidence, 1):
            votes[evidence.id] += 1 / rank
    return sorted(votes, key=lambda id_: -votes[id_])[:EVIDENCE_COUNTED]


def posts(monitor: Monitor, pairs: Sequence[Row]) -> None:
    found = by_post(monitor, pairs)
    for lang in (*OTHERS, "all"):
        own = [row for row in pairs if lang in (row["lang"], "all")]
        share(f"{lang}: claim among five", [id_of_claim(row) in first_five(found[row["id"]]) for row in own])
    share("reach verification", [bool(found[row["id"]]) for row in pairs])
    taken = [(id_of_claim(row), inherited(found[row["id"]])) for row in pairs]
    share("inherit their claim's rating", [own in ids for own, ids in taken])
    share("inherit only another claim's", [bool(ids) and own not in ids for own, ids in taken])


def denials(monitor: Monitor, pairs: Sequence[Row]) -> None:
    found = by_post(monitor, pairs)
    for label in ("denies", "unrelated", "asserts"):
        own = [row for row in pairs if row["label"] == label]
        share(f"austr {label}: inherit a rating", [bool(inherited(found[row["id"]])) for row in own])


def chatter(monitor: Monitor, tweets: Sequence[Row]) -> None:
    found = by_post(monitor, tweets)
    share("chatter flagged", [bool(found[row["id"]]) for row in tweets])
    decided = [[each for each in found[row["id"]] if each.verdict in OPPOSITE] for row in tweets]
    share("chatter given a decisive verdict", list(map(bool, decided)))
    for verdict in (each for verdicts in decided for each in verdicts):
        print(f"  {verdict.text!r}\n    {verdict.evidence[0].text!r}")


def mixed_stream(data: Path, split: str, count: int) -> list[Row]:
    """Half is the English mix. The rest is the six others in equal shares, with as many checked posts."""
    each = count // 2 // len(OTHERS)
    planted = max(1, round(each * PLANTED_SHARE))
    stream = [
        *mix_of(data, count // 2, split).posts,
        *rows_of(data, "chatter", split, each - planted),
        *rows_of(data, PAIRS, split, planted),
    ]
    random.Random(0).shuffle(stream)
    return stream


def posts_a_second(monitor: Monitor, warm_up: Sequence[Row], stream: Sequence[Row]) -> float:
    """Of the processor's time, which other work on the machine changes least."""
    by_post(monitor, warm_up)
    started = time.process_time()
    by_post(monitor, stream)
    return len(stream) / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["speed", "posts", "denials", "chatter"])
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument(
        "--split", choices=["train", "dev"], default="dev", help="tune on train, report on dev"
    )
    parser.add_argument("--most", type=int, help="rows of each language in each set")
    parser.add_argument("--stream", type=int, default=2_000, help="posts in each of the timed streams")
    asked = parser.parse_intermixed_args()
    data, split = asked.data, asked.split
    logging.basicConfig(format="%(message)s")
    logging.getLogger("claimstream.evidence.multilingual").setLevel(logging.INFO)
    home = prepare(data, asked.work)
    with on_a_copy(home, ALL) as monitor:
        if "speed" in asked.sets:  # first, while nothing of its posts is in a cache
            mixed = posts_a_second(
                monitor, mixed_stream(data, "train", 300), mixed_stream(data, "dev", asked.stream)
            )
        for name, score, source in (
            ("posts", posts, PAIRS),
            ("denials", denials, "austr"),
            ("chatter", chatter, "chatter"),
        ):
            if name in asked.sets:
                score(monitor, rows_of(data, source, split, asked.most))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    print(f"peak memory with all seven: {peak:.2f} GB", flush=True)
    if "speed" in asked.sets:
        with on_a_copy(home, "en") as monitor:
            alone = posts_a_second(monitor, warm_up_posts(data), mix_of(data, asked.stream).posts)
        print(f"posts a second: {mixed:.0f} mixed, {alone:.0f} English alone, ratio {mixed / alone:.2f}")


if __name__ == "__main__":
    main()
