"""The public data sets, and which of their rows may be trained on."""

import gzip
import json
import random
import re
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from ....schemas import SetupError
from ....text.normalise import normalise

Item = TypeVar("Item")
Row = dict[str, Any]

# The rows before this one are kept for tuning and benchmarks.
FIRST_TRAINING_CHATTER = 30_000
_SHARED_WORDS = 7


def sample(items: Sequence[Item], count: int) -> list[Item]:
    """The same choice every time, and a larger sample holds every smaller one."""
    shuffled = list(items)
    random.Random(0).shuffle(shuffled)
    return shuffled[:count]


def phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", normalise(text).lower())
    return {tuple(words[i : i + _SHARED_WORDS]) for i in range(max(1, len(words) - _SHARED_WORDS + 1))}


class Corpus:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def rows(self, name: str) -> list[Row]:
        path = self._folder / f"{name}.jsonl.gz"
        if not path.is_file():
            raise SetupError(f"{path} is missing. docs/training.md lists the data sets and their layout.")
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def training(self, name: str, one_in: int = 20) -> list[Row]:
        """A set's train split, less its tuning slice and any text that its other splits repeat."""
        scored = {row["text"] for row in self.scoring(name)}
        rows = self.rows(f"detect/{name}/train")
        return [row for row in rows if not _in_slice(row, one_in) and row["text"] not in scored]

    def tuning(self, name: str, one_in: int = 20) -> list[Row]:
        return [row for row in self.rows(f"detect/{name}/train") if _in_slice(row, one_in)]

    def scoring(self, name: str) -> list[Row]:
        """Dev, with dev-test where the set has one."""
        rows = self.rows(f"detect/{name}/dev")
        if (self._folder / "detect" / name / "devtest.jsonl.gz").exists():
            rows += self.rows(f"detect/{name}/devtest")
        return rows

    def chatter(
        self, *, captions: bool, start: int = FIRST_TRAINING_CHATTER, stop: int | None = None
    ) -> list[str]:
        """Photo captions, nearly all easy, or the other tweets, of which many do claim something."""
        return [row["text"] for row in self._tweets[start:stop] if row["id"].startswith("emoji") == captions]

    def checked_claims(self, publisher: str) -> list[str]:
        """Claims that fact-checkers took up, less those that any post or scored debate sentence repeats."""
        posts = self.rows(f"verify/{publisher}/train") + self.rows(f"verify/{publisher}/dev")
        matched = {match for post in posts for match in post["matches"]}
        scored = {p for row in posts + self.scoring("ct24_checkworthy") for p in phrases(row["text"])}
        return [
            row["text"]
            for row in self.rows(f"verify/{publisher}/factchecks")
            if row["id"] not in matched and 15 < len(row["text"]) < 160 and not phrases(row["text"]) & scored
        ]

    def texts(self, name: str) -> list[str]:
        return [row["text"] for row in self.rows(name)]

    @cached_property
    def _tweets(self) -> list[Row]:
        return self.rows("inputs/chatter/tweets")


def _in_slice(row: Row, one_in: int) -> bool:
    # By id, so that sets which label the same texts hold back the same ones.
    return zlib.crc32(row["id"].encode()) % one_in == 0
