"""Constructions that speak of a measure with no noun for it: "has 5 million people", "live longer"."""

from collections.abc import Sequence
from dataclasses import replace

from ..measures import Measure
from ..names import Name
from .items import Item, near, stems

_WITH_A_HEADCOUNT = (
    *("PLAIN", "BREAK", "PLACE", "DATE", "FIGURE", "PEOPLE", "HOLDS", "LIVE", "NOW", "PRESENT", "PAST"),
    *("MORE", "LESS", "MOST", "THAN", "ANY", "ANYWHERE", "UP", "YEAR_BACK", "RHETORIC", "TOTAL"),
)
_AFTER_PEOPLE = {"in", "on", "as", "than", "since", "between", "to", "by", "of", "over", "strong"}
_SPEEDS = {"fastest": "MOST", "slowest": "LEAST", "faster": "MORE", "slower": "LESS"}
_OF_WEALTH = {"richer", "wealthier", "poorer", "richest", "wealthiest", "poorest", "output"}
_OF_SIZE = {
    "largest",
    "biggest",
    "smallest",
    "larger",
    "bigger",
    "smaller",
    "size",
    "in size",
    "top",
    "worth",
}
_ECONOMY = ("economy", "economies")
_LIFESPAN = "life expectancy"
_DYING = ("die", "dies", "dying")
_EXPECTING = ("can", "could", "will", "would", "expect", "expects", "expected", "to", "be")


def _as(item: Item, name: str, *roles: str) -> Item:
    return replace(item, roles=frozenset({"TERM", *roles}), terms=stems(name))


def implied_terms(words: Sequence[Item]) -> set[str]:
    """Generously, the names that a construction of this sentence may stand for."""
    implied = {"growth", "real", "percapita"}
    for item in words:
        implied |= stems("population") if item.has("PEOPLE", "HOLDS", "LIVE") else set()
        implied |= stems(_LIFESPAN) if item.has("LIVE") or item.text in _DYING else set()
        implied |= stems("GDP") if "percapita" in item.terms else set()
        implied |= {"ofgdp"} if item.text in ("gdp", "economy") else set()
        implied |= stems("inflation") if item.text in _SPEEDS else set()
    return implied


def with_speeds(items: Sequence[Item], measure: Measure) -> Sequence[Item]:
    """What grows fastest has the highest growth, and prices that rise fastest the highest inflation."""
    if not measure.is_growth or not any(item.text in _SPEEDS for item in items):
        return items
    term = "inflation" if measure.topic == "inflation" else "growth"
    if term == "inflation" and not any(item.text == "prices" for item in items):
        return items

    def read(item: Item) -> Item:
        if item.text in _SPEEDS:
            return replace(item, roles=frozenset({_SPEEDS[item.text]}))
        if item.quantity and item.quantity.kind == "percent":
            return replace(item, quantity=item.quantity.model_copy(update={"role": "level"}))
        if item.text in ("past year", "last year") and near(items, items.index(item) - 1).text == "the":
            return replace(item, roles=frozenset({"NOW"}))
        return _as(item, term) if item.has("UP") or item.text == "prices" else item

    return list(map(read, items))


def with_paraphrases(clause: list[Item], name: Name, paraphrase: frozenset[int]) -> list[Item]:
    is_named = name.subject <= {term for item in clause for term in item.terms}
    if name.topic == _LIFESPAN and not is_named:
        clause = with_lifespan(clause)
    if paraphrase:
        clause = _with_name(clause, name, paraphrase)
    elif name.required == stems("population") and not is_named:
        return _with_headcount(clause)
    elif name.topic == "GDP" and not is_named and any("percapita" in item.terms for item in clause):
        return list(map(_as_gdp, clause))
    if name.topic == "GDP" and not _is_of_size(clause, name):
        return [item.plus("DOUBT") if item.text in _ECONOMY else item for item in clause]
    return clause


def _with_name(clause: list[Item], name: Name, paraphrase: frozenset[int]) -> list[Item]:
    """Each word of the paraphrase stands for the whole name, and keeps only what it says of tense."""

    def named(item: Item) -> Item:
        if item.at not in paraphrase or item.has("PLAIN", "PLACE", "RATE", "HOLDS"):
            return item
        kept = item.roles & {"PAST", "MORE", "THAN"} | ({"PRESENT"} if item.tag in ("VBZ", "VBP") else set())
        return replace(item, roles=frozenset({"TERM", *kept}), terms=name.subject)

    return list(map(named, clause))


def _as_gdp(item: Item) -> Item:
    if item.text in ("income", "incomes"):  # perhaps that of households
        return _as(item, "GDP", "DOUBT")
    return _as(item, "GDP", *item.roles) if item.text in _OF_WEALTH else item


def _is_of_size(clause: Sequence[Item], name: Name) -> bool:
    """An economy is also said to be ahead, up or at a low in ways that GDP does not measure."""
    figures = [item.quantity for item in clause if item.quantity and item.has("FIGURE")]
    is_counted = any(each.kind != "ordinal" or each.value != 1 for each in figures)
    is_gain_or_loss = any(each.kind == "money" and each.role == "change" for each in figures)
    is_sized = any(item.text in _OF_SIZE or item.has("PASSING") for item in clause)
    is_sized |= any(item.text.startswith(("shr", "contract", "grew", "grow", "expand")) for item in clause)
    return (is_counted or is_sized or "growth" in name.required) and not is_gain_or_loss


def _with_headcount(clause: list[Item]) -> list[Item]:
    """Most people that are counted are only some of a country's, so the clause may hold nothing else."""
    if {"call", "home"} <= {item.text for item in clause}:
        clause = [item.plus("LIVE") if item.text in ("call", "home") else item for item in clause]
    if any(item.has("PEOPLE") and item.has("THAN") for item in clause):  # "outnumber"
        is_of_nations = all(item.has(*_WITH_A_HEADCOUNT) for item in clause)
        return [
            _as(each, "population", *each.roles) if is_of_nations and each.has("PEOPLE") else each
            for each in clause
        ]
    is_loss = any(item.text in ("lost", "losing", "loses") for item in clause)
    others = [item for item in clause if not item.has(*_WITH_A_HEADCOUNT)]
    is_held = any(item.has("HOLDS", "LIVE") or item.text in ("added", "gained", "adds") for item in clause)
    is_likely = is_loss or clause[0].text == "with" or any(item.text in ("'s", "'") for item in clause)
    for number, item in enumerate(clause):
        left, right = near(clause, number - 1), near(clause, number + 1)
        is_bare_count = item.quantity and item.quantity.kind == "count" and right.has("BREAK")
        if is_bare_count and left.text in ("country of", "nation of") and not others:
            return [*clause[: number - 1], _as(left, "population", "HEADCOUNT"), *clause[number:]]
        is_residents = left.has("TOTAL") and (right.has("LIVE") or right.text == "in")
        is_counted = left.has("FIGURE", "MORE", "LESS", "MOST") or left.text == "many"
        is_nation = item.has("DEMONYM") and any(each.text.startswith("there") for each in clause)
        is_whole = right.has("BREAK", "LIVE", "DATE", "NOW", "PLACE") or right.text in _AFTER_PEOPLE
        is_alone = len(others) <= is_loss and (is_held or is_likely) and is_counted and is_whole
        if (item.has("PEOPLE") and is_residents) or (is_alone and (item.has("PEOPLE") or is_nation)):
            doubt = ["DOUBT"] if is_loss or not (is_held or is_residents) else []
            return [
                *clause[:number],
                _as(item, "population", "HEADCOUNT", *item.roles, *doubt),
                *clause[number + 1 :],
            ]
    return clause


def with_lifespan(clause: list[Item]) -> list[Item]:
    """As in "live five years longer", "can expect to live to 84" and "the average Kenyan dies at 63"."""
    texts = [item.text for item in clause]
    has_years = any(item.quantity and item.quantity.kind == "duration" for item in clause)
    is_average = any(item.has("AVERAGE") for item in clause)
    is_expected = any(text.startswith("expect") for text in texts)
    for number, item in enumerate(clause):
        right = near(clause, number + 1)
        is_to_an_age = right.text in ("to", "until", "past") and any(
            each.has("FIGURE") for each in clause[number + 2 : number + 7]
        )
        is_of_length = is_to_an_age or item.has("THAN") or (has_years and (is_average or is_expected))
        is_of_length |= not {"longer", "longest", "shorter"}.isdisjoint(texts) or (
            has_years and "less" in texts
        )
        if item.text in _DYING and right.text in ("younger", "earlier", "sooner"):
            clause = [*clause[: number + 1], replace(right, roles=frozenset({"LESS"})), *clause[number + 2 :]]
            is_average = True
        if (item.has("LIVE") and is_of_length) or (item.text in _DYING and is_average):
            first = number
            while near(clause, first - 1).text in _EXPECTING:
                first -= 1
            is_dropped = right.has("LIVE") or (is_to_an_age and right.text != "to")
            rest = [each for each in clause[number + 1 + is_dropped :] if each.text != "lives"]
            tense = "PAST" if item.text.endswith("ed") else "PRESENT"
            named = _as(item, _LIFESPAN, tense, *item.roles & {"MORE", "THAN"})
            return [*clause[:first], replace(named, written=_LIFESPAN), *rest]
    return clause
