"""Ways to speak of a measure without naming it."""

from collections.abc import Sequence
from dataclasses import replace

from .item import Item, near
from .measures import Measure, Naming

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
_ECONOMY = ("economy", "economies", "economic power", "economic powerhouse")


def _as(item: Item, term: str, *roles: str) -> Item:
    return replace(item, roles=frozenset({"TERM", *roles}), terms=frozenset({term}))


def with_speeds(items: Sequence[Item], measure: Measure) -> Sequence[Item]:
    """What grows fastest has the highest growth, and prices that rise fastest the highest inflation."""
    if not measure.is_growth or not any(item.text in _SPEEDS for item in items):
        return items
    term = "inflation" if "inflation" in measure.naming.required else "growth"
    if term == "inflation" and not any("prices" in item.terms for item in items):
        return items

    def read(item: Item) -> Item:
        if item.text in _SPEEDS:
            return replace(item, roles=frozenset({_SPEEDS[item.text]}))
        if item.quantity and item.quantity.kind == "percent":
            return replace(item, quantity=item.quantity.model_copy(update={"role": "level"}))
        if item.text in ("past year", "last year") and near(items, items.index(item) - 1).text == "the":
            return replace(item, roles=frozenset({"NOW"}))
        return _as(item, term) if item.has("UP") else item

    return list(map(read, items))


def with_paraphrases(clause: list[Item], naming: Naming) -> list[Item]:
    terms = {term for item in clause for term in item.terms}
    if naming.required == {"population"} and "population" not in terms:
        return _with_headcount(clause)
    if "lifespan" in naming.required and "lifespan" not in terms:
        return _with_lifespan(clause)
    if "gdp" in naming.required and "gdp" not in terms and "percapita" in terms:
        return list(map(_as_gdp, clause))
    if "gdp" in naming.required and not _is_of_size(clause, naming):
        return [item.plus("DOUBT") if item.text in _ECONOMY else item for item in clause]
    return clause


def _as_gdp(item: Item) -> Item:
    if item.text in ("income", "incomes"):  # perhaps that of households
        return _as(item, "gdp", "DOUBT")
    return _as(item, "gdp", *item.roles) if item.text in _OF_WEALTH else item


def _is_of_size(clause: Sequence[Item], naming: Naming) -> bool:
    """An economy is also said to be ahead, up or at a low in ways that GDP does not measure."""
    figures = [item.quantity for item in clause if item.quantity and item.has("FIGURE")]
    is_counted = any(each.kind != "ordinal" or each.value != 1 for each in figures)
    is_gain_or_loss = any(each.kind == "money" and each.role == "change" for each in figures)
    is_sized = any(item.text in _OF_SIZE or item.has("PASSING") for item in clause)
    return (is_counted or is_sized or "growth" in naming.required) and not is_gain_or_loss


def _with_headcount(clause: list[Item]) -> list[Item]:
    """Most people that are counted are only some of a country's, so the clause may hold nothing else."""
    if {"call", "home"} <= {item.text for item in clause}:
        clause = [item.plus("LIVE") if item.text in ("call", "home") else item for item in clause]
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


def _with_lifespan(clause: list[Item]) -> list[Item]:
    """As in "live five years longer", "live an average of 84 years" and "the average Kenyan dies at 63"."""
    has_years = any(item.quantity and item.quantity.kind == "duration" for item in clause)
    is_average = any(item.has("AVERAGE") for item in clause)
    is_about_length = is_average or any(item.text in ("longer", "shorter", "less") for item in clause)
    return [
        _as(item, "lifespan")
        if (item.has("LIVE") and has_years and is_about_length)
        or (item.text in ("die", "dies") and is_average)
        else item
        for item in clause
    ]
