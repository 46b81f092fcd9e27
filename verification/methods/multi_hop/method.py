"""Many hops: a chain of documents says together what none of them says alone."""

from collections.abc import Sequence
from dataclasses import replace

from ....claims.standalone import standalone
from ....claims.statements import words_of
from ....schemas.hops import Hop
from ...dependencies import Dependencies
from ...finding import Case, Finding
from ..entailment.calibration import Calibration
from ..entailment.excerpts import joint_premise, premise
from ..entailment.judgements import Judgement, read
from ..entailment.method import conclude, not_checkable
from ..entailment.premises import RELEVANT_COSINE, Premise, coverage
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
        findings = []
        for readings, chain in self.read(cases):
            finding = conclude(readings, Calibration.shipped(), self.name)
            findings.append(finding and replace(finding, workings={"chain": chain}))
        return findings

    def read(self, cases: Sequence[Case]) -> list[tuple[list[Judgement], tuple[Hop, ...]]]:
        chained = [self._chained(case) for case in cases]
        readings = read([premises for premises, _ in chained], self._dependencies)
        return [(each, chain) for each, (_, chain) in zip(readings, chained, strict=True)]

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
