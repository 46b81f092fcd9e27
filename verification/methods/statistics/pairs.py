"""The two figures that a change or a comparison could be between."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from .assertions import Gap
from .observations import Observation, Timeline
from .times import When, earlier

Pairs = Iterator[tuple[Observation, Observation]]


def comparisons(gap: Gap, own: Timeline, other: Timeline, today: date | None) -> Pairs:
    bases = {reading.label: reading for reading in other.at(gap.when, today, is_average=True)}
    for one in own.at(gap.when, today, is_average=True):
        if base := bases.get(one.label):
            yield _narrowed(one), _narrowed(base)


def changes(gap: Gap, timeline: Timeline, today: date | None) -> Pairs:
    stated = _stated_bases(gap.base, timeline, today) if gap.base else None
    for one in timeline.at(gap.when, today):
        for base in _earlier_bases(gap, one, timeline) if stated is None else stated:
            are_apart = base.end < one.end or (one.end < base.start and gap.when.start is not None)
            if are_apart and base.is_sum == one.is_sum:
                yield (one, base) if gap.figure or one.is_rough else (_narrowed(one), _narrowed(base))


def _narrowed(reading: Observation) -> Observation:
    """What may have moved one figure since has mostly moved the other too."""
    value = reading.value
    return replace(reading, low=value - (value - reading.low) / 3, high=value + (reading.high - value) / 3)


def _stated_bases(base: When, timeline: Timeline, today: date | None) -> list[Observation]:
    """ "Since 2020" may start from its first month, or count that year's own change."""
    bases = timeline.at(base, today)
    if not bases or not base.is_year:
        return bases
    bases = [replace(each, can_support=each.can_support or each.start == base.start) for each in bases]
    year_before = earlier(base, 1, today)
    others = timeline.at(year_before, today)[:1] if year_before else []
    return bases + [replace(each, can_support=False) for each in others]


def _earlier_bases(gap: Gap, one: Observation, timeline: Timeline) -> list[Observation]:
    """With no base given, a month is set against the last month or the last year."""
    own_length = min(round(((one.end - one.start).days + 1) / 30.4) / 12, 1.0)
    lags = [gap.years_back] if gap.years_back else [1.0] if gap.when.is_year else [own_length, 1.0]
    whens = [earlier(When(one.start, one.end), lag, None) for lag in dict.fromkeys(lags)]
    return [
        each
        for when in filter(None, whens)
        for each in timeline.at(when, None)
        if abs((each.end - each.start) - (one.end - one.start)).days < 5
    ]
