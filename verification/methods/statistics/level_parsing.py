"""A figure as a level: now, at a date, at the start of a change, or all through a stretch."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....schemas import Quantity
from .assertions import Level, Proposition
from .gap_parsing import gap_propositions
from .item import Item
from .scope import Scope
from .times import NOW, When, earlier

_REACHING = re.compile(r"up to|as (?:high|much|many|low|little) as")
_AT_AN_END = {"ended", "ends", "finished", "closed", "started", "began"}


def is_reaching(item: Item) -> bool:
    """ "As high as 9%" means that it was 9%, not that it was no more."""
    return bool(_REACHING.match(item.text))


def level_propositions(scope: Scope, item: Item, figure: Quantity) -> Iterator[Proposition]:
    part, times = scope.part, scope.part.times
    figure = figure.model_copy(update={"bound": "about"}) if is_reaching(item) else figure
    is_own_place = bool(scope.earlier_parts and part.having("PLACE"))
    if part.is_baseline and not is_own_place and (times.whole or not part.is_dated):
        yield from _baseline(scope, item, figure)
        return
    is_headcount = any(each.having("HEADCOUNT") for each in scope.parts)
    level = Level(
        scope.place,
        scope.when,
        figure,
        _sense(scope, item, figure),
        bool(part.having("AVERAGE")),
        is_headcount,
    )
    if any(each.text in _AT_AN_END for each in part.items):
        level = replace(level, when=replace(level.when, is_loose=True))
    is_plain = not part.having("UP", "DOWN", "MOST", "LEAST") and not any(
        each.is_baseline for each in scope.parts
    )
    follows_amount = any(each.has_amount for each in scope.earlier_parts)
    is_doubtful = False
    if times.years_back and follows_amount and is_plain and not part.is_dated:  # "5% a year earlier"
        level = replace(level, when=earlier(level.when, times.years_back, scope.today) or level.when)
    elif times.whole and is_plain:
        level, is_doubtful = replace(level, when=times.whole), not level.is_average
    elif is_plain and (since := _start_of_stretch(scope)):
        if level.is_average:
            return
        level, is_doubtful = replace(level, since=since), figure.bound is None or _may_be_a_sum(scope)
    elif follows_amount:  # a second figure for the same place and time must be of something else
        is_doubtful = not (part.is_dated or part.having("PLACE", "OWN") or part.items[0].text == "to")
    yield Proposition(item.at, (level,), is_doubtful)
    if scope.move and not any(each.is_baseline for each in scope.parts):
        for proposition in gap_propositions(scope, scope.moves[0], scope.move, None):
            yield replace(proposition, is_doubtful=True, is_incidental=True)


def _may_be_a_sum(scope: Scope) -> bool:
    """As in "we have had over 19% inflation since 2021"."""
    return scope.measure.is_growth and not any(
        item.text in ("been", "stayed", "remained") for item in scope.part.items
    )


def _sense(scope: Scope, item: Item, figure: Quantity) -> int:
    part = scope.part
    if scope.move or part.having("LEAST"):
        return scope.move or -1
    if part.items[0].text == "to" and figure.direction:
        return 1 if figure.direction == "up" else -1
    return int(bool(part.having("MOMENT", "PASSING", "MOST")) or is_reaching(item))


def _start_of_stretch(scope: Scope) -> When | None:
    """Of "has been below 4% since 2022", or "for two years"."""
    times = scope.part.times
    if scope.part.having("WINDOW") and times.years_back:
        return earlier(scope.when, times.years_back, scope.today)
    return times.base


def _baseline(scope: Scope, item: Item, figure: Quantity) -> Iterator[Proposition]:
    """The figure of "from 5%", whose date is elsewhere in the statement, or unsaid."""
    based = next((each.times for each in (scope.part, *scope.parts) if each.times.has_base), None)
    if based and based.base:
        whens = [based.base]
    else:
        lags = [based.years_back or 1] if based else [1, 1 / 12]
        whens = [when for lag in lags if (when := earlier(scope.end, lag, scope.today))]
    ways = tuple(Level(scope.place, replace(when, is_loose=scope.end == NOW), figure) for when in whens)
    yield Proposition(item.at, ways, is_doubtful=based is None)
