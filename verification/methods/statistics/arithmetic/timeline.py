"""The figures that a speaker could have had in mind for a place and a time."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from .....evidence.statistics.periods import days_of, spoken
from .....schemas.calculations import Cell
from ..measures import Measure, year_before
from ..parsing.times import When

_NEVER_SUMMED = re.compile(r"(?i)\b(?:average|mean|median|rate|ratio|per|level|stock|price)\b")
_YEAR_DAYS = 300  # a row of more is a year's


class Row(NamedTuple):
    start: date
    end: date
    period: str
    value: float

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    @property
    def months(self) -> int:
        """Its frequency: 12, 3 or 1, and 0 for a day."""
        return round(self.days / 30.4)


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

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    @property
    def is_bounded(self) -> bool:
        return math.isfinite(self.low)

    def unbounded(self) -> "Observation":
        return replace(self, low=-math.inf, high=math.inf)


class Timeline:
    """A table may give years, quarters and months together. No sum or average mixes them."""

    def __init__(self, measure: Measure, place: str) -> None:
        self.measure, self.place = measure, place
        figures = measure.figures.get(place, {})
        self._by_frequency: dict[int, list[Row]] = {}
        for row in sorted(Row(*days_of(p), p, value * measure.unit.scale) for p, value in figures.items()):
            self._by_frequency.setdefault(row.months, []).append(row)
        self._by_frequency = dict(sorted(self._by_frequency.items()))
        # The finest of those that are kept up.
        self.rows = max(self._by_frequency.values(), key=lambda rows: rows[-1].end, default=[])
        self._is_slow = measure.is_slow
        self._is_flow = self._adds_up()

    @property
    def may_be_a_flow(self) -> bool:
        """As births are, of which a year has the sum of its months. A waiting list is not."""
        return self._is_flow is not False

    def like(self, row: Row) -> list[Row]:
        """All of the same frequency."""
        return self._by_frequency[row.months]

    def _adds_up(self) -> bool | None:
        """None if neither the unit nor the table's own totals tell."""
        if self.measure.unit.kind not in ("count", "money", "measure") or self._is_slow:
            return False
        finest, *coarser = self._by_frequency.values() or [[]]
        for whole in (row for rows in coarser for row in reversed(rows)):
            parts = [row for row in finest if whole.start <= row.start and row.end <= whole.end]
            if len(parts) > 1 and _fill(parts, whole.start, whole.end):
                total = sum(row.value for row in parts)
                return abs(total - whole.value) < abs(total / len(parts) - whole.value)
        return False if _NEVER_SUMMED.search(self.measure.heading.title) else None

    def cells(self, reading: Observation) -> list[Cell]:
        measure, periods = self.measure, [row.period for row in reading.rows]
        if measure.derivation == "yearly change" and measure.source:
            periods, measure = sorted({*map(year_before, periods), *periods}), measure.source
        elif measure.source:
            measure = measure.source
        return [measure.cell(self.place, each) for each in periods if each in measure.figures[self.place]]

    def at(
        self, when: When, today: date | None, *, sense: int = 0, is_average: bool = False
    ) -> list[Observation]:
        """The likeliest first. `sense` says that a high (1) or a low (-1) within the time is meant."""
        if when.start is None or when.end is None:
            if not today:
                return []
            tables = self._by_frequency.values() if self.may_be_a_flow else [self.rows]
            return [each for rows in tables for each in self._now(rows, today)]
        start, end = when.start, when.end
        is_running = today is not None and start <= today <= end
        is_loose = when.is_loose or is_running
        within = [
            [row for row in rows if start <= row.start and row.end <= end]
            for rows in self._by_frequency.values()
        ]
        within = list(filter(None, within))
        if within and len(within[-1]) == 1 and within[-1][0].days > 0.9 * (end - start).days:
            if len(within) == 1:
                return [self._whole(within[0][0], sense, is_loose, is_average)]
            # The publisher's own figure for the period, and never one of ours beside it.
            parts = self._parts(within[0], bool(sense) or is_loose, is_average)
            moments = [each for each in parts if len(each.rows) == 1 or (is_average and self._is_flow)]
            return [self.exact(within[-1][0]), *moments]
        if within:
            inside = next((rows for rows in within if _fill(rows, start, end)), within[0])
            inside = [row for row in inside if not today or row.start <= today] or inside
            readings = self._parts(inside, bool(sense) or is_loose, is_average)
            last_day = today - timedelta(days=67) if is_running and today else end
            if _fill(inside, start, max(last_day, inside[-1].end)):
                return readings
            return [
                replace(each.unbounded(), can_support=each.can_support and not each.is_sum)
                for each in readings
            ]
        around = [row for row in self.rows if row.start <= end and start <= row.end]
        if self._is_flow or (
            self.may_be_a_flow and any(row.months for row in around) and (end - start).days < 20
        ):
            return []
        is_annual = any(row.days > _YEAR_DAYS for row in around) and (end - start).days < _YEAR_DAYS
        if is_annual and not self._is_slow:
            return []
        return [self._drifted(row, 0.5) for row in around]

    def years_around(self, day: date) -> list[Observation]:
        """For a month, of which a yearly table has no figure. The years on either side bound it."""
        near = [row for row in self.rows if row.months == 12 and -270 < (day - row.start).days - 182 < 270]
        if self.may_be_a_flow or not any(row.start <= day <= row.end for row in near):
            return []
        near.sort(key=lambda row: not row.start <= day <= row.end)
        return [replace(self._drifted(row, 0.5), is_rough=True) for row in near]

    def exact(self, row: Row) -> Observation:
        return Observation(row.value, row.value, row.value, spoken(row.period), (row,))

    def _whole(self, row: Row, sense: int, is_loose: bool, is_average: bool) -> Observation:
        reading = self.exact(row)
        if not self.measure.is_volatile or row.days < _YEAR_DAYS or is_average:
            return reading
        years = self.like(row)
        number = years.index(row)
        last = years[max(number - 1, 0)].value
        following = years[number + 1].value if number + 1 < len(years) else 2 * row.value - last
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
        if is_loose and rows[0].days > _YEAR_DAYS and self.measure.is_volatile:
            return [self._whole(row, 0, True, False) for row in rows]
        readings.append(self.exact(rows[-1]))
        if self.may_be_a_flow and len(rows) > 1:
            summed = Observation(total, total, total, f"{span}, in all", tuple(rows), is_sum=True)
            if self._is_flow and not is_loose:
                return [summed]
            readings = [summed, *(replace(each, can_support=False) for each in readings)]
        peaks = [max(rows, key=lambda row: row.value), min(rows, key=lambda row: row.value), rows[0]]
        return readings + [
            replace(self.exact(row), can_support=is_loose) for row in (rows if is_loose else peaks)
        ]

    def _now(self, rows: Sequence[Row], today: date) -> list[Observation]:
        known = [row for row in rows if row.start <= today]
        if not known:
            return []
        if known[-1].days > _YEAR_DAYS:
            return self._this_year(known, today)
        ended = [row for row in known if row.end < today] or known
        age, length = (today - known[-1].end).days, max(known[-1].days, 10)
        if age > 3 * length + 30:
            return [self._outdated(known[-1])]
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
                return [self._outdated(known[-1])]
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
        if age > (4 if self._is_slow else 3):
            return [self._outdated(known[-1])]
        rows = [row for row in known[-3:] if row.end.year >= today.year - 2] or known[-1:]
        rows = [*rows, *known[-4:-1][-1:]] if self._is_slow and age == 2 else rows
        rows = sorted(set(rows), key=lambda row: (row.end.year == today.year, -row.end.year))
        return [self._drifted(row, age * (row is known[-1])) for row in rows]

    def _outdated(self, row: Row) -> Observation:
        """It is shown, and decides nothing."""
        return replace(self.exact(row).unbounded(), can_support=False, is_rough=True)

    def _drifted(self, row: Row, steps: float) -> Observation:
        """Allows for so many further steps, each as large as the second largest of late."""
        recent = [each.value for each in self.like(row) if each.end <= row.end][-13:]
        sizes = sorted(abs(later - sooner) for sooner, later in pairwise(recent))
        drift = steps * (sizes[-2:][0] if sizes else 0.1 * abs(row.value))
        return replace(self.exact(row), low=row.value - drift, high=row.value + drift)


def _fill(rows: Sequence[Row], start: date, end: date) -> bool:
    """Whether they cover the stretch with no gap. A weekly figure is dated by one day."""
    edges = zip([start, *(row.end for row in rows)], [*(row.start for row in rows), end], strict=True)
    return all((following - last).days < 8 for last, following in edges)
