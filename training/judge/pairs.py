"""A claim with its evidence, as the judge is to see it."""

import gzip
import json
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from claimstream.schemas import Evidence
from claimstream.schemas.base import digest
from claimstream.verification.methods.entailment.excerpts import joint_premise, shortened

Row = dict[str, Any]

TEMPLATES = tomllib.loads(Path(__file__).with_name("templates.toml").read_text(encoding="utf-8"))
_ONE_IN = 10  # of a set's train part is held back


@dataclass(frozen=True)
class Pair:
    set: str
    group: str  # pairs of one group are never on both sides of a split
    passages: Sequence[Evidence]
    claim: str
    label: str

    @property
    def premise(self) -> str:
        return joint_premise(shortened(self.passages, self.claim))


def is_held_back(group: str) -> bool:
    """Kept out of training, for early stopping, calibration and the thresholds."""
    return int(digest("judge", group), 16) % _ONE_IN == 0


def group_of(row: Row) -> str:
    """The article, or else the claim; rows that share one passage of no article go with the passage."""
    evidence = row["evidence"]
    if isinstance(evidence, list):
        return str(evidence[0]["title"])
    return str(row.get("title") or (row["id"].rpartition("_")[0] if "kind" in row else row["text"]))


def passage(text: str, title: str = "") -> Evidence:
    return Evidence(id="", title=title, text=text)


def passages_of(row: Row) -> list[Evidence]:
    if isinstance(evidence := row["evidence"], list):
        return [passage(each["text"], each["title"]) for each in evidence]
    return [passage(evidence, row.get("title", ""))]


def rows_in(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
