"""Looks up the words of any script in a table of phrases, whatever their case, accents and prefixes."""

import re
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from .folding import LETTERS, folded

Meaning = TypeVar("Meaning")

_ARABIC_MARKS = r"\u064b-\u065f\u0670"
_TOKEN = re.compile(
    rf"""(?:https?://|www\.)\S+ | [@\#][{LETTERS}]+
      | \d\d?[/-]\d\d?[/-]\d{{4}}(?!\d) | \d+(?:[.,٫٬]\d+|['’]\d{{3}}(?!\d))*
      | (?:(?![\d_¼-¾⅐-⅞²³])[{LETTERS}][{_ARABIC_MARKS}\u0300-\u036f\u200c\u200d]{{0,4}})+
      | [^\s\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]""",
    re.VERBOSE,
)


class Token(NamedTuple):
    key: str  # folded
    start: int
    end: int


def tokens_of(text: str) -> list[Token]:
    """Links, tags, numbers, words and single marks."""
    return [Token(folded(found[0]), *found.span()) for found in _TOKEN.finditer(text)]


class Found(NamedTuple, Generic[Meaning]):
    meaning: Meaning
    stop: int
    prefix: str = ""


class PhraseTable(Generic[Meaning]):
    def __init__(self, phrases: Iterable[tuple[str, Meaning]], prefixes: Iterable[str] = ()) -> None:
        """Of two meanings for one phrase, the later holds."""
        self._meanings = {tuple(token.key for token in tokens_of(text)): meaning for text, meaning in phrases}
        self._longest: dict[str, int] = {}
        for phrase in filter(None, self._meanings):
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))
        self._prefixes = ["", *sorted(map(folded, prefixes), key=lambda prefix: (len(prefix), prefix))]

    def starting(self, tokens: Sequence[Token], at: int) -> Found[Meaning] | None:
        """The longest phrase that starts here."""
        word = tokens[at].key
        for prefix in self._prefixes:
            first = word[len(prefix) :]
            # Under a prefix, two letters are more often the end of some other word.
            if word.startswith(prefix) and first in self._longest and (not prefix or len(first) > 2):
                for stop in range(min(at + self._longest[first], len(tokens)), at, -1):
                    phrase = (first, *(token.key for token in tokens[at + 1 : stop]))
                    if phrase in self._meanings:
                        return Found(self._meanings[phrase], stop, prefix)
        return None
