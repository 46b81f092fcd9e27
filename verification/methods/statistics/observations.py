"""The figures that a speaker could have had in mind for a place and a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from ....evidence.statistics.periods import days_of, spoken
from ....schemas.calculations import Cell
from .measures import Measure, year_before
from .times import When

_SLOW = {"population", "lifespan"}


class Row(NamedTuple):
    start: date
    end: date
    period: str
    value: float

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1


@dataclass(frozen=True)
class Observation:
    value: float
    low: float  # the true figure for the time that was meant lies between these
    high: float
    label: str
    rows: tuple[Row, ...]
    can_support: bool = True  # otherwise it only stands in the way of `refuted`
    is_rough: bool = False  # a year's figure, standing for a moment
    is_sum: bool = False

    @property
    def start(self) -> date:
        return self.rows[0].start

    @property
    def end(self) -> date:
        return self.rows[-1].end

    def unbounded(self) -> "Observation":
        return replace(self, low=-math.inf, high=math.inf)


class Timeline:
    def __init__(self, measure: Measure, place: str) -> None:
        self.measure, self.place = measure, place
        figures = measure.figures.get(place, {})
        self.rows = sorted(Row(*days_of(p), p, value * measure.unit.scale) for p, value in figures.items())
        self._is_slow = measure.naming.required & _SLOW and measure.unit.kind != "percent"

    def cells(self, reading: Observation) -> list[Cell]:
        measure, periods = self.measure, [row.period for row in reading.rows]
        if measure.made == "yearly change" and measure.source:
            periods, measure = sorted({*map(year_before, periods), *periods}), measure.source
        elif measure.source:
            measure = measure.source
        return [measure.cell(self.place, each) for each in periods if each in measure.figures[self.place]]

    def at(
        self, when: When, today: date | None, *, sense: int = 0, is_average: bool = False
    ) -> list[Observation]:
        """The likeliest first. `sense` says that a high (1) or a low (-1) within the time is meant."""
        if when.start is None or when.end is None:
            return self._now(today) if today else []
        inside = [row for row in self.rows if when.start <= row.start and row.end <= when.end]
        is_running = today is not None and when.start <= today <= when.end
        if len(inside) == 1 and inside[0].days > 0.9 * (when.end - when.start).days:
            return [self._whole(inside[0], sense, when.is_loose or is_running, is_average)]
        if inside:
            inside = [row for row in inside if not today or row.start <= today] or inside
            readings = self._parts(inside, bool(sense) or when.is_loose or is_running, is_average)
            last_day = today if is_running and today else when.end
            is_covered = (inside[0].start - when.start).days < 8 and (last_day - inside[-1].end).days < (
                75 if is_running else 8
            )
            return readings if is_covered else [each.unbounded() for each in readings]
        around = [row for row in self.rows if row.start <= when.end and when.start <= row.end]
        is_annual = any(row.days > 300 for row in around) and (when.end - when.start).days < 300
        if is_annual and not self._is_slow:
            return []
        return [self._drifted(row, 0.5) for row in around]

    def exact(self, row: Row) -> Observation:
        return Observation(row.value, row.value, row.value, spoken(row.period), (row,))

    def _whole(self, row: Row, sense: int, is_loose: bool, is_average: bool) -> Observation:
        reading = self.exact(row)
        if not self.measure.is_volatile or row.days < 300 or is_average:
            return reading
        number = self.rows.index(row)
        last = self.rows[max(number - 1, 0)].value
        following = self.rows[number + 1].value if number + 1 < len(self.rows) else 2 * row.value - last
        # A year's inflation is often quoted for its December, which is well on the way to the next year's.
        bounds = [row.value, row.value + (0.75 if self.measure.is_growth else 0.4) * (following - row.value)]
        overshoot = 0.9 if self.measure.is_growth else 1.6
        if is_loose or sense > 0:
            bounds += [max(last, following), row.value + overshoot * max(row.value - min(last, following), 0)]
        if is_loose or sense < 0:
            bounds += [min(last, following), row.value - 0.5 * max(max(last, following) - row.value, 0)]
        return replace(reading, low=min(bounds), high=max(bounds), is_rough=bool(sense) or is_loose)

    def _parts(self, rows: Sequence[Row], is_loose: bool, is_average: bool) -> list[Observation]:
        span = f"{spoken(rows[0].period)} to {spoken(rows[-1].period)}"
        mean, total = fmean(row.value for row in rows), sum(row.value for row in rows)
        readings = [Observation(mean, mean, mean, f"{span}, on average", tuple(rows))]
        if is_average:
            return readings
        if self.measure.unit.kind in ("count", "money", "measure") and not self._is_slow:
            is_flow = self.measure.unit.kind == "count" and "averag" not in self.measure.naming.optional
            readings.insert(
                0 if is_flow else 1,
                Observation(total, total, total, f"{span}, in all", tuple(rows), is_sum=True),
            )
        readings.append(self.exact(rows[-1]))
        peaks = [max(rows, key=lambda row: row.value), min(rows, key=lambda row: row.value), rows[0]]
        return readings + [
            replace(self.exact(row), can_support=is_loose) for row in (rows if is_loose else peaks)
        ]

    def _now(self, today: date) -> list[Observation]:
        known = [row for row in self.rows if row.start <= today]
        if not known:
            return []
        if known[-1].days > 300:
            return self._this_year(known, today)
        ended = [row for row in known if row.end < today] or known
        age, length = (today - known[-1].end).days, max(known[-1].days, 10)
        if age > 3 * length + 30:
            return []
        latest = [self._drifted(row, max(age / length - 1, 0)) for row in reversed(ended[-2:])]
        others = [
            replace(self.exact(row), can_support=False) for row in (*ended[-3:-2], *known[len(ended) :])
        ]
        return [each if age <= 2 * length + 15 else each.unbounded() for each in (*latest, *others)]

    def _this_year(self, known: Sequence[Row], today: date) -> list[Observation]:
        """Yearly figures come out late, so the last year's, or for a slow measure older ones, are current."""
        age = today.year - known[-1].end.year
        if self.measure.is_volatile:
            if age > 1:
                return []
            is_fresh = today.month <= (4 if self.measure.is_growth else 12)
            last = [row for row in known[-2:] if row.end.year == today.year - 1]
            readings = [replace(self.exact(row), can_support=is_fresh) for row in last]
            if age == 0:
                readings.insert(
                    len(readings) if today.month <= 6 else 0, self._whole(known[-1], 0, True, False)
                )
            else:
                readings = [
                    self._drifted(known[-1], 1) if today.month <= 6 and is_fresh else readings[0].unbounded()
                ]
            return [replace(each, is_rough=True) for each in readings]
        oldest = today.year - (3 if self._is_slow else 2)
        rows = [row for row in known[-3:] if row.end.year >= oldest]
        rows.sort(key=lambda row: (row.end.year == today.year, -row.end.year))
        readings = [self._drifted(row, age * (row is known[-1])) for row in rows]
        return readings if age <= (2 if self._is_slow else 1) else [each.unbounded() for each in readings]

    def _drifted(self, row: Row, steps: float) -> Observation:
        """Allows for so many further steps, each as large as the second largest of late."""
        recent = [each.value for each in self.rows if each.end <= row.end][-13:]
        sizes = sorted(abs(later - sooner) for sooner, later in pairwise(recent))
        drift = steps * (sizes[-2:][0] if sizes else 0.1 * abs(row.value))
        return replace(self.exact(row), low=row.value - drift, high=row.value + drift)
