"""Finds the clauses of a sentence that speak of one measure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..measures import Measure
from .items import PREDICATES, Clause, Item, near
from .paraphrases import with_paraphrases, with_speeds
from .qualifiers import doubt_from, is_barred, is_doubtful, is_unexplained

_BACKGROUND = ("despite", "amid", "because of", "due to")


@dataclass(frozen=True)
class Statement:
    core: list[Clause]
    asides: list[Clause]
    is_doubtful: bool  # then it may be supported, but not refuted

    @property
    def is_freely_worded(self) -> bool:
        """Whether a word that is not understood, such as "avoided", could turn it."""
        is_reported = any(clause[0].text == "that" for clause in self.core)
        return is_reported or any(
            item.has("LOOSE") or is_unexplained(item) for each in self.core for item in each
        )


def clauses_of(items: Sequence[Item]) -> list[Clause]:
    """Each starts with the break that opened it, if any."""
    clauses: list[Clause] = [[]]
    for number, item in enumerate(items):
        left, opener = near(items, number - 1), near(clauses[-1], 0)
        # "Under Obama unemployment fell" lacks its comma.
        ends_name = opener.has("ANCHOR", "SOURCE") and left.is_name and not left.roles and not item.is_name
        if item.has("BREAK") or (ends_name and item.text not in ("'s", "in")):
            clauses.append([])
        clauses[-1].append(item)
    return [clause for clause in clauses if not all(item.has("BREAK") for item in clause)]


def find_statement(items: Sequence[Item], measure: Measure, paraphrase: frozenset[int]) -> Statement | None:
    """`paraphrase` has the tokens of any words that stand for the measure's name."""
    name = measure.name
    clauses = [
        [
            _own(item, measure) if name.includes(item) else item
            for item in with_paraphrases(clause, name, paraphrase)
        ]
        for clause in clauses_of(with_speeds(items, measure))
    ]
    naming_it = [
        n for n, clause in enumerate(clauses) if _names(clause, measure) and not is_barred(clause, measure)
    ]
    chosen = _with_neighbours(clauses, naming_it)
    core = [clauses[n] for n in chosen]
    said = [item for clause in core for item in clause]
    offered = {term for item in said for term in item.terms} | implied_bases(
        said, is_gdp=measure.topic == "GDP"
    )
    if not name.required <= offered or _mistakes_kind(said, measure):
        return None
    doubts = [
        is_doubtful(clauses[n], clauses[n + 1] if n + 1 < len(clauses) else [], measure) for n in chosen
    ]
    for number, clause in enumerate(clauses):
        if number not in chosen:
            doubt = doubt_from(clause, clauses[number + 1] if number + 1 in chosen else [])
            if doubt is None:
                return None
            doubts.append(doubt)
    # In "despite inflation, it's up 5%", something else is up.
    doubts += [clauses[n][0].text in _BACKGROUND and len(chosen) > 1 for n in naming_it]
    asides = [clause for n, clause in enumerate(clauses) if n not in chosen]
    if any(item.text == "prices" for item in said):  # of whatever else the sentence speaks of
        doubts += [
            is_unexplained(item)
            for clause in asides
            if not clause[0].has("ANCHOR", "SOURCE")
            for item in clause
        ]
    return Statement(core, asides, any(doubts))


def _own(item: Item, measure: Measure) -> Item:
    """The "high" of "high school" is no record, nor the "growth" of "GDP growth" a rise."""
    if item.terms & measure.name.required and (not item.has("TERM", "PLACE") or item.has("GROWTH")):
        return replace(item, roles=item.roles & {"DOUBT"} | {"OWN"})
    return item.plus("OWN")


def _names(clause: Clause, measure: Measure) -> bool:
    return any(item.has("OWN") and item.terms & (measure.name.required - {"real"}) for item in clause)


def implied_bases(said: Sequence[Item], *, is_gdp: bool = True) -> set[str]:
    """ "The average American" is a head of the population. A change in GDP is real unless said otherwise."""
    bases = {term for item in said if item.has("BASIS") for term in item.terms}
    bases |= {"percapita"} if _speaks_of_one_person(said) else set()
    return bases | {"real"} if is_gdp and any(item.has("UP", "DOWN") for item in said) else bases


def _speaks_of_one_person(said: Sequence[Item]) -> bool:
    """As in "the average American emits", but not "average American prices"."""
    for number, item in enumerate(said):
        who, following = near(said, number + 1), near(said, number + 2)
        is_one = item.has("AVERAGE") or item.text in ("each", "every")
        is_adjective = (following.has("OWN", "RATE") or following.may_name_a_measure) and not _is_verb(
            following
        )
        if is_one and (who.has("DEMONYM") or who.text in ("person", "citizen")) and not is_adjective:
            return True
    return False


def _is_verb(item: Item) -> bool:
    """The tagger takes the "emits" of "the average American emits" for a noun as often as not."""
    return item.tag.startswith("VB") or item.text.startswith(("emit", "spen"))


def _mistakes_kind(said: Sequence[Item], measure: Measure) -> bool:
    """A total is not a rate, nor a rate a total."""
    terms = measure.name.required | measure.name.optional
    is_ratio = bool(re.search(r"(?i)\b(?:rate|ratio)\b", measure.heading.name))
    per = {term for term in terms if re.fullmatch(r"per(?:\d+|capita)", term)}
    if measure.unit.kind == "percent" or per:
        is_said = any(item.has("RATE") or item.terms & per for item in said) or "percapita" in per
        return any(item.has("TOTAL") for item in said) or bool(per and not is_ratio and not is_said)
    if measure.unit.kind in ("duration", "index") or is_ratio:
        return False
    has_rate = any(item.has("RATE") and not near(said, n - 1).has("GROWTH") for n, item in enumerate(said))
    return has_rate or (_speaks_of_one_person(said) and "averag" not in terms)


def _with_neighbours(clauses: Sequence[Clause], naming_it: Sequence[int]) -> list[int]:
    """Adds the clauses that only give a place or date, and those that go on from one that names it."""
    chosen, is_running = set(naming_it), False
    for number, clause in enumerate(clauses):
        has_predicate = any(item.has(*PREDICATES) for item in clause)
        if number in chosen:
            is_running = True
        elif any(is_unexplained(item) or item.has("LOOSE") for item in clause):
            is_running &= not has_predicate and not any(item.may_name_a_measure for item in clause)
        elif clause[0].has("SOURCE") or _is_cut_off(clauses, number, naming_it):
            continue
        elif (
            not has_predicate
            or is_running
            or (number + 1 in naming_it and not _follows_a_topic(clauses, number))
        ):
            chosen.add(number)
    return sorted(chosen) if naming_it else []


def _is_cut_off(clauses: Sequence[Clause], number: int, naming_it: Sequence[int]) -> bool:
    """Whether some other statement stands between it and the measure, and so may own its place or date."""
    nearest = min(naming_it, key=lambda each: abs(each - number), default=number)
    between = clauses[min(number, nearest) + 1 : max(number, nearest)]
    return any(
        any(map(is_unexplained, each)) and any(item.has(*PREDICATES) for item in each) for each in between
    )


def _follows_a_topic(clauses: Sequence[Clause], number: int) -> bool:
    return any(
        item.may_name_a_measure or item.has("OWN", *PREDICATES)
        for clause in clauses[:number]
        for item in clause
    )
