"""Checks that a measure stood at a figure."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from ....evidence.statistics.places import place_name
from ....evidence.statistics.search import number
from .assertions import Level
from .measures import Measure, year_before
from .observations import Observation, Timeline
from .tolerance import Fit, Outcome, fit, plausible, settled

_OWN_DOLLARS = {"AUS", "CAN", "NZL", "SGP", "BRN", "FJI"}
_DEAREST_US_DOLLAR = 1.7
_ANOTHER_THING = 200  # a figure so many times off is in another unit, or of something else
_ONLY_SOME_PEOPLE = 4


def check_level(level: Level, measure: Measure, today: date | None) -> Outcome | None:
    worth = measure.unit.worth(level.figure)
    if worth is None or measure.made == "compounded" or level.figure.kind == "percentage_points":
        return None
    timeline = Timeline(measure, level.place)
    readings = timeline.at(level.when, today, sense=level.sense, is_average=level.is_average)
    outcomes = []
    for reading in [*readings, *_monthly_changes(timeline, readings)]:
        found = _fit(level, measure, reading, worth)
        if found is None:
            return None
        if found == "agrees" and not (reading.can_support and _held(level, timeline, reading, worth)):
            found = "close"
        elif not reading.can_support:
            continue
        cells = tuple(timeline.cells(reading))
        outcomes.append(Outcome(found, stated(timeline, reading), cells, reading.is_rough))
    return settled(outcomes)


def _fit(level: Level, measure: Measure, reading: Observation, worth: float) -> Fit | None:
    figure, unit, size = level.figure, measure.unit, abs(reading.value)
    low, high = plausible(measure, level.place, reading)
    if unit.name == "USD" and level.place in _OWN_DOLLARS and "us" not in figure.text.lower():
        high *= _DEAREST_US_DOLLAR
    revisions = {"percent": max(0.11, 0.015 * size), "duration": 0.003 * size}
    revision = revisions.get(unit.kind, (0.01 if measure.is_estimate else 0.005) * size)
    narrowing = 0.25 if unit.kind == "duration" else 1.0
    found = fit(figure, worth, reading.value, (low, high), revision=revision, narrowing=narrowing)
    said = abs((figure.value or 0.0) * worth)
    if unit.kind != "percent" and not size / _ANOTHER_THING <= said <= size * _ANOTHER_THING:
        return None
    if level.is_headcount and said * _ONLY_SOME_PEOPLE < size:
        return None
    return None if found == "far" and not unit.is_stated_by(figure) else found


def _held(level: Level, timeline: Timeline, last: Observation, worth: float) -> bool:
    """Whether it was so all through the stretch, if one is claimed."""
    since = level.since.end if level.since else None
    if since is None:
        return True
    rows = [row for row in timeline.rows if since < row.end <= last.end]
    fits = (_fit(level, timeline.measure, timeline.exact(row), worth) for row in rows)
    return (timeline.rows[0].start - since).days <= 1 and all(each == "agrees" for each in fits)


def _monthly_changes(timeline: Timeline, readings: Sequence[Observation]) -> Iterator[Observation]:
    """A month's inflation is sometimes quoted against the month before."""
    if timeline.measure.made != "yearly change" or not timeline.measure.source:
        return
    index = Timeline(timeline.measure.source, timeline.place).rows
    changes = {row.period: 100 * (row.value / last.value - 1) for last, row in pairwise(index) if last.value}
    for each in readings:
        if len(each.rows) == 1 and (change := changes.get(each.rows[0].period)) is not None:
            yield Observation(
                change, change, change, f"{each.label}, on the month", each.rows, can_support=False
            )


def stated(timeline: Timeline, reading: Observation) -> str:
    """Such as "Spain, 2023: 12.2%"."""
    measure = timeline.measure
    where = ", ".join(filter(None, (place_name(timeline.place), reading.label)))
    shown = measure.unit.show(reading.value)
    if measure.made != "yearly change" or not measure.source:
        return f"{where}: {shown}"
    index, period = measure.source.figures[timeline.place], reading.rows[0].period
    if len(reading.rows) > 1 or reading.label.endswith("month"):
        return f"{where}: inflation of {shown}"
    sum_ = f"{number(index[period])} against {number(index[year_before(period)])} a year before"
    return f"{where}: {sum_}, so inflation of {shown}"
