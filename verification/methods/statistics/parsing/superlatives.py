"""A superlative as a rank among places, or as a record over time."""

from .....evidence.statistics.places import WORLD
from ..assertions import Proposition, Rank, Record
from ..names import BASES
from .items import Item, near
from .parts import Part, Scope

_OF_WEALTH = ("richest", "wealthiest", "poorest")  # in all or for each person: speakers differ


def counts_ranks(part: Part, item: Item) -> bool:
    """The "ten" of "top ten" and of "the ten largest"."""
    number = part.items.index(item)
    left, right = near(part.items, number - 1), near(part.items, number + 1)
    is_count = item.quantity is not None and item.quantity.kind == "count"
    return is_count and (left.text.endswith("top") or (right.has("MOST", "LEAST") and not right.has("SPELL")))


def extreme_proposition(scope: Scope) -> Proposition | None:
    part = scope.part
    has_window = part.times.has_base and not part.times.whole
    superlatives = [each for each in part.having("MOST", "LEAST") if has_window or not each.has("SPELL")]
    superlatives += part.having("MORE", "LESS") if part.having("ANY", "ANYWHERE") else []
    numbers = [each for each in part.items if each.is_ordinal or counts_ranks(part, each)]
    word = next(iter([*superlatives, *numbers]), None)
    if word is None:
        return None
    sense = scope.sense(word) if superlatives else 1
    if not sense or part.others or part.times.whole or _is_of_something_else(part, word, bool(numbers)):
        return Proposition(word.at, ())
    if not (part.having("EVER") or has_window):
        return _rank(scope, word, sense, next(iter(numbers), None))
    if _is_the_subject(part, word) and not part.is_dated:
        return Proposition(word.at, ())
    if numbers or part.having("AMONG", "ANYWHERE") or len(part.having("PLACE")) > 1:
        return Proposition(word.at, ())
    is_moment = bool(part.having("MOMENT", "UP", "DOWN"))
    if part.times.is_term:  # the term says when, and not since when
        return Proposition(word.at, ())
    record = Record(scope.place, scope.when, sense, part.times.base, part.times.length, is_moment)
    return Proposition(word.at, (record,), is_doubtful=bool(part.having("EVER")) and has_window)


def _is_of_something_else(part: Part, word: Item, is_numbered: bool) -> bool:
    """As in "the biggest rise" and "most Americans"."""
    number = part.items.index(word)
    has_article = near(part.items, number - 1).text in ("the", "'s", "-", "its") or near(
        part.items, number - 1
    ).has("AMONG")
    is_quantifier = word.text in ("most", "least") and not has_article and not is_numbered
    return is_quantifier or any(each.has("UP", "DOWN") for each in part.items[number + 1 : number + 4])


def _is_the_subject(part: Part, word: Item) -> bool:
    """As in "the highest rate ever is 25%", which does not say when."""
    verbs = part.having("PRESENT", "PAST", "HOLDS")
    return bool(verbs) and word.at < verbs[0].at and part.has_amount and not verbs[0].has("HOLDS")


def _rank(scope: Scope, word: Item, sense: int, number: Item | None) -> Proposition:
    part = scope.part
    position = None if part.having("AMONG") else 1
    if number and number.quantity:
        position = int(number.quantity.value or 0)
    group = part.group or (WORLD if part.having("ANYWHERE") else None)
    is_of_size = scope.measure.topic in ("GDP", "population") and scope.measure.name.required.isdisjoint(
        {*BASES, "growth"}
    )
    # With no superlative, "first" may be the best or the worst, or no rank at all.
    is_bare = word is number and (scope.is_bad_when_high or not (is_of_size or part.having("RANKS")))
    is_doubtful = (
        is_bare
        or (word.text in _OF_WEALTH and is_of_size)
        or (group is None and not is_of_size and not scope.is_local)
    )
    rank = Rank(scope.place, scope.when, group, sense, position, number is not None and not number.is_ordinal)
    return Proposition(word.at, (rank,), is_doubtful)
