"""Whether an answer that differs is about the very thing that the claim is about."""

import re
from dataclasses import replace

from ....claims.figures import STALE_DAYS, in_unit_of, overlaps
from ....claims.statements import Statement
from ....schemas import Quantity
from ..entailment.relevance import Contrast, against_refutation
from .comparison import is_a_range
from .parts import Part

_PRESENT = re.compile(r"\b(?:is|are|has|have|now|currently|today)\b")
_PAST = re.compile(r"\b(?:was|were|had|did|won|sold|lost|made|took|spent|paid|[a-z]{2,}ed)\b")
_IS_A = re.compile(r"\b(?:is|was) (?:only )?an? $")
_CAME_OUT = re.compile(r"\b(?:released|came out|published) (?:in|on) $")


def other_subject(part: Part, answer: Quantity, line: Statement, place: str | None) -> str | None:
    """Why the answer may not refute the claim, if it may not."""
    if part.clause.is_negated or line.is_negated:
        return "a negation leaves the figure open"
    if part.is_ambiguous:
        return f"the claim's {part.quantity.text} may be of something else"
    if answer.kind != "date" and (reason := _other_time(part, answer, line)):
        return reason
    line = replace(line, quantities=tuple(in_unit_of(part.quantity, each) for each in line.quantities))
    contrast = Contrast.between(part.clause, line)
    if contrast.names:
        return f"it does not mention {contrast.names[0].text}"
    if answer.kind == "date" and not contrast.figures and _is_one_event(part, answer, line):
        return None
    return against_refutation(part.clause, line, place)


def _other_time(part: Part, answer: Quantity, line: Statement) -> str | None:
    """Counts and ranks change too. A figure of one time is not refuted by that of another."""
    stated, given = part.quantity.period, answer.period
    if stated and given and (stated.start, stated.end) != (given.start, given.end):
        return f"it is about {given.text}, not {stated.text}"
    if stated or part.clause.dates or (answer.kind == "measure" and not given):
        return None
    as_of, today = given.end if given else line.said_on, part.clause.said_on
    is_present = _PRESENT.search(part.clause.text) or not _PAST.search(part.clause.text)
    is_recent = is_present and as_of and today and abs((today - as_of).days) <= STALE_DAYS
    if (given or (as_of and is_present)) and not is_recent:
        return f"it is about {given.text if given else as_of}, and the claim may not be"
    return None


def _is_one_event(part: Part, answer: Quantity, line: Statement) -> bool:
    """Two terms of office do not overlap, and "a 2007 film" came out in 2007."""
    if is_a_range(part.quantity) and is_a_range(answer):
        return overlaps(part.quantity, answer)
    claimed, given = part.clause.text[: part.quantity.start], line.text[: answer.start]
    return bool(_IS_A.search(given) and (_IS_A.search(claimed) or _CAME_OUT.search(claimed)))
