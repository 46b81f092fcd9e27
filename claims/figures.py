"""Compares two figures, or two dates, as their speakers meant them."""

import math
from collections.abc import Mapping, Sequence

from ..schemas import Quantity

STALE_DAYS = 366  # after which a figure that changes says nothing of the present
_SHARES = ("percent", "fraction")
_HEDGE = 0.1  # "about 50" covers 45 to 55
_ROUNDING = 0.05  # "a million" may be a rounded 1,040,000, but not a rounded 591,072
_STRETCH = 0.2  # "2 million" is loose for 2.3 million, but not false
_PERCENTAGES = ("percent", "percentage_points")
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
    low, high = meant(stated)
    return all(low <= value <= high for value in _values(actual))


def could_both_hold(first: Quantity, second: Quantity) -> bool:
    """Either may be a loose rounding of the other, but both are not stretched at once."""
    ranges = ((stretched(first), meant(second)), (meant(first), stretched(second)))
    return not are_opposed(first, second) and any(a[0] <= b[1] and b[0] <= a[1] for a, b in ranges)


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


def meant(quantity: Quantity, narrowing: float = 1.0) -> tuple[float, float]:
    """The values that the words are true of, with a fraction in per cent. This is every method's tolerance.

    `narrowing` is below 1 for a measure that varies little, as life expectancy does.
    """
    low, high = _covered(quantity, narrowing * _ROUNDING, narrowing * _HEDGE)
    if quantity.bound == "nearly":
        high = _values(quantity)[1] + min((quantity.precision or 0.0) / 2, _ROUNDING * abs(high))
    return low, high


def stretched(quantity: Quantity, narrowing: float = 1.0) -> tuple[float, float]:
    """The values that the words are at worst loose for. Only a value outside them makes the words false."""
    is_percent = quantity.kind in _PERCENTAGES  # the zero of "20%" is seldom a rounding
    rounding, hedge = (_ROUNDING, _HEDGE) if is_percent else (_STRETCH, _STRETCH)
    return _covered(quantity, narrowing * rounding, narrowing * hedge)


def _covered(quantity: Quantity, rounding: float, hedge: float) -> tuple[float, float]:
    low, high = _values(quantity)
    if side := _side(quantity):
        return (low, math.inf) if side > 0 else (-math.inf, high)
    slack = min(_last_step(quantity) / 2, rounding * abs(high))
    if quantity.kind in _PERCENTAGES:  # "2%" is what anyone calls 2.4%
        slack = max(slack, min(quantity.precision or 0.0, 1.0) / 2)
    is_exact = quantity.kind == "multiple" and 0 < (quantity.precision or 0) < 1  # "1.3 times"
    is_small_count = (
        quantity.kind == "count" and abs(high) < 20 and quantity.precision == 1 and not quantity.per
    )
    if quantity.bound or (quantity.kind in ("fraction", "multiple") and not is_exact):
        slack = max(slack, hedge * abs(high))
    elif quantity.kind == "ordinal" or is_small_count:
        slack = 0.0
    return low - slack, high + slack


def _last_step(quantity: Quantity) -> float:
    """What the last digit that is not a zero is worth. The zero of "4.0" was stated on purpose."""
    step, value = quantity.precision or 0.0, _values(quantity)[1]
    while step >= 1 and value and math.isclose(value / (step * 10), round(value / (step * 10))):
        step *= 10
    return step
