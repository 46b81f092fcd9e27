"""Scores the method on other people's sentences, with the ten exports and the 325 indicators loaded."""

import argparse
import gzip
import json
import random
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from claimstream.verification.methods.statistics.method import Statistics

from .score import case_of, resources_with

Row = dict[str, Any]

# PolitiFact does not say where a claim was made. These speak of the whole country.
NATIONAL = {
    *("Barack Obama", "Donald Trump", "Joe Biden", "Hillary Clinton", "Bill Clinton", "Bernie Sanders"),
    *("Mitt Romney", "John McCain", "Mike Pence", "Paul Ryan", "Nancy Pelosi", "John Boehner"),
}
RATINGS = {"true": "supported", "mostly-true": "supported", "false": "refuted", "pants-fire": "refuted"}
FALSIFIED_BY = 1.6


def read(path: Path) -> Iterator[Row]:
    with gzip.open(path) as lines:
        yield from map(json.loads, lines)


def politifact(data: Path, part: str) -> Iterator[Row]:
    """Halved by a hash of the id. The label is PolitiFact's rating, which also weighs context."""
    for row in read(data / "verify/politifact/factchecks.jsonl.gz"):
        if zlib.crc32(str(row["id"]).encode()) % 2 == (part == "dev"):
            yield {
                "id": row["id"],
                "text": re.sub(r'^Says (?:that )?|["“”]', "", row["text"]),
                "date": row.get("claim_date") or row.get("date"),
                "speaker": row.get("speaker"),
                "place": "United States" if row.get("speaker") in NATIONAL else None,
                "label": RATINGS.get(row["rating"], "mixed"),
            }


def web(data: Path, part: str) -> Iterator[Row]:
    """Sentences that quote a published figure, taken as true, and each again with that figure falsified."""
    for row in read(data / f"pairs/statistical_claims/{part}.jsonl.gz"):
        if row["label"] != 1:
            continue
        claim = {"id": row["id"], "text": row["text"], "date": "2014-06-01"}
        yield claim | {"label": "supported"}
        for found in re.finditer(r"\d[\d,]*(?:\.\d+)?(?<!,)", row["text"]):
            said = float(found[0].replace(",", ""))
            if any(abs(said * scale - row["value"]) < 0.01 * row["value"] for scale in (1, 1e6, 1e9, 1e12)):
                false = f"{said * FALSIFIED_BY:,.{len(found[0].partition('.')[2])}f}"
                yield claim | {"text": row["text"].replace(found[0], false, 1), "label": "refuted"}
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of verify/ and pairs/")
    parser.add_argument("source", choices=["politifact", "web"])
    parser.add_argument("--part", choices=["train", "dev"], default="dev")
    parser.add_argument("--show", action="store_true", help="list each verdict that differs from its label")
    parser.add_argument("--sample", type=int, help="so many of them, drawn with a fixed seed")
    options = parser.parse_args()
    rows = list({"politifact": politifact, "web": web}[options.source](options.data, options.part))
    if options.sample:
        rows = random.Random(0).sample(rows, min(options.sample, len(rows)))
    with resources_with([options.data / "verify/statistics", options.data / "pairs/world_bank"]) as resources:
        start = time.process_time()
        findings = Statistics(resources).decide([case_of(row, None) for row in rows])
        print(f"{len(rows):,} claims, {1000 * (time.process_time() - start) / len(rows):.1f} ms each")
    tally: Counter[tuple[str, str]] = Counter()
    for row, finding in zip(rows, findings, strict=True):
        label = finding.label if finding else "unverified"
        tally[row["label"], label] += 1
        if options.show and finding and label not in (row["label"], "unverified"):
            print(f"{row['label']} -> {label}: {row['date']} {row['text']}\n    {finding.explanation}")
    for (gold, label), count in sorted(tally.items()):
        print(f"labelled {gold}, found {label}: {count:,}")


if __name__ == "__main__":
    main()
