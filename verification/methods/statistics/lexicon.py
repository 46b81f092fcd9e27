"""The words that the method knows: the terms that name measures, and the roles that other words play."""

import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ....evidence.statistics.places import known_places, unaccented
from ....text.quantities.tokens import Tokens
from ....text.words import terms

Meaning = TypeVar("Meaning")


class Sense(NamedTuple):
    roles: frozenset[str]
    terms: frozenset[str]


def _words(phrase: str) -> tuple[str, ...]:
    """The "'t" of "hasn't" is one token only after a letter."""
    is_clitic = phrase.startswith("'")
    return tuple(Tokens("x" * is_clitic + unaccented(phrase)).words[is_clitic:])


class Spellings(Generic[Meaning]):
    """Phrases and their meanings. The longest match wins."""

    def __init__(self, meanings: dict[str, Meaning]) -> None:
        self._meanings = {_words(text): each for text, each in meanings.items()}
        self._longest: dict[str, int] = defaultdict(int)
        for phrase in filter(None, self._meanings):
            self._longest[phrase[0]] = max(self._longest[phrase[0]], len(phrase))

    def starting(self, tokens: Tokens, first: int) -> tuple[Meaning, int] | None:
        for stop in range(min(first + self._longest.get(tokens[first], 0), len(tokens)), first, -1):
            if (phrase := tuple(tokens.words[first:stop])) in self._meanings:
                return self._meanings[phrase], stop
        return None


@lru_cache(maxsize=20_000)
def stems(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@cache
def senses() -> Spellings[Sense]:
    """A phrase of terms.toml has the role TERM."""
    tags: dict[str, set[str]] = defaultdict(set, {",": {"BREAK"}})
    for name, common in (("roles.toml", []), ("terms.toml", ["TERM"])):
        for key, phrases in tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8")).items():
            for phrase in phrases.split(","):
                tags[" ".join(phrase.split())].update(key.split(), common)
    meanings = {}
    for phrase, own in tags.items():
        roles = frozenset(filter(str.isupper, own))
        meanings[phrase] = Sense(roles, frozenset(own - roles) or stems(phrase))
    return Spellings(meanings)


@cache
def place_spellings() -> Spellings[tuple[str, bool]]:
    """Each place's code, and whether the spelling is a demonym."""
    meanings: dict[str, tuple[str, bool]] = {}
    for code, place in known_places().items():
        meanings |= {name + end: (code, True) for name in place.demonyms for end in ("", "s")}
        meanings |= dict.fromkeys(place.names, (code, False))
    return Spellings(meanings)
