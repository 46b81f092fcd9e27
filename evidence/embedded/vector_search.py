"""Chooses how one kind of evidence is searched by meaning, from how much of it there is."""

import sqlite3
from collections.abc import Iterable

import numpy as np

from ..database import select_in
from ..index import Entry, Vectors
from . import rows
from .exact_search import ExactSearch

EXACT_LIMIT = 200_000
SHORTLIST = 1_000
_SCAN_ROWS = 32_768  # keeps the scan's working arrays in the processor's cache


class SignSearch:
    """Keeps one bit a dimension, and shortlists by Hamming distance."""

    def __init__(self, *, fact_checks: bool) -> None:
        self._fact_checks = fact_checks

    def catch_up(self, connection: sqlite3.Connection) -> None:
        numbers, blobs = zip(*rows.added_since(connection, self._fact_checks, 0, "signs"), strict=True)
        self._numbers = np.array(numbers)
        self._matrix = np.asfortranarray(np.frombuffer(b"".join(blobs), "<u8").reshape(len(blobs), -1))

    def shortlists(self, vectors: Vectors, k: int) -> list[list[int]]:
        return [self._shortlist(vector, max(SHORTLIST, 4 * k)) for vector in vectors]

    def entries(self, connection: sqlite3.Connection, numbers: Iterable[int]) -> dict[int, Entry]:
        found = select_in(connection, f"{rows.SELECT} WHERE number IN", sorted(numbers))
        return {row[0]: rows.to_entry(row) for row in found}

    def _shortlist(self, vector: Vectors, wanted: int) -> list[int]:
        distances = np.zeros(len(self._numbers), np.uint16)
        query = np.frombuffer(rows.signs(vector), "<u8")
        for start in range(0, len(distances), _SCAN_ROWS):
            part = slice(start, start + _SCAN_ROWS)
            for column, word in enumerate(query):
                distances[part] += np.bitwise_count(self._matrix[part, column] ^ word)
        return list(self._numbers[np.argsort(distances, kind="stable")[:wanted]].tolist())


class VectorSearch:
    def __init__(self, *, fact_checks: bool, exact_limit: int) -> None:
        self._fact_checks = fact_checks
        self._exact_limit = exact_limit
        self._position: tuple[str, int] | None = None
        self._search: ExactSearch | SignSearch = ExactSearch(fact_checks=fact_checks)

    def current(self, connection: sqlite3.Connection) -> ExactSearch | SignSearch:
        """The search that suits this view of the database, caught up with it."""
        if (position := rows.position(connection)) != self._position:
            large = rows.count(connection, self._fact_checks, self._exact_limit + 1) > self._exact_limit
            if large != isinstance(self._search, SignSearch):
                self._search = (SignSearch if large else ExactSearch)(fact_checks=self._fact_checks)
            self._search.catch_up(connection)
            self._position = position
        return self._search
