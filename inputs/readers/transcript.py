"""Transcripts whose turns begin with a speaker's name, a time, or both."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain

from ...files import Fault, Line, parse_date
from ...files.lines import Lines, whole_lines
from ...schemas import BadRecordError, Post
from . import prose
from .building import Input, Items, Skipped, clean_text, unescaped
from .caseless import is_caseless, with_a_plain_label
from .cues import PATIENCE_IDLES, Cue, CueJoiner
from .labels import CAST, UNKNOWN, Label, Style, label_of
from .speech import ACRONYMS, MAX_PASSAGE_CHARS, Passages, ends_sentence, without_directions

_HEADING = re.compile(
    r"(?:part|section|chapter|segment) (?:\d+|[ivx]+)\b(?:[:.]| of \d)[^.?!]*|end(?: of transcript)?"
    r"|(?:end\s+)?\d\d?[:.]\d\d ?[ap]\.?m\.?(?: \w{2,4})?|#{1,6} .*|[\W_]+",
    re.IGNORECASE,
)
# Hansard's own note that someone stood up to speak
_RISING = re.compile(r"(?:Several hon\. Members|[A-Z][^:(]{3,60} \([^:]{1,100}\)) rose[—–-]+")
_PAGE_MARK = re.compile(r"\[\[Page \w+\]\]|\{time\}\s+\d{4}|Column \d+\w{0,2}")
_SEAT_AND_PARTY = re.compile(r"\([^()]{1,80}\)(?: ?\([^()]{1,30}\))?")
_LONG_DATE = re.compile(r"\b[A-Z][a-z]{2,5}day,? (?:\w+ \d\d?,|\d\d? \w+) \d{4}")
_TIME_IN_WORDS = re.compile(r"(?:\d+ (?:hour|minute|second)s?(?:, |$))+")
_FIRST_TURN_WITHIN = 30


def recognises(file: Input) -> bool:
    head = file.head[_front_matter(file.head) :]
    style = _style_of(head)
    if style.uses_full_stops or style.uses_own_lines:
        return not prose.looks_social(head)
    labels = [label if label and label.name != UNKNOWN else None for label in style.labels]
    turns = Counter(label.name for label in labels if label)
    if turns["Q"] > 1 and len(turns) > 1:
        return True
    opening = [label for label in labels[:_FIRST_TURN_WITHIN] if label]
    if not opening:
        return False
    if any(label.name and label.time is not None for label in opening):
        return True
    if max(turns.values()) >= 2 and turns.total() >= len(head) / 3:
        return True
    return not prose.looks_social(head) and _is_long_speeches(head, labels)


def _style_of(head: Sequence[Line]) -> Style:
    return Style([" " * line.text[:1].isspace() + (_cleaned(line.text[:2_000]) or "-") for line in head])


def _cleaned(line: str) -> str:
    """A tab may part a label from its words, and a backslash is Markdown's line break."""
    return with_a_plain_label(clean_text(line.replace("\t", "  ")).removesuffix("\\").rstrip())


def _front_matter(head: Sequence[Line]) -> int:
    """How many lines it has, where a Markdown file opens with fields between two `---`."""
    if len(head) < 3 or head[0].text.strip() != "---" or not re.match(r"[a-z_]+:", head[1].text):
        return 0
    return next((at + 1 for at, line in enumerate(head[:40]) if at and line.text.strip() == "---"), 0)


def _is_long_speeches(head: Sequence[Line], labels: Sequence[Label | None]) -> bool:
    """Few labels: a speech, unless it is a list of claims of which one quotes "CDC: ..." or the like."""
    named = [(at, label.name) for at, label in enumerate(labels) if label and label.name]
    turns = [(at, name) for at, name in named if not CAST.fullmatch(name) and name not in ACRONYMS]
    if not turns:
        return False
    start, name = turns[0]
    sentences = [ends_sentence(line.text) for line in head]
    if max(Counter(name for _, name in turns).values()) < 3:
        under_a_heading = all(_is_title(line.text, None) for line in head[:start])
        stands_out = name.isupper() or " " in name or len(turns) > len(head) / 2
        if not (under_a_heading and stands_out):
            return False
    return 2 * sum(sentences[start:]) >= len(head) - start or prose.wrap_width(head) is not None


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

    yield from prose.read(replace(file, lines=before_the_first_turn()))
    if seen.lines is not file.lines:
        yield from read(seen)


def read(file: Input) -> Items:
    """Unless the user gives a date, one that stands alone in the heading is the transcript's."""
    fields = _front_matter(file.head)
    style = _style_of(file.head[fields:])
    if not (
        style.uses_full_stops or style.uses_own_lines or any(each and each.name for each in style.labels)
    ):
        yield from _timed_fragments(whole_lines(file.lines))
        return
    turns = _Turns(style, prose.wrap_width(file.head[fields:]), wants_date=file.date is None)
    idles = 0
    for line in whole_lines(file.lines):
        idles = idles + 1 if line is None else 0
        if not isinstance(line, Line):
            if line or turns.is_finished() or idles >= PATIENCE_IDLES:
                yield from turns.flush()
            yield line
        elif fields and line.number <= file.head[fields - 1].number:
            yield from turns.heading(line.text.strip()) if line.text.strip() else ()
        else:
            yield from turns.add(line.text)
    yield from turns.flush()


class _Turns:
    """Gathers lines into paragraphs, each with its speaker. A line break never ends a sentence by itself."""

    def __init__(self, style: Style, width: int | None, *, wants_date: bool) -> None:
        self._style, self._width, self._wants_date = style, width, wants_date
        self._passages = Passages("transcript")
        self._speaker: str | None = None
        self._offset: float | None = None
        self._day: datetime | None = None
        self._held: list[str] = []
        self._size = 0
        self._last_line = ""  # empty after an empty line
        self._begun = False

    def add(self, line: str) -> Items:
        text = _cleaned(line)
        if not text:
            self._last_line = ""
        elif not _PAGE_MARK.fullmatch(text):
            is_indented = self._style.uses_full_stops and line[0].isspace()
            for turn in self._style.turns_in(text):
                yield from self._add(turn, is_indented)
                self._last_line = turn

    def _add(self, text: str, is_indented: bool) -> Items:
        runs_on = self._runs_on(text) and not is_indented
        is_wrapped = self._wraps_to(text) or (self._style.uses_full_stops and bool(self._last_line))
        label = self._style.label(text, mid_sentence=runs_on and is_wrapped and not self.is_finished())
        is_heading = _HEADING.fullmatch(without_directions(text[:300]).strip())
        if label and not self._begun and _is_title(text, None) and _LONG_DATE.search(text):
            label = None
        says_nothing = label and (not label.rest or (label.rest == text and _is_caseless_title(text)))
        if label and label.name == UNKNOWN and not self._begun and says_nothing:
            label = None  # a title, or a name in a list of those present
        is_heading = is_heading or _RISING.fullmatch(text[:200])
        if is_heading and not (label and label.name) and not (runs_on and text[0].isalnum()):
            yield from self.heading(text)
        elif label:
            yield from self.flush()
            self._speaker = self._speaker if label.name is None else label.name
            self._offset = label.time
            yield from [] if label.name or label.rest or label.time is not None else [Skipped("heading")]
            self._hold(label.rest)
        elif not self._begun and not self._held and _is_title(text, self._speaker):
            yield from self.heading(text)
        elif not (self._style.uses_own_lines and not self._held and _SEAT_AND_PARTY.fullmatch(text)):
            if not runs_on or self._size > MAX_PASSAGE_CHARS * (0.5 if self.is_finished() else 1):
                yield from self.flush()
            self._hold(text)

    def _hold(self, text: str) -> None:
        if text:
            self._held.append(text)
            self._size += len(text)
            self._begun = self._begun or bool(self._speaker)

    def _runs_on(self, text: str) -> bool:
        if not self._held:
            return False
        if not self.is_finished():  # an empty line may be a page's end, or a line end saved twice
            return bool(self._last_line) or not text[0].isupper() or prose.needs_more(self._held[-1])
        return self._wraps_to(text)

    def _wraps_to(self, text: str) -> bool:
        return bool(self._width and self._last_line and prose.is_full(self._last_line, text, self._width))

    def is_finished(self) -> bool:
        return (
            not self._held or ends_sentence(self._held[-1]) or self._held[-1].endswith(("—", "–", "--", ":"))
        )

    def heading(self, text: str) -> Items:
        yield from self.flush()
        if self._wants_date and not self._begun:
            self._day = self._day or _date_in(text)
        yield Skipped("heading")

    def flush(self) -> Iterator[Post]:
        text = without_directions(" ".join(clean_text(unescaped(" ".join(self._held))).split()))
        self._held, self._size = [], 0
        return self._passages.posts(text, self._speaker, offset=self._offset, posted_at=self._day)


def _is_title(text: str, speaker: str | None) -> bool:
    if speaker and not CAST.fullmatch(speaker):
        return False
    if is_caseless(text) and ends_sentence(text):
        return False
    return len(text.split()) <= 15 and not re.search(r"[a-z\d%][.!?…][\"”’)]*$", text)


def _is_caseless_title(text: str) -> bool:
    return is_caseless(text) and ":" not in text and _is_title(text, None)


def _date_in(text: str) -> datetime | None:
    long_date = _LONG_DATE.search(text)
    written = long_date[0] if long_date else re.sub(r"(?i)^[#* ]*date:[* ]*", "", text).strip("'\"#* ")
    try:
        return parse_date(written) if len(re.findall(r"\w+", written)) >= 3 else None
    except BadRecordError:
        return None


def _timed_fragments(lines: Lines) -> Iterator[Post | Fault | None]:
    """Times with no names, as copied from a video's page, are captions in all but form."""
    joiner = CueJoiner()
    time, is_after_a_time = None, False
    for line in lines:
        if line is None:
            yield from joiner.idle()
        if not isinstance(line, Line):
            yield line
            continue
        label = label_of(_cleaned(line.text))
        time = label.time if label and label.time is not None else time
        text = label.rest if label else line.text
        if not (is_after_a_time and _says_the_time(text, time)):
            yield from joiner.add(Cue(time, None, unescaped(text), label and label.name))
        is_after_a_time = bool(label and not text)
    yield from joiner.finish()


def _says_the_time(text: str, seconds: float | None) -> bool:
    """A video's page repeats each time in words, for screen readers."""
    units = {"h": 3600, "m": 60, "s": 1}
    parts = re.findall(r"(\d{1,3}) ([hms])", text) if _TIME_IN_WORDS.fullmatch(text.strip()) else []
    return bool(parts) and sum(int(count) * units[unit] for count, unit in parts) == seconds
