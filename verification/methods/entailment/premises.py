"""Chooses what the entailment model reads: for each of the nearest documents, its sentences on the claim."""

from collections.abc import Hashable, Sequence
from itertools import islice
from typing import NamedTuple

from ....claims.standalone import standalone
from ....claims.statements import words_of
from ....evidence.retrieval import Hit
from ....schemas import Claim, Evidence
from ...dependencies import Dependencies
from ...finding import Case
from .excerpts import excerpt, joint_premise, premise

RELEVANT_COSINE = 0.45
RELEVANT_COVERAGE = 0.4  # the share of the claim's words that a premise has
MOST_CHARS = 850  # with the claim, about what the model can read
_LEAST_RELEVANCE = -2.0  # the re-ranker's logit
_DOCUMENTS = 3
_RIVAL_WITHIN = 2.5  # of the best document's relevance
_SECOND_VIEW_WITHIN = 1.0


class Premise(NamedTuple):
    """Passages to read together against a claim."""

    claim: Claim
    hypothesis: str
    passages: tuple[Evidence, ...]  # cut to their sentences, the most relevant first

    @property
    def text(self) -> str:
        return joint_premise(self.passages)


class _Lead(NamedTuple):
    relevance: float
    passage: Evidence
    hit: Hit


def document_of(passage: Evidence) -> Hashable:
    """An article may have been imported sentence by sentence, each with an id of its own."""
    return (passage.title, passage.url, passage.publisher, passage.date) if passage.title else passage.id


def coverage(claim_words: frozenset[str], text: str) -> float:
    return len(claim_words & words_of(text)) / len(claim_words) if claim_words else 0.0


def premises_of(cases: Sequence[Case], dependencies: Dependencies) -> list[list[Premise]]:
    """Cheap tests come first, so a claim with no real lead loads no model."""
    hypotheses = [standalone(case.claim) if case.passages else "" for case in cases]
    near = [_near(case, hypothesis) for case, hypothesis in zip(cases, hypotheses, strict=True)]
    pairs = [
        (text, premise(passage)) for text, each in zip(hypotheses, near, strict=True) for passage, _ in each
    ]
    scores = iter(dependencies.reranker.score(pairs) if pairs else ())
    return [
        _premises(case.claim, hypothesis, [_Lead(next(scores), *lead) for lead in each])
        for case, hypothesis, each in zip(cases, hypotheses, near, strict=True)
    ]


def _near(case: Case, hypothesis: str) -> list[tuple[Evidence, Hit]]:
    documents: dict[Hashable, list[Hit]] = {}
    for hit in case.passages:
        documents.setdefault(document_of(hit.entry.evidence), []).append(hit)
    near: list[tuple[Evidence, Hit]] = []
    for hits in documents.values():
        if max(hit.cosine for hit in hits) >= RELEVANT_COSINE:
            words = words_of(hypothesis)
            passages = [excerpt(hit.entry.evidence, words) for hit in hits]
            if coverage(words, joint_premise(passages)) >= RELEVANT_COVERAGE:
                near += zip(passages, hits, strict=True)
    return near


def _premises(claim: Claim, hypothesis: str, leads: list[_Lead]) -> list[Premise]:
    documents: dict[Hashable, list[_Lead]] = {}
    for lead in sorted(leads, key=lambda lead: -lead.relevance):
        documents.setdefault(document_of(lead.passage), []).append(lead)
    least = max([_LEAST_RELEVANCE, *(lead.relevance - _RIVAL_WITHIN for lead in leads)])
    return [
        Premise(claim, hypothesis, _together(each, words_of(hypothesis)))
        for each in islice(documents.values(), _DOCUMENTS)
        if each[0].relevance >= least
    ]


def _together(leads: Sequence[_Lead], words: frozenset[str]) -> tuple[Evidence, ...]:
    """The best passage of a document, and those of its others that have more of the claim."""
    best, *others = leads
    chosen = [best.passage]
    for lead in others:
        wanted = words - words_of(joint_premise(chosen))
        if wanted & words_of(lead.hit.entry.evidence.text):
            addition = excerpt(lead.hit.entry.evidence, wanted)
        elif wanted and len(chosen) == 1 and best.relevance - lead.relevance <= _SECOND_VIEW_WITHIN:
            addition = lead.passage
        else:
            continue
        if len(joint_premise([*chosen, addition])) <= MOST_CHARS:
            chosen.append(addition)
    return tuple(chosen)
