"""Scores and times both quantity methods: `python benchmarks/quantities/score.py QUANTEMP_FILE`."""

import argparse
import gzip
import json
import sys
import time
import zlib
from pathlib import Path
from typing import Any

from claimstream.lab.examples import Example
from claimstream.lab.quantities import Quantities
from claimstream.text.quantities import METHODS, QuantityFinder, load_quantity_finder

TIMED_SENTENCES = 2000
HOSTILE = ("1,", "1 ", "one hundred and ", "$", "a1", "5 May ", "a.")


def labelled_examples(part: str, texts: dict[str, str]) -> list[Example]:
    examples = []
    for number, line in enumerate(Path(__file__).with_name(f"{part}.jsonl").read_text().splitlines(), 1):
        row = json.loads(line)
        text = texts.get(row["id"], "")
        if zlib.crc32(text.encode()) != row["crc32"]:
            sys.exit(f"{row['id']} is missing from the file, or is not the text that was labelled.")
        examples.append(Example(row["id"], text, number, row))
    return examples


def print_scores(name: str, examples: list[Example], found: list[list[dict[str, Any]]]) -> None:
    task = Quantities()
    figures = task.figures([task.answer(row) for row in examples], [{"quantities": row} for row in found])
    print(f"{name:30}", *(f"{f.name} {f.value:.3f} ({f.low:.3f} to {f.high:.3f}) " for f in figures))


def cpu_seconds(finder: QuantityFinder, texts: list[str]) -> float:
    started = time.process_time()
    for first in range(0, len(texts), 64):
        finder.find(texts[first : first + 64])
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quantemp", help="QuanTemp's train claims, as gzipped JSON lines with id and text")
    parser.add_argument("--part", choices=["held_out", "tune"], default="held_out")
    arguments = parser.parse_args()
    with gzip.open(arguments.quantemp, "rt", encoding="utf-8") as lines:
        texts = {row["id"]: row["text"] for row in map(json.loads, lines)}
    examples = labelled_examples(arguments.part, texts)
    print(f"{len(examples)} model-labelled sentences")

    for method in METHODS:
        finder = load_quantity_finder(method)
        found = [[q.model_dump(mode="json") for q in row] for row in finder.find([e.text for e in examples])]
        print_scores(method, examples, found)
        if method == "q2fc":  # it marks words of change by design, and the guideline does not
            print_scores(
                "q2fc, less words of change",
                examples,
                [[q for q in row if q["kind"] != "change"] for row in found],
            )
        timed = list(texts.values())[:TIMED_SENTENCES]
        print(f"{method}: {len(timed) / cpu_seconds(finder, timed):.0f} sentences a second of processor time")

    finder = load_quantity_finder()
    finder.find(["3 loads of the tagger"])
    for piece in HOSTILE:
        short, long = (cpu_seconds(finder, [piece * (size // len(piece))]) for size in (5_000, 20_000))
        print(f"{piece!r} repeated: {long:.3f} s for 20,000 characters, {long / short:.1f} times 5,000")


if __name__ == "__main__":
    main()
