"""What transcripts and captions share: clocks, stage directions and ids."""

import re
from collections.abc import Iterator
from typing import Any

from ...schemas import Post
from ...text.languages import ENGLISH, available
from ...text.sentences import Span, split_sentences
from .building import clean_text, content_id, make_post

MAX_PASSAGE_CHARS = 10_000
MAX_SPEAKER_CHARS = 200
CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
SENTENCE_END = re.compile(r"[.!?…。！？।॥؟۔][\"”’')\]]*\s*\Z")

_SOUND = re.compile(
    r"\b(?:applau|laugh|cross[ -]?talk|inaudib|unintellig|indiscern|indistinct|cheer|boo(?:s|ing|ed)?\b|music"
    r"|silence|pause|cough|sigh(?:s|ing)?\b|chuckl|stutter|off[- ]mi[ck]|ph\b|sic\b|phonetic|gavel|chant"
    r"|video ?(?:clip|tape)|audio (?:clip|gap)|commercial break|bell|noise|interrupt|foreign language"
    r"|speaking \w+$|clears throat|ovation|overlapping|blank_audio)",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"\[([^\[\]]{1,120})\]|\(([^()]{1,120})\)")
# What is struck out is what was said, so it is the editor's correction after it that goes.
_STYLING = re.compile(r"</(?:s|del|strike)> ?\[[^\[\]]{1,120}\]|</?(?:s|del|strike|[biu]|em|strong)>")
_GAP = "\0"
_ACRONYMS = """AI BBC CBO CDC CEO CIA CNN COVID DHS DOJ EPA EU FBI FDA FEMA GDP GOP HIV IMF IRS ISIS NAFTA
NASA NATO NHS NRA OECD OK TV UK UN USA"""
ACRONYMS = frozenset(_ACRONYMS.split())
_NAMES = """I I'm I'll I've I'd Mr Mrs Ms Dr January February April June July August September October
November December Monday Tuesday Wednesday Thursday Friday Saturday Sunday America American Americans
Congress Senate Democrat Democrats Republican Republicans Medicare Medicaid Europe China Russia Britain
Mexico Canada"""
_SPELLINGS = {word.lower(): word for word in (*ACRONYMS, *_NAMES.split())}
_WORD = re.compile(
    r"(?P<initials>\b(?:[a-z]\.){2,}|(?<=\bthe )us\b)"
    r"|(?P<month>\b(?:may|march)(?= \d))|\w+(?:'(?:m|ll|ve|d)\b)?"
)


def parse_clock(text: str) -> float | None:
    """Seconds from `1:02:03.5`, `02:03` or `123.5`; None for anything else."""
    if not re.fullmatch(r"\d{1,9}(?::\d\d?){0,2}(?:[.,]\d+)?", text := text.strip()):
        return None
    seconds = 0.0
    for part in text.replace(",", ".").split(":"):
        seconds = seconds * 60 + float(part)
    return round(seconds, 3)


def is_sound(words: str) -> bool:
    return bool(_SOUND.search(words))


def ends_sentence(line: str) -> bool:
    """Whatever stage direction may follow its last words."""
    tail = line.rstrip()[-60:]
    return bool(
        SENTENCE_END.search(tail)
        or (tail.endswith((")", "]")) and SENTENCE_END.search(without_directions(tail)))
    )


def without_directions(text: str, *, captions: bool = False) -> str:
    """Drops (applause) and the like. In a transcript, other brackets hold words that were meant."""

    def replacement(found: re.Match[str]) -> str:
        inside = found[1] or found[2]
        before = text[max(0, found.start() - 20) : found.start()].rstrip(" ")
        apart = not before or before[-1] in ".!?\n)]"
        whole_line = apart and text[found.end() : found.end() + 1] in ("", "\n")
        describes = whole_line or (apart and inside.endswith(".")) or (captions and (found[1] or apart))
        short = len(inside.split()) <= 8
        if short and _SOUND.search(inside) and not re.search(r"\d(?![\d:])", inside.partition(":")[0] + ":"):
            return _GAP
        if re.fullmatch(CLOCK, inside) or (short and describes and not re.search(r"\d", inside)):
            return _GAP
        return found[0]

    text = re.sub(r"\\(?=[\[\]()*_$.#-])", "", text)  # left by conversion to Markdown
    text = _STYLING.sub("", text)
    text = re.sub("[♪♫]", _GAP, _BRACKETED.sub(replacement, text))
    text = re.sub(rf"(—|–|--) ?{_GAP} ?(?:—|–|--)", r"\1", text)
    return re.sub(rf" ?{_GAP}(?=[,.;!?])", "", text).replace(_GAP, " ")


class Passages:
    """Makes posts of consecutive passages of one file, which has no ids of its own.

    An id comes from the passage, the one before and the file's first. So it survives renaming, saving
    again, appending and corrections elsewhere, while the same words in another file get another id.
    """

    def __init__(self, source: str) -> None:
        self._source = source
        self._opening = self._last = ""
        self._previous: str | None = None

    def posts(self, text: str, speaker: str | None = None, **fields: Any) -> Iterator[Post]:
        text = " ".join(clean_text(text).split())
        speaker = clean_text(speaker or "")[:MAX_SPEAKER_CHARS] or None
        if not any(map(str.isalnum, text)) and self._source == "transcript":
            return
        for passage, last_sentence in _bounded(text):
            own = content_id(passage, speaker, fields.get("offset"))
            self._opening = self._opening or own
            yield make_post(
                source=self._source,
                id=content_id(self._opening, self._last, own),
                text=passage,
                speaker=speaker,
                previous=self._previous if self._source == "transcript" else None,
                **fields,
            )
            self._last, self._previous = own, last_sentence


def spoken_sentences(text: str, declared: str | None = None) -> list[Span]:
    """A reader does not know which languages are turned on, so the closing marks of all of them count."""
    return split_sentences(text, re.split("[-_]", (declared or ENGLISH).lower())[0], available())


def _bounded(text: str) -> Iterator[tuple[str, str]]:
    """Passages of whole sentences, each with its last sentence."""
    spans = spoken_sentences(text)
    begin = 0
    for index, (start, end) in enumerate(spans):
        if index + 1 == len(spans) or spans[index + 1][1] - begin > MAX_PASSAGE_CHARS:
            yield text[begin:end], text[start:end]
            begin = end


def in_sentence_case(sentence: str) -> str:
    """Live captions are often in capitals, which the models would take for shouting, or for names."""
    capitals, small = sum(map(str.isupper, sentence)), sum(map(str.islower, sentence))
    if capitals < 5 or small > capitals / 5:  # allows for "2nd" and "McCAIN"
        return sentence
    lowered = _WORD.sub(_spelled, sentence.lower())
    return re.sub(r"\w", lambda letter: letter[0].upper(), lowered, count=1)


def _spelled(word: re.Match[str]) -> str:
    if word["initials"]:
        return word[0].upper()
    return word[0].title() if word["month"] else _SPELLINGS.get(word[0], word[0])
