"""Reads each part of a statement as a level, a change, a comparison, a rank or a record."""

from collections.abc import Iterator
from dataclasses import replace

from ....schemas import Quantity
from .assertions import Level, Proposition
from .clauses import PREDICATES
from .gap_parsing import gap_propositions
from .item import Item, before, near
from .level_parsing import is_reaching, level_propositions
from .parts import Part, is_amount
from .scope import Scope
from .superlative_parsing import counts_ranks, extreme_proposition


def propositions_of(scope: Scope) -> Iterator[Proposition]:
    part = scope.part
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
        is_unread = extreme is not None and not extreme.ways
        yield from found if found and not is_unread else [Proposition(amount.at, ())]
    elif comparative:
        yield from gap_propositions(scope, comparative, scope.sense(comparative), None)
    elif scope.moves and not extreme:
        is_lead_in = any(other.has_amount for other in scope.parts)  # "it fell, to 3%"
        for proposition in gap_propositions(scope, scope.moves[0], scope.move, None):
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
            yield from gap_propositions(scope, item, 0, figure)
    elif figure.kind == "multiple" and not (item.is_verb or scope.moves or scope.part.times.has_base):
        return  # it is compared with something that was not understood
    elif figure.kind == "multiple":
        yield from gap_propositions(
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
            yield from gap_propositions(scope, item, scope.move, figure)
    elif scope.moves and lead.text not in ("to", "from", "at", "of") and not figure.direction:
        either = (
            *gap_propositions(scope, item, scope.move, figure),
            *level_propositions(scope, item, figure),
        )
        ways = tuple(way for proposition in either if proposition.at == item.at for way in proposition.ways)
        yield Proposition(
            item.at,
            ways,
            is_doubtful=len(ways) < 2 or any(proposition.is_doubtful for proposition in either[:1]),
        )
    else:
        yield from level_propositions(scope, item, figure)


def _compared(scope: Scope, item: Item, figure: Quantity, comparative: Item) -> Iterator[Proposition]:
    """The figure is either the size of the gap, or the level on one side of it."""
    items, sense = scope.part.items, scope.sense(comparative)
    number, lead = items.index(item), _lead(scope.part, item)
    is_size = lead.text not in ("at", "to") and comparative in items[number + 1 : number + 4]
    if is_size or lead.text == "by" or figure.kind == "multiple":
        yield from gap_propositions(scope, item, sense, figure)
        return
    yield from gap_propositions(scope, comparative, sense, None)
    is_theirs = len(scope.part.others) == 1 and any(each.has("THAN") for each in items[:number])
    place = scope.part.others[0] if is_theirs else scope.place
    yield Proposition(item.at, (Level(place, scope.when, figure),), is_doubtful=True)


def _changed(scope: Scope, item: Item, figure: Quantity) -> Iterator[Proposition]:
    sense = scope.move if scope.moves else {"up": 1, "down": -1}.get(figure.direction or "", 0)
    # "Inflation rose 3%" is mostly said of inflation that was 3%.
    may_be_level = (
        scope.measure.is_growth and figure.kind == "percent" and sense > 0 and not scope.part.times.base
    )
    for proposition in gap_propositions(scope, item, sense, figure):
        level = (Level(scope.place, scope.when, figure),) if may_be_level else ()
        yield replace(proposition, ways=(*proposition.ways, *level))
