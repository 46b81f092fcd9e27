"""Q2FC: a question for each quantity, its answer from the evidence, and the two compared."""

from collections.abc import Sequence

from ....schemas.questions import Question
from ...dependencies import Dependencies
from ...finding import Case, Finding
from .answers import LIKELY
from .inquiry import Enquiry, Inquirer, Inquiry
from .lines import Line
from .questions import Questioner
from .weighing import Weight, weigh

_UNSOURCED_CONFIDENCE = 0.5  # a model's memory is not calibrated
_ANSWERS_TOLD = 3


class Q2fc:
    name = "q2fc"

    def __init__(self, dependencies: Dependencies, questioner: Questioner | None = None) -> None:
        self._dependencies = dependencies
        self._inquirer = Inquirer(dependencies, questioner or Questioner(dependencies))

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        inquiries = map(self._inquirer.inquire, cases)
        return [self._finding(inquiry) if inquiry else None for inquiry in inquiries]

    def _finding(self, inquiry: Inquiry) -> Finding:
        weights = sorted(weigh(inquiry, self._dependencies.judge), key=lambda each: -each.confidence)
        decisive = [weight for weight in weights if weight.decides]
        weighed = [
            each
            for weight in weights
            if weight.label == "refuted" or weight in decisive
            for each in weight.enquiries
        ]
        questions = tuple(_question(each, is_borne_out=each in weighed) for each in inquiry.enquiries)
        if not decisive:
            return Finding(
                "unverified", 0.0, self.name, _why_not(questions, weights), workings={"questions": questions}
            )
        best = min(decisive, key=_is_unsourced)
        label, confidence, explanation = best.label, best.confidence, _told(best)
        if _is_unsourced(best):
            explanation += " That is a language model's answer, with no source."
            confidence = min(confidence, _UNSOURCED_CONFIDENCE)
            if not self._dependencies.settings.q2fc_model_decides:
                label, confidence = "unverified", 0.0
        evidence = tuple(line.shown for line in best.lines)
        return Finding(label, confidence, self.name, explanation, evidence, workings={"questions": questions})


def _is_unsourced(weight: Weight) -> bool:
    return any(line.book == "closed" for line in weight.lines)


def _source(line: Line) -> str:
    shown = line.shown
    if line.book == "closed" or shown.is_fact_check:
        return shown.publisher or "A fact-check"
    return shown.title or shown.publisher or shown.id


def _named(line: Line) -> str:
    return _source(line) if line.book == "closed" else f'"{_source(line)}"'


def _question(enquiry: Enquiry, *, is_borne_out: bool) -> Question:
    """An answer needs the reader's word or the judge's, and one that differs needs the judge's."""
    quantity, found = enquiry.part.quantity.text, enquiry.answer
    if not found or not (is_borne_out or found.chance >= LIKELY):
        return Question(quantity=quantity, question=enquiry.question)
    note = found.obstacle
    if not note and found.outcome == "differs" and not is_borne_out:
        note = "it may be of something else"
    return Question(
        quantity=quantity,
        question=enquiry.question,
        answer=found.quantity.text,
        quote=found.line.sentence,
        source=_source(found.line),
        url=found.line.shown.url,
        book=found.line.book,
        outcome="unanswered" if note else found.outcome,
        note=note,
    )


def _told(weight: Weight) -> str:
    """Only the evidence's own words are put in its mouth: a generated question may misstate it."""
    answers = [each.answer for each in weight.enquiries if each.answer]
    given: dict[str, dict[str, None]] = {}
    for found in answers[:_ANSWERS_TOLD]:
        given.setdefault(_named(found.line), {})[found.quantity.text] = None
    told = ", and ".join(f"{source} gives {' and '.join(texts)}" for source, texts in given.items())
    if weight.label == "refuted":
        return f"{told} where the claim has {weight.enquiries[0].part.quantity.text}."
    return f"{told}, and the evidence confirms the whole claim."


def _why_not(questions: Sequence[Question], weights: Sequence[Weight]) -> str:
    for each in questions:
        if each.note or each.outcome == "differs":
            reason = each.note or "it is not sure to be of the same thing"
            return f'"{each.source}" gives {each.answer}, which does not settle this: {reason}.'
    if obstacle := next((weight.obstacle for weight in weights if weight.obstacle), None):
        return f"The closest evidence does not settle this: {obstacle}."
    if unanswered := [each for each in questions if each.outcome == "unanswered"]:
        return f"No evidence was found that confirms or contradicts {unanswered[0].quantity}."
    return "The claim's figures agree with the evidence, but the rest of it is not confirmed."
