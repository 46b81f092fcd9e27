"""What a fact-checker's rating decides.

Calling a true statement false is the worst mistake, so a rating decides only when all of it is understood.
"""

import re
from collections.abc import Mapping
from functools import cache

from ..schemas import Label
from ..text.folding import LETTERS, folded
from ..text.languages import available, language
from ..text.normalise import with_few_marks

UNRATED = "unrated"

_DECISIVE: tuple[Label, ...] = ("refuted", "supported", "disputed")
_WORD = re.compile(rf"[{LETTERS}]+")
# A question, a negating sign, or a cross or other emoji changes the sense of the words around it.
_DOUBT = re.compile("[?¿؟≠¬~\u2600-\u27bf\U0001f300-\U0001faff]|!=")


def _words(rating: str) -> tuple[str, ...]:
    """Spelling aside: `Pants on Fire!`, `pants-on-fire` and `PANTS_ON_FIRE` are one rating."""
    text = folded(with_few_marks(rating)).replace("&", " and ").replace("_", " ")
    return tuple(_WORD.findall(re.sub("n['’]t\\b", " not", text)))


def _key(rating: str) -> str:
    return " ".join((*_words(rating), *_DOUBT.findall(rating))) or rating.strip()


@cache
def _table() -> dict[tuple[str, ...], Label]:
    """Of every language, whichever are turned on: a rating is not always in the language of its claim."""
    return {
        _words(phrase): label
        for code in available()
        for label in _DECISIVE
        for phrase in getattr(language(code).ratings, label)
    }


@cache
def _fillers() -> frozenset[str]:
    return frozenset(folded(word) for code in available() for word in language(code).ratings.fillers)


class Ratings:
    """The built-in table, under a user's own. `unverified` means that the rating decides nothing."""

    def __init__(self, overrides: Mapping[str, Label] | None = None) -> None:
        self._overrides = {_key(rating): label for rating, label in (overrides or {}).items()}

    def label(self, rating: str) -> Label:
        if (chosen := self._overrides.get(_key(rating))) is not None:
            return chosen
        if _DOUBT.search(rating):
            return "unverified"
        phrases = _phrases_of(_words(rating))
        # Two phrases may cancel out ("debunked myth", "fake hoax"), unless they are one said twice.
        if phrases is None or len(set(phrases)) != 1:
            return "unverified"
        return self._overrides.get(" ".join(phrases[0]), _table()[phrases[0]])


def _phrases_of(words: tuple[str, ...]) -> list[tuple[str, ...]] | None:
    """The known phrases that make up these words, longest first; None if any word is left unexplained."""
    table = _table()
    longest = max(map(len, table))
    phrases = []
    start = 0
    while start < len(words):
        candidates = (words[start : start + length] for length in range(longest, 0, -1))
        if phrase := next((candidate for candidate in candidates if candidate in table), None):
            phrases.append(phrase)
            start += len(phrase)
        elif words[start] in _fillers():
            start += 1
        else:
            return None
    return phrases
