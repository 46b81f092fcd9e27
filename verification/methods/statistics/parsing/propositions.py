"""Reads each part of a statement as a level, a change, a comparison or a streak."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .....schemas import Quantity
from ..assertions import Comparison, Level, Proposition, Streak
from .context import is_past, is_present
from .items import PREDICATES, Item, before, near
from .parts import Part, Scope, is_amount
from .superlatives import counts_ranks, extreme_proposition
from .times import NOW, Times, When, earlier


def propositions_of(scope: Scope) -> Iterator[Proposition]:
    part = scope.part
    said = [item for each in scope.parts for item in each.items]
    if any(item.has("FIRST") for item in said) and any(item.has("ANCHOR", "STREAK") for item in said):
        yield Proposition(part.having(*PREDICATES)[0].at, ())  # "the first time since" claims more
        return
    found = list(_propositions(scope)) if part.place is not None and not part.times.is_unplaced else []
    for proposition in found or [Proposition(part.having(*PREDICATES)[0].at, ())]:
        yield replace(proposition, is_doubtful=proposition.is_doubtful or part.is_doubtful)


def _propositions(scope: Scope) -> Iterator[Proposition]:
    part = scope.part
    amount = next((item for item in part.items if is_amount(item) and not counts_ranks(part, item)), None)
    if extreme := extreme_proposition(scope):
        yield extreme
    comparative = None if extreme else next(iter(part.having("MORE", "LESS")), None)
    if amount and amount.quantity:
        found = list(_with_figure(scope, amount, amount.quantity, comparative))
        is_unread = extreme is not None and not extreme.readings
        yield from found if found and not is_unread else [Proposition(amount.at, ())]
    elif comparative:
        yield from comparison_propositions(scope, comparative, scope.sense(comparative), None)
    elif scope.move and not extreme and _is_a_run(part):
        yield Proposition(scope.moves[0].at, (_streak(scope, None),))
    elif scope.moves and not extreme:
        is_lead_in = any(other.has_amount for other in scope.parts)  # "it fell, to 3%"
        for proposition in comparison_propositions(scope, scope.moves[0], scope.move, None):
            yield replace(
                proposition, is_incidental=is_lead_in, is_doubtful=proposition.is_doubtful or is_lead_in
            )


def _lead(part: Part, item: Item) -> Item:
    lead = before(part.items, part.items.index(item))
    while lead.has("RHETORIC") or lead.text in ("mere", "new", "a new"):
        lead = before(part.items, part.items.index(lead))
    return lead


def _with_figure(
    scope: Scope, item: Item, figure: Quantity, comparative: Item | None
) -> Iterator[Proposition]:
    lead, is_share = _lead(scope.part, item), figure.kind in ("percent", "fraction")
    if figure.value is None or figure.kind == "time":
        return
    if lead.has("THAN") and lead.has("MORE", "LESS"):  # "topped 8 billion"
        bound = figure.bound or ("more_than" if lead.has("MORE") else "less_than")
        yield from level_propositions(scope, item, figure.model_copy(update={"bound": bound}))
    elif comparative:
        yield from _compared(scope, item, figure, comparative)
    elif scope.part.others:
        if is_share or figure.kind == "multiple":
            yield from comparison_propositions(scope, item, 0, figure)
    elif figure.kind == "multiple" and not (item.is_verb or scope.moves or scope.part.times.has_base):
        return  # it is compared with something that was not understood
    elif figure.kind == "multiple":
        yield from comparison_propositions(
            scope, item, -1 if figure.direction == "down" or scope.move < 0 else 1, figure
        )
    elif is_reaching(item):
        yield from level_propositions(scope, item, figure)
    elif figure.role == "change" or (lead.text == "by" and scope.moves) or figure.kind == "percentage_points":
        yield from _changed(scope, item, figure)
    elif lead.text == "by" and not near(scope.part.items, scope.part.items.index(item) + 1).has("OWN"):
        return  # a change of unknown direction, unlike "hit by 19% inflation"
    elif scope.moves and is_share and scope.measure.unit.kind != "percent":  # "population growth of 2%"
        if lead.text not in ("to", "from"):
            yield from comparison_propositions(scope, item, scope.move, figure)
    elif scope.moves and lead.text not in ("to", "from", "at", "of") and not figure.direction:
        either = (
            *comparison_propositions(scope, item, scope.move, figure),
            *level_propositions(scope, item, figure),
        )
        readings = tuple(
            reading for proposition in either if proposition.at == item.at for reading in proposition.readings
        )
        yield Proposition(
            item.at,
            readings,
            is_doubtful=len(readings) < 2 or any(proposition.is_doubtful for proposition in either[:1]),
        )
    else:
        yield from level_propositions(scope, item, figure)


def _compared(scope: Scope, item: Item, figure: Quantity, comparative: Item) -> Iterator[Proposition]:
    """The figure is either the size of the comparison, or the level on one side of it."""
    items, sense = scope.part.items, scope.sense(comparative)
    number, lead = items.index(item), _lead(scope.part, item)
    is_size = lead.text not in ("at", "to") and comparative in items[number + 1 : number + 4]
    if is_size or lead.text == "by" or figure.kind == "multiple":
        yield from comparison_propositions(scope, item, sense, figure)
        return
    yield from comparison_propositions(scope, comparative, sense, None)
    is_theirs = len(scope.part.others) == 1 and any(each.has("THAN") for each in items[:number])
    place = scope.part.others[0] if is_theirs else scope.place
    yield Proposition(item.at, (Level(place, scope.when, figure),), is_doubtful=True)


def _changed(scope: Scope, item: Item, figure: Quantity) -> Iterator[Proposition]:
    sense = scope.move if scope.moves else {"up": 1, "down": -1}.get(figure.direction or "", 0)
    # "Inflation rose 3%" is mostly said of inflation that was 3%.
    may_be_level = (
        scope.measure.is_growth and figure.kind == "percent" and sense > 0 and not scope.part.times.base
    )
    for proposition in comparison_propositions(scope, item, sense, figure):
        level = (Level(scope.place, scope.when, figure),) if may_be_level else ()
        yield replace(proposition, readings=(*proposition.readings, *level))


_REACHING = re.compile(r"up to|as (?:high|much|many|low|little) as")
_REMEMBERED_YEARS = 4  # "down from 9%", with no date, is of some month within them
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
    elif times.is_term and not part.having("STREAK", "WINDOW"):
        yield from _in_a_term(scope, item, level)
        return
    elif times.whole and is_plain:
        level, is_doubtful = replace(level, when=times.whole), not level.is_average
    elif is_plain and (times.base or part.having("WINDOW") or _is_a_run(part)):
        if not level.is_average:
            is_doubtful = figure.bound is None or _may_be_a_sum(scope)
            yield Proposition(item.at, (_streak(scope, figure),), is_doubtful)
        return
    elif follows_amount:  # a second figure for the same place and time must be of something else
        is_doubtful = not (part.is_dated or part.having("PLACE", "OWN") or part.items[0].text == "to")
    yield Proposition(item.at, (level,), is_doubtful)
    if scope.move and not any(each.is_baseline for each in scope.parts):
        for proposition in comparison_propositions(scope, scope.moves[0], scope.move, None):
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


def _is_a_run(part: Part) -> bool:
    """As in "for two years" and "every year since 2010"."""
    stretches = [n for n, item in enumerate(part.items) if item.has("WINDOW", "DATE")]
    is_for = part.times.years_back and any(before(part.items, n).text == "for" for n in stretches)
    is_each = any(item.text in ("every year", "each year") for item in part.items) and part.times.has_base
    return bool(part.having("STREAK") or is_for or is_each)


def _streak(scope: Scope, figure: Quantity | None) -> Streak:
    """Of "has been below 4% since 2022", or "has fallen for two years"."""
    times = scope.part.times
    is_over = scope.when == NOW and is_past(scope.part.items)
    since = None if times.length else times.base
    return Streak(scope.place, scope.when, figure, scope.move, since, times.length, is_over)


def _in_a_term(scope: Scope, item: Item, level: Level) -> Iterator[Proposition]:
    """ "Under Biden, inflation hit 9%" is true if it did so in any month."""
    part, base = scope.part, scope.part.times.base
    end = scope.when.end or scope.today
    if part.having("PRESENT", "NOW") and not part.having("MOMENT"):
        yield Proposition(item.at, (level,), is_doubtful=scope.when != NOW or scope.measure.is_growth)
    elif (
        base
        and end
        and (level.sense or level.is_average or not (level.figure.bound or is_present(part.items)))
    ):
        whole = When(base.start, end, is_loose=not level.is_average)
        yield Proposition(item.at, (replace(level, when=whole),), _may_be_a_sum(scope) and not level.sense)


def _baseline(scope: Scope, item: Item, figure: Quantity) -> Iterator[Proposition]:
    """The figure of "from 5%", whose date is elsewhere in the statement, or unsaid."""
    based = next((each.times for each in (scope.part, *scope.parts) if each.times.has_base), None)
    if based and based.base:
        whens = [based.base]
    else:
        lags = [based.years_back or 1] if based else [1, 1 / 12]
        whens = [when for lag in lags if (when := earlier(scope.end, lag, scope.today))]
        if not based and scope.end == NOW and (first := earlier(NOW, _REMEMBERED_YEARS, scope.today)):
            whens.append(When(first.start, scope.today))
    readings = tuple(Level(scope.place, replace(when, is_loose=scope.end == NOW), figure) for when in whens)
    yield Proposition(item.at, readings, is_doubtful=based is None)


def comparison_propositions(
    scope: Scope, item: Item, sense: int, figure: Quantity | None
) -> Iterator[Proposition]:
    is_nominal = any("nominal" in each.terms for part in scope.parts for each in part.items)
    comparison = Comparison(scope.place, scope.when, scope.place, None, None, sense, figure, is_nominal)
    if scope.part.others and (sense or figure):
        yield from _comparisons(scope, item, comparison)
    elif sense:
        yield from _change(scope, item, comparison)


def _comparisons(scope: Scope, item: Item, comparison: Comparison) -> Iterator[Proposition]:
    part = scope.part
    is_overtaking = bool(part.having("PASSING"))
    if scope.moves or (part.times.has_base and not is_overtaking):
        return  # it compares two changes
    for number, other in enumerate(part.others):
        comparison = replace(comparison, other_place=other, is_overtaking=is_overtaking)
        yield Proposition(item.at + number, (comparison,), len(part.others) > 1 or other == scope.place)


def _change(scope: Scope, item: Item, comparison: Comparison) -> Iterator[Proposition]:
    part, times = scope.part, _with_base(scope)
    is_long = times.base is not None or (times.years_back or 0) > 1
    is_each = part.having("YEARLY", "AVERAGE", "STREAK")
    if (
        is_each
        and is_long
        and (comparison.figure or part.having("STREAK"))
        and scope.measure.unit.kind != "duration"
    ):
        return  # a mean yearly rate
    is_comparative = bool(part.having("MORE", "LESS"))
    if (is_comparative and scope.moves) or (is_comparative and not times.has_base):
        return
    has_unread_base = any(each.has("ANCHOR", "THAN") for other in scope.parts for each in other.items)
    is_guess = not times.has_base and (scope.end == NOW or has_unread_base or bool(part.having("HEADCOUNT")))
    change = replace(
        comparison,
        when=scope.end,
        base=times.base,
        years_back=times.years_back,
        is_from_peak=bool(part.having("FROM_PEAK")),
    )
    yield Proposition(item.at, (change,), is_guess or (times.is_term and scope.end != NOW))


def _with_base(scope: Scope) -> Times:
    times = scope.part.times
    if times.has_base:
        return times
    for other in scope.parts:
        if other.is_baseline and other.is_dated and not other.times.whole:
            return replace(times, base=other.times.at)
    based = (each.times for each in scope.parts if each.times.has_base and not each.having("MOST", "LEAST"))
    return next(based, times)
