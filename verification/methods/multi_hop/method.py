"""Many hops: a chain of documents says together what none of them says alone."""

from collections.abc import Sequence
from dataclasses import replace

from ....claims.standalone import standalone
from ....claims.statements import words_of
from ....schemas.hops import Hop
from ...dependencies import Dependencies
from ...finding import Case, Finding
from ..entailment.conclusions import conclude
from ..entailment.excerpts import coverage, joint_premise, premise
from ..entailment.judgements import judged
from ..entailment.method import not_checkable
from ..entailment.premises import RELEVANT_COSINE, Premise
from .documents import Document
from .search import ChainSearch, hops_of

_FEWEST_WORDS = 4
_LEAD_COVERAGE = 0.5
_CHAIN_COVERAGE = 0.6


class MultiHop:
    name = "multi-hop"

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        chained = [self._chained(case) for case in cases]
        judgements = judged([premises for premises, _ in chained], self._dependencies)
        findings = (conclude(each, self.name) for each in judgements)
        return [
            finding and replace(finding, workings={"chain": chain})
            for finding, (_, chain) in zip(findings, chained, strict=True)
        ]

    def _chained(self, case: Case) -> tuple[list[Premise], tuple[Hop, ...]]:
        if not _has_a_lead(case) or not_checkable(case):
            return [], ()
        text = standalone(case.claim)
        chain = ChainSearch(case, text, self._dependencies).follow()
        passages = tuple(link.passage for link in chain)
        if len(chain) < 2 or coverage(words_of(text), joint_premise(passages)) < _CHAIN_COVERAGE:
            return [], ()
        return [Premise(case.claim, text, passages)], hops_of(chain, text)


def _has_a_lead(case: Case) -> bool:
    """A near document that has a good part of the claim, or that the claim names; and none with all of it."""
    near = [hit for hit in case.passages if hit.cosine >= RELEVANT_COSINE]
    if not near or len(words := words_of(text := standalone(case.claim))) < _FEWEST_WORDS:
        return False
    shares = [coverage(words, premise(hit.entry.evidence)) for hit in near]
    is_named = any(Document(hit.entry.evidence).is_named_in(text) for hit in near)
    return max(shares) < 1 and (is_named or max(shares) >= _LEAD_COVERAGE)
