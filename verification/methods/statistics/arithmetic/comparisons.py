"""Checks a change between two times, or a comparison of two places."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from .....evidence.statistics.places import place_name
from ..assertions import Comparison
from ..measures import Measure
from ..parsing.times import When, earlier
from .differences import Span, judge
from .levels import stated
from .timeline import Observation, Timeline
from .tolerance import Outcome, plausible, settled

_FACTORS_SHOWN = 6
_SLIGHT = 0.25  # a change in dollars that prices or the exchange rate could have made alone
_PEAK_WITHIN_YEARS = 5
# Real growth, or growth in a country's own money, is seldom further than this from growth in dollars.
_ABOVE_DOLLARS, _BELOW_DOLLARS = 1.8, 2.5


def check_comparison(comparison: Comparison, measure: Measure, today: date | None) -> Outcome | None:
    if measure.unit.kind == "index" and not comparison.is_change:
        return None
    own, other = Timeline(measure, comparison.place), Timeline(measure, comparison.other_place)
    pairs = (
        changes(comparison, own, today)
        if comparison.is_change
        else comparisons(comparison, own, other, today)
    )
    outcomes = []
    for count, (one, base) in enumerate(pairs):
        days, share = abs((one.end - base.end).days), _share_of_error(comparison, measure, one, base)
        a = Span(one.value, *plausible(measure, comparison.place, one, share))
        b = Span(base.value, *plausible(measure, comparison.other_place, base, share))
        if (judged := judge(comparison, measure.unit, a, b, is_quarter=80 < days < 100)) is None:
            return None
        found, sum_ = judged
        is_slight = not comparison.figure and abs(one.value - base.value) < _SLIGHT * abs(base.value)
        is_risky = comparison.is_change and (found == "far" or is_slight)
        if is_risky and _may_be_meant_otherwise(comparison, measure, one, base):
            return None
        # Some pair of months shows almost any direction.
        can_support = one.can_support and base.can_support and (comparison.figure is not None or count < 2)
        if found == "agrees" and (not can_support or _was_ahead(comparison, own, other, one)):
            found = "close"
        elif found == "close" and not can_support:
            continue
        is_nominal = comparison.is_change and measure.topic == "GDP" and measure.unit.kind == "money"
        is_nominal &= not comparison.is_nominal and "real" not in measure.name.required
        working = f"{stated(other, base)}; {stated(own, one)}; {sum_}"
        outcome = Outcome(
            found, working, (*other.cells(base), *own.cells(one)), one.is_rough or base.is_rough or is_nominal
        )
        outcomes.append(
            _compounding(outcome, own, one, base) if measure.derivation == "compounded" else outcome
        )
    return settled(outcomes)


def _share_of_error(comparison: Comparison, measure: Measure, one: Observation, base: Observation) -> float:
    """Of a source's usual error, how much is left in a difference."""
    if measure.unit.kind == "index":
        return 0.15 * min(abs((one.end - base.end).days) / 365, 3)
    if comparison.is_change:
        return 0.1 if measure.unit.kind == "count" else 0.2
    return 0.4


def _compounding(outcome: Outcome, timeline: Timeline, one: Observation, base: Observation) -> Outcome:
    first, last = sorted((base, one), key=lambda reading: reading.end)
    rows = tuple(row for row in timeline.rows if first.end < row.end <= last.end)
    cells = tuple(timeline.cells(replace(one, rows=rows)))
    factors = " × ".join(f"{1 + cell.value / 100:.3f}" for cell in cells)
    factors = factors if len(cells) <= _FACTORS_SHOWN else f"{len(cells)} yearly rates compounded"
    span = ", ".join(filter(None, (place_name(timeline.place), f"{first.label} to {last.label}")))
    working = f"{span}: {factors}, or {100 * (last.value / first.value - 1):+,.1f}%"
    return replace(outcome, working=working, cells=cells)


def _may_be_meant_otherwise(
    comparison: Comparison, measure: Measure, one: Observation, base: Observation
) -> bool:
    """Growth is mostly quoted in real terms or in a country's own money, and current dollars show neither."""
    figure, terms = comparison.figure, measure.name.required
    if measure.is_growth and comparison.base and figure and figure.kind == "percent":
        return True  # "inflation is up 20% since 2021" is said of prices
    is_converted = measure.unit.kind == "money" and (measure.is_estimate or measure.topic == "GDP")
    if not is_converted or comparison.is_nominal or "real" in terms or (figure and figure.kind == "money"):
        return False
    said, ratio = 1.0, one.value / base.value if base.value else 1.0
    if figure and figure.value and figure.kind == "multiple":
        said = min(figure.value, 1 / figure.value) if comparison.sense < 0 else figure.value
    elif figure and figure.value:
        said += comparison.sense * figure.value / (100 if figure.kind == "percent" else 1)
    return said < _ABOVE_DOLLARS * ratio and (comparison.sense > 0 or said > ratio / _BELOW_DOLLARS)


def _was_ahead(comparison: Comparison, own: Timeline, other: Timeline, one: Observation) -> bool:
    """To overtake in a year, it must have been behind shortly before."""
    when = earlier(When(one.start, one.end), 2, None)
    if not comparison.is_overtaking or comparison.when.start is None or when is None:
        return False
    before = [timeline.at(when, None) for timeline in (own, other)]
    return all(before) and comparison.sense * (before[0][0].value - before[1][0].value) > 0


Pairs = Iterator[tuple[Observation, Observation]]


def comparisons(comparison: Comparison, own: Timeline, other: Timeline, today: date | None) -> Pairs:
    is_average = not own.may_be_a_flow
    bases = {reading.label: reading for reading in other.at(comparison.when, today, is_average=is_average)}
    for one in own.at(comparison.when, today, is_average=is_average):
        if base := bases.get(one.label):
            yield _narrowed(one), _narrowed(base)


def changes(comparison: Comparison, timeline: Timeline, today: date | None) -> Pairs:
    stated = _stated_bases(comparison.base, timeline, today) if comparison.base else None
    for one in timeline.at(comparison.when, today):
        for base in _earlier_bases(comparison, one, timeline) if stated is None else stated:
            are_apart = base.end < one.end or (one.end < base.start and comparison.when.start is not None)
            is_as_long = abs(base.days - one.days) < 5 or not timeline.may_be_a_flow
            if are_apart and is_as_long and base.is_sum == one.is_sum:
                yield (one, base) if comparison.figure or one.is_rough else (_narrowed(one), _narrowed(base))


def _narrowed(reading: Observation) -> Observation:
    """What may have moved one figure since has mostly moved the other too."""
    value = reading.value
    return replace(reading, low=value - (value - reading.low) / 3, high=value + (reading.high - value) / 3)


def _stated_bases(base: When, timeline: Timeline, today: date | None) -> list[Observation]:
    """ "Since 2020" may start from its first month, or count that year's own change."""
    bases = timeline.at(base, today)
    if not bases and base.start and not base.is_year:
        return timeline.years_around(base.start)
    if not bases or not base.is_year:
        return bases
    bases = [replace(each, can_support=each.can_support or each.start == base.start) for each in bases]
    year_before = earlier(base, 1, today)
    others = timeline.at(year_before, today)[:1] if year_before else []
    return bases + [replace(each, can_support=False) for each in others]


def _earlier_bases(comparison: Comparison, one: Observation, timeline: Timeline) -> list[Observation]:
    """With no base given, a month is set against the last month or the last year."""
    if comparison.is_from_peak:
        recent = [
            row
            for row in timeline.like(one.rows[0])
            if 0 < (one.end - row.end).days < 365 * _PEAK_WITHIN_YEARS
        ]
        return [timeline.exact(max(recent, key=lambda row: row.value))] if recent else []
    own_length = min(round(((one.end - one.start).days + 1) / 30.4) / 12, 1.0)
    lags = (
        [comparison.years_back]
        if comparison.years_back
        else [1.0]
        if comparison.when.is_year
        else [own_length, 1.0]
    )
    whens = [earlier(When(one.start, one.end), lag, None) for lag in dict.fromkeys(lags)]
    return [
        each
        for when in filter(None, whens)
        for each in timeline.at(when, None)
        if abs((each.end - each.start) - (one.end - one.start)).days < 5
    ]
