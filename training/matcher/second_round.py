"""Rows for a short second round: `python -m training.matcher.second_round WORK OUT`.

It teaches the comments that people put around a claim, with a sample of the first round's rows in WORK.
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.workload import Row, as_file
from claimstream.claims.utterances import utterance_on
from claimstream.models.matcher import Asked
from claimstream.schemas.base import digest
from training.matcher.corpus import Pair
from training.matcher.posts import written

# The post's field, the claim's, the label, and the share of groups that give such a pair.
_PAIRS = (
    ("commented", "claim", "asserts", 1.0),
    ("wrapped", "claim", "asserts", 0.6),
    ("reworded", "wrapped", "asserts", 0.6),
    ("knocked_down", "claim", "denies", 1.0),
    ("twin", "claim", "unrelated", 0.7),
    ("claim", "twin", "unrelated", 0.5),
    ("twin", "commented", "unrelated", 0.2),
)
_OWN_SENTENCE = 0.35
_AGAIN = {
    "doubts": 1.0,
    "tone": 0.8,
    "sayings": 1.0,
    "snopes": 1.0,
    "politifact": 0.8,
    "tsd_ct": 0.6,
    "post_claims": 0.6,
    "mined": 0.3,
    "written": 0.15,
    "lasting": 0.12,
    "contrast-question": 0.3,
    "contrast-debunk": 0.3,
}
_AGAIN_OF_OTHERS = 0.07


def pairs(chance: random.Random) -> Iterator[Pair]:
    for row in written("wrappers.jsonl"):
        claim = row["claim"]
        for post, known, label, share in _PAIRS:
            if chance.random() < share:
                yield Pair("wrappers", post, claim, Asked(utterance_on(row[post], claim), row[known]), label)
        if chance.random() < _OWN_SENTENCE:
            said = utterance_on(row[chance.choice(("commented", "wrapped"))], claim)
            yield Pair("wrappers", "own", claim, Asked(said, said.sentence), "asserts")
        for thread, label in (("endorsed", "asserts"), ("listed_as_myth", "denies")):
            if thread in row:
                parent, reply = row[thread]
                yield Pair(
                    "wrappers", thread, claim, Asked(utterance_on(reply, claim, None, parent), claim), label
                )


def main(work: Path, out: Path) -> None:
    chance = random.Random(0)
    new = list(pairs(chance))
    out.mkdir(parents=True, exist_ok=True)
    for part in ("train", "dev"):
        first: list[Row] = list(map(json.loads, (work / f"{part}.jsonl").read_bytes().splitlines()))
        again = [
            row
            for row in first
            if chance.random() < (0.4 if part == "dev" else _AGAIN.get(row["set"], _AGAIN_OF_OTHERS))
        ]
        own = [pair.as_row() for pair in new if (digest(pair.group) < "10") == (part == "dev")]
        as_file(out / f"{part}.jsonl", own + again)
        print(part, len(own), "new and", len(again), "again")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
