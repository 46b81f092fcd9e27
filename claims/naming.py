"""Whether two texts name the same person, place or body."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby

from ..evidence.statistics.places import known_places, place_key
from ..text.names import Name
from ..text.words import terms

_TITLES = frozenset(
    terms("president senator sen rep governor gov mr mrs ms dr minister prime sir st mount user")
)


def country_of(name: Name) -> str | None:
    """The code of a country or a group of them, from the whole of its name or its adjective."""
    text = name.text.removesuffix("'s")
    key = place_key(text)
    return key if key in known_places() else _demonyms().get(text.casefold().removesuffix("s"))


def is_named_in(name: Name, words: frozenset[str], names: Sequence[Name] = ()) -> bool:
    """`words` and `names` are the other text's. A person may go by one name, unless a relative is meant."""
    parts, others = _parts(name), [_parts(other) for other in names]
    if country := country_of(name):
        is_within_another = any(set(parts) < set(other) for other in others)  # "America", "South America"
        return country in map(country_of, names) or (words.issuperset(parts) and not is_within_another)
    if (
        words.issuperset(parts)
        or _initials(parts) in words
        or any([_initials(each)] == parts for each in others)
    ):
        return True
    if any(_are_spelt_alike(parts, other) for other in others):
        return True
    if name.kind != "person":
        return False
    if parts[-1] not in words:
        return parts[0] in words and all(other == parts[:1] for other in others if parts[0] in other)
    given = {part[:3] for part in parts[:-1]}
    namesakes = [other for other in others if len(other) > 1 and other[-1] == parts[-1]]
    return not namesakes or any(given.intersection(part[:3] for part in other[:-1]) for other in namesakes)


def _parts(name: Name) -> list[str]:
    return [part for part in terms(name.text) if part not in _TITLES]


def _are_spelt_alike(parts: Sequence[str], others: Sequence[str]) -> bool:
    """But for spaces, hyphens and a doubled letter."""
    first, second = ([letter for letter, _ in groupby("".join(each))] for each in (parts, others))
    return first == second


def _initials(parts: Sequence[str]) -> str:
    return "".join(part[0] for part in parts) if len(parts) > 1 else ""


@cache
def _demonyms() -> dict[str, str]:
    return {
        each.casefold().removesuffix("s"): code
        for code, place in known_places().items()
        for each in place.demonyms
    }
