"""Checks a place's rank among others: countries among countries, and a table's own places among those."""

from datetime import date
from typing import NamedTuple

from .....evidence.statistics.places import WORLD, is_group, known_places, members, place_name
from ..assertions import Rank
from ..measures import Measure
from .levels import stated
from .timeline import Observation, Timeline
from .tolerance import Fit, Outcome, plausible, settled, spread

_TOTALS = {"total", "all", "national", "overall", "average"}


class _Standing(NamedTuple):
    positions: set[int]  # with and without the places that only some lists count
    best: int  # if every doubt went its way
    worst: int
    size: int
    is_covered: bool  # whether enough of the group has figures to support a rank


def check_rank(rank: Rank, measure: Measure, today: date | None) -> Outcome | None:
    if measure.unit.kind == "index" or is_group(rank.place) or rank.position == 0:
        return None
    timeline = Timeline(measure, rank.place)
    readings = [each for each in timeline.at(rank.when, today, is_average=True) if len(each.rows) == 1]
    outcomes = [_outcome(rank, timeline, reading) for reading in readings]
    # A place that was held years ago is no support for a claim about now.
    return settled([each for n, each in enumerate(outcomes) if each and (n < 2 or each.fit != "agrees")])


def _outcome(rank: Rank, timeline: Timeline, reading: Observation) -> Outcome | None:
    measure, period = timeline.measure, reading.rows[0].period
    is_local = rank.place not in known_places()
    sure, doubtful = members(rank.group or WORLD, reading.end.year)
    if is_local:
        own_places = {each for each in measure.figures if each.lower() not in _TOTALS}
        sure, doubtful = own_places - known_places().keys(), set()
    scale = rank.sense * measure.unit.scale
    held = {place: measure.figures[place] for place in sure | doubtful if measure.figures.get(place)}
    values = {place: scale * figures[period] for place, figures in held.items() if period in figures}
    rivals = sorted(values.keys() & sure - {rank.place}, key=lambda place: (-values[place], place))
    if rank.place not in values or not rivals or (is_local and rank.group == WORLD):
        return None
    low, high = plausible(measure, rank.place, reading, 0.3)
    margin = max((high - low) / 6, 0.3 * spread(measure, reading.value))
    # A place with no figure for this period is taken to be where it last was.
    latest = {place: scale * figures[max(figures)] for place, figures in held.items()} | values
    standing = _standing(values[rank.place], margin, values, latest, sure, rank.place)
    found = _fit(rank, standing)
    if found == "agrees" and not (standing.is_covered and reading.can_support):
        found = "close"
    among = "places in the table" if is_local else "countries"
    among += f" of {place_name(rank.group)}" if rank.group and rank.group != WORLD else ""
    end = "top" if rank.sense > 0 else "bottom"
    position = f"number {min(standing.positions)} from the {end} of {len(rivals) + 1} {among}"
    working = f"{stated(timeline, reading)}, {position}"
    cells = timeline.cells(reading)
    if measure.derivation == "stored":
        rival = rivals[min(rank.position or 1, len(rivals)) - 1]
        working += f"; {place_name(rival)} has {measure.unit.show(rank.sense * values[rival])}"
        cells.append(measure.cell(rival, period))
    return Outcome(found, working, tuple(cells), reading.is_rough)


def _standing(
    own: float, margin: float, values: dict[str, float], latest: dict[str, float], sure: set[str], place: str
) -> _Standing:
    def position(figures: dict[str, float], above: float, *, only_sure: bool) -> int:
        counted = (each for each in figures if each != place and (each in sure or not only_sure))
        return 1 + sum(figures[each] > above for each in counted)

    missing = len(sure - values.keys())
    unknown = len(sure - latest.keys()) if missing > 0.1 * len(sure) else 0
    return _Standing(
        {position(values, own, only_sure=only_sure) for only_sure in (True, False)},
        position(values, own + margin, only_sure=True),
        position(latest, own - margin, only_sure=False) + unknown,
        len(sure),
        missing <= (0.25 * len(sure) if len(sure) > 10 else 0),
    )


def _fit(rank: Rank, standing: _Standing) -> Fit:
    if rank.position is None:
        agrees = min(standing.positions) <= max(0.1 * standing.size, min(3, standing.size / 2))
        is_far = standing.best > standing.size / 2 + 1
    elif rank.is_within:
        agrees, is_far = min(standing.positions) <= rank.position, standing.best > rank.position
    else:
        slack = rank.position // 8  # lists differ more, the further down they go
        agrees = rank.position in standing.positions
        is_far = not standing.best - slack <= rank.position <= standing.worst + slack
    return "agrees" if agrees else "far" if is_far else "close"
