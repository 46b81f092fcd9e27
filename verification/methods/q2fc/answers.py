"""Finds a question's answer among lines of evidence, and says whether it counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ....claims.statements import words_of
from ....schemas import Quantity
from ....schemas.questions import Outcome
from .comparison import compare, could_answer
from .lines import Line
from .parts import Part
from .sameness import other_subject

if TYPE_CHECKING:
    from ....models.questions.reader import Reader

LIKELY = 0.4  # the reader's chance from which a quantity is the answer
_POSSIBLE = 0.05  # an agreeing answer with this chance is enough to hold back a refutation
_SURE = 0.8  # and a differing one with this chance holds back support
_LINES_READ = 2
_LEAST_COVERAGE = 0.34
_CLOSE_COVERAGE = 0.7


@dataclass(frozen=True)
class Answer:
    line: Line
    quantity: Quantity
    chance: float
    outcome: Outcome
    obstacle: str | None = None  # why it may not decide


def lines_for(part: Part, lines: Sequence[Line]) -> list[Line]:
    """Those about the same thing that have a figure of the same kind, best first."""
    able = [
        line
        for line in lines
        if coverage(part, line) >= _LEAST_COVERAGE
        and any(could_answer(part.quantity, q) for q in line.answers)
    ]
    return sorted(able, key=lambda line: -coverage(part, line))[:_LINES_READ]


def coverage(part: Part, line: Line) -> float:
    words = part.clause.words - words_of(part.quantity.text)
    return len(words & line.statement.words) / max(1, len(words))


def answer(
    part: Part, question: str, lines: Sequence[Line], reader: "Reader", place: str | None
) -> Answer | None:
    able = lines_for(part, lines)
    read = reader.read([(question, line.statement.text) for line in able])
    found = [
        Answer(
            line, quantity, chances.chance_of(quantity.start, quantity.end), compare(part.quantity, quantity)
        )
        for line, chances in zip(able, read, strict=True)
        for quantity in line.answers
        if could_answer(part.quantity, quantity)
    ]
    if not found:
        return None
    found.sort(key=lambda each: -each.chance)
    best = found[0]
    if best.chance < LIKELY:  # the reader has no opinion, so entailment will have the only word
        if fitting := [each for each in found if each.outcome != "differs"]:
            return next((each for each in fitting if each.outcome == "agrees"), None)
        if coverage(part, best.line) < _CLOSE_COVERAGE:
            return None
    if best.outcome == "differs":
        rivals = [each for each in found if each.outcome != "differs" and _may_be_meant(each, best, part)]
    else:
        others = [each for each in found if each.line.shown.title != best.line.shown.title]
        sure = [each for each in others if each.outcome == "differs" and each.chance >= _SURE]
        rivals = [each for each in sure if not other_subject(part, each.quantity, each.line.statement, place)]
    if rivals:
        return replace(best, obstacle=f"the evidence also gives {rivals[0].quantity.text}")
    if best.outcome == "differs" and _leans_on_a_question(part, best.line):
        return replace(best, obstacle="only its title, a question, says what the figure is of")
    if best.outcome == "differs":
        return replace(best, obstacle=other_subject(part, best.quantity, best.line.statement, place))
    return best


def _may_be_meant(other: Answer, best: Answer, part: Part) -> bool:
    """A sentence that has the claim's own figure too does not refute it, unless that is of another time."""
    is_beside = other.line is best.line and other.quantity.kind != "date"
    return other.chance >= _POSSIBLE or (
        is_beside and other.quantity.period in (None, part.quantity.period, best.quantity.period)
    )


def _leans_on_a_question(part: Part, line: Line) -> bool:
    """What follows a question need not answer it. A model's reply is taken to."""
    words = part.clause.words - words_of(part.quantity.text)
    is_own = 2 * len(words & words_of(line.sentence)) >= len(words)
    return line.shown.title.endswith("?") and line.book != "closed" and not is_own
