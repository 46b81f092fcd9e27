"""Whether a figure agrees with the table, is far from it, or lies between, where nothing is decided."""

import math
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Literal

from .....claims.figures import meant, stretched
from .....evidence.statistics.places import is_group, known_places, members
from .....schemas import Quantity
from .....schemas.calculations import Cell
from ..measures import Measure
from .timeline import Observation

Fit = Literal["agrees", "close", "far"]

_SPREADS = {"percent": 0.12, "count": 0.08, "money": 0.12, "duration": 0.03, "measure": 0.15, "index": 0.03}
_PARAPHRASED = 2.5  # as far as those in work are from the labour force
_LESS_KNOWN = 2.5
_OWN_SPREAD = 0.03  # of a table that is the source itself, which only revisions move
_REGISTERED_UNEMPLOYMENT = {"DEU", "AUT"}  # their headline rates count claimants, and run far above the ILO's
_HIGHEST_NATIONAL_UNEMPLOYMENT = 45.0


@dataclass(frozen=True)
class Outcome:
    fit: Fit
    working: str
    cells: tuple[Cell, ...]
    is_rough: bool = False
    latest: date | None = None  # for a claim about the present, the last day that the table covers


def spread(measure: Measure, value: float) -> float:
    """How far another honest source could be from this value."""
    share = _SPREADS[measure.unit.kind] if measure.is_estimate else _OWN_SPREAD
    share = 0.15 if measure.is_growth and measure.is_estimate else share
    share *= _PARAPHRASED if measure.is_paraphrased and measure.topic is None else 1
    floor = (0.5 if measure.is_estimate else 0.3) if measure.unit.kind == "percent" else 0.0
    return max(share * abs(value), floor)


def plausible(measure: Measure, place: str, reading: Observation, share: float = 1.0) -> tuple[float, float]:
    """Where the true figure may be. Errors mostly cancel between two figures, so those take a `share`."""
    margin = share * spread(measure, reading.value)
    if share == 1 and measure.is_estimate and measure.unit.kind != "percent" and _is_less_known(place):
        margin *= _LESS_KNOWN
    low, high = min(reading.low, reading.value - margin), max(reading.high, reading.value + margin)
    if share == 1 and "ilo" in measure.heading.name.lower() and measure.topic == "unemployment":
        high = max(high, _by_national_definitions(place, reading))
    return low, high


@cache
def _is_less_known(place: str) -> bool:
    """Where censuses are rare, published estimates have been revised by a fifth and more."""
    well_known = {member for group in ("OED", "EUU", "G20") for member in members(group, 2020)[0]}
    return place in known_places() and not is_group(place) and place not in well_known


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
    narrowing: float = 1.0,
) -> Fit:
    """`worth` turns the figure into the unit of `actual`, which a `revision` may have moved since."""
    worth /= 100 if figure.kind == "fraction" else 1
    low, high = (worth * each for each in meant(figure, narrowing))
    said = worth * (100 if figure.kind == "fraction" else 1) * (figure.value or 0.0)
    allowance = revision / 4 if math.isinf(high - low) else revision
    if min(low, said - allowance) - 1e-9 <= actual <= max(high, said + allowance) + 1e-9:
        return "agrees"
    low, high = (worth * each for each in stretched(figure, narrowing))
    is_far = plausibly[1] < min(low, said - revision) or max(high, said + revision) < plausibly[0]
    return "far" if is_far else "close"


def settled(outcomes: list[Outcome]) -> Outcome | None:
    """One reading that agrees is enough, and all must be far. Of those, the first is shown."""
    order = {"agrees": 0, "close": 1, "far": 2}
    return min(outcomes, key=lambda outcome: order[outcome.fit], default=None)
