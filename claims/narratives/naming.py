"""Who and where a sentence names, and whether another names them too."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...models.lexicon import Lexicon
from ...text.words import terms
from .spelling import is_slip, words_in
from .word_lists import CHATTER, FUNCTION_WORDS, PARTS_OF_PLACES, TITLES

_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z]\w+")
_OF_A_PLACE = re.compile(r"(?:ish|ese|(?<!ir)an|ch|ek|ss|i)s?$")
_SHARED_START = 2  # "French" and "France"
_INITIALS = [
    (re.compile(initials), name)
    for initials, name in {
        r"\b(?:USA?|(?<=[Tt]he )us|(?i:United States(?: of America)?|Americans?))\b": "America",
        r"\b(?:UK|(?i:United Kingdom|Great Britain|British))\b": "Britain",
        r"\bEU\b": "European Union",
        r"\bUN\b": "United Nations",
        r"\b(?:WHO|(?<=[Tt]he )who)\b": "World Health Organization",
    }.items()
]


class Names(NamedTuple):
    every: frozenset[str]
    first_names: frozenset[str]  # which may be left out
    words: tuple[str, ...]  # the whole sentence's, as a name may be taken for a plain word

    def missing_from(self, other: "Names", lexicon: Lexicon) -> set[str]:
        stems = set(terms(" ".join(other.words)))
        return {
            name
            for name in self.every
            if not stems.issuperset(terms(name))
            and not any(is_slip(name, word, lexicon) for word in other.words)
            and not any(_may_be_one_place(name, word) for word in other.every - self.every)
        }


def names_in(text: str, lexicon: Lexicon) -> Names:
    for initials, name in _INITIALS:
        text = initials.sub(name, text)
    words = words_in(text)
    names = {word for word in words if lexicon.name(word)} | set(map(str.lower, _CAPITALISED.findall(text)))
    names -= FUNCTION_WORDS | CHATTER | TITLES
    first_names = {word for word, after in pairwise(words) if {word, after} <= names}
    return Names(frozenset(names), frozenset(first_names - PARTS_OF_PLACES), tuple(words))


def _may_be_one_place(first: str, second: str) -> bool:
    """One has to be an adjective: "Spanish" and "Spain". Entailment tells "Iranian" from "Iraq"."""
    is_adjective = [bool(_OF_A_PLACE.search(word)) for word in (first, second)]
    return any(is_adjective) and first[:_SHARED_START] == second[:_SHARED_START]
