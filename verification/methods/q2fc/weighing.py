"""The judge has the second word: on the whole claim if its figures agree, on the answer if one differs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....claims.figures import in_unit_of
from ....claims.statements import Statement
from ....models.judge import Judge
from ....schemas import Evidence, Label, Quantity
from ..entailment.excerpts import joint_premise
from ..entailment.judgements import LIKELY, THRESHOLDS
from ..entailment.quantities import against_support
from .answers import Answer
from .inquiry import Enquiry, Inquiry
from .lines import Line
from .parts import Part

_MOST_LINES = 5
_LONGEST_PREMISE = 750  # characters; the model reads 256 tokens, the claim's among them
_LEAST_COVERAGE = 0.5


@dataclass(frozen=True)
class Weight:
    """The case for one verdict."""

    label: Label
    confidence: float
    enquiries: Sequence[Enquiry]
    lines: Sequence[Line]
    obstacle: str | None = None

    @property
    def decides(self) -> bool:
        return not self.obstacle and self.confidence >= THRESHOLDS[self.label]


def weigh(inquiry: Inquiry, judge: Judge) -> list[Weight]:
    answered = [(each, each.answer) for each in inquiry.enquiries if each.answer]
    differing = [(each, found) for each, found in answered if found.outcome == "differs"]
    weights = [w for each, found in differing if not found.obstacle for w in _against(each, found, judge)]
    if any(found.outcome == "agrees" for _, found in answered) and not weights:
        weights += _in_favour(inquiry, judge)
    return weights


def _against(enquiry: Enquiry, found: Answer, judge: Judge) -> list[Weight]:
    """With the answer put in, the claim must be confirmed, or the figure is of something else."""
    part, text = enquiry.part, found.line.statement.text
    [corrected] = judge.chances([(text, part.with_answer(found.quantity.text))])
    if corrected.supported < LIKELY:
        return []
    [claimed] = judge.chances([(text, _in_unit_of(found.quantity, part))])
    return [Weight("refuted", claimed.refuted, [enquiry], [found.line])] if claimed.refuted >= LIKELY else []


def _in_unit_of(answer: Quantity, part: Part) -> str:
    """The clause, converted: the model cannot set feet against metres."""
    stated = in_unit_of(answer, part.quantity)
    if stated.unit == part.quantity.unit or stated.bound or stated.upper:
        return part.clause.text
    return part.with_answer(f"{round(stated.value or 0, 1):,g} {stated.unit}s".replace("foots", "feet"))


def _in_favour(inquiry: Inquiry, judge: Judge) -> list[Weight]:
    said = inquiry.said
    agreeing = [each for each in inquiry.enquiries if each.answer and each.answer.outcome == "agrees"]
    lines = _covering(
        said,
        [each.answer.line for each in agreeing if each.answer],
        [line for line in inquiry.lines if line.book != "closed" and not line.shown.is_fact_check],
    )
    lines.sort(key=inquiry.lines.index)
    text = joint_premise(
        [
            Evidence(id="", title="" if line.shown.is_fact_check else line.shown.title, text=line.sentence)
            for line in lines
        ]
    )
    pooled = replace(
        said,
        text=text,
        words=frozenset().union(*(line.statement.words for line in lines)),
        names=tuple(name for line in lines for name in line.statement.names),
        quantities=tuple(quantity for line in lines for quantity in line.statement.quantities),
    )
    covered = len(said.words & pooled.words) / len(said.words)
    if covered < _LEAST_COVERAGE:
        return []
    [chances] = judge.chances([(text, said.text)])
    doubts = [each.answer.obstacle for each in agreeing if each.answer and each.answer.obstacle]
    obstacle = doubts[0] if doubts else against_support(said, pooled)
    return [Weight("supported", chances.supported, agreeing, lines, obstacle)]


def _covering(said: Statement, answering: Sequence[Line], lines: Sequence[Line]) -> list[Line]:
    """The lines with the answers, and those that add most of the claim's other words."""
    chosen = list(dict.fromkeys(answering))
    while len(chosen) < _MOST_LINES:
        wanted = said.words.difference(*(line.statement.words for line in chosen))
        room = _LONGEST_PREMISE - sum(len(line.sentence) for line in chosen)
        fitting = [line for line in lines if len(line.sentence) <= room and line.statement.words & wanted]
        if not fitting:
            break
        chosen.append(max(fitting, key=lambda line: len(line.statement.words & wanted)))
    return chosen
