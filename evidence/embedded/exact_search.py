"""Nearest vectors in an index of ordinary size: every row is kept in memory, and every vector is compared."""

import sqlite3
from collections.abc import Collection
from itertools import compress

import numpy as np

from ..index import Entry, Vectors
from . import rows

MAX_TIES = 2_000
_ROUNDING = 2e-6  # a matrix product's last bits depend on the batch


class ExactSearch:
    def __init__(self, *, fact_checks: bool) -> None:
        self._fact_checks = fact_checks
        self._seen = 0
        self._places: dict[int, int] = {}  # of each row number, in the three below
        self._numbers: list[int] = []
        self._texts: list[tuple[str, str, bytes]] = []
        self._matrix: Vectors = np.empty((0, 0), np.float32)

    def catch_up(self, connection: sqlite3.Connection) -> None:
        numbers, texts, matrix = list(self._numbers), list(self._texts), self._matrix
        if numbers and (removed := rows.removed_since(connection, self._fact_checks, self._seen)):
            kept = ~np.isin(numbers, removed)
            numbers, texts, matrix = list(compress(numbers, kept)), list(compress(texts, kept)), matrix[kept]
        size = rows.count(connection, self._fact_checks)
        added = rows.added_since(connection, self._fact_checks, self._seen, rows.UNPARSED)
        while page := added.fetchmany(1_024):
            block = rows.stacked([row[4] for row in page])
            if len(matrix) < size:
                matrix, earlier = np.empty((size, block.shape[1]), np.float32), matrix
                if numbers:
                    matrix[: len(numbers)] = earlier
            matrix[len(numbers) : len(numbers) + len(page)] = block
            numbers += [row[0] for row in page]
            texts += [row[1:4] for row in page]
        self._seen = rows.position(connection)[1]
        self._numbers, self._texts, self._matrix = numbers, texts, matrix
        self._places = {number: place for place, number in enumerate(numbers)}

    def nearest(self, connection: sqlite3.Connection, vectors: Vectors, k: int) -> list[list[int]]:
        """For each vector, the row numbers of the nearest `k` and of those that tie with the last."""
        if not self._numbers:
            return [[] for _ in vectors]
        return [[self._numbers[place] for place in highest(scores, k)] for scores in vectors @ self._matrix.T]

    def entries(self, connection: sqlite3.Connection, numbers: Collection[int]) -> dict[int, Entry]:
        places = [self._places[number] for number in numbers if number in self._places]
        vectors = self._matrix[places]  # a copy, or an entry that is kept would keep the whole matrix
        words_only = rows.lazy_entries(connection, (each for each in numbers if each not in self._places))
        return words_only | {
            self._numbers[place]: rows.LazyEntry(*self._texts[place], vector)
            for place, vector in zip(places, vectors, strict=True)
        }


def highest(scores: Vectors, k: int) -> list[int]:
    """The places of the best `k`, and of those that tie with the last."""
    k = min(k, len(scores))
    # The k-th best of a sample is a lower bound that leaves few scores to sort.
    sample = scores[: max(k, len(scores) // 8)]
    places = np.flatnonzero(scores >= np.partition(sample, -k)[-k] - _ROUNDING)
    places = places[np.argsort(-scores[places], kind="stable")[: k + MAX_TIES]]
    return list(places[scores[places] >= scores[places[k - 1]] - _ROUNDING].tolist())
