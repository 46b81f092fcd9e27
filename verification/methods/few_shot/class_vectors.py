"""Few-shot classes: each is the mean of its examples' vectors, and a pair takes the nearest."""

from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Name = TypeVar("Name", bound=str)


class ClassVectors(Generic[Name]):
    """A guess is a class and its margin: how much nearer it is than the next, from 0 to 1."""

    def __init__(self, vectors: ArrayLike, labels: Sequence[Name]) -> None:
        self._vectors = np.asarray(vectors, np.float64)
        self._names = sorted(set(labels))
        self._members = np.array([[label == name for name in self._names] for label in labels])
        self._sizes = self._members.sum(axis=0)
        self._means = (self._members.T @ self._vectors) / self._sizes[:, None]

    def nearest(self, vectors: ArrayLike) -> list[tuple[Name, float]]:
        return self._guesses(self._distances(np.asarray(vectors, np.float64)))

    def each_left_out(self) -> list[tuple[Name, float]]:
        """What the other examples make of each one. Every class needs two."""
        # A mean without one of its n members lies n / (n - 1) times as far from it.
        stretch = np.where(self._members, self._sizes / (self._sizes - 1), 1.0)
        return self._guesses(self._distances(self._vectors) * stretch)

    def _distances(self, vectors: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.stack([np.linalg.norm(vectors - mean, axis=1) for mean in self._means], axis=1)

    def _guesses(self, distances: NDArray[np.float64]) -> list[tuple[Name, float]]:
        first, second = np.sort(distances, axis=1)[:, :2].T
        margins = (second - first) / np.maximum(second + first, 1e-12)
        return [(self._names[n], float(m)) for n, m in zip(distances.argmin(axis=1), margins, strict=True)]
