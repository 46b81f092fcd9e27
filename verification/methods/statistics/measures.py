"""A series under one of its names, with its unit and the figures that the name stands for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ....evidence.statistics.places import known_places, place_name
from ....evidence.statistics.series import IMF, OWID, WORLD_BANK, Heading
from ....schemas.calculations import Cell
from .names import Derivation, Name, Topic, names_of
from .units import Unit, unit_of

Figures = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, eq=False)
class Measure:
    """Its figures are loaded when they are first needed: most readings of a claim fail before that."""

    heading: Heading
    name: Name
    load: Callable[[Derivation], Figures] = field(repr=False)
    is_paraphrased: bool = False  # by the claim, which may mean a close relative of it

    @cached_property
    def figures(self) -> Figures:
        """Before the unit's scale."""
        return self.load(self.derivation)

    @cached_property
    def unit(self) -> Unit:
        if self.derivation != "stored":
            return Unit("percent" if self.derivation == "yearly change" else "index")
        return unit_of(self.heading.title, self.topic, self._largest)

    def _largest(self) -> float:
        return max((abs(value) for each in self.figures.values() for value in each.values()), default=0.0)

    @cached_property
    def source(self) -> "Measure | None":
        """That it is worked out from."""
        return None if self.derivation == "stored" else replace(self, name=names_of(self.heading)[0])

    @property
    def topic(self) -> Topic | None:
        return self.name.topic

    @property
    def derivation(self) -> Derivation:
        return self.name.derivation

    @property
    def is_volatile(self) -> bool:
        """Whether a year's average says little of its months."""
        return self.unit.kind == "percent" and self.topic in ("inflation", "unemployment")

    @property
    def is_slow(self) -> bool:
        return self.unit.kind != "percent" and self.topic in ("population", "life expectancy")

    @property
    def is_growth(self) -> bool:
        return self.unit.kind == "percent" and (self.topic == "inflation" or "growth" in self.name.required)

    @property
    def is_estimate(self) -> bool:
        """Compiled for many countries, whose own offices may give other figures."""
        return self.heading.publisher in (WORLD_BANK, OWID, IMF)

    @cached_property
    def local_places(self) -> frozenset[str]:
        """Those that only the table knows, such as towns."""
        if self.heading.publisher == WORLD_BANK:  # which has only countries, and groups of them
            return frozenset()
        return frozenset(place for place in self.figures if place and place not in known_places())

    def cell(self, place: str, period: str) -> Cell:
        value = self.figures[place][period]
        unit = self.heading.unit or None
        return Cell(series=self.heading.name, place=place_name(place), period=period, value=value, unit=unit)


def derived(figures: Figures, derivation: Derivation) -> Figures:
    if derivation == "stored":
        return figures
    work_out = _yearly_changes if derivation == "yearly change" else _compounded
    return {place: work_out(each) for place, each in figures.items()}


def year_before(period: str) -> str:
    return f"{int(period[:4]) - 1}{period[4:]}"


def _yearly_changes(figures: Mapping[str, float]) -> dict[str, float]:
    earlier = {period: figures.get(year_before(period)) for period in figures}
    return {period: 100 * (figures[period] / base - 1) for period, base in earlier.items() if base}


def _compounded(rates: Mapping[str, float]) -> dict[str, float]:
    """An index over the last unbroken run of years."""
    index: dict[str, float] = {}
    for year in sorted(period for period in rates if len(period) == 4):
        if year_before(year) not in index:
            index = {year_before(year): 100.0}
        index[year] = index[year_before(year)] * (1 + rates[year] / 100)
    return index
