"""Keeps apart the posts of files that each number their rows from 1.

A home remembers the first rows of each such file, as digests. The first file keeps the keys `post:1`,
`post:2` and so on. A later one that uses the same ids for other words gets keys of its own, and a file that
is read again, even renamed or edited, is known by its words.
"""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from ..schemas import DeadLetter, Post, SetupError, Verdict
from ..schemas.base import digest
from .readers.building import content_id, is_row_number

FILE_NAME = "numbered-inputs.json"
_SAMPLE_ROWS = 100
_MOST_HELD_BACK = 1_000
_MOST_FILES = 2_000

_Item = Post | DeadLetter | None
StoredVerdicts = Callable[[Sequence[str]], Sequence[Verdict]]

log = logging.getLogger(__name__)


class _File(BaseModel):
    prefix: str  # of its keys, after "post:"
    path: str  # a digest; empty for a pipe
    keys: set[str]  # without the prefix
    texts: set[str]  # digests


class _Files(BaseModel):
    version: Literal[1] = 1
    files: list[_File] = []


def kept_apart(
    items: Iterator[_Item], name: str | Path, home: Path, stored: StoredVerdicts | None = None
) -> Iterator[_Item]:
    """One input's items. `stored` gives the verdicts under some keys, for files of which there is no note."""
    held: list[_Item] = []
    sample: list[Post] = []
    for item in items:
        if isinstance(item, Post) and is_row_number(item):
            sample.append(item)
        if not sample:
            yield item
            continue
        held.append(item)
        if item is None or len(sample) >= _SAMPLE_ROWS or len(held) >= _MOST_HELD_BACK:
            break
    if not sample:
        return
    prefix = _prefix_for(sample, Path(name), home, stored)
    for source in (held, items):
        yield from (_with_prefix(item, prefix) for item in source) if prefix else source


def _with_prefix(item: _Item, prefix: str) -> _Item:
    if isinstance(item, Post) and is_row_number(item):
        return item.model_copy(update={"key": f"post:{prefix}{item.key.removeprefix('post:')}"})
    if isinstance(item, DeadLetter) and (
        found := re.fullmatch(r"post:(\D{0,12}\d{1,6})", item.post_key or "")
    ):
        return item.model_copy(update={"post_key": f"post:{prefix}{found[1]}"})
    return item


def _prefix_for(sample: list[Post], path: Path, home: Path, stored: StoredVerdicts | None) -> str:
    written = [post for post in sample if post.event == "create"]
    keys = {post.key for post in sample}
    numbers = [int(post.id) for post in written if post.id.isdecimal() and len(post.id) < 7]
    if len(numbers) == _SAMPLE_ROWS and numbers[0] > numbers[-1]:
        keys.add("post:1")  # it is counting down to there
    this = _File(
        prefix="",
        path=digest(str(path.resolve())) if path.is_file() else "",
        keys=keys,
        texts={content_id(post.all_text)[:10] for post in written},
    )
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / f"{FILE_NAME}.lock"):
        known = _load(home / FILE_NAME)
        rivals = [file for file in known.files if file.keys & keys]
        if same := _same_file(this, rivals):
            known.files.remove(same)
            this.prefix, this.texts = same.prefix, this.texts or same.texts
            if not written:
                this.keys, this.path = same.keys, same.path
        elif not written:
            if any(file.prefix for file in rivals):
                advice = "They apply to the first; give a post's `key` to reach another."
                log.warning("%s edits or deletes ids that several files have used. %s", path, advice)
        elif _is_taken(written, rivals, stored):
            this.prefix = f"{digest(*sorted(this.texts))[:8]}/"
        if written or same or not rivals:
            known.files = [*known.files[1 - _MOST_FILES :], this]
            scratch = home / f"{FILE_NAME}.new"
            scratch.write_text(known.model_dump_json())
            scratch.replace(home / FILE_NAME)
    return this.prefix


def _same_file(this: _File, rivals: list[_File]) -> _File | None:
    def likeness(other: _File) -> float:
        shared = len(this.texts & other.texts)
        share = shared / max(min(len(this.texts), len(other.texts)), 1)
        # A path proves little: tools save each day's export under one name.
        is_same_path = this.path and this.path == other.path
        cannot_tell = not this.texts or len(this.texts) == len(other.texts) == 1
        return share + (0.5 if is_same_path and (shared or cannot_tell) else 0)

    return max((file for file in rivals if likeness(file) >= 0.5), key=likeness, default=None)


def _is_taken(written: list[Post], rivals: list[_File], stored: StoredVerdicts | None) -> bool:
    """Whether the keys without a prefix are another file's."""
    if any(not file.prefix for file in rivals):
        return True
    words = {post.key: " ".join(post.all_text.split()) for post in written}
    verdicts = stored(list(words)) if stored else ()
    alike = sum(" ".join(verdict.text.split()) in words.get(verdict.post_key, "") for verdict in verdicts)
    return 2 * alike < len(verdicts)


def _load(path: Path) -> _Files:
    try:
        return _Files.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return _Files()
    except ValidationError:
        advice = "Delete it; files with numbered rows may then be checked once more."
        raise SetupError(f"{path} is damaged, or from a later claimstream. {advice}") from None
