"""Scores the statistics method on labelled claims, or lists its verdicts on unlabelled ones."""

import argparse
import math
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from claimstream.cli.importing import import_paths
from claimstream.evidence.statistics.ingest import add_series
from claimstream.files import JsonValue, parse_date, read_json
from claimstream.schemas import Claim
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.verification.finding import Case
from claimstream.verification.methods.statistics.method import Statistics

from .world_bank import indicators


def share(count: int, total: int) -> str:
    """With its 95% Wilson interval."""
    if not total:
        return "none"
    rate, z = count / total, 1.96
    middle, width = (
        rate + z * z / (2 * total),
        z * math.sqrt((rate * (1 - rate) + z * z / (4 * total)) / total),
    )
    low, high = ((middle + sign * width) / (1 + z * z / total) for sign in (-1, 1))
    return f"{count}/{total} = {rate:.1%} ({low:.1%} to {high:.1%})"


def case_of(row: dict[str, str], date: str | None) -> Case:
    claim = Claim(
        id=str(row["id"]),
        post_id="",
        post_key="",
        text=row["text"],
        previous=row.get("previous"),
        speaker=row.get("speaker"),
        place=row.get("place") or row.get("country"),
        posted_at=parse_date(row.get("date") or date),
    )
    return Case(claim, (), ())


@contextmanager
def resources_with(tables: Sequence[Path]) -> Iterator[Resources]:
    """A new home with these files and folders, of which one may be the development data's `world_bank`."""
    with (
        tempfile.TemporaryDirectory() as home,
        Resources(load_settings(home=home, search_url="")) as resources,
    ):
        for path in tables:
            if (path / "indicators.jsonl.gz").exists():
                add_series(resources.index.series, indicators(path), "indicators")
            else:
                import_paths(resources, [path])
        yield resources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--date", help="for claims that have none")
    parser.add_argument("--show", action="store_true", help="list each verdict that differs from its label")
    options = parser.parse_args()
    rows = [item.value for item in read_json(options.claims) if isinstance(item, JsonValue)]
    with resources_with(options.tables) as resources:
        start = time.process_time()
        findings = Statistics(resources).decide([case_of(row, options.date) for row in rows])
        print(f"{len(rows):,} claims, {1000 * (time.process_time() - start) / len(rows):.2f} ms each")
    tally: Counter[tuple[str, str, str]] = Counter()
    for row, finding in zip(rows, findings, strict=True):
        gold, label = row.get("label", "unverified"), finding.label if finding else "unverified"
        tally[row.get("kind", ""), gold, label] += 1
        if options.show and gold != label:
            print(
                f"{row['id']} {gold} -> {label}: {row['text']}\n    {finding.explanation if finding else ''}"
            )

    def count(wanted) -> int:  # noqa: ANN001
        return sum(number for key, number in tally.items() if wanted(*key))

    if "label" not in rows[0]:
        print(
            "Verdicts:",
            {
                label: count(lambda _, __, got, label=label: got == label)
                for label in ("supported", "refuted")
            },
        )
        return
    right = count(lambda _, gold, got: gold == got != "unverified")
    print("Right when decisive:", share(right, count(lambda _, __, got: got != "unverified")))
    for kind in (None, *sorted({kind for kind, gold, _ in tally if kind and gold != "unverified"})):
        decidable = [key for key in tally.elements() if key[1] != "unverified" and kind in (None, key[0])]
        print(
            f"Decided, {kind or 'all'}:",
            share(sum(key[2] != "unverified" for key in decidable), len(decidable)),
        )
    kept = count(lambda _, gold, got: gold == got == "unverified")
    print("Rightly left unverified:", share(kept, count(lambda _, gold, __: gold == "unverified")))


if __name__ == "__main__":
    main()
