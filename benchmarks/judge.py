"""Scores verdicts from passages on the dev parts of public sets: `python -m benchmarks.judge DATA`.

A claim meets its evidence in three ways: brought with it, retrieved from the set's corpus, and not at all,
with its own articles taken out of that corpus.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from claimstream.lab.labelled_cases import batches
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings

_PAIRS = ("vitaminc", "fool_me_twice", "factcheck_bench", "check_covid", "averitec")
SETS = (*(f"pairs/{name}" for name in _PAIRS), "verify/fever", "verify/scifact")
_DECISIVE = ("supported", "refuted")


def summary(outcomes: Sequence[tuple[str, str]]) -> str:
    """Of pairs of label and verdict."""
    shares = (
        [verdict == label for label, verdict in outcomes if verdict in _DECISIVE],
        [verdict == label for label, verdict in outcomes if label in _DECISIVE],
        [verdict == "refuted" for label, verdict in outcomes if label == "supported"],
        [verdict in _DECISIVE for _, verdict in outcomes],
    )
    return " | ".join(f"{sum(each)}/{len(each)}, {sum(each) / max(1, len(each)):.1%}" for each in shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS, metavar="FOLDER")
    parser.add_argument("--claims", type=int, default=10_000, metavar="N", help="at most so many of each set")
    parser.add_argument("--method", default="entailment")
    asked = parser.parse_args()
    print("Set | Evidence | Right when decisive | Decided rightly | True called false | Decisive")
    for name in asked.sets:
        outcomes: dict[str, list[tuple[str, str]]] = defaultdict(list)
        with tempfile.TemporaryDirectory() as home, Resources(load_settings(home=home)) as resources:
            verifier = resources.new_verifier(asked.method)
            for batch in batches(asked.data / name, "report", asked.claims, resources):
                findings = verifier.judge(batch.cases(resources))
                outcomes[batch.setting] += [
                    (row["label"], finding.label) for row, finding in zip(batch.rows, findings, strict=True)
                ]
        for setting, each in outcomes.items():
            print(f"{name} | {setting} | {summary(each)}", flush=True)


if __name__ == "__main__":
    main()
