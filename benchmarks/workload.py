"""The posts and the evidence that the benchmarks of the whole cascade share."""

import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# The rows of the chatter file for each split. The detectors train on later ones.
CHATTER = {"dev": slice(0, 20_000), "train": slice(20_000, 30_000)}
CHATTER_FILE = "inputs/chatter/tweets.jsonl.gz"
PUBLISHERS = ("snopes", "politifact")
PLANTED_SHARE = 0.02
COMMAND = (sys.executable, "-m", "claimstream.cli")

_SIGNATURE = re.compile(r"\s*—[^—]*\(@\w+\)\s+\w+ \d{1,2}, \d{2,4}\W*$")
_LINK = re.compile(r"(?:https?://|pic\.twitter\.com/)\S*")
_HANDLE = re.compile(r"@\w+")


@dataclass(frozen=True)
class Mix:
    planted: list[Row]  # each with `matches`, the ids of its fact-checks
    chatter: list[Row]

    @property
    def posts(self) -> list[Row]:
        """Shuffled, with nothing but an id and a text."""
        posts = [{"id": row["id"], "text": row["text"]} for row in self.planted + self.chatter]
        random.Random(0).shuffle(posts)
        return posts


def rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def as_file(path: Path, lines: Iterable[Row]) -> Path:
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def disguised(row: Row) -> Row:
    """Without the signature, links and handles that would tell a planted tweet from chatter."""
    text = _HANDLE.sub("@user", _LINK.sub("", _SIGNATURE.sub("", row["text"])))
    return row | {"text": text.strip()}


def planted_and_chatter(data: Path, split: str) -> tuple[list[Row], list[Row]]:
    planted = rows(data / f"verify/snopes/{split}.jsonl.gz")
    chatter = rows(data / CHATTER_FILE)[CHATTER[split]]
    return [disguised(row) for row in planted], [disguised(row) for row in chatter]


def mix_of(data: Path, posts: int, split: str = "dev") -> Mix:
    """So many posts, or fewer if the split's checked tweets run out: 2% are planted, and none repeats."""
    planted, chatter = planted_and_chatter(data, split)
    chatter_for_each = round(1 / PLANTED_SHARE) - 1
    count = min(max(1, round(posts * PLANTED_SHARE)), len(planted), len(chatter) // chatter_for_each)
    return Mix(planted[:count], chatter[: count * chatter_for_each])


def copies_of_one(mix: Mix, copies: int) -> list[Row]:
    """The planted post of middling length, gone viral: each copy has its own id and author."""
    text = sorted((row["text"] for row in mix.planted), key=len)[len(mix.planted) // 2]
    return [{"id": f"copy-{n}", "author": f"author{n}", "text": text} for n in range(copies)]


def warm_up_posts(data: Path, posts: int = 300) -> list[Row]:
    """They share no post with a dev mix, so they leave nothing of it in a cache."""
    return mix_of(data, posts, "train").posts


def fact_check_files(data: Path) -> list[Path]:
    return [data / f"verify/{publisher}/factchecks.jsonl.gz" for publisher in PUBLISHERS]


def environment(**settings: object) -> dict[str, str]:
    """These settings and none of the developer's own, which could point at somebody's server."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("CLAIMSTREAM_") or name in ("CLAIMSTREAM_CACHE", "CLAIMSTREAM_MODELS")
    }
    return kept | {f"CLAIMSTREAM_{name.upper()}": str(value) for name, value in settings.items()}


def fresh_home(data: Path, work: Path, home: Path) -> Path:
    """Fills `home` with the fact-checks and no verdicts. They are imported once, and kept in `work`."""
    kept, imported = work / "home", work / "imported"
    if not imported.exists():
        work.mkdir(parents=True, exist_ok=True)
        steps = [("evidence", "add", str(path)) for path in fact_check_files(data)]
        for step in [*steps, ("check", "Fetch the models.")]:
            subprocess.run([*COMMAND, *step], env=environment(home=kept), stdout=sys.stderr, check=True)
        imported.touch()
    shutil.copytree(kept / "evidence", home / "evidence")
    return home
