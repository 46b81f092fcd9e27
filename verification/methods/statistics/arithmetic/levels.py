"""Checks that a measure stood at a figure."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from .....evidence.statistics.places import place_name
from .....evidence.statistics.search import number
from ..assertions import Level
from ..measures import Measure, year_before
from .timeline import Observation, Timeline
from .tolerance import Fit, Outcome, fit, plausible, settled

_OWN_DOLLARS = {"AUS", "CAN", "NZL", "SGP", "BRN", "FJI"}
_DEAREST_US_DOLLAR = 1.7
_ANOTHER_THING = 200  # a figure so many times off is in another unit, or of something else
_ONLY_SOME_PEOPLE = 4


def check_level(level: Level, measure: Measure, today: date | None) -> Outcome | None:
    if measure.derivation == "compounded":
        return None
    timeline = Timeline(measure, level.place)
    readings = timeline.at(level.when, today, sense=level.sense, is_average=level.is_average)
    if level.when.is_loose or level.sense:  # any month may be meant, so the nearest is shown
        said = (level.figure.value or 0.0) * (measure.unit.worth(level.figure) or 1.0)
        readings.sort(key=lambda reading: abs(reading.value - said))
    outcomes = []
    for reading in [*readings, *_monthly_changes(timeline, readings)]:
        found = level_fit(level, measure, reading)
        if found is None:
            return None
        if not reading.can_support and (found == "agrees" or not reading.is_bounded):
            found = "close"
        elif not reading.can_support and any(each.can_support for each in readings):
            continue
        cells = tuple(timeline.cells(reading))
        outcomes.append(Outcome(found, stated(timeline, reading), cells, reading.is_rough))
    return settled(outcomes)


def level_fit(level: Level, measure: Measure, reading: Observation) -> Fit | None:
    """None if the figure is of another kind of thing."""
    figure, unit, size = level.figure, measure.unit, abs(reading.value)
    if (worth := unit.worth(figure)) is None or figure.kind == "percentage_points":
        return None
    low, high = plausible(measure, level.place, reading)
    if unit.name == "USD" and level.place in _OWN_DOLLARS and "us" not in figure.text.lower():
        high *= _DEAREST_US_DOLLAR
    revisions = {"percent": max(0.11, 0.015 * size), "duration": 0.003 * size}
    revisions |= {"money": 0.025 * size} if measure.is_estimate else {}
    revision = revisions.get(unit.kind, (0.01 if measure.is_estimate else 0.005) * size)
    narrowing = 0.25 if unit.kind == "duration" else 1.0
    found = fit(figure, worth, reading.value, (low, high), revision=revision, narrowing=narrowing)
    said = abs((figure.value or 0.0) * worth)
    if unit.kind != "percent" and not size / _ANOTHER_THING <= said <= size * _ANOTHER_THING:
        return None
    if level.is_headcount and said * _ONLY_SOME_PEOPLE < size:
        return None
    # A "birth rate of 1.8" is for each woman, though the table's is for each thousand people.
    is_per_what = figure.per is None and said * 3 < size and re.search(r"per \d", measure.heading.title)
    return None if found == "far" and (is_per_what or not unit.is_stated_by(figure)) else found


def _monthly_changes(timeline: Timeline, readings: Sequence[Observation]) -> Iterator[Observation]:
    """A month's inflation is sometimes quoted against the month before."""
    if timeline.measure.derivation != "yearly change" or not timeline.measure.source:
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
    if measure.derivation != "yearly change" or not measure.source:
        return f"{where}: {shown}"
    index, period = measure.source.figures[timeline.place], reading.rows[0].period
    if len(reading.rows) > 1 or reading.label.endswith("month"):
        return f"{where}: inflation of {shown}"
    sum_ = f"{number(index[period])} against {number(index[year_before(period)])} a year before"
    return f"{where}: {sum_}, so inflation of {shown}"
