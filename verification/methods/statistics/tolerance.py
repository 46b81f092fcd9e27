"""Whether a figure agrees with the table, is far from it, or lies between, where nothing is decided."""

import math
from dataclasses import dataclass
from typing import Literal

from ....evidence.statistics.places import known_places, members
from ....schemas import Quantity
from ....schemas.calculations import Cell
from .measures import Measure
from .observations import Observation

Fit = Literal["agrees", "close", "far"]

_SPREADS = {"percent": 0.12, "count": 0.08, "money": 0.12, "duration": 0.03, "measure": 0.15, "index": 0.03}
_OWN_SPREAD = 0.03  # of a table that is the source itself, which only revisions move
_REGISTERED_UNEMPLOYMENT = {"DEU", "AUT"}  # their headline rates count claimants, and run far above the ILO's
_HIGHEST_NATIONAL_UNEMPLOYMENT = 45.0


@dataclass(frozen=True)
class Outcome:
    fit: Fit
    working: str
    cells: tuple[Cell, ...]
    is_rough: bool = False


def spread(measure: Measure, value: float) -> float:
    """How far another honest source could be from this value."""
    share = _SPREADS[measure.unit.kind] if measure.is_estimate else _OWN_SPREAD
    share = 0.15 if measure.is_growth and measure.is_estimate else share
    floor = (0.5 if measure.is_estimate else 0.3) if measure.unit.kind == "percent" else 0.0
    return max(share * abs(value), floor)


def plausible(measure: Measure, place: str, reading: Observation, share: float = 1.0) -> tuple[float, float]:
    """Where the true figure may be. Errors mostly cancel between two figures, so those take a `share`."""
    margin = share * spread(measure, reading.value)
    low, high = min(reading.low, reading.value - margin), max(reading.high, reading.value + margin)
    if share == 1 and "ilo" in measure.heading.name.lower() and "unemployment" in measure.naming.required:
        high = max(high, _by_national_definitions(place, reading))
    return low, high


def _by_national_definitions(place: str, reading: Observation) -> float:
    """Where much work is informal, a country's own office often counts many more as unemployed."""
    year = reading.end.year
    if place in members("SSF", year)[0]:
        return _HIGHEST_NATIONAL_UNEMPLOYMENT
    is_harmonised = place in members("OED", year)[0] | members("EUU", year)[0]
    is_country = place in known_places() and known_places()[place].kind == "countries"
    return reading.value * (
        2 if place in _REGISTERED_UNEMPLOYMENT or (is_country and not is_harmonised) else 1
    )


def fit(
    figure: Quantity,
    worth: float,
    actual: float,
    plausibly: tuple[float, float],
    *,
    revision: float,
    vagueness: float = 0.05,
) -> Fit:
    """`worth` turns the figure into the unit of `actual`. `vagueness` is what "about" covers, as a share."""
    low, high = (figure.value or 0.0) * worth, (figure.upper or figure.value or 0.0) * worth
    size, digit = abs(high), (figure.precision or 0.0) * worth / 2
    rounding = _rounding(figure) * worth if figure.precision else 0.1 * size
    near = max(digit, min(rounding, vagueness * size), revision, 0.0 if figure.precision else 0.07 * size)
    reach = max(near, min(rounding, 3 * vagueness * size))
    if figure.bound in ("about", "nearly"):
        near, reach = max(near, vagueness * size), max(reach, 2.4 * vagueness * size)
    agreeing, reached = (low - near, high + near), (low - reach, high + reach)
    if figure.bound == "nearly":
        agreeing = (low - max(near, 2 * vagueness * size), high + revision)
    elif figure.bound in ("more_than", "at_least"):
        agreeing, reached = (low - revision / 4, math.inf), (low - revision, math.inf)
    elif figure.bound in ("less_than", "at_most"):
        agreeing, reached = (-math.inf, high + revision / 4), (-math.inf, high + revision)
    if agreeing[0] - 1e-9 <= actual <= agreeing[1] + 1e-9:
        return "agrees"
    return "far" if plausibly[1] < reached[0] or reached[1] < plausibly[0] else "close"


def _rounding(figure: Quantity) -> float:
    """Half of the last digit that is not a zero: 200 million may be a rounded 228."""
    step, value = figure.precision or 0.0, abs(figure.upper or figure.value or 0.0)
    while value and step >= 1 and math.isclose(value / (step * 10), round(value / (step * 10))):
        step *= 10
    return step / 2


def settled(outcomes: list[Outcome]) -> Outcome | None:
    """One reading that agrees is enough, and all must be far. Of those, the first is shown."""
    order = {"agrees": 0, "close": 1, "far": 2}
    return min(outcomes, key=lambda outcome: order[outcome.fit], default=None)
