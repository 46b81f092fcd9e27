"""Checks that a figure is the highest or lowest for some time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from .....evidence.statistics.periods import spoken
from ..assertions import Record
from ..measures import Measure
from ..parsing.times import years_said
from .levels import stated
from .timeline import Observation, Row, Timeline
from .tolerance import Fit, Outcome, plausible, settled

_YEAR = timedelta(days=365.25)
_LONG_HISTORY = 45  # years, from which a table's highest is taken for the highest ever
_STILL_THE_PEAK = timedelta(days=270)  # the months after a long record are still spoken of as it


def check_record(record: Record, measure: Measure, today: date | None) -> Outcome | None:
    if measure.derivation == "compounded":
        return None
    timeline = Timeline(measure, record.place)
    readings = timeline.at(record.when, today, sense=record.sense * record.is_moment)
    if record.when.start and any(len(each.rows) > 1 for each in readings):  # of a year, its extreme month
        months = [each for each in readings if len(each.rows) == 1]
        readings = [replace(max(months, key=lambda each: record.sense * each.value), can_support=True)]
    elif readings and readings[0].rows[0].days > 300:
        readings = readings[:2]
    return settled([outcome for each in readings if (outcome := _outcome(record, timeline, each))])


def _outcome(record: Record, timeline: Timeline, reading: Observation) -> Outcome | None:
    measure, sense = timeline.measure, record.sense
    history = [
        row
        for row in timeline.like(reading.rows[0])
        if row.end < min(reading.start, record.when.start or date.max)
    ]
    held_from, broken_from = _starts(record, reading)
    rivals = [row for row in history if row.start > held_from]
    if not rivals:
        return None
    edge = plausible(measure, record.place, reading, 0.4)[sense > 0]
    breaking = [row for row in history if row.start > broken_from and sense * (row.value - edge) > 0]
    if (reading.start - max(broken_from, history[0].start)).days > 5 * 365:
        breaking = [row for row in breaking if row.days > 300 or reading.start - row.end > _STILL_THE_PEAK]
    rival = max(rivals, key=lambda row: (sense * row.value, row.start))
    holds = sense * (rival.value - reading.value) <= (0.05 if measure.unit.kind == "percent" else 0)
    found: Fit = "far" if breaking else "close"
    if holds and reading.can_support and _reaches_back(measure, history, held_from, sense):
        found = "agrees"
    working = (
        f"{stated(timeline, reading)}; the {'highest' if sense > 0 else 'lowest'} before it, from "
        f"{spoken(rivals[0].period)} on, was {measure.unit.show(rival.value)} in {spoken(rival.period)}"
    )
    cells = (*timeline.cells(timeline.exact(rival)), *timeline.cells(reading))
    return Outcome(found, working, cells, reading.is_rough)


def _starts(record: Record, reading: Observation) -> tuple[date, date]:
    """From when it must hold, and from when one figure beyond it refutes: 40 years may be a rounded 37."""
    if record.since and record.since.end:
        return record.since.end, record.since.end
    if record.length and (years := years_said(record.length))[0] < reading.start.year - 1:
        return reading.start - years[0] * _YEAR, reading.start - (0.97 * years[1] - 0.1) * _YEAR
    return date.min, date.min


def _reaches_back(measure: Measure, history: Sequence[Row], first_day: date, sense: int) -> bool:
    if first_day > date.min:
        covered = sum(row.days for row in history if row.end > first_day)
        is_daily = history[-1].days == 1  # a weekly figure is dated by one day
        is_whole = is_daily or covered >= 0.9 * (history[-1].end - first_day).days
        return (history[0].start - first_day).days <= 31 and is_whole
    has_always_grown = measure.unit.kind != "percent" and sense > 0 and measure.is_estimate
    is_own = measure.heading.publisher is None  # so it is the user's record
    return has_always_grown or is_own or history[-1].end.year - history[0].start.year >= _LONG_HISTORY
