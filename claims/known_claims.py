"""The filters' in-process index of checked claims: what resembles one of them passes every filter."""

import threading
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..evidence.index import EvidenceIndex, TextEncoder, Vectors
from ..schemas import Claim
from ..text.normalise import HANDLE, normalise
from ..text.words import terms
from .word_overlap import WordOverlap

REFRESH_SECONDS = 5.0
# Resemblance is the cosine, plus a little for each word in common.
RESEMBLANCE = 0.68
WORD_WEIGHT = 0.05
# A question, or any line of a political speech, shares its topic with some fact-check. It has to be nearer.
CLOSE_RESEMBLANCE = 0.9
PART_COSINE = 0.4  # when a whole post resembles a checked claim, the sentences this near it pass
_CANDIDATES = 8
_ROWS_AT_ONCE = 128  # bounds the matrix of cosines


class _Snapshot(NamedTuple):
    revision: str | None
    vectors: Vectors
    words: WordOverlap


class _Neighbours(NamedTuple):
    best_cosine: float
    resembled: dict[int, float]  # rows of the snapshot, with their resemblance


class KnownClaims:
    def __init__(self, index: EvidenceIndex, encoder: TextEncoder) -> None:
        self._index = index
        self._encoder = encoder
        self._lock = threading.Lock()
        self._next_refresh = time.monotonic()
        self._snapshot = _Snapshot(None, np.zeros((0, 0), np.float32), WordOverlap([]))

    def resembled_by(self, claims: Sequence[Claim], least_overlaps: Sequence[float]) -> list[bool]:
        """The encoder is dear, so it sees only claims that have this much in words with a checked one."""
        if not claims or not len((known := self._current()).vectors):
            return [False] * len(claims)
        overlap = cache(lambda text: known.words.greatest(_words(normalise(text))))
        may_resemble = [
            not least or any(overlap(text) >= least for text in (claim.context, claim.text) if text)
            for claim, least in zip(claims, least_overlaps, strict=True)
        ]
        answers = iter(self._by_meaning(known, list(compress(claims, may_resemble))))
        return [may and next(answers) for may in may_resemble]

    def _by_meaning(self, known: _Snapshot, claims: Sequence[Claim]) -> list[bool]:
        sentences = [normalise(claim.text) for claim in claims]
        vectors = self._encoder.encode(sentences)
        near = list(_neighbours(known, sentences, vectors))
        answers = [
            max(each.resembled.values(), default=0) >= _least_resemblance(claim)
            for claim, each in zip(claims, near, strict=True)
        ]
        contexts = {
            number: normalise(claim.context)
            for number, claim in enumerate(claims)
            if claim.context
            and not answers[number]
            and not _is_speech(claim)
            and near[number].best_cosine >= PART_COSINE
        }
        posts = list(dict.fromkeys(contexts.values()))
        near_post = dict(zip(posts, _neighbours(known, posts, self._encoder.encode(posts)), strict=True))
        for number, post in contexts.items():
            answers[number] = any(
                known.vectors[list(near_post[post].resembled)] @ vectors[number] >= PART_COSINE
            )
        return answers

    def _current(self) -> _Snapshot:
        with self._lock:
            if time.monotonic() >= self._next_refresh:
                if (revision := self._index.revision()) != self._snapshot.revision:
                    self._index.use_encoder(self._encoder.name, self._encoder.dimensions)
                    vectors, texts = [], []
                    for entry in self._index.checked_claims():
                        vectors.append(entry.vector)
                        texts.append(f"{entry.evidence.title}\n{entry.evidence.text}")
                    words = WordOverlap(texts, self._snapshot.words)
                    self._snapshot = _Snapshot(revision, np.array(vectors, np.float32), words)
                self._next_refresh = time.monotonic() + REFRESH_SECONDS
            return self._snapshot


def _is_speech(claim: Claim) -> bool:
    return claim.source == "transcript"


def _least_resemblance(claim: Claim) -> float:
    return CLOSE_RESEMBLANCE if _is_speech(claim) or claim.text.endswith("?") else RESEMBLANCE


def _words(text: str) -> frozenset[str]:
    return frozenset(terms(text.replace(HANDLE, " ")))


def _neighbours(known: _Snapshot, texts: Sequence[str], vectors: Vectors) -> Iterator[_Neighbours]:
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        for text, cosines in zip(texts[block], vectors[block] @ known.vectors.T, strict=True):
            words = _words(text)
            rows = np.flatnonzero(cosines >= RESEMBLANCE - WORD_WEIGHT * len(words))
            if len(rows) > _CANDIDATES:
                rows = rows[np.argpartition(cosines[rows], -_CANDIDATES)[-_CANDIDATES:]]
            scores = {
                row: float(cosines[row]) + WORD_WEIGHT * known.words.shared(words, row)
                for row in rows.tolist()
            }
            resembled = {row: score for row, score in scores.items() if score >= RESEMBLANCE}
            yield _Neighbours(float(cosines.max()), resembled)
