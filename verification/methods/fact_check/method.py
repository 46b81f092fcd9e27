"""Fact-check match: the same claim was checked already, so it inherits the rating."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ....claims.stance import denies
from ....evidence.ratings import UNRATED
from ....schemas.matches import Match
from ...dependencies import Dependencies
from ...finding import Case, Finding
from ...match_curves import shipped_curves
from .comparing import RELATED_COSINE, ComparedCheck, MatchReader

SAME_CLAIM = 0.85  # the least chance that the post asserts the checked claim
_DENIAL = 0.8  # the least probability of contradiction
_NO_MORE = 0.7  # the least probability that a true claim covers all that the post says


@dataclass
class _Candidate:
    reading: ComparedCheck
    relation: Literal["same", "denies", "related"] = "related"
    confidence: float = 0.0
    says_more: bool = False


class FactCheckMatch:
    name = "fact-check"

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._reader = MatchReader(dependencies)

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        candidates = [[_Candidate(reading) for reading in each] for each in self._reader.compare(cases)]
        every = [candidate for each in candidates for candidate in each]
        self._find_the_same([candidate for candidate in every if not candidate.reading.differences])
        self._find_denials(every)
        return [self._finding(each) for each in candidates]

    def _find_the_same(self, candidates: Sequence[_Candidate]) -> None:
        chance = shipped_curves().asserting.chance
        self._reader.weigh(
            [each.reading for each in candidates], lambda features: chance(features) >= SAME_CLAIM
        )
        for candidate in candidates:
            if features := candidate.reading.features:
                candidate.confidence = chance(features)
            if candidate.confidence >= SAME_CLAIM:
                candidate.relation = "same"
        # To be true, a post must also say no more than what was found true.
        if true := [c for c in candidates if c.relation == "same" and c.reading.label == "supported"]:
            pairs = [(c.reading.pair.checked.text, c.reading.pair.said.text) for c in true]
            for candidate, inference in zip(true, self._dependencies.entailment.infer(pairs), strict=True):
                if inference.entailment < _NO_MORE or candidate.reading.pair.added_figures:
                    candidate.relation, candidate.says_more = "related", True

    def _find_denials(self, candidates: Sequence[_Candidate]) -> None:
        negated = []
        for candidate in candidates:
            pair = candidate.reading.pair
            aspects = {comparison.aspect for comparison in candidate.reading.differences}
            if aspects and aspects <= {"polarity", "stance"} and candidate.reading.cosine >= RELATED_COSINE:
                if denies(pair.claim, pair.checked.text):
                    candidate.relation = "denies"
                elif aspects == {"polarity"}:
                    negated.append(candidate)
        if negated:
            pairs = [(candidate.reading.pair.said.text, candidate.reading.gist) for candidate in negated]
            for candidate, inference in zip(negated, self._dependencies.entailment.infer(pairs), strict=True):
                if inference.contradiction >= _DENIAL:
                    candidate.relation = "denies"

    def _finding(self, candidates: Sequence[_Candidate]) -> Finding | None:
        shown = [c for c in candidates if c.relation != "related" or c.reading.cosine >= RELATED_COSINE]
        if not shown:
            return None
        shown.sort(key=lambda candidate: ("same", "denies", "related").index(candidate.relation))
        matches = tuple(
            Match(evidence_id=c.reading.pair.fact_check.id, relation=c.relation, diff=c.reading.diff)
            for c in shown
        )
        return replace(self._conclusion(shown), workings={"matches": matches})

    def _conclusion(self, shown: Sequence[_Candidate]) -> Finding:
        rated = [c for c in shown if c.relation == "same" and c.reading.label != "unverified"]
        if not rated:
            closest = shown[0]
            is_right = closest.relation == "denies" and closest.reading.label == "refuted"
            evidence = (closest.reading.pair.fact_check,)
            finding = Finding("unverified", 0.0, self.name, _why_not(closest), evidence)
            return replace(finding, rules_out="refuted") if is_right else finding
        first = rated[0]
        evidence = (first.reading.pair.fact_check,)
        if other := next((c for c in rated if c.reading.label != first.reading.label), None):
            explanation = (
                f"Fact-checks of this claim disagree: {_rated(first, 'it')}, and {_rated(other, 'it')}."
            )
            confidence = min(first.confidence, other.confidence)
            return Finding(
                "disputed", confidence, self.name, explanation, (*evidence, other.reading.pair.fact_check)
            )
        pair = first.reading.pair
        what = "the same claim" if pair.said == pair.post else "the claim that this post makes"
        explanation = f"{_opening(_rated(first, what))}."
        return Finding(first.reading.label, first.confidence, self.name, explanation, evidence)


def _why_not(candidate: _Candidate) -> str:
    if candidate.relation == "same":
        return f"{_opening(_rated(candidate, 'the same claim'))}, which decides nothing here."
    if candidate.relation == "denies":
        return f"{_opening(_rated(candidate, 'a claim that the post denies'))}. The rating is not passed on."
    if found := [comparison.detail for comparison in candidate.reading.differences]:
        obstacle = f"The rating is not passed on: {'; '.join(found[:2]).rstrip('.')}."
    elif candidate.says_more:
        obstacle = "The post says more than was checked."
    else:
        obstacle = "The two do not clearly say the same thing."
    return f"{_opening(_rated(candidate, 'a related claim'))}. {obstacle}"


def _rated(candidate: _Candidate, what: str) -> str:
    fact_check = candidate.reading.pair.fact_check
    publisher, rating = fact_check.publisher or "a fact-check", fact_check.rating
    if not rating or rating == UNRATED:
        return f"{publisher} looked at {what} without rating it"
    return f'{publisher} rated {what} "{rating}"'


def _opening(clause: str) -> str:
    return f"A{clause[1:]}" if clause.startswith("a ") else clause
