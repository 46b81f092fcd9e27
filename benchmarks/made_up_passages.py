"""Passages and queries in any number, with the statistics of real ones.

Each text is on a topic within a field, and touches a second. Its vector and some of its words come from
those. The constants make 33,000 of them about as hard to search as real fact-checks are with real tweets.
"""

import numpy as np

from claimstream.evidence.index import Vectors
from claimstream.models.encoder import DIMENSIONS

FIELDS = 100
TOPICS = 20_000
VOCABULARY = 300_000
_TOPIC_WORDS = 30
_TOPICAL_SHARE = 0.3  # of a text's words


def _zipf(size: int, offset: float, power: float) -> np.ndarray:
    """Cumulative chances by the Zipf-Mandelbrot law."""
    weights = (np.arange(size) + offset) ** -power
    return np.cumsum(weights / weights.sum())


def _unit(rows: np.ndarray) -> Vectors:
    return (rows / np.linalg.norm(rows, axis=-1, keepdims=True)).astype(np.float32)


class Writer:
    """The same seed gives the same texts, and all seeds share their topics."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(0)
        self._words = np.concatenate([[0.02], 0.02 + 0.98 * _zipf(VOCABULARY - 1, 110, 1.4)])
        self._topics = _zipf(TOPICS, 20, 1.0)
        # An encoder spreads its vectors unevenly, over directions that are not the axes.
        self._spread = ((np.arange(DIMENSIONS) + 12.0) ** -0.5).astype(np.float32)
        self._rotation = _unit(np.linalg.qr(self._random.standard_normal((DIMENSIONS, DIMENSIONS)))[0])
        fields = self._directions(FIELDS)[self._random.integers(FIELDS, size=TOPICS)]
        self._centres = _unit(0.8 * fields + self._directions(TOPICS))
        self._common = self._directions(1)
        self._topic_words = self._draw(self._words, (TOPICS, _TOPIC_WORDS))
        self._random = np.random.default_rng([1, seed])

    def passages(self, count: int) -> tuple[list[str], Vectors]:
        """A quarter of the words come twice, as a title repeats its text."""
        words, vectors = self._texts(count, mean_length=18, length_spread=0.3)
        return [" ".join(each + each[: len(each) // 3]) for each in words], vectors

    def queries(self, count: int) -> tuple[list[str], Vectors]:
        words, vectors = self._texts(count, mean_length=14, length_spread=0.5)
        return [" ".join(each) for each in words], vectors

    def _texts(self, count: int, mean_length: int, length_spread: float) -> tuple[list[list[str]], Vectors]:
        random = self._random
        first, second = self._draw(self._topics, (2, count))
        vectors = (
            0.5 * self._common
            + random.uniform(0.5, 1.3, (count, 1)) * self._centres[first]
            + random.uniform(0.0, 0.8, (count, 1)) * self._centres[second]
            + self._directions(count)
        )
        shape = count, 3 * mean_length
        topical = self._topic_words[first[:, None], random.integers(_TOPIC_WORDS, size=shape)]
        ranks = np.where(random.random(shape) < _TOPICAL_SHARE, topical, self._draw(self._words, shape))
        lengths = np.ceil(mean_length * random.lognormal(-(length_spread**2) / 2, length_spread, count))
        words = [
            [f"w{rank}" for rank in row[: int(length)].tolist()]
            for row, length in zip(ranks, lengths, strict=True)
        ]
        return words, _unit(vectors) @ self._rotation

    def _directions(self, count: int) -> Vectors:
        return _unit(self._random.standard_normal((count, DIMENSIONS), np.float32) * self._spread)

    def _draw(self, cumulative: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
        return np.searchsorted(cumulative[:-1], self._random.random(shape))
