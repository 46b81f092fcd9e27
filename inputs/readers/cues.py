"""Joins the fragments of captions into sentences that keep their speaker and time."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...files.source import IDLE_SECONDS
from ...schemas import Post
from .building import clean_text
from .caseless import is_caseless, with_a_plain_label
from .labels import UNKNOWN, Label, bracketed_label, may_be_a_speaker, name_in, without_label
from .speech import (
    CLOCK,
    SENTENCE_END,
    Passages,
    in_sentence_case,
    parse_clock,
    spoken_sentences,
    without_directions,
)

WORD_TIME = re.compile(rf"<({CLOCK})>")
# How long a silent pipe may hold back half a sentence.
PATIENCE_IDLES = round(5 / IDLE_SECONDS)


class _Limits(NamedTuple):
    words: int
    pause_seconds: float


_PUNCTUATED, _UNPUNCTUATED = _Limits(90, 8.0), _Limits(32, 1.5)
_WORDS_WITH_NO_MARK = 60  # after this many, the captions are taken to have no punctuation
_FEWEST_WORDS = 8
_SECONDS_A_LETTER = 0.07
_NEW_TURN = re.compile(r">>+|^[-–] ?(?=[¿¡]|[^\W\d_a-zß-ÿ])")  # a dash, but not before a small letter
_LABEL = re.compile(r"\s*([^:]{1,120}):(?:\s+|$)")
_OPENERS = "and but so now because well when if i we they he she it there i'm we're they're it's that's let's"
_UNFINISHED = """a an the of to in on at by for from with and or but so that than as is are was were be been
has have had will would can not no i we they he she my our your their his its very about over under more
less because if when who which what million billion trillion hundred thousand this i'm i'll we'll we're
they're it's"""
_GOES_ON = frozenset({"of", "to", "than", "is", "are", "was", "were", "percent", "million", "billion"})
_OPENS_A_CLAUSE, _NEEDS_MORE = frozenset(_OPENERS.split()), frozenset(_UNFINISHED.split())


class Cue(NamedTuple):
    start: float | None
    end: float | None
    text: str  # may hold line breaks, and the times of single words as <00:01.500>
    speaker: str | None = None  # None goes on with the one before, and UNKNOWN does not


class _Word(NamedTuple):
    text: str
    start: float | None
    pause: float  # seconds of silence before it


class CueJoiner:
    def __init__(self, language: str | None = None) -> None:
        self.language = language
        self._passages = Passages("transcript")
        self._words: list[_Word] = []
        self._speaker: str | None = None
        self._silent_from: float | None = None
        self._seen_a_mark = False
        self._words_since_mark = 0
        self._idles = 0
        self._pauses_are_known = True

    def add(self, cue: Cue) -> Iterator[Post]:
        self._idles = 0
        if cue.speaker is not None and cue.speaker != (self._speaker or UNKNOWN):
            yield from self._turn_to(cue.speaker)
        time, words_are_timed = cue.start, bool(WORD_TIME.search(cue.text))
        self._pauses_are_known = words_are_timed or cue.end is not None
        lines = (_with_a_colon(line) for line in clean_text(cue.text).split("\n"))
        for row, line in enumerate(without_directions("\n".join(lines), captions=True).split("\n")):
            for turn, text in enumerate(_NEW_TURN.split(line.strip())):
                if turn:
                    yield from self._turn_to(cue.speaker)
                is_named_already = cue.speaker and not turn and not row
                label = self._label(with_a_plain_label(text), row)
                if label and (label.name == cue.speaker or not is_named_already):
                    yield from self._turn_to(label.name or None)
                    text = label.rest
                for index, piece in enumerate(WORD_TIME.split(text)):
                    if index % 2:
                        time = parse_clock(piece)
                    else:
                        yield from self._hear(piece.split(), time)
        if not words_are_timed and cue.end is not None and cue.text.strip():
            self._silent_from = cue.end
        yield from self._emit_sentences(keep_last=True)

    def idle(self) -> Iterator[Post]:
        self._idles += 1
        if self._idles >= PATIENCE_IDLES or self._sentence_is_over():
            yield from self.finish()

    def finish(self) -> Iterator[Post]:
        return self._emit_sentences(keep_last=False)

    def _turn_to(self, speaker: str | None) -> Iterator[Post]:
        if speaker is None or speaker != (
            self._speaker or UNKNOWN
        ):  # some tools name the speaker in every cue
            yield from self.finish()
        self._speaker = speaker

    def _label(self, text: str, row: int) -> Label | None:
        """In mid-sentence, only at the start of a cue, and only if its capitals stand out."""
        if not (found := _LABEL.match(text)):
            return None
        written, rest = found[1].strip(), text[found.end() :]
        last = self._words[-1].text if self._words else "."
        if last[-1].isalnum() and (row or (written.isupper() and last.isupper())):
            return None
        if name := name_in(written):
            return Label(name, None, rest)
        may_open = last[-1] in ".?!" or rest[:1].isupper() or is_caseless(written)
        is_doubtful = may_open and may_be_a_speaker(written, rest)
        return Label(UNKNOWN, None, without_label(written, rest)) if is_doubtful else None

    def _sentence_is_over(self) -> bool:
        tail = " ".join(word.text for word in self._words[-2:])
        return bool(SENTENCE_END.search(tail)) and spoken_sentences(f"{tail} Smith", self.language)[-1][
            0
        ] > len(tail)

    def _hear(self, words: list[str], time: float | None) -> Iterator[Post]:
        if not words:
            return
        pause = 0.0 if time is None or self._silent_from is None else max(0.0, time - self._silent_from)
        if time is not None:
            spoken = time + _SECONDS_A_LETTER * sum(map(len, words))
            self._silent_from = max(spoken, self._silent_from or 0) if pause == 0 else spoken
        if self._words and self._is_a_break(pause, words[0]):
            yield from self.finish()
        for text in words:
            self._words.append(_Word(text, time, pause))
            marked = text[-1] in ".?!," and not text[:-1].isdigit()
            self._seen_a_mark |= marked
            self._words_since_mark = 0 if marked else self._words_since_mark + 1
            pause = 0.0
            if len(self._words) > self._limits().words:
                yield from self._emit_sentences(keep_last=True)
            while len(self._words) > self._limits().words:
                yield from self._emit(self._best_cut())

    def _limits(self) -> _Limits:
        return _PUNCTUATED if self._words_since_mark < _WORDS_WITH_NO_MARK else _UNPUNCTUATED

    def _is_a_break(self, pause: float, following: str) -> bool:
        may_stop = self._pauses_are_known and len(self._words) > 3
        may_stop = may_stop and not _belong_together(self._words[-1].text, following)
        limits = self._limits() if self._seen_a_mark else _UNPUNCTUATED
        return pause >= (limits if may_stop else _PUNCTUATED).pause_seconds

    def _best_cut(self) -> int:
        def merit(index: int) -> float:
            before, after = self._words[index - 1].text.lower(), self._words[index]
            unfinished = _belong_together(before, after.text)
            opens = after.text.lower() in _OPENS_A_CLAUSE
            return min(after.pause, 1.5) + 0.4 * opens + (before[-1] in ",;") - 2 * unfinished + index / 1000

        return max(range(_FEWEST_WORDS, self._limits().words + 1), key=merit)

    def _emit_sentences(self, *, keep_last: bool) -> Iterator[Post]:
        text = " ".join(word.text for word in self._words)
        # A boundary inside a word is left for the cascade to find.
        ends = [end for _, end in spoken_sentences(text, self.language) if text[end : end + 1] in ("", " ")]
        counts = [0, *(text.count(" ", 0, end) + 1 for end in ends)]
        for done, reached in pairwise(counts[:-1] if keep_last else counts):
            yield from self._emit(reached - done)

    def _emit(self, count: int) -> Iterator[Post]:
        words, self._words = self._words[:count], self._words[count:]
        text = re.sub(r" (?=[.,?!](?: |$))", "", " ".join(word.text for word in words))
        offset = words[0].start
        return self._passages.posts(in_sentence_case(text), self._speaker, offset=offset, lang=self.language)


def _belong_together(word: str, following: str) -> bool:
    return word.lower() in _NEEDS_MORE or word[-1].isdigit() or following.lower() in _GOES_ON


def _with_a_colon(line: str) -> str:
    """Writes "[Ann] Words" as "Ann: Words", before the brackets are dropped as a sound."""
    if not (label := bracketed_label(re.sub(r"^(?:>>+|[-–]) ?", "", line))):
        return line
    return f"{label.name}: {label.rest}" if label.name else f">> {label.rest}"
