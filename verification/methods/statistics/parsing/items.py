"""A place, a date, a figure or a word of a sentence, and the roles that roles.toml gives to words."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from .....evidence.statistics.places import known_places, unaccented
from .....schemas import Quantity
from .....text.quantities.tokens import Tokens
from .....text.words import terms


@dataclass(frozen=True)
class Item:
    at: int  # its first token
    text: str  # in lower case
    roles: frozenset[str] = frozenset()
    terms: frozenset[str] = frozenset()
    place: str | None = None
    quantity: Quantity | None = None
    is_name: bool = False  # written with a capital that may mark one
    tag: str = ""  # the part of speech of a word that roles.toml lacks
    written: str = ""  # of an abbreviation, whose capitals help the models

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def may_name_a_measure(self) -> bool:
        return self.has("TERM") or (self.tag in ("NN", "NNS") and not self.roles)

    @property
    def is_ordinal(self) -> bool:
        return self.quantity is not None and self.quantity.kind == "ordinal"

    @property
    def is_verb(self) -> bool:
        """Of a multiple: "doubled" and "threefold", but not "twice" or "three times"."""
        return self.text.endswith(("ed", "fold", "ing", "les", "ves", "in half"))

    def plus(self, *roles: str) -> "Item":
        return replace(self, roles=self.roles.union(roles))


Clause = list[Item]
PREDICATES = ("FIGURE", "UP", "DOWN", "MORE", "LESS", "MOST", "LEAST")
NOTHING = Item(-1, "", frozenset({"BREAK"}))


def near(items: Sequence[Item], number: int) -> Item:
    return items[number] if 0 <= number < len(items) else NOTHING


def before(items: Sequence[Item], number: int) -> Item:
    """The item before, articles aside."""
    number -= 1
    while near(items, number).text in ("the", "a", "an", "its", "just", "only"):
        number -= 1
    return near(items, number)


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
    tags: dict[str, set[str]] = defaultdict(set, {",": {"BREAK"}})
    for key, phrases in tomllib.loads(Path(__file__).with_name("roles.toml").read_text("utf-8")).items():
        for phrase in phrases.split(","):
            tags[" ".join(phrase.split())].update(key.split())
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
