"""Fact-check match: the same claim was checked already, so it inherits the rating."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...claims.comparison import Compared, KnownClaim
from ...claims.utterances import speaks_for_its_post
from ...evidence.ratings import UNRATED
from ...evidence.retrieval import Hit
from ...evidence.trust import Trust, trust_in
from ...schemas import Claim, Evidence, Label
from ...schemas.matches import Match
from ..dependencies import Dependencies
from ..finding import Case, Finding

_CANDIDATES = 3
_WORTH_READING = 0.04  # the ranking's chance that a fact-check is about the post
_NEAR = 0.55  # and from which it is shown and explained, whatever the matcher says
_NEAR_COSINE = 0.8
_BEARS_ON_IT = 0.4  # the matcher's chance that the post is about the claim, from which it is shown


@dataclass(frozen=True)
class _Candidate:
    check: Evidence
    compared: Compared
    label: Label  # what its rating decides
    trust: Trust
    obstacle: str | None = None  # to passing the rating on, though the claim is the same

    @property
    def relation(self) -> Literal["same", "denies", "related"]:
        return (
            "same" if self.compared.is_same else "denies" if self.compared.stance == "denies" else "related"
        )

    @property
    def decides(self) -> bool:
        return self.compared.is_same and self.label != "unverified" and not self.obstacle


class FactCheckMatch:
    name = "fact-check"

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        asked = [
            (number, hit)
            for number, case in enumerate(cases)
            for hit in case.fact_checks[:_CANDIDATES]
            if hit.score >= _WORTH_READING or _is_near(hit)
        ]
        if not asked:
            return [None] * len(cases)
        pairs = [(cases[number].claim, KnownClaim.checked_in(hit.entry.evidence)) for number, hit in asked]
        comparisons = self._dependencies.comparer.compare(pairs, near=[_is_near(hit) for _, hit in asked])
        shown: list[list[_Candidate]] = [[] for _ in cases]
        for (number, hit), (claim, known), compared in zip(asked, pairs, comparisons, strict=True):
            if _is_near(hit) or 1 - compared.chances.unrelated >= _BEARS_ON_IT:
                shown[number].append(self._candidate(claim, known, hit, compared))
        return [self._finding(each) if each else None for each in shown]

    def _candidate(self, claim: Claim, known: KnownClaim, hit: Hit, compared: Compared) -> _Candidate:
        check, use = hit.entry.evidence, self._dependencies
        candidate = _Candidate(
            check, compared, use.ratings.label(check.rating or ""), trust_in(hit.entry, use.settings)
        )
        if not candidate.decides:
            return candidate
        if candidate.trust is Trust.UNRECOGNISED:
            return replace(candidate, obstacle="Its link is not a recognised fact-checker's.")
        if not speaks_for_its_post(claim, check.text, known.lang):
            return replace(candidate, obstacle="Another sentence of the post makes that claim.")
        if candidate.label == "supported" and not use.comparer.says_no_more(claim, known, compared):
            return replace(candidate, obstacle="The post says more than was checked.")
        return candidate

    def _finding(self, candidates: Sequence[_Candidate]) -> Finding:
        shown = sorted(
            candidates,
            key=lambda each: (
                not each.decides,
                ("same", "denies", "related").index(each.relation),
                -each.trust,
            ),
        )
        first = shown[0]
        workings = {
            "matches": tuple(
                Match(evidence_id=each.check.id, relation=each.relation, diff=each.compared.diff)
                for each in shown
            ),
            "stance": first.compared.stance,
            "already_checked": first.relation != "related" or _is_discussed(first),
        }
        finding = Finding(
            "unverified", 0.0, self.name, _why_not(first), tuple(each.check for each in shown), workings
        )
        if not first.decides:
            is_right = first.relation == "denies" and first.label == "refuted"
            return replace(finding, rules_out="refuted" if is_right else None)
        finding = replace(finding, confidence=first.compared.chances.asserts, is_asserted=True)
        rivals = (
            each for each in shown if each.decides and each.trust == first.trust and each.label != first.label
        )
        if other := next(rivals, None):
            explanation = (
                f"Fact-checks of this claim disagree: {_rated(first, 'it')}, and {_rated(other, 'it')}."
            )
            evidence = tuple(dict.fromkeys((first.check, other.check, *finding.evidence)))
            return replace(finding, label="disputed", explanation=explanation, evidence=evidence)
        return replace(
            finding, label=first.label, explanation=f"{_opening(_rated(first, 'the same claim'))}."
        )


def _is_near(hit: Hit) -> bool:
    return hit.score >= _NEAR or hit.cosine >= _NEAR_COSINE


def _is_discussed(candidate: _Candidate) -> bool:
    return candidate.compared.stance == "discusses"


def _why_not(candidate: _Candidate) -> str:
    if candidate.relation == "same":
        rated = _opening(_rated(candidate, "the same claim"))
        return (
            f"{rated}. {candidate.obstacle}"
            if candidate.obstacle
            else f"{rated}, which decides nothing here."
        )
    if candidate.relation == "denies":
        return f"{_opening(_rated(candidate, 'a claim that the post denies'))}. The rating is not passed on."
    if found := [comparison.detail for comparison in candidate.compared.conflicts]:
        obstacle = f"The rating is not passed on: {'; '.join(found[:2]).rstrip('.')}."
    elif _is_discussed(candidate):
        obstacle = "The post speaks of it without asserting it."
    else:
        obstacle = "The two do not clearly say the same thing."
    return f"{_opening(_rated(candidate, 'a related claim'))}. {obstacle}"


def _rated(candidate: _Candidate, what: str) -> str:
    publisher, rating = candidate.check.publisher or "a fact-check", candidate.check.rating
    if not rating or rating == UNRATED:
        return f"{publisher} looked at {what} without rating it"
    return f'{publisher} rated {what} "{rating}"'


def _opening(clause: str) -> str:
    return f"A{clause[1:]}" if clause.startswith("a ") else clause
