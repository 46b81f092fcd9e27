"""How verdicts are found by their words. A word matches by its English stem, or by its letters.

The letters are indexed as overlapping n-grams, so a part of a word is a phrase of them, which both back ends
look up with no scan and no wildcard. A change here needs a migration of the verdicts.
"""

import re
from typing import NamedTuple

from ..schemas import Verdict
from ..text.folding import LETTERS, UNSPACED, folded
from ..text.words import terms

_MAX_QUERY_WORDS = 64  # each makes several clauses, and a search server limits those
_MAX_QUERY_WORD_CHARS = 200
_MAX_QUERY_CLAUSES = 512
_START = "^"
_WORD = re.compile(
    rf"(?P<number>[0-9]+(?:[.,][0-9]+)*(?![a-z0-9]))|(?P<latin>[a-z0-9]+)|(?P<unspaced>[{UNSPACED}]+)"
    rf"|(?P<other>(?:(?![a-z0-9_{UNSPACED}])[{LETTERS}])+)"
)
# The shortest part that is found inside a word. With 3 in Latin script, "war" would find "software".
_GRAM_LETTERS = {"latin": 4, "other": 3, "unspaced": 1}
_ARABIC_ARTICLE = re.compile(r"^(?:[وفبك]?ال|لل)(?=...)")


class Indexed(NamedTuple):
    stems: list[str]
    grams: list[str]  # in the text's order


class Wanted(NamedTuple):
    """One word of a query. A verdict has it if it has all the stems, or else all the phrases of n-grams."""

    stems: list[str]
    phrases: list[list[str]]


def searched_text(verdict: Verdict) -> str:
    return "\n".join(filter(None, (verdict.text, verdict.resolved, verdict.author, verdict.speaker)))


def indexed(verdict: Verdict) -> Indexed:
    text = searched_text(verdict)
    words = dict.fromkeys((word[0], word.lastgroup) for word in _WORD.finditer(folded(text)))
    grams = [gram for word, kind in words for gram in _grams(_START + word, kind)]
    return Indexed([stem for stem in dict.fromkeys(terms(text)) if stem.isascii()], grams)


def wanted(query: str) -> list[Wanted]:
    """English stop words and links are passed over, unless the query has nothing else."""
    telling, others, clauses = [], [], 0
    for typed in list(dict.fromkeys(query.split()))[:_MAX_QUERY_WORDS]:
        typed = typed[:_MAX_QUERY_WORD_CHARS]
        words = list(_WORD.finditer(folded(typed)))
        is_latin = all(word[0].isascii() for word in words)
        stems = terms(typed) if is_latin else []
        word = Wanted(stems, [_phrase(word[0], word.lastgroup) for word in words])
        if (clauses := clauses + len(word.stems) + len(word.phrases)) > _MAX_QUERY_CLAUSES:
            break
        if stems or (words and (typed[0] in "#@" or not is_latin)):
            telling.append(word)
        elif words:
            others.append(word)
    return telling or others


def _phrase(word: str, kind: str | None) -> list[str]:
    """Too short a part is looked for at a word's start, and a still shorter one as a whole word."""
    word = _ARABIC_ARTICLE.sub("", word)
    is_long_enough = kind in _GRAM_LETTERS and len(word) >= _GRAM_LETTERS[kind]
    return _grams(word if is_long_enough else _START + word, kind)


def _grams(letters: str, kind: str | None) -> list[str]:
    if kind not in _GRAM_LETTERS:
        return [f"{letters[:40]}$"]  # a number is found only whole
    size = _GRAM_LETTERS[kind]
    return [letters[start : start + size] for start in range(max(1, len(letters) - size + 1))]
