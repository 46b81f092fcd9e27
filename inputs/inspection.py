"""What the readers make of a file, with no model loaded and nothing stored."""

from collections import Counter
from pathlib import Path

from pydantic import BaseModel, Field

from ..files.source import display_name
from ..schemas import DeadLetter, Post
from .readers import Defaults, read_posts
from .readers.building import PASSED_OVER, Json, Notes
from .readers.fields import unused

FIRST_POSTS = 5
RECORDS_READ = 1_000
_MOST_LISTED = 200


class Rejection(BaseModel):
    where: str
    cause: str


class Inspection(BaseModel):
    """All of its text is the file's own, and so is not to be trusted."""

    name: str
    format: str = Field("empty", description='From the outside in, as in "JSON, Telegram"')
    fields_used: dict[str, list[str]] = Field({}, description="For each part of a post, where it was found")
    fields_ignored: list[str] = []
    text_passed_over: dict[str, int] = Field({}, description="By field, how many records have words there")
    skipped: dict[str, int] = Field({}, description="What is not a post, by kind")
    speakers: dict[str, int] = Field(
        {}, description="The turns of each; those of an unknown one are under ''"
    )
    post_count: int = 0
    rejected_count: int = 0
    is_complete: bool = Field(True, description="False if the file goes on past what was counted")
    posts: list[Post] = Field([], description="The first")
    rejected: list[Rejection] = Field([], description="The first")


def inspect_input(
    name: str | Path,
    defaults: Defaults | None = None,
    *,
    posts: int = FIRST_POSTS,
    records: int = RECORDS_READ,
) -> Inspection:
    """Reads up to `records` posts and rejected records, and keeps the first `posts` of each.

    Takes what `read_posts` takes, so not audio, feeds or live sources. Raises SetupError as it does.
    """
    found = Inspection(name=display_name(name))
    ignored: dict[str, None] = {}
    skipped: Counter[str] = Counter()

    def on_record(record: Json, used: dict[str, list[str]]) -> None:
        for part, paths in used.items():
            found.fields_used[part] = list(dict.fromkeys([*found.fields_used.get(part, ()), *paths]))
        taken = [path for paths in used.values() for path in paths]
        for path, value in unused(record, taken, whole=True):
            if value not in (None, "") and len(ignored) < _MOST_LISTED:
                ignored[path] = None

    notes = Notes(on_record=on_record)
    for item in read_posts(name, defaults=defaults, on_skip=lambda kind: skipped.update([kind]), notes=notes):
        if item is not None and found.post_count + found.rejected_count >= max(records, posts):
            found.is_complete = False
            break
        if isinstance(item, Post):
            found.post_count += 1
            found.posts += [item][: posts - len(found.posts)]
            if item.recording:
                found.speakers[item.speaker or ""] = found.speakers.get(item.speaker or "", 0) + 1
        elif isinstance(item, DeadLetter):
            found.rejected_count += 1
            found.rejected += [Rejection(where=item.where, cause=item.cause)][: posts - len(found.rejected)]

    used_anywhere = {path for paths in found.fields_used.values() for path in paths}
    found.format = ", ".join(notes.formats) or found.format
    found.fields_ignored = [path for path in ignored if path not in used_anywhere]
    found.text_passed_over, found.skipped = split_skipped(skipped)
    return found


def split_skipped(kinds: Counter[str]) -> tuple[dict[str, int], dict[str, int]]:
    """Parts what `on_skip` was given into text passed over, by field, and things that are not posts."""
    counts = kinds.most_common()
    texts = {kind.removeprefix(PASSED_OVER): count for kind, count in counts if kind.startswith(PASSED_OVER)}
    return texts, {kind: count for kind, count in counts if not kind.startswith(PASSED_OVER)}
