"""Entailment: a document says that the claim is so, or that it is not."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ....claims.standalone import missing_context, standalone
from ....text.clauses import parse
from ...dependencies import Dependencies
from ...finding import MAX_EVIDENCE, Case, Finding
from ...reach import readable
from .conclusions import conclude
from .excerpts import subject_of
from .judgements import LIKELY, Judgement, judged
from .premises import RELEVANT_COSINE, Premise, premises_among, premises_of

_MOST_PARTS = 4
_LAST_CLAUSE = re.compile(r"(?:[,.!] | [-–—] )[^,.!\d]+[.!]*$")


class PassageEntailment:
    name = "entailment"

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        findings = [not_checkable(case) for case in cases]
        numbers = [n for n, case in enumerate(cases) if not findings[n] and _has_a_lead(case)]
        premises = [self._premises(cases[n], standalone(cases[n].claim)) for n in numbers]
        for number, judgements in zip(numbers, judged(premises, self._dependencies), strict=True):
            findings[number] = self._by_parts(cases[number], conclude(judgements, self.name))
        return findings

    def _premises(self, case: Case, text: str, *, is_a_part: bool = False) -> list[Premise]:
        if case.brought is not None:
            return premises_among(case.claim, text, [entry.evidence for entry in case.brought])
        hits = case.passages
        if is_a_part:
            [hits] = self._dependencies.retriever.search([text], MAX_EVIDENCE, fact_checks=False)
            hits = readable(hits, self.name, self._dependencies.settings)
        return premises_of(case.claim, text, hits, self._dependencies)

    def _by_parts(self, case: Case, whole: Finding | None) -> Finding | None:
        """One false part refutes a claim, and support needs every part that can be checked."""
        if whole and whole.label in ("refuted", "disputed"):
            return whole
        parts = parse(standalone(case.claim)).clauses
        if not 1 < len(parts) <= _MOST_PARTS:
            return whole
        parts = tuple(part for part in parts if not self._is_a_remark(part)) or parts
        premises = [
            [] if missing_context(_capitalised(part)) else self._premises(case, part, is_a_part=True)
            for part in parts
        ]
        judgements = dict(zip(parts, judged(premises, self._dependencies), strict=True))
        if whole and whole.label == "supported":
            unproven = (part for part in parts if self._is_unproven(part, judgements[part]))
            return next((_lacking(part, whole) for part in unproven), whole)
        findings = {part: conclude(each, self.name) for part, each in judgements.items()}
        for part, finding in findings.items():
            if finding and finding.label == "refuted":
                return replace(finding, explanation=f"The part “{part}” is false. {finding.explanation}")
        supported = {part: each for part, each in findings.items() if each and each.label == "supported"}
        if len(supported) == len(findings):
            return _together(list(supported.values()))
        lacking = next(part for part in parts if part not in supported)
        return _lacking(lacking, next(iter(supported.values()))) if supported else whole

    def _is_a_remark(self, part: str) -> bool:
        """As in "and I get winded on the stairs": about nobody that we know, with no name or number."""
        [said] = self._dependencies.statement_reader.read([(part, None)])
        return bool(missing_context(_capitalised(part))) and not (said.names or said.figures or said.dates)

    def _is_unproven(self, part: str, judgements: Sequence[Judgement]) -> bool:
        """A part with no name or number may be a mere remark. The judge has weighed it in the whole."""
        if any(j.label == "supported" and j.confidence >= LIKELY and not j.obstacle for j in judgements):
            return False
        [said] = self._dependencies.statement_reader.read([(part, None)])
        return bool(said.names or said.figures or said.dates) and not missing_context(_capitalised(part))


def not_checkable(case: Case) -> Finding | None:
    """A closing remark may say "you" or "we" and leave the claim before it clear."""
    if not _has_a_lead(case):
        return None
    closest = case.passages[0].entry if case.passages else next(iter(case.brought or ()))
    text, subject = standalone(case.claim), subject_of(closest.evidence)
    reason = missing_context(text, subject) and missing_context(_without_remark(text), subject)
    if reason and all(missing_context(_capitalised(part), subject) for part in parse(text).clauses):
        return Finding("unverified", 0.0, PassageEntailment.name, reason)
    return None


def _without_remark(text: str) -> str:
    return _LAST_CLAUSE.sub(lambda clause: "" if len(clause[0]) < len(text) / 2 else clause[0], text)


def _has_a_lead(case: Case) -> bool:
    return bool(case.brought) or any(hit.cosine >= RELEVANT_COSINE for hit in case.passages)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _lacking(part: str, rest: Finding) -> Finding:
    explanation = f"The evidence confirms some of the claim, but not “{part}”."
    return replace(rest, label="unverified", confidence=0.0, explanation=explanation)


def _together(findings: Sequence[Finding]) -> Finding:
    evidence = {(each.id, each.text): each for finding in findings for each in finding.evidence[:2]}
    return replace(
        min(findings, key=lambda finding: finding.confidence),
        explanation=" ".join(["Every part is confirmed.", *dict.fromkeys(f.explanation for f in findings)]),
        evidence=tuple(evidence.values())[:MAX_EVIDENCE],
    )
