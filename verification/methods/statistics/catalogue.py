"""The index's series by name. Only those that claims speak of are loaded."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from ....evidence.statistics.series import FRED, OWID, WORLD_BANK, Heading
from ...dependencies import Dependencies
from .matching import SeriesMatcher
from .measures import Figures, Measure, derived
from .names import Derivation, Name, names_of
from .parsing.paraphrases import implied_terms
from .parsing.tagging import may_state_a_figure, words_of

_LOADED_SERIES = 60


class Catalogue:
    def __init__(self, dependencies: Dependencies, headings: Iterable[Heading]) -> None:
        self.headings = list(headings)
        self._store = dependencies.index.series
        self._names = [(heading, name) for heading in self.headings for name in names_of(heading)]
        self._load = lru_cache(_LOADED_SERIES)(self._read)
        self.is_of_countries_only = all(each.publisher in (WORLD_BANK, OWID, FRED) for each in self.headings)
        self.matcher = SeriesMatcher(self._names, dependencies)

    def may_speak_to(self, text: str) -> bool:
        """Generously, and without loading any figures. The cheapest test comes first."""
        if not self._names or not may_state_a_figure(text):
            return False
        return any(self._named_in(text)) or self.matcher.is_on_the_subject(text)

    def named_in(self, text: str) -> list[list[Measure]]:
        """Each measure of which the text has every word of a name, under those names, the longest first."""
        found: dict[tuple[str, str], list[Measure]] = {}
        for heading, name in sorted(self._named_in(text), key=lambda pair: -len(pair[1].required)):
            found.setdefault((heading.key, name.derivation), []).append(self.measure(heading, name))
        return [found[key] for key in sorted(found)]

    def measure(self, heading: Heading, name: Name) -> Measure:
        return Measure(heading, name, partial(self._load, heading.key))

    def _named_in(self, text: str) -> Iterator[tuple[Heading, Name]]:
        words = words_of(text)
        offered = {term for item in words for term in item.terms} | implied_terms(words)
        return (pair for pair in self._names if pair[1].required <= offered)

    def _read(self, key: str, derivation: Derivation) -> Figures:
        if derivation != "stored":
            return derived(self._load(key, "stored"), derivation)
        series = self._store.get(key)
        return series.figures if series else {}
