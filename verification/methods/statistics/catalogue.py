"""The index's series, of which only those that claims name are loaded."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ....evidence.statistics.places import known_places
from ....evidence.statistics.series import Heading
from ...dependencies import Dependencies
from .lexicon import Spellings
from .measures import Measure, measures_of, naming_of, offered_terms
from .sentence import words_of

_LOADED_SERIES = 40


class Loaded(NamedTuple):
    measures: list[Measure]
    places: Spellings[str]  # those that only the table knows, such as towns


class Catalogue:
    """Of one revision of the index."""

    def __init__(self, dependencies: Dependencies, headings: Iterable[Heading]) -> None:
        self._store = dependencies.index.series
        self._required = {heading.key: naming_of(heading).required for heading in headings}
        self._load = lru_cache(_LOADED_SERIES)(self._read)

    def may_speak_to(self, text: str) -> bool:
        """Generously, and without loading any figures."""
        offered = offered_terms(words_of(text)) if self._required else set()
        return any(required <= offered for required in self._required.values())

    def named_in(self, text: str) -> Iterable[Loaded]:
        if not self._required:
            return []
        offered = offered_terms(words_of(text))
        keys = [key for key, required in self._required.items() if required and required <= offered]
        return list(filter(None, map(self._load, keys)))

    def _read(self, key: str) -> Loaded | None:
        if (series := self._store.get(key)) is None:
            return None
        local = {place: place for place in series.figures if place and place not in known_places()}
        return Loaded(list(measures_of(series)), Spellings(local))
