"""Series as claims speak of them: the terms that name each, and the measures that follow from it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from ....evidence.statistics.places import known_places, place_name
from ....evidence.statistics.series import OWID, WORLD_BANK, Heading, Series
from ....schemas.calculations import Cell
from .item import Item
from .lexicon import stems
from .sentence import words_of
from .units import Unit, unit_of

_BRACKETS = re.compile(r"\([^)]*\)?|\[[^\]]*\]?")
_SPOKEN_OR_NOT = frozenset(
    {
        "nominal",
        "monthly",
        "month",
        "quarter",
        "week",
        "use",
        "intent",
        "general",
        "main",
        "adult",
        "individu",
        "govern",
    }
)
# These make it another measure, even in brackets.
_WAYS_OF_MEASURING = frozenset({"percapita", "ofgdp", "ppp", "real", "growth", "median"})
_PARTS_OF_A_WHOLE = frozenset({"female", "male", "youth", "elderly", "infant", "urban", "rural", "core"})
_UNIT_WORDS = stems(
    "thousand million billion trillion percent pct usd gbp eur dollars pounds tonnes tons metric index count"
)
_IDLE = ("PLAIN", "NEUTRAL", "RATE", "TOTAL", "AVERAGE", "PEOPLE", "NOW", "HOLDS", "LIVE", "BREAK", "YEARLY")


@dataclass(frozen=True)
class Naming:
    required: frozenset[str]
    optional: frozenset[str]

    def claims(self, item: Item) -> bool:
        """Whether this word of a claim is a part of the name."""
        return bool(item.terms) and item.terms <= self.required | self.optional


@dataclass(frozen=True, eq=False)
class Measure:
    heading: Heading
    naming: Naming
    unit: Unit
    figures: Mapping[str, Mapping[str, float]] = field(repr=False)  # before the unit's scale
    made: Literal["stored", "yearly change", "compounded"] = "stored"
    source: "Measure | None" = None

    @property
    def is_volatile(self) -> bool:
        """Whether a year's average says little of its months."""
        return self.unit.kind == "percent" and bool(self.naming.required & {"inflation", "unemployment"})

    @property
    def is_growth(self) -> bool:
        return self.unit.kind == "percent" and bool(self.naming.required & {"inflation", "growth"})

    @property
    def is_estimate(self) -> bool:
        """Compiled for many countries, whose own offices may give other figures."""
        return self.heading.publisher in (WORLD_BANK, OWID)

    def cell(self, place: str, period: str) -> Cell:
        value = self.figures[place][period]
        unit = self.heading.unit or None
        return Cell(series=self.heading.name, place=place_name(place), period=period, value=value, unit=unit)


def naming_of(heading: Heading) -> Naming:
    outside = words_of(_place_names().sub(" ", _BRACKETS.sub(" ", heading.name)))
    title, context = words_of(heading.title), words_of(heading.context)
    required = _terms(item for item in outside if item.has("TERM") or not item.has(*_IDLE))
    required = frozenset(term for term in required if not re.fullmatch(r"(?:19|20)\d\d|per\d+", term))
    required |= _terms(title) & _WAYS_OF_MEASURING | _terms([*title, *context]) & _PARTS_OF_A_WHOLE
    required -= _SPOKEN_OR_NOT | _UNIT_WORDS
    # A title may name the table's other columns too.
    everything = _terms(title) | _terms(item for item in context if not item.has("TERM")) | required
    if "inflation" in required:
        required, everything = required - {"prices"}, everything | {"prices"}
    elif required == {"prices"}:
        everything |= {"inflation"}
    if (
        "%" in heading.title or "share" in heading.title.lower()
    ):  # of the population, which claims leave unsaid
        required = required - {"population"} if len(required - {"growth"}) > 1 else required
        everything |= {"population"} if "population" in everything or "unemployment" in required else set()
    if {"gdp", "growth"} <= required:
        everything |= {"real"}
    return Naming(required, everything - required)


def _terms(items: Iterable[Item]) -> frozenset[str]:
    return frozenset(term for item in items for term in item.terms)


@cache
def _place_names() -> re.Pattern[str]:
    names = sorted((each for place in known_places().values() for each in place.names), key=len, reverse=True)
    return re.compile(rf"(?i)(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")


def offered_terms(words: Iterable[Item]) -> set[str]:
    """Generously, what a sentence may be about."""
    offered = {"growth", "real", "percapita"}
    for item in words:
        offered |= item.terms
        offered |= {"population"} if item.has("PEOPLE", "HOLDS", "LIVE") else set()
        offered |= {"lifespan"} if item.has("LIVE") or item.text in ("die", "dies") else set()
        offered |= {"gdp"} if "percapita" in item.terms else set()
    return offered | {"prices", "inflation"} if offered & {"prices", "inflation"} else offered


def measures_of(series: Series) -> Iterator[Measure]:
    naming = naming_of(series.heading)
    largest = max((abs(value) for each in series.figures.values() for value in each.values()), default=0.0)
    unit = unit_of(series.heading.title, naming.required, largest)
    stored = Measure(series.heading, naming, unit, series.figures)
    yield stored
    if unit.kind == "index" and "prices" in naming.required:
        renamed = Naming(naming.required - {"prices"} | {"inflation"}, naming.optional | {"prices"})
        figures = {place: _yearly_changes(each) for place, each in series.figures.items()}
        yield Measure(series.heading, renamed, Unit("percent"), figures, "yearly change", stored)
    elif stored.is_growth:
        terms = {"prices" if term == "inflation" else term for term in naming.required - {"growth"}}
        renamed = replace(naming, required=frozenset(terms))
        figures = {place: _compounded(each, unit.scale) for place, each in series.figures.items()}
        yield Measure(series.heading, renamed, Unit("index"), figures, "compounded", stored)


def year_before(period: str) -> str:
    return f"{int(period[:4]) - 1}{period[4:]}"


def _yearly_changes(figures: Mapping[str, float]) -> dict[str, float]:
    earlier = {period: figures.get(year_before(period)) for period in figures}
    return {period: 100 * (figures[period] / base - 1) for period, base in earlier.items() if base}


def _compounded(rates: Mapping[str, float], scale: float) -> dict[str, float]:
    """An index over the last unbroken run of years."""
    index: dict[str, float] = {}
    for year in sorted(period for period in rates if len(period) == 4):
        if year_before(year) not in index:
            index = {year_before(year): 100.0}
        index[year] = index[year_before(year)] * (1 + scale * rates[year] / 100)
    return index
