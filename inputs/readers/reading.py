"""Opens an input, recognises its format and reads its posts."""

import datetime as dt
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from ...files import Fault, Line, parse_date
from ...files.lines import Lines, look_ahead, split_lines
from ...files.sheets import is_workbook
from ...files.source import CHUNK_BYTES, STDIN, Chunks, DamagedError, display_name, read_chunks
from ...schemas import DeadLetter, Post, SetupError
from ...schemas.base import digest
from . import captions, json_posts, mastodon, prose, substation, table, transcript, whatsapp
from .building import (
    SAMPLE_LINES,
    Input,
    Items,
    Notes,
    Skipped,
    clean_text,
    make_post,
    without_terminal_codes,
)
from .fields import Fields
from .threads import Threads

_Records = Iterator[Post | DeadLetter | None]
_MOST_SPEAKERS = 1_000
_OTHER_SPEAKERS = 8
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|rss|feed|tt)\b", re.IGNORECASE)

# The first that recognises a file reads it. The shapes of a record have their own table, `records.SHAPES`.
FORMATS: dict[str, tuple[Callable[[Input], object], Callable[[Input], Items]]] = {
    "WhatsApp": (whatsapp.recognises, whatsapp.read),
    "ASS captions": (substation.recognises, substation.read),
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
    columns: Fields = field(default_factory=dict)  # from `parse_columns`; these replace the usual fields


class _Recording:
    """Names an input's speech after its file and its first turn, since files often share a name."""

    def __init__(self, file_name: str) -> None:
        self._file_name = clean_text(file_name)[:200]
        self._name = ""
        self._turns = count()
        self.words: Counter[str] = Counter()  # by speaker

    def place_of(self, post: Post) -> dict[str, object]:
        if post.source != "transcript" and not post.speaker:
            return {}
        self._name = self._name or f"{self._file_name} ({digest(post.id)[:4]})"
        talkative = (name for name, _ in self.words.most_common(_OTHER_SPEAKERS + 1) if name != post.speaker)
        others = tuple(talkative)[:_OTHER_SPEAKERS]
        if post.speaker and (post.speaker in self.words or len(self.words) < _MOST_SPEAKERS):
            self.words[post.speaker] += len(post.text.split())
        return {"recording": self._name, "turn": next(self._turns), "other_speakers": others}


def read_posts(
    name: str | Path,
    *,
    follow: bool = False,
    defaults: Defaults | None = None,
    on_progress: Callable[[int], None] | None = None,
    on_skip: Callable[[str], None] | None = None,
    notes: Notes | None = None,
) -> Iterator[Post | DeadLetter | None]:
    """The posts of a file, or of stdin if `name` is "-", and a dead letter for each part that is broken.

    None comes a few times a second while a pipe or a followed file has nothing more. With `follow`, a
    file never ends, and is read from its start again once it is truncated or replaced. `on_progress`
    gets the total of bytes read so far, and `on_skip` the kind of each thing that is not a post, such
    as "like". Raises SetupError if the input cannot be read at all.
    """
    defaults = defaults or Defaults()
    if follow and _is_a_workbook_file(name):
        raise SetupError(f"{name} is a workbook, which cannot be followed as it grows.")
    while True:
        file = Input(
            display_name(name), [], iter(()), parse_date(defaults.date), defaults.columns, notes or Notes()
        )
        items = _items(read_chunks(name, follow=follow, on_progress=on_progress), file)
        yield from completed(_records(items, name, on_skip), name, defaults)
        if not follow or str(name) == STDIN or not Path(name).is_file():
            return


def _is_a_workbook_file(name: str | Path) -> bool:
    if str(name) == STDIN or not os.access(name, os.R_OK) or not Path(name).is_file():
        return False
    with Path(name).open("rb") as file:
        return is_workbook(file.read(CHUNK_BYTES))


def completed(items: _Records, name: str | Path, defaults: Defaults) -> _Records:
    """One input's posts, with the defaults for what they lack, and what earlier posts tell of them."""
    checked = make_post(
        id="-", posted_at=parse_date(defaults.date), place=defaults.place, speaker=defaults.speaker
    )
    supplied = checked.model_dump(include={"posted_at", "place", "speaker"}, exclude_none=True)
    recording = _Recording(Path(display_name(name)).name)
    threads = Threads()
    for item in items:
        if isinstance(item, Post):
            item = threads.with_parent(item)
        if isinstance(item, Post) and not item.whole_account:
            known = supplied | recording.place_of(item)
            if item.source == "transcript" and recording.words:
                known.pop("speaker", None)  # among named speakers, an unknown one may be anybody
            lacking = {name: value for name, value in known.items() if getattr(item, name) in (None, ())}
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


def _items(chunks: Chunks, file: Input) -> Items:
    start: list[bytes] = []
    try:
        for chunk in chunks:
            if chunk is not None:
                start.append(chunk)
                break
            yield None
    except DamagedError as error:
        yield Fault(1, str(error), b"")
    chunks = chain(start, chunks)
    if start and is_workbook(start[0]):
        file.notes.formats["workbook"] = None
        yield from table.read_workbook(chunks, file)
        return
    lines: Lines = map(_uncoloured, split_lines(chunks, file.name))

    def settled(head: Sequence[Line]) -> bool:
        file.slow = _shows_its_format(head)
        return file.slow

    file.head, file.lines = yield from look_ahead(lines, SAMPLE_LINES, settled)
    if not file.head:
        yield from (line for line in file.lines if not isinstance(line, Line))
    elif _MARKUP.match(file.head[0].text):
        raise SetupError(f"{file.name} is XML or HTML. Give its posts as JSON lines, CSV or plain text.")
    else:
        name = next(name for name, (recognises, _) in FORMATS.items() if recognises(file))
        file.notes.formats[name] = None
        yield from FORMATS[name][1](file)


def _uncoloured(line: Line | Fault | None) -> Line | Fault | None:
    """Text copied from a terminal would hide its speakers and headings behind colour codes."""
    if isinstance(line, Line) and "\x1b" in line.text:
        return line._replace(text=without_terminal_codes(line.text), stored=line.original)
    return line


def _shows_its_format(head: Sequence[Line]) -> bool:
    """On a slow pipe the first line has to do, unless it is a caption's number or a mere preface."""
    return any(not re.fullmatch(r"\s*\d+\s*|sep=.|```\w*|//.*", line.text) for line in head)
