"""The sum between two figures, as a difference, a percentage or a multiple, against what was said."""

import math
from typing import NamedTuple

from .....evidence.statistics.search import number
from .....schemas import Quantity
from ..assertions import Comparison
from ..units import Unit
from .tolerance import Fit, fit

_ANOTHER_THING = 200  # "5.401 times" may have been read as 5,401
_MARGIN = 0.15
_LAST_DIGIT = 0.1  # of rates and lifespans as they are published


class Span(NamedTuple):
    """A figure, and where the true one may be."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Span":
        return Span(self.value * factor, *sorted((self.low * factor, self.high * factor)))

    def over(self, other: "Span") -> "Span":
        high = self.high / other.low if other.low > 0 else math.inf
        return Span(self.value / other.value, max(self.low, 0) / other.high, high)

    def less(self, other: "Span") -> "Span":
        return Span(self.value - other.value, self.low - other.high, self.high - other.low)


def judge(
    comparison: Comparison, unit: Unit, a: Span, b: Span, *, is_quarter: bool
) -> tuple[Fit, str] | None:
    """The fit and the sum. None if the claim's figure is of another kind."""
    figure, difference = comparison.figure, a.less(b)
    size = abs(difference.value)
    apart = f"{number(size)} points" if unit.kind == "percent" else unit.show(size)
    apart += " more" if difference.value >= 0 else " less"
    if figure is None:
        signed = difference.times(comparison.sense)
        return "agrees" if signed.value > 0 else "far" if signed.high < 0 else "close", apart
    if figure.kind not in ("percent", "fraction", "multiple"):
        found = _absolute(figure, unit, difference.times(comparison.sense))
        return (found, apart) if found else None
    if min(a.value, b.value) <= 0:
        return None
    ratio = a.over(b)
    quotient = f"{number(a.value)} / {number(b.value)} = {ratio.value:,.4g}"
    if figure.kind == "multiple" and (figure.value or 0) > _ANOTHER_THING * max(ratio.value, 1 / ratio.value):
        return None
    if figure.kind == "multiple":
        return _multiple(comparison, figure, b.over(a) if comparison.sense < 0 else ratio), quotient
    worth = 100.0 if figure.kind == "fraction" else 1.0
    if comparison.sense == 0:
        return _fit(figure, worth, ratio.times(100)), quotient
    change = ratio.less(Span(1, 1, 1)).times(100 * comparison.sense)
    found = _fit(figure, worth, change, _LAST_DIGIT)
    # Per cent said for points, or for a quarter's annual rate, is loose, but no ground to call it false.
    loose = [difference.times(comparison.sense), a] if unit.kind == figure.kind == "percent" else []
    loose += [change.times(4)] if is_quarter else []
    if found == "far" and any(_fit(figure, worth, each, _LAST_DIGIT) == "agrees" for each in loose):
        found = "close"
    points = f" ({apart})" if unit.kind == "percent" else ""
    return found, f"{quotient}, or {100 * (ratio.value - 1):+,.1f}%{points}"


def _absolute(figure: Quantity, unit: Unit, difference: Span) -> Fit | None:
    worth = unit.worth(figure)
    if worth is None or unit.kind == "index":
        return None
    found = _fit(figure, worth, difference, _LAST_DIGIT if unit.kind in ("percent", "duration") else 0)
    return found if found != "far" or unit.is_stated_by(figure) else None


def _multiple(comparison: Comparison, figure: Quantity, ratio: Span) -> Fit:
    value = figure.value or 1.0
    if comparison.sense < 0 and value < 1:
        figure, value = figure.model_copy(update={"value": 1 / value}), 1 / value
    elif comparison.sense > 0 and value < 1:
        return "close"
    found = _fit(figure, 1.0, ratio)
    # What has tripled has doubled too, and "two times higher" may mean three times as high.
    is_understated = (
        value < ratio.value < (2 * value if comparison.is_change else value + 1.2 * abs(comparison.sense))
    )
    return "close" if found == "far" and is_understated else found


def _fit(figure: Quantity, worth: float, span: Span, revision: float = 0.0) -> Fit:
    margin = _MARGIN * abs(span.value)
    plausibly = min(span.low, span.value - margin), max(span.high, span.value + margin)
    revision = max(revision, 0.03 * abs(span.value))
    found = fit(figure, worth, span.value, plausibly, revision=revision)
    return "close" if found == "agrees" and span.value < 0 else found
