"""Entailment: a document says that the claim is so, or that it is not."""

from collections.abc import Sequence
from dataclasses import replace

from ....claims.standalone import missing_context, standalone
from ...dependencies import Dependencies
from ...finding import Case, Finding
from .calibration import Calibration
from .excerpts import subject_of
from .judgements import Judgement, read
from .premises import premises_of

_A_RIVAL = 0.5  # the confidence from which an opposite reading stops a verdict


class PassageEntailment:
    name = "entailment"

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        return [
            not_checkable(case) or conclude(readings, Calibration.shipped(), self.name)
            for case, readings in zip(cases, self.read(cases), strict=True)
        ]

    def read(self, cases: Sequence[Case]) -> list[list[Judgement]]:
        checkable = [replace(case, passages=()) if not_checkable(case) else case for case in cases]
        return read(premises_of(checkable, self._dependencies), self._dependencies)


def not_checkable(case: Case) -> Finding | None:
    if not case.passages:
        return None
    reason = missing_context(standalone(case.claim), subject_of(case.passages[0].entry.evidence))
    return Finding("unverified", 0.0, PassageEntailment.name, reason) if reason else None


def conclude(readings: Sequence[Judgement], calibration: Calibration, method: str) -> Finding | None:
    scored = sorted(((calibration.confidence(each), each) for each in readings), key=lambda pair: -pair[0])
    usable = [(confidence, reading) for confidence, reading in scored if reading.obstacle is None]
    usable.sort(key=lambda pair: pair[0] < calibration.threshold(pair[1]))
    if not usable or usable[0][0] < calibration.threshold(usable[0][1]):
        if scored and scored[0][1].obstacle and scored[0][1].probability >= 0.5:
            explanation = f"The closest passage does not settle this: {scored[0][1].obstacle}."
            return Finding("unverified", 0.0, method, explanation, scored[0][1].passages)
        if usable:
            explanation = "The closest evidence does not settle this claim."
            return Finding("unverified", usable[0][0], method, explanation, usable[0][1].passages)
        return None
    confidence, best = usable[0]
    for other_confidence, other in usable:
        if other.label != best.label and other_confidence >= _A_RIVAL:
            passages = (*best.passages[:3], *other.passages[:2])
            if other_confidence < calibration.threshold(other):
                return Finding("unverified", 0.5, method, "The evidence points both ways.", passages)
            explanation = f"The evidence disagrees. {_explained(best)} {_explained(other)}"
            return Finding("disputed", other_confidence, method, explanation, passages)
    return Finding(best.label, confidence, method, _explained(best), best.passages)


def _explained(reading: Judgement) -> str:
    verb = "confirm" if reading.label == "supported" else "contradict"
    sources = [
        f'"{each.title}"' if each.title else each.publisher or "a passage" for each in reading.passages
    ]
    *others, last = dict.fromkeys(sources)
    if others:
        return f"Read together, {', '.join(others)} and {last} {verb} the claim."
    return f"{'A passage' if last == 'a passage' else last} {verb}s the claim."
