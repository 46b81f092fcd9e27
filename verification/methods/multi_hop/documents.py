"""The documents that a search has turned up, and how texts name them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ....claims.statements import words_of
from ....evidence.index import Entry
from ....schemas import Evidence
from ....text.sentences import split_sentences
from ..entailment.excerpts import subject_of

_CAPITALISED = r"[^\W\d_a-z][\w'’&.-]*(?<!['’]s)(?<![.'’])"
_NAME = re.compile(
    rf"""["“]([^"“”]{{3,60}})["”]
    | \b((?:\d{{4}}\ )?{_CAPITALISED}\b
        (?:\.?\ (?:(?:of|the|de|la|von|van|for|&)\ )*(?:{_CAPITALISED}|\d+)\b)*)""",
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE_OR_ACCENT = re.compile(r"['’]s\b|[\u0300-\u036f]")
_OFTEN_LEFT_OUT = re.compile(r"^The |, .*| (?:[A-Z]\.){2,}$| (?:Inc|Ltd)\.?$")
_REMEMBERED = 4_096

cached_words = lru_cache(_REMEMBERED)(words_of)


class Sentence(NamedTuple):
    entry: Entry
    start: int
    text: str
    words: frozenset[str]

    @property
    def place(self) -> tuple[str, int]:
        return self.entry.key, self.start


@dataclass(eq=False)
class Document:
    """As much of one document as has been retrieved."""

    first: Evidence
    entries: dict[str, Entry] = field(default_factory=dict)
    words: frozenset[str] = frozenset()
    cosine: float = 0.0  # of its nearest passage, to the claim

    def add(self, entry: Entry, cosine: float) -> None:
        if entry.key not in self.entries:
            self.entries[entry.key] = entry
            self.words |= cached_words(entry.evidence.title) | cached_words(entry.evidence.text)
            self.cosine = max(self.cosine, cosine)

    @property
    def subject(self) -> str:
        return subject_of(self.first)

    def sentences(self) -> list[Sentence]:
        return [
            Sentence(entry, start, text := entry.evidence.text[start:end], cached_words(text))
            for _, entry in sorted(self.entries.items())
            for start, end in sentence_spans(entry.evidence)
            if end > start
        ]

    def is_named_in(self, text: str) -> bool:
        """Of "McLean, Virginia", a text may have only "McLean"."""
        name = _OFTEN_LEFT_OUT.sub("", self.subject)
        return _spelt(name) in _spelt(text) and bool(cached_words(name))

    def names(self, other: "Document") -> bool:
        return any(other.is_named_in(entry.evidence.text) for entry in self.entries.values())


def sentence_spans(passage: Evidence) -> list[tuple[int, int]]:
    """The source's own sentences, if it had any."""
    if (starts := passage.sentence_starts) is None:
        return split_sentences(passage.text)
    ends = [*starts[1:], len(passage.text)]
    return [
        (start, start + len(passage.text[start:end].rstrip()))
        for start, end in zip(starts, ends, strict=True)
    ]


def names_in(text: str) -> Iterator[str]:
    """Runs of capitalised words, and short quotations: what may be the title of another document."""
    return (name for found in _NAME.finditer(text) if cached_words(name := found[1] or found[2]))


@lru_cache(_REMEMBERED)
def _spelt(text: str) -> str:
    """The text's words between spaces, whatever their case, accents and number."""
    plain = _POSSESSIVE_OR_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return f" {' '.join(word.removesuffix('s') for word in _WORD.findall(plain))} "
