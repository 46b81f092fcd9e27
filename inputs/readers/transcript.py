"""Transcripts whose turns begin with a speaker's name, a time, or both."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from ...files import Fault, Line, parse_date
from ...files.lines import Lines, whole_lines
from ...schemas import BadRecordError, Post
from .building import Input, Items, Skipped, clean_text, unescaped
from .cues import Cue, CueJoiner
from .prose import looks_social, paragraphs, wrap_width
from .prose import read as read_prose
from .speech import ACRONYMS, CLOCK, SENTENCE_END, Passages, is_name, parse_clock, without_directions

_NAME = r"(?:>>+ *|\*\*)?(?P<name>[^\W\d_][^:\n*\t]{0,69}?)"
_COLON = r"(?:\*\*)? ?:(?:\*\*)?"
_TIME = rf"[\[(]?(?P<time>{CLOCK})[\])]?"
_LABELS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_NAME} *[\[(](?P<time>{CLOCK})[\])](?:{_COLON}\s*|\s*$)",  # Name (00:01):
        rf"{_NAME}{_COLON}\s+(?:(?=[\[(]|0\d:)|(?={CLOCK}(?:\s\s|\t|$))){_TIME}(?:\s+|$)",  # Name: (00:01)
        rf"{_TIME}\s+(?:- )?{_NAME}{_COLON}(?:\s+|$)",  # [00:01] Name:
        rf"{_NAME}(?:\s\s+|\t){_TIME}(?:\s\s+|\t|$)",  # Name  0:01
        rf"{_NAME}{_COLON}(?:\s+|$|(?=[A-Z][a-z ]))",  # Name:
        rf"(?:(?=[\[(]|0\d?:)|(?={CLOCK}$)){_TIME}:?(?:\s+|$)",  # (00:01)
    )
)
_CAST = re.compile(r"(?:participant|moderator|panelist|speaker|guest|candidate|host|attendee)s?", re.I)
_HEADING = re.compile(
    r"(?:part|section|chapter|segment) (?:\d+|[ivx]+)\b(?:[:.]| of \d)[^.?!]*|end(?: of transcript)?"
    r"|(?:end\s+)?\d\d?:\d\d [ap]\.?m\.?(?: \w{2,4})?|[\W_]+",
    re.IGNORECASE,
)
_FIRST_TURN_WITHIN = 30


class _Label(NamedTuple):
    name: str | None
    time: float | None
    rest: str


def recognises(file: Input) -> bool:
    head = file.head
    labels = [_label(line.text) for line in head]
    opening = [label for label in labels[:_FIRST_TURN_WITHIN] if label]
    if not opening:
        return False
    if any(label.name and label.time is not None for label in opening):
        return True
    found = [label for label in labels if label]
    turns = Counter(label.name for label in found)
    if max(turns.values()) >= 2 and len(found) >= len(head) / 3:
        return True
    return not looks_social(head) and _is_long_speeches(head, labels)


def _is_long_speeches(head: Sequence[Line], labels: Sequence[_Label | None]) -> bool:
    """Few labels: a speech, unless it is a list of claims of which one quotes "CDC: ..." or the like."""
    named = [(at, label.name) for at, label in enumerate(labels) if label and label.name]
    turns = [(at, name) for at, name in named if not _CAST.fullmatch(name) and name not in ACRONYMS]
    if not turns:
        return False
    start, name = turns[0]
    sentences = [bool(SENTENCE_END.search(without_directions(line.text[-60:]))) for line in head]
    if max(Counter(name for _, name in turns).values()) < 3:
        under_a_heading = all(_is_title(line.text, None) for line in head[:start])
        stands_out = name.isupper() or " " in name or len(turns) > len(head) / 2
        if not (under_a_heading and stands_out):
            return False
    return 2 * sum(sentences[start:]) >= len(head) - start or wrap_width(head) is not None


def read_once_someone_speaks(file: Input) -> Items:
    """A transcript that arrives slowly looks like plain text for as long as its heading lasts."""
    seen = replace(file, head=list(file.head))

    def before_the_first_turn() -> Lines:
        for line in file.lines:
            unseen = isinstance(line, Line) and line.number > seen.head[-1].number and line.text.strip()
            if unseen and isinstance(line, Line) and len(seen.head) < _FIRST_TURN_WITHIN:
                seen.head.append(line)
                if recognises(seen):
                    seen.lines = chain([line], file.lines)
                    return
            yield line

    yield from read_prose(replace(file, lines=before_the_first_turn()))
    if seen.lines is not file.lines:
        yield from read(seen)


def read(file: Input) -> Items:
    """Unless the user gives a date, one that stands alone in the heading is the transcript's."""
    lines, head, dated = whole_lines(file.lines), file.head, file.date is not None
    labels = [label for line in head if (label := _label(line.text))]
    if not any(label.name for label in labels):
        yield from _timed_fragments(lines)
        return
    style = _Style(labels)
    passages = Passages("transcript")
    speaker = offset = day = None
    begun = False
    for paragraph in paragraphs(lines, wrap_width(head), lambda line: style.label(line) is not None):
        if not isinstance(paragraph, str):
            yield paragraph
            continue
        text, label = paragraph, style.label(paragraph)
        if label:
            text, speaker = label.rest, label.name or speaker
            offset = None if label.time is None and label.name else label.time
        elif _HEADING.fullmatch(without_directions(text).strip()) or (not begun and _is_title(text, speaker)):
            day = day or (None if dated or begun else _date_in(text))
            yield Skipped("heading")
            continue
        begun = begun or bool(text and speaker)
        text = without_directions(" ".join(clean_text(unescaped(text)).split()))
        yield from passages.posts(text, speaker, offset=offset, posted_at=day)


class _Style:
    """How this file writes its labels, so that a `Look: ...` in a speech is not taken for one."""

    def __init__(self, labels: Sequence[_Label]) -> None:
        named = [label for label in labels if label.name and (label.rest or not _CAST.fullmatch(label.name))]
        self._timed = sum(label.time is not None for label in named) > max(2, len(named) * 0.6)
        self._capitals = sum(_in_capitals(label.name or "") for label in named) > len(named) * 0.6

    def label(self, text: str) -> _Label | None:
        label = _label(text)
        if label and label.name and label.time is None and (self._timed or self._capitals):
            unusual = self._timed or not _in_capitals(label.name)
            if unusual and " " not in label.name and not label.name.isupper():
                return None
        return label


def _in_capitals(name: str) -> bool:
    return sum(map(str.isupper, name)) > len(name) / 2


def _label(text: str) -> _Label | None:
    text = text.replace("\xa0", " ").strip()
    line = text.partition("\n")[0][:300]
    if ":" not in line:
        return None
    for pattern in _LABELS:
        if found := pattern.match(line):
            name, time = found.groupdict().get("name"), found.groupdict().get("time")
            if name is None or is_name(name):
                return _Label(name and name.strip(), parse_clock(time or ""), text[found.end() :].strip())
    return None


def _is_title(text: str, speaker: str | None) -> bool:
    if speaker and not _CAST.fullmatch(speaker):
        return False
    return len(text.split()) <= 15 and not re.search(r"[a-z\d%][.!?…][\"”’)]*$", text)


def _date_in(text: str) -> datetime | None:
    written = re.sub(r"^date: *", "", text, flags=re.IGNORECASE)
    try:
        return parse_date(written) if len(re.findall(r"\w+", written)) >= 3 else None
    except BadRecordError:
        return None


def _timed_fragments(lines: Lines) -> Iterator[Post | Fault | None]:
    """Times with no names, as copied from a video's page, are captions in all but form."""
    joiner = CueJoiner()
    time = None
    for line in lines:
        if line is None:
            yield from joiner.idle()
        if not isinstance(line, Line):
            yield line
            continue
        label = _label(line.text)
        time = label.time if label and label.time is not None else time
        text = label.rest if label else line.text
        yield from joiner.add(Cue(time, None, unescaped(text), label and label.name))
    yield from joiner.finish()
