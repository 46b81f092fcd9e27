"""Labelled claims as cases, in each way that a claim can meet its evidence, or fail to."""

import argparse
import gzip
import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ..evidence.importers import read_evidence
from ..evidence.ingest import add_evidence
from ..schemas import Evidence
from ..schemas.base import digest
from ..streams.resources import Resources
from ..verification.finding import Case
from .cases import cases_of
from .examples import Example

Part = Literal["fit", "report"]
Setting = Literal["brought", "retrieved", "removed"]
Row = dict[str, Any]

# The most claims taken from each set, unless the caller says. One with no train file has its dev halved.
SETS: dict[str, dict[Part, int]] = {
    "fever": {"fit": 1_200, "report": 800},
    "scifact": {"fit": 200, "report": 165},
    "feverous": {"fit": 250, "report": 300},
    "averitec": {"fit": 128, "report": 128},
}
_POOLED = ("check_covid",)  # it has no corpus, so all its claims' evidence makes one
_FOLDS = 8
_BATCH = 50


@dataclass(frozen=True)
class Batch:
    setting: Setting
    rows: Sequence[Row]

    def cases(self, resources: Resources) -> list[Case]:
        left_out: Row = {} if self.setting == "brought" else {"evidence": None}
        return cases_of([Example(row["id"], row["text"], 0, row | left_out) for row in self.rows], resources)


@dataclass(frozen=True)
class LabelledCase:
    source: str
    part: Part
    setting: Setting
    label: str
    case: Case


def parser_for(description: str | None, sets: Collection[str]) -> argparse.ArgumentParser:
    """For a command that reads these sets."""

    def folder_of_sets(path: str) -> Path:
        for name in sets:
            if not (file := Path(path, name, "dev.jsonl.gz")).is_file():
                raise argparse.ArgumentTypeError(f"there is no {file}")
        return Path(path)

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=folder_of_sets, help=f"holds the folders {', '.join(sets)}")
    return parser


def labelled_cases(folder: Path, resources: Resources) -> list[LabelledCase]:
    """All of a set's cases at once, for a method that does no searching of its own."""
    return [
        LabelledCase(folder.name, part, batch.setting, row["label"], case)
        for part, most in SETS[folder.name].items()
        for batch in batches(folder, part, most, resources)
        for row, case in zip(batch.rows, batch.cases(resources), strict=True)
    ]


def batches(folder: Path, part: Part, most: int, resources: Resources) -> Iterator[Batch]:
    """Use each before asking for the next: the index holds what that batch's setting calls for."""
    rows = _part(folder, part)[:most]
    yield from _cut("brought", rows)
    if not (documents := _corpus(folder)):
        return
    add_evidence(resources.index, resources.encoder, documents, folder.name)
    yield from _cut("retrieved", rows)
    for fold in range(_FOLDS):  # few articles are out at a time, so the index stays full of near misses
        titled = [row for row in rows if isinstance(row["evidence"], list)]
        chosen = [row for row in titled if int(digest(row["evidence"][0]["title"]), 16) % _FOLDS == fold]
        titles = {passage["title"] for row in chosen for passage in row["evidence"]}
        entries = resources.index.with_ids([each.id for each in documents if each.title in titles])
        resources.index.remove([entry.key for entry in entries])
        yield from _cut("removed", chosen)
        resources.index.put(entries)


def _cut(setting: Setting, rows: Sequence[Row]) -> Iterator[Batch]:
    return (Batch(setting, rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH))


def _part(folder: Path, part: Part) -> list[Row]:
    dev, train = _rows(folder / "dev.jsonl.gz"), folder / "train.jsonl.gz"
    fit, report = (_rows(train), dev) if train.exists() else (dev[::2], dev[1::2])
    return fit if part == "fit" else report


def _corpus(folder: Path) -> list[Evidence]:
    """Of SciFact's abstracts, only those that a claim cites: the others would take longest to index."""
    if folder.name in _POOLED:
        rows = _rows(folder / "train.jsonl.gz") + _rows(folder / "dev.jsonl.gz")
        return [Evidence(id=digest(text), text=text) for text in dict.fromkeys(r["evidence"] for r in rows)]
    if not (file := folder / "corpus.jsonl.gz").exists():
        return []
    documents = [found for found in read_evidence(file) if isinstance(found, Evidence)]
    if folder.name != "scifact":
        return documents
    rows = _rows(folder / "train.jsonl.gz") + _rows(folder / "dev.jsonl.gz")
    cited = {passage["id"] for row in rows for passage in row["evidence"]}
    return [document for document in documents if document.id in cited]


def _rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return sorted(map(json.loads, lines), key=lambda row: digest(row["id"]))
