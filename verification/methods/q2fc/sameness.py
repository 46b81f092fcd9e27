"""Whether an answer that differs is about the very thing that the claim is about."""

from ....claims.statements import Statement
from ....schemas import Quantity
from ..entailment.quantities import Counterpart, other_place, other_time
from .parts import Part


def other_subject(part: Part, answer: Quantity, line: Statement, place: str | None) -> str | None:
    """Why the answer may not refute the claim, whatever the judge thinks."""
    if part.clause.is_negated or line.is_negated:
        return "a negation leaves the figure open"
    if part.is_ambiguous:
        return f"the claim's {part.quantity.text} may be of something else"
    if missing := part.clause.names_missing_from(line):
        return f"it does not mention {missing[0].text}"
    if answer.kind == "date":
        return None
    stated, given = part.quantity.period, answer.period
    if stated and given and (stated.start, stated.end) != (given.start, given.end):
        return f"it is about {given.text}, not {stated.text}"
    counterpart = Counterpart(part.quantity, answer)
    return other_time(counterpart, part.clause, line) or other_place(answer, part.clause, line, place)
