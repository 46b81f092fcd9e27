"""Compares two figures, or two dates, as their speakers meant them."""

import math
from collections.abc import Mapping, Sequence

from ..schemas import Quantity

STALE_DAYS = 366  # after which a figure that changes says nothing of the present
_SHARES = ("percent", "fraction")
_HEDGE = 0.1  # "about 50" covers 45 to 55
_MOST_ROUNDING = 0.05  # "100" may be a rounded 104, but not a rounded 140
_METRES = {"millimetre": 1e-3, "centimetre": 0.01, "metre": 1, "kilometre": 1e3}
_SQUARE_METRES = {"square metre": 1, "hectare": 1e4, "square kilometre": 1e6}
_SIZES: tuple[Mapping[str, float], ...] = (
    _METRES | {"inch": 0.0254, "foot": 0.3048, "yard": 0.9144, "mile": 1609.344},
    _SQUARE_METRES | {"square foot": 0.09290304, "acre": 4046.856, "square mile": 2_589_988},
    {"gram": 1e-3, "kilogram": 1, "tonne": 1e3, "pound": 0.45359237},
    {"kilometre per hour": 1, "mile per hour": 1.609344},
    {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800},
    {"month": 1, "year": 12, "decade": 120, "century": 1200},
)


def are_comparable(first: Quantity, second: Quantity) -> bool:
    """Whether they could be two values of one thing. Per cent and percentage points could not."""
    if first.kind in _SHARES and second.kind in _SHARES:
        return True
    units = [(getattr(first, field), getattr(second, field)) for field in ("unit", "currency", "per")]
    return first.kind == second.kind and all(a == b or None in (a, b) for a, b in units)


def in_unit_of(stated: Quantity, other: Quantity) -> Quantity:
    """`other` in the unit of `stated`, if it can be converted. Its precision is converted with it."""
    for sizes in _SIZES:
        if stated.unit != other.unit and stated.unit in sizes and other.unit in sizes:
            factor = sizes[str(other.unit)] / sizes[str(stated.unit)]
            numbers = {field: getattr(other, field) for field in ("value", "upper", "precision")}
            scaled = {field: number * factor for field, number in numbers.items() if number is not None}
            return other.model_copy(update=scaled | {"unit": stated.unit})
    return other


def allows(stated: Quantity, actual: Quantity) -> bool:
    """Whether someone who knew `actual` could fairly have said `stated`."""
    if not are_comparable(stated, actual) or are_opposed(stated, actual):
        return False
    low, high = _meant(stated)
    return all(low <= value <= high for value in _values(actual))


def could_both_hold(first: Quantity, second: Quantity) -> bool:
    (low, high), (other_low, other_high) = _meant(first), _meant(second)
    return not are_opposed(first, second) and low <= other_high and other_low <= high


def are_the_same(first: Quantity, second: Quantity) -> bool:
    """One figure, hedges aside. For inheriting a rating, "over 40%" is not "90%", though it allows it."""
    if not are_comparable(first, second) or are_opposed(first, second):
        return False
    sides = {_side(first), _side(second)}
    pairs = zip(_values(first), _values(second), strict=True)
    return sides != {-1, 1} and all(math.isclose(a, b, rel_tol=0.01) for a, b in pairs)


def overlaps(first: Quantity, second: Quantity) -> bool:
    """Whether two dates could be one. Those that could not be placed in time are compared by their words."""
    a, b = first.period, second.period
    if a and b and (a.start or a.end) and (b.start or b.end):
        return not (a.end and b.start and a.end < b.start) and not (b.end and a.start and b.end < a.start)
    words, other_words = (set(date.text.lower().replace(",", " ").split()) for date in (first, second))
    return words <= other_words or other_words <= words


def is_placed(date: Quantity) -> bool:
    return bool(date.period and (date.period.start or date.period.end))


def listed(quantities: Sequence[Quantity]) -> str:
    return " and ".join(quantity.text for quantity in quantities[:2])


def are_opposed(first: Quantity, second: Quantity) -> bool:
    return {first.direction, second.direction} == {"up", "down"}


def _side(quantity: Quantity) -> int:
    return {"more_than": 1, "at_least": 1, "less_than": -1, "at_most": -1}.get(quantity.bound or "", 0)


def _scale(quantity: Quantity) -> float:
    return 100.0 if quantity.kind == "fraction" else 1.0


def _values(quantity: Quantity) -> tuple[float, float]:
    value = quantity.value or 0.0
    return value * _scale(quantity), (value if quantity.upper is None else quantity.upper) * _scale(quantity)


def _meant(quantity: Quantity) -> tuple[float, float]:
    """The values that the words cover."""
    low, high = _values(quantity)
    if quantity.kind in ("fraction", "multiple") or quantity.bound in ("about", "nearly"):
        slack = _HEDGE * abs(high)
    elif quantity.kind == "ordinal" or (quantity.kind == "count" and abs(high) < 20):
        slack = 0.0
    else:
        step = quantity.precision or 0.0
        # A round number may have been rounded further than its last digit shows.
        while step and high and math.isclose(high / (step * 10), round(high / (step * 10))):
            step *= 10
        slack = max((quantity.precision or 0.0) / 2, min(step / 2, _MOST_ROUNDING * abs(high)))
    side = _side(quantity)
    return -math.inf if side < 0 else low - slack, math.inf if side > 0 else high + slack
