"""Checks a change between two times, or a comparison of two places."""

from dataclasses import replace
from datetime import date

from ....evidence.statistics.places import place_name
from .assertions import Gap
from .differences import Span, judge
from .levels import stated
from .measures import Measure
from .observations import Observation, Timeline
from .pairs import changes, comparisons
from .times import When, earlier
from .tolerance import Outcome, plausible, settled

_FACTORS_SHOWN = 6
# Real growth, or growth in a country's own money, is seldom further than this from growth in dollars.
_ABOVE_DOLLARS, _BELOW_DOLLARS = 1.8, 2.5


def check_gap(gap: Gap, measure: Measure, today: date | None) -> Outcome | None:
    if measure.unit.kind == "index" and not gap.is_change:
        return None
    own, other = Timeline(measure, gap.place), Timeline(measure, gap.other_place)
    pairs = changes(gap, own, today) if gap.is_change else comparisons(gap, own, other, today)
    outcomes = []
    for count, (one, base) in enumerate(pairs):
        days, share = abs((one.end - base.end).days), _share_of_error(gap, measure, one, base)
        a = Span(one.value, *plausible(measure, gap.place, one, share))
        b = Span(base.value, *plausible(measure, gap.other_place, base, share))
        if (judged := judge(gap, measure.unit, a, b, is_quarter=80 < days < 100)) is None:
            return None
        found, sum_ = judged
        if found == "far" and gap.is_change and _may_be_meant_otherwise(gap, measure, one, base):
            return None
        # Some pair of months shows almost any direction.
        can_support = one.can_support and base.can_support and (gap.figure is not None or count < 2)
        if found == "agrees" and (not can_support or _was_ahead(gap, own, other, one)):
            found = "close"
        elif found == "close" and not can_support:
            continue
        working = f"{stated(other, base)}; {stated(own, one)}; {sum_}"
        outcome = Outcome(
            found, working, (*other.cells(base), *own.cells(one)), one.is_rough or base.is_rough
        )
        outcomes.append(_compounding(outcome, own, one, base) if measure.made == "compounded" else outcome)
    return settled(outcomes)


def _share_of_error(gap: Gap, measure: Measure, one: Observation, base: Observation) -> float:
    """Of a source's usual error, how much is left in a difference."""
    if measure.unit.kind == "index":
        return 0.15 * min(abs((one.end - base.end).days) / 365, 3)
    if gap.is_change:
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


def _may_be_meant_otherwise(gap: Gap, measure: Measure, one: Observation, base: Observation) -> bool:
    """Growth is mostly quoted in real terms or in a country's own money, and current dollars show neither."""
    figure, terms = gap.figure, measure.naming.required
    if measure.is_growth and gap.base and figure and figure.kind == "percent":
        return True  # "inflation is up 20% since 2021" is said of prices
    is_converted = measure.unit.kind == "money" and (measure.is_estimate or "gdp" in terms)
    if not is_converted or gap.is_nominal or "real" in terms or (figure and figure.kind == "money"):
        return False
    said, ratio = 1.0, one.value / base.value if base.value else 1.0
    if figure and figure.value and figure.kind == "multiple":
        said = min(figure.value, 1 / figure.value) if gap.sense < 0 else figure.value
    elif figure and figure.value:
        said += gap.sense * figure.value / (100 if figure.kind == "percent" else 1)
    return said < _ABOVE_DOLLARS * ratio and (gap.sense > 0 or said > ratio / _BELOW_DOLLARS)


def _was_ahead(gap: Gap, own: Timeline, other: Timeline, one: Observation) -> bool:
    """To overtake in a year, it must have been behind shortly before."""
    when = earlier(When(one.start, one.end), 2, None)
    if not gap.is_overtaking or gap.when.start is None or when is None:
        return False
    before = [timeline.at(when, None) for timeline in (own, other)]
    return all(before) and gap.sense * (before[0][0].value - before[1][0].value) > 0
