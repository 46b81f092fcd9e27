"""Nearest vectors in a large index: compressed ones make a shortlist, which is read from the database."""

import sqlite3
from collections.abc import Iterable

from ...store.backends.sqlite import select_in
from ..index import Entry, Vectors
from . import rows
from .cluster_file import ClusterFile
from .clusters import Clusters
from .exact_search import highest


class ClusterSearch:
    def __init__(self, file: ClusterFile, *, fact_checks: bool) -> None:
        self._file = file
        self._fact_checks = fact_checks
        self._clusters: Clusters | None = None

    def catch_up(self, connection: sqlite3.Connection) -> None:
        ending = self._file.ending()
        if self._clusters and ending and ending.learnt_at != self._clusters.learnt_at:
            self._clusters = None  # first, so that the old and the new are never both in memory
        self._clusters = self._clusters or self._file.load_or_make(connection)
        self._clusters.catch_up(connection, self._fact_checks)

    def nearest(self, connection: sqlite3.Connection, vectors: Vectors, k: int) -> list[list[int]]:
        assert self._clusters is not None
        shortlists = self._clusters.shortlists(vectors, k)
        return [_rescored(connection, *each, k) for each in zip(shortlists, vectors, strict=True)]

    def entries(self, connection: sqlite3.Connection, numbers: Iterable[int]) -> dict[int, Entry]:
        return rows.lazy_entries(connection, numbers)


def _rescored(connection: sqlite3.Connection, shortlist: list[int], vector: Vectors, k: int) -> list[int]:
    found = list(select_in(connection, rows.VECTORS, shortlist))
    if not found:
        return []
    numbers, vectors = zip(*found, strict=True)
    return [numbers[place] for place in highest(rows.stacked(vectors) @ vector, k)]
