"""The tables. Only a reindex changes a row, and it gives the database a new identity.

Each addition and removal takes the next number of one counter. So a derived index need only remember the
last number that it saw to know what it has missed.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...schemas import Evidence
from ...store.backends.migrations import Migration
from ...store.backends.sqlite import Layout, select_in
from ..index import Encoding, Entry, Vectors

FORMAT = 2
PAGE_BYTES = 16_384  # a row with a vector may be a little over half of the default page, and waste the rest
ENCODED = "length(vector) > 0"
_SINCE_FORMAT_2 = (
    "CREATE INDEX entries_by_kind ON entries (fact_check, number)",
    f"CREATE INDEX encoded_entries ON entries (fact_check, number) WHERE {ENCODED}",
    "CREATE INDEX removals_by_id ON removals (id)",
    """CREATE TRIGGER log_removal AFTER DELETE ON entries BEGIN
        UPDATE state SET counter = counter + 1;
        INSERT INTO removals SELECT counter, old.number, old.fact_check, old.id FROM state;
    END""",
    "CREATE TABLE removed_ids (id TEXT PRIMARY KEY) WITHOUT ROWID",  # of series, and from backups
    # What a reindex has done so far.
    """CREATE TABLE next_vectors (
        number INTEGER NOT NULL, encoding TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (encoding, number))""",
)
SCHEMA = (
    "CREATE TABLE state (identity TEXT NOT NULL, counter INTEGER NOT NULL, encoder TEXT, dimensions INTEGER)",
    "INSERT INTO state VALUES (lower(hex(randomblob(8))), 0, NULL, NULL)",
    """CREATE TABLE entries (
        number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, id TEXT NOT NULL, collection TEXT NOT NULL,
        fact_check INTEGER NOT NULL, vector BLOB NOT NULL, evidence TEXT NOT NULL)""",
    "CREATE INDEX entries_by_id ON entries (id)",
    "CREATE INDEX entries_by_collection ON entries (collection, fact_check)",
    """CREATE TABLE removals (
        number INTEGER PRIMARY KEY, entry INTEGER NOT NULL, fact_check INTEGER NOT NULL, id TEXT)""",
    *_SINCE_FORMAT_2,
)
_TO_FORMAT_2 = (
    "ALTER TABLE state ADD COLUMN dimensions INTEGER",
    "UPDATE state SET dimensions = (SELECT length(vector) / 4 FROM entries LIMIT 1)",
    "DROP INDEX entries_by_kind",
    "DROP TRIGGER log_removal",
    "ALTER TABLE entries DROP COLUMN signs",
    "ALTER TABLE removals ADD COLUMN id TEXT",
    *_SINCE_FORMAT_2,
)
LAYOUT = Layout(FORMAT, SCHEMA, [Migration(2, sql=_TO_FORMAT_2)], page_bytes=PAGE_BYTES)
SELECT = "SELECT number, key, collection, evidence, vector FROM entries"
VECTORS = "SELECT number, vector FROM entries WHERE number IN"
_ENCODED_AFTER = f"FROM entries INDEXED BY encoded_entries WHERE fact_check = ? AND number > ? AND {ENCODED}"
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


def encoding(connection: sqlite3.Connection) -> Encoding | None:
    """As recorded, whether or not there are vectors."""
    encoder, dimensions = connection.execute("SELECT encoder, dimensions FROM state").fetchone()
    return Encoding(encoder, dimensions) if encoder else None


def has_vectors(connection: sqlite3.Connection) -> bool:
    return any(count(connection, kind, most=1) for kind in (True, False))


def insert(connection: sqlite3.Connection, entries: Sequence[Entry]) -> None:
    rows = [
        (
            number,
            entry.key,
            entry.evidence.id,
            entry.collection,
            entry.evidence.is_fact_check,
            entry.vector.astype("<f4").tobytes(),
            entry.evidence.model_dump_json(exclude_none=True),
        )
        for number, entry in enumerate(entries, position(connection)[1] + 1)
    ]
    connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    connection.execute("UPDATE state SET counter = counter + ?", (len(rows),))


def count(connection: sqlite3.Connection, fact_checks: bool, *, after: int = 0, most: int = -1) -> int:
    """Of those that have vectors."""
    query = f"SELECT count(*) FROM (SELECT 1 {_ENCODED_AFTER} LIMIT ?)"
    return int(connection.execute(query, (fact_checks, after, most)).fetchone()[0])


def changes_since(connection: sqlite3.Connection, fact_checks: bool, number: int) -> int:
    return count(connection, fact_checks, after=number) + len(removed_since(connection, fact_checks, number))


def removed_since(connection: sqlite3.Connection, fact_checks: bool, number: int) -> list[int]:
    query = "SELECT entry FROM removals WHERE number > ? AND fact_check = ?"
    return [entry for (entry,) in connection.execute(query, (number, fact_checks))]


def added_since(
    connection: sqlite3.Connection, fact_checks: bool, number: int, column: str
) -> sqlite3.Cursor:
    """Those that have vectors."""
    query = f"SELECT number, {column} {_ENCODED_AFTER} ORDER BY number"
    return connection.execute(query, (fact_checks, number))


def evidence_since(connection: sqlite3.Connection, fact_checks: bool, number: int) -> sqlite3.Cursor:
    query = "SELECT number, evidence FROM entries WHERE fact_check = ? AND number > ? ORDER BY number"
    return connection.execute(query, (fact_checks, number))


def lazy_entries(connection: sqlite3.Connection, numbers: Iterable[int]) -> dict[int, Entry]:
    statement = f"SELECT number, {UNPARSED} FROM entries WHERE number IN"
    return {
        number: LazyEntry(key, collection, json, np.frombuffer(vector, "<f4"))
        for number, key, collection, json, vector in select_in(connection, statement, sorted(numbers))
    }


def to_entry(row: tuple[Any, ...]) -> Entry:
    _, key, collection, evidence, vector = row
    return Entry(key, collection, Evidence.model_validate_json(evidence), np.frombuffer(vector, "<f4"))


def stacked(vectors: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(vectors), "<f4").reshape(len(vectors), -1)
