"""An assertion in plain words, for the entailment model to confirm that a freely worded claim makes it."""

import re

from ....evidence.statistics.places import WORLD, place_name
from .assertions import Assertion, Gap, Level, Rank
from .measures import Measure

_NAMES = {"gdp": "GDP", "lifespan": "life expectancy", "carbon": "CO2 emissions", "percapita": "per person"}
_PLAIN_TERMS = {"unemployment", "inflation", "prices", "population", *_NAMES}


def restated(assertion: Assertion, measure: Measure, *, names_place: bool) -> str:
    """It holds none of the table's figures, and no date: those are not in question."""
    name, place = _name(measure), place_name(assertion.place)
    subject = f"{name} in {place}" if names_place and place else name
    subject = subject[0].upper() + subject[1:]
    verb = "is" if assertion.when.start is None else "was"
    if isinstance(assertion, Level):
        return f"{subject} {verb} {assertion.figure.text}."
    if isinstance(assertion, Gap):
        return f"{subject} {_gap(assertion, verb)}."
    extreme = "highest" if assertion.sense > 0 else "lowest"
    if not isinstance(assertion, Rank):
        return f"{subject} {verb} the {extreme} for some time."
    among = "" if assertion.position == 1 else "among "
    return f"{subject} {verb} {among}the {extreme} in {place_name(assertion.group or WORLD)}."


def _name(measure: Measure) -> str:
    terms = measure.naming.required
    if terms <= _PLAIN_TERMS:
        return " ".join(
            _NAMES.get(term, term) for term in sorted(terms, key=lambda term: term == "percapita")
        )
    return re.sub(r"\s*\(.*", "", measure.heading.name) or measure.heading.name


def _gap(gap: Gap, verb: str) -> str:
    size = f"{gap.figure.text} " if gap.figure else ""
    if gap.is_change:
        moved = "rose" if gap.sense > 0 else "fell"
        return moved if not gap.figure or gap.figure.kind == "multiple" else f"{moved} by {size.strip()}"
    relation = {1: "higher than", -1: "lower than", 0: "that"}[gap.sense]
    return f"{verb} {size}{relation} in {place_name(gap.other_place)}"
