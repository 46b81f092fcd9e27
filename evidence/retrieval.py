"""Hybrid retrieval: BM25 and vectors, fused by rank here so that every back end gives the same answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from .index import Candidates, Entry, EvidenceIndex, TextEncoder, Vectors, best, cosine, cosines
from .passages import encoded_text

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
            self._index.use_encoder(self._encoder.name, self._encoder.dimensions)
            self._encoder_checked = True
        if vectors is None:
            vectors = self._encoder.encode(queries)
        depth = max(k, MIN_DEPTH)
        found = self._index.search(queries, vectors, depth, fact_checks=fact_checks)
        return [
            fuse(self._with_meanings(candidates, vector, depth), vector)[:k]
            for candidates, vector in zip(found, vectors, strict=True)
        ]

    def encoded(self, entries: Sequence[Entry]) -> list[Entry]:
        """The same entries, with vectors for those that were indexed by words alone."""
        texts = [encoded_text(entry.evidence) for entry in entries if not entry.is_encoded]
        vectors = iter(self._encoder.encode(texts) if texts else ())
        return [
            entry if entry.is_encoded else Entry(entry.key, entry.collection, entry.evidence, next(vectors))
            for entry in entries
        ]

    def _with_meanings(self, found: Candidates, vector: Vectors, depth: int) -> Candidates:
        """A hit that has only words takes the place by meaning that it would have had."""
        late = {
            each.key: each for each in self.encoded([hit for hit, _ in found.by_words if not hit.is_encoded])
        }
        if not late:
            return found
        return Candidates(
            [(late.get(entry.key, entry), score) for entry, score in found.by_words],
            best([*found.by_meaning, *((entry, cosine(entry, vector)) for entry in late.values())], depth),
        )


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
