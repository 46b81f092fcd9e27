"""The tables. Rows never change: each addition and removal takes the next number of one counter.

So a derived index need only remember the last number that it saw to know what it has missed.
"""

import sqlite3
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...schemas import Evidence
from ...store.backends.sqlite import Layout
from ..index import Entry, Vectors

FORMAT = 1
PAGE_BYTES = 16_384  # a row is a little over half of the default page, which would leave the rest empty
SCHEMA = (
    "CREATE TABLE state (identity TEXT NOT NULL, counter INTEGER NOT NULL, encoder TEXT)",
    "INSERT INTO state VALUES (lower(hex(randomblob(8))), 0, NULL)",
    """CREATE TABLE entries (
        number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, id TEXT NOT NULL, collection TEXT NOT NULL,
        fact_check INTEGER NOT NULL, signs BLOB NOT NULL, vector BLOB NOT NULL, evidence TEXT NOT NULL)""",
    "CREATE INDEX entries_by_id ON entries (id)",
    "CREATE INDEX entries_by_collection ON entries (collection, fact_check)",
    "CREATE INDEX entries_by_kind ON entries (fact_check, number, signs)",
    "CREATE TABLE removals (number INTEGER PRIMARY KEY, entry INTEGER NOT NULL, fact_check INTEGER NOT NULL)",
    """CREATE TRIGGER log_removal AFTER DELETE ON entries BEGIN
        UPDATE state SET counter = counter + 1;
        INSERT INTO removals SELECT counter, old.number, old.fact_check FROM state;
    END""",
)
LAYOUT = Layout(FORMAT, SCHEMA, page_bytes=PAGE_BYTES)
SELECT = "SELECT number, key, collection, evidence, vector FROM entries"
VECTORS = "SELECT number, vector FROM entries WHERE number IN"
UNPARSED = "key, collection, CAST(evidence AS BLOB), vector"


class LazyEntry(Entry):
    """Parses its evidence on first use, since most of a search's hits are dropped on their scores alone."""

    _json: bytes

    def __init__(self, key: str, collection: str, json: bytes, vector: Vectors) -> None:
        self.__dict__.update(key=key, collection=collection, _json=json, vector=vector)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.model_validate_json(self._json)


def position(connection: sqlite3.Connection) -> tuple[str, int]:
    """Which database this is, and the number of its last change."""
    identity, counter = connection.execute("SELECT identity, counter FROM state").fetchone()
    return identity, counter


def insert(connection: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    rows = [
        (
            number,
            entry.key,
            entry.evidence.id,
            entry.collection,
            entry.evidence.is_fact_check,
            _signs(entry.vector),
            entry.vector.astype("<f4").tobytes(),
            entry.evidence.model_dump_json(exclude_none=True),
        )
        for number, entry in enumerate(entries, position(connection)[1] + 1)
    ]
    connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    connection.execute("UPDATE state SET counter = counter + ?", (len(rows),))


def count(connection: sqlite3.Connection, fact_checks: bool, *, after: int = 0, most: int = -1) -> int:
    query = "SELECT count(*) FROM (SELECT 1 FROM entries WHERE fact_check = ? AND number > ? LIMIT ?)"
    return int(connection.execute(query, (fact_checks, after, most)).fetchone()[0])


def changes_since(connection: sqlite3.Connection, fact_checks: bool, number: int) -> int:
    return count(connection, fact_checks, after=number) + len(removed_since(connection, fact_checks, number))


def removed_since(connection: sqlite3.Connection, fact_checks: bool, number: int) -> list[int]:
    query = "SELECT entry FROM removals WHERE number > ? AND fact_check = ?"
    return [entry for (entry,) in connection.execute(query, (number, fact_checks))]


def added_since(
    connection: sqlite3.Connection, fact_checks: bool, number: int, column: str
) -> sqlite3.Cursor:
    query = f"SELECT number, {column} FROM entries WHERE fact_check = ? AND number > ? ORDER BY number"
    return connection.execute(query, (fact_checks, number))


def to_entry(row: tuple[Any, ...]) -> Entry:
    _, key, collection, evidence, vector = row
    return Entry(key, collection, Evidence.model_validate_json(evidence), np.frombuffer(vector, "<f4"))


def stacked(vectors: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(vectors), "<f4").reshape(len(vectors), -1)


def _signs(vector: Vectors) -> bytes:
    """One bit a dimension, padded to whole 64-bit words. Release 0.1.0 searches a large index by them."""
    bits = np.packbits(vector > 0).tobytes()
    return bits + bytes(-len(bits) % 8)
