"""Opens an input, recognises its format and reads its posts."""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ...files import Fault, Line, parse_date
from ...files.lines import Lines, look_ahead, open_lines
from ...files.source import STDIN, display_name
from ...schemas import DeadLetter, Post, SetupError
from ...schemas.base import digest
from . import captions, json_posts, mastodon, prose, table, transcript
from .building import Input, Items, Skipped, clean_text, make_post

_Records = Iterator[Post | DeadLetter | None]
_SAMPLE_LINES = 300
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|rss|feed|tt)\b", re.IGNORECASE)

# The first that recognises a file reads it. The shapes of JSON have their own table, `json_posts.SHAPES`.
FORMATS: dict[str, tuple[Callable[[Input], object], Callable[[Input], Items]]] = {
    "JSON": (json_posts.recognises, json_posts.read),
    "Mastodon event stream": (mastodon.is_event_stream, json_posts.read_event_stream),
    "captions": (captions.recognises, captions.read),
    "table": (table.header_of, table.read),
    "transcript": (transcript.recognises, transcript.read),
    "plain text": (lambda file: not file.slow, prose.read),
    "plain text or transcript": (lambda _: True, transcript.read_once_someone_speaks),
}


@dataclass(frozen=True)
class Defaults:
    """What the user knows of an input. Each fills in only where a post lacks it."""

    date: dt.date | None = None
    place: str | None = None
    speaker: str | None = None


class _Recording:
    """Names an input's speech after its file and its first turn, since files often share a name."""

    def __init__(self, file_name: str) -> None:
        self._file_name = clean_text(file_name)[:200]
        self._name = ""
        self._turns = count()

    def place_of(self, post: Post) -> dict[str, object]:
        if post.source != "transcript" and not post.speaker:
            return {}
        self._name = self._name or f"{self._file_name} ({digest(post.id)[:4]})"
        return {"recording": self._name, "turn": next(self._turns)}


def read_posts(
    name: str | Path,
    *,
    follow: bool = False,
    defaults: Defaults | None = None,
    on_progress: Callable[[int], None] | None = None,
    on_skip: Callable[[str], None] | None = None,
) -> Iterator[Post | DeadLetter | None]:
    """The posts of a file, or of stdin if `name` is "-", and a dead letter for each part that is broken.

    None comes a few times a second while a pipe or a followed file has nothing more. With `follow`, a
    file never ends, and is read from its start again once it is truncated or replaced. `on_progress`
    gets the total of bytes read so far, and `on_skip` the kind of each thing that is not a post, such
    as "like". Raises SetupError if the input cannot be read at all.
    """
    defaults = defaults or Defaults()
    while True:
        lines = open_lines(name, follow=follow, on_progress=on_progress)
        items = _items(lines, display_name(name), parse_date(defaults.date))
        yield from completed(_records(items, name, on_skip), name, defaults)
        if not follow or str(name) == STDIN or not Path(name).is_file():
            return


def completed(items: _Records, name: str | Path, defaults: Defaults) -> _Records:
    """One input's posts, with the defaults for what they lack, and speech with its place in the recording."""
    checked = make_post(
        id="-", posted_at=parse_date(defaults.date), place=defaults.place, speaker=defaults.speaker
    )
    supplied = checked.model_dump(include={"posted_at", "place", "speaker"}, exclude_none=True)
    recording = _Recording(Path(display_name(name)).name)
    for item in items:
        if isinstance(item, Post) and not item.whole_account:
            known = supplied | recording.place_of(item)
            lacking = {field: value for field, value in known.items() if getattr(item, field) is None}
            yield item.model_copy(update=lacking) if lacking else item
        else:
            yield item


def _records(items: Items, name: str | Path, on_skip: Callable[[str], None] | None) -> _Records:
    for item in items:
        if isinstance(item, Fault):
            yield json_posts.with_owner(item.dead_letter(name))
        elif not isinstance(item, Skipped):
            yield item
        elif on_skip:
            on_skip(item.kind)


def _items(lines: Lines, name: str, date: dt.datetime | None) -> Items:
    file = Input(name, [], lines, date)

    def settled(head: Sequence[Line]) -> bool:
        file.slow = _shows_its_format(head)
        return file.slow

    file.head, file.lines = yield from look_ahead(lines, _SAMPLE_LINES, settled)
    if not file.head:
        yield from (line for line in file.lines if not isinstance(line, Line))
    elif _MARKUP.match(file.head[0].text):
        raise SetupError(f"{name} is XML or HTML. Give its posts as JSON lines, CSV or plain text.")
    else:
        yield from next(read for recognises, read in FORMATS.values() if recognises(file))(file)


def _shows_its_format(head: Sequence[Line]) -> bool:
    """On a slow pipe the first line has to do, unless it is a caption's number or a mere preface."""
    return any(not re.fullmatch(r"\s*\d+\s*|sep=.|```\w*|//.*", line.text) for line in head)
