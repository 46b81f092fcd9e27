"""Chooses how one kind of evidence is searched by meaning, from how much of it there is."""

import sqlite3
from pathlib import Path

from . import rows
from .cluster_file import ClusterFile
from .cluster_search import ClusterSearch
from .clusters import FEWEST_ROWS
from .exact_search import ExactSearch
from .faiss_safety import may_load_faiss

EXACT_LIMIT = 50_000


class VectorSearch:
    def __init__(self, parent: Path, *, fact_checks: bool, exact_limit: int) -> None:
        self._fact_checks = fact_checks
        self._exact_limit = max(exact_limit, FEWEST_ROWS)
        self._file = ClusterFile(parent, fact_checks=fact_checks)
        self._position: tuple[str, int] | None = None
        self._search: ExactSearch | ClusterSearch = ExactSearch(fact_checks=fact_checks)

    def ready_at(self, position: tuple[str, int]) -> bool:
        """False if `discard_foreign` must come first."""
        return position == self._position or self._file.follows(position)

    def discard_foreign(self, connection: sqlite3.Connection) -> None:
        """The caller holds the write lock, so a file that is ahead was left by a database since replaced."""
        if not self._file.follows(rows.position(connection)):
            self._file.discard()

    def discard_damaged(self) -> bool:
        if is_damaged := self._file.is_damaged():
            self._file.discard()
        return is_damaged

    def save(self, connection: sqlite3.Connection) -> None:
        """After a change, so that the importer does the slow work and no search has to."""
        if self._is_large(connection):
            self._file.renew(connection)
        else:
            self._file.discard()

    def current(self, connection: sqlite3.Connection) -> ExactSearch | ClusterSearch:
        """The search that suits this view of the database, caught up with it."""
        if (position := rows.position(connection)) != self._position:
            if self._position and (position[0] != self._position[0] or position[1] < self._position[1]):
                self._search = ExactSearch(fact_checks=self._fact_checks)  # reindexed, or restored
            large = self._is_large(connection)
            if large and isinstance(self._search, ExactSearch):
                self._search = ClusterSearch(self._file, fact_checks=self._fact_checks)
            elif not large and isinstance(self._search, ClusterSearch):
                self._search = ExactSearch(fact_checks=self._fact_checks)
            self._search.catch_up(connection)
            self._position = position
        return self._search

    def _is_large(self, connection: sqlite3.Connection) -> bool:
        count = rows.count(connection, self._fact_checks, most=self._exact_limit + 1)
        return count > self._exact_limit and may_load_faiss()
