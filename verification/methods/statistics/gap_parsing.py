"""A part as a change over time, or as a comparison with other places."""

from collections.abc import Iterator
from dataclasses import replace

from ....schemas import Quantity
from .assertions import Gap, Proposition
from .item import Item
from .scope import Scope
from .times import NOW, Times


def gap_propositions(scope: Scope, item: Item, sense: int, figure: Quantity | None) -> Iterator[Proposition]:
    is_nominal = any("nominal" in each.terms for part in scope.parts for each in part.items)
    gap = Gap(scope.place, scope.when, scope.place, None, None, sense, figure, is_nominal)
    if scope.part.others and (sense or figure):
        yield from _comparisons(scope, item, gap)
    elif sense:
        yield from _change(scope, item, gap)


def _comparisons(scope: Scope, item: Item, gap: Gap) -> Iterator[Proposition]:
    part = scope.part
    is_overtaking = bool(part.having("PASSING"))
    if scope.moves or (part.times.has_base and not is_overtaking):
        return  # it compares two changes
    for number, other in enumerate(part.others):
        comparison = replace(gap, other_place=other, is_overtaking=is_overtaking)
        yield Proposition(item.at + number, (comparison,), len(part.others) > 1 or other == scope.place)


def _change(scope: Scope, item: Item, gap: Gap) -> Iterator[Proposition]:
    part, times = scope.part, _with_base(scope)
    is_long = times.base is not None or (times.years_back or 0) > 1
    if gap.figure and is_long and part.having("YEARLY", "AVERAGE") and scope.measure.unit.kind != "duration":
        return  # a mean yearly rate
    is_comparative = bool(part.having("MORE", "LESS"))
    if (is_comparative and scope.moves) or (is_comparative and not times.has_base):
        return
    has_unread_base = any(each.has("ANCHOR", "THAN") for other in scope.parts for each in other.items)
    is_guess = not times.has_base and (scope.end == NOW or has_unread_base or bool(part.having("HEADCOUNT")))
    change = replace(gap, when=scope.end, base=times.base, years_back=times.years_back)
    yield Proposition(item.at, (change,), is_guess)


def _with_base(scope: Scope) -> Times:
    times = scope.part.times
    if times.has_base:
        return times
    for other in scope.parts:
        if other.is_baseline and other.is_dated and not other.times.whole:
            return replace(times, base=other.times.at)
    based = (each.times for each in scope.parts if each.times.has_base and not each.having("MOST", "LEAST"))
    return next(based, times)
