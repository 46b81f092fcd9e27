"""Hybrid retrieval: BM25 and vectors, fused by rank here so that every back end gives the same answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from .index import Candidates, Entry, EvidenceIndex, TextEncoder, Vectors, cosines

RANK_CONSTANT = 60  # of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)
MIN_DEPTH = 20


@dataclass(frozen=True)
class Hit:
    entry: Entry
    score: float  # fused: only the order means anything
    cosine: float
    bm25: float  # 0 if the search by words did not find it


class Retriever:
    def __init__(self, index: EvidenceIndex, encoder: TextEncoder) -> None:
        self._index = index
        self._encoder = encoder
        self._encoder_checked = False

    def search(
        self, queries: Sequence[str], k: int, *, fact_checks: bool, vectors: Vectors | None = None
    ) -> list[list[Hit]]:
        """The best `k` for each query. Pass the queries' `vectors` if they have been encoded already."""
        if not queries or k < 1:
            return [[] for _ in queries]
        if not self._encoder_checked:
            self._index.use_encoder(self._encoder.name)
            self._encoder_checked = True
        if vectors is None:
            vectors = self._encoder.encode(queries)
        found = self._index.search(queries, vectors, max(k, MIN_DEPTH), fact_checks=fact_checks)
        return [fuse(candidates, vector)[:k] for candidates, vector in zip(found, vectors, strict=True)]


def fuse(candidates: Candidates, vector: Vectors) -> list[Hit]:
    """Best first; of equals, the nearer in meaning, then the lower key."""
    entries: dict[str, Entry] = {}
    scores: dict[str, float] = {}
    for ranking in (candidates.by_words, candidates.by_meaning):
        for rank, (entry, _) in enumerate(ranking, 1):
            entries[entry.key] = entry
            scores[entry.key] = scores.get(entry.key, 0.0) + 1 / (RANK_CONSTANT + rank)
    bm25 = {entry.key: score for entry, score in candidates.by_words}
    nearness = dict(zip(entries, cosines(list(entries.values()), vector), strict=True))
    order = sorted(entries, key=lambda key: (-scores[key], -nearness[key], key))
    return [Hit(entries[key], scores[key], nearness[key], bm25.get(key, 0.0)) for key in order]
