"""Chooses what the judge reads: for each of the nearest documents, its passages on the claim."""

from collections.abc import Hashable, Sequence
from itertools import islice
from typing import NamedTuple

from ....claims.statements import words_of
from ....evidence.retrieval import Hit
from ....schemas import Claim, Evidence
from ...dependencies import Dependencies
from .excerpts import coverage, excerpt, joint_premise, premise, shortened

RELEVANT_COSINE = 0.45
RELEVANT_COVERAGE = 0.3  # the share of the claim's words that a document has
_LEAST_RELEVANCE = -3.0  # the re-ranker's logit
_DOCUMENTS = 3
_RIVAL_WITHIN = 2.5  # of the best document's relevance


class Premise(NamedTuple):
    """Passages to read together against a claim, or against a part of it."""

    claim: Claim
    hypothesis: str
    passages: tuple[Evidence, ...]  # cut to what the judge can read

    @property
    def text(self) -> str:
        return joint_premise(self.passages)


def document_of(passage: Evidence) -> Hashable:
    """An article may have been imported sentence by sentence, each with an id of its own."""
    return (passage.title, passage.url, passage.publisher, passage.date) if passage.title else passage.id


def premises_among(claim: Claim, hypothesis: str, brought: Sequence[Evidence]) -> list[Premise]:
    """Evidence that came with its claim needs no choosing, and is read together."""
    return [Premise(claim, hypothesis, shortened(brought, hypothesis))] if brought else []


def premises_of(
    claim: Claim, hypothesis: str, hits: Sequence[Hit], dependencies: Dependencies
) -> list[Premise]:
    """Cheap tests come first, so a claim with no real lead loads no model."""
    words = words_of(hypothesis)
    if not (near := _near(hits, words)):
        return []
    scores = dependencies.reranker.score([(hypothesis, premise(excerpt(each, words))) for each in near])
    least = max(_LEAST_RELEVANCE, max(scores) - _RIVAL_WITHIN)
    documents: dict[Hashable, list[Evidence]] = {}
    for score, passage in sorted(zip(scores, near, strict=True), key=lambda pair: -pair[0]):
        if score >= least or document_of(passage) in documents:
            documents.setdefault(document_of(passage), []).append(passage)
    return [
        Premise(claim, hypothesis, shortened(passages, hypothesis))
        for passages in islice(documents.values(), _DOCUMENTS)
    ]


def _near(hits: Sequence[Hit], words: frozenset[str]) -> list[Evidence]:
    documents: dict[Hashable, list[Hit]] = {}
    for hit in hits:
        documents.setdefault(document_of(hit.entry.evidence), []).append(hit)
    near: list[Evidence] = []
    for own in documents.values():
        passages = [hit.entry.evidence for hit in own]
        is_close = max(hit.cosine for hit in own) >= RELEVANT_COSINE
        if is_close and coverage(words, joint_premise(passages)) >= RELEVANT_COVERAGE:
            near += passages
    return near
