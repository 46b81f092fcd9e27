"""A repository as a SQLite file."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..backends.migrations import Migration
from ..backends.sqlite import Layout, columns_of, select_in
from ..erasing import ErasingDatabase
from .base import EVERYTHING, MAX_FOUND, Change, Query, RecordKind, Repository, T, as_number

_PAGE = 500
_RECORD_COLUMNS = "id TEXT NOT NULL UNIQUE, record TEXT NOT NULL"
RECORDS_ALONE = (f"CREATE TABLE records ({_RECORD_COLUMNS})",)  # the other columns come when it is opened


class EmbeddedRepository(Repository[T]):
    def __init__(self, folder: Path, kind: RecordKind[T]) -> None:
        self._kind = kind
        self._columns = {name: f"by_{name}" for name in (*kind.keywords, *kind.numbers)}
        columns = ", ".join([_RECORD_COLUMNS, *self._columns.values()])
        schema = [
            f"CREATE TABLE records ({columns})",
            *(f"CREATE INDEX records_{column} ON records ({column})" for column in self._columns.values()),
        ]
        layout = Layout(kind.format, schema, kind.migrations, self._refill, self._lacks_columns)
        self._database = ErasingDatabase(folder / f"{kind.name}.db", layout)

    def get(self, ids: Sequence[str]) -> dict[str, T]:
        with self._database.reading() as connection:
            return self._read(connection, ids)

    def update(self, ids: Sequence[str], change: Change[T]) -> dict[str, T | None]:
        if not ids:
            return {}
        with self._database.writing() as connection:
            written = dict(change(self._read(connection, ids)))
            connection.executemany(
                "DELETE FROM records WHERE id = ?", [(id_,) for id_, new in written.items() if new is None]
            )
            self._write(connection, written)
        if any(new is None for new in written.values()):
            self.erase()
        return written

    def find(
        self,
        query: Query = EVERYTHING,
        *,
        by: str | None = None,
        descending: bool = False,
        limit: int = MAX_FOUND,
    ) -> list[T]:
        condition, values = self._where(query)
        order = f"{self._columns[by]} {'DESC' if descending else 'ASC'} NULLS LAST, id" if by else "id"
        statement = f"SELECT record FROM records WHERE {condition} ORDER BY {order} LIMIT ?"
        with self._database.reading() as connection:
            found = connection.execute(statement, (*values, min(limit, MAX_FOUND))).fetchall()
        return [self._kind.model.model_validate_json(record) for (record,) in found]

    def items(self, query: Query = EVERYTHING) -> Iterator[tuple[str, T]]:
        condition, values = self._where(query)
        statement = f"SELECT id, record FROM records WHERE {condition} AND id > ? ORDER BY id LIMIT {_PAGE}"
        last = ""
        while True:
            with self._database.reading() as connection:
                page = connection.execute(statement, (*values, last)).fetchall()
            yield from ((id_, self._kind.model.model_validate_json(record)) for id_, record in page)
            if len(page) < _PAGE:
                return
            last = page[-1][0]

    def count(self, query: Query = EVERYTHING) -> int:
        condition, values = self._where(query)
        with self._database.reading() as connection:
            return int(
                connection.execute(f"SELECT count(*) FROM records WHERE {condition}", values).fetchone()[0]
            )

    def erase(self) -> None:
        self._database.erase()

    def close(self) -> None:
        self._database.close()

    def _read(self, connection: sqlite3.Connection, ids: Sequence[str]) -> dict[str, T]:
        found = select_in(connection, "SELECT id, record FROM records WHERE id IN", list(ids))
        return {id_: self._kind.model.model_validate_json(record) for id_, record in found}

    def _write(self, connection: sqlite3.Connection, records: Mapping[str, T | None]) -> None:
        columns = ["id", "record", *self._columns.values()]
        connection.executemany(
            f"REPLACE INTO records ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
            [self._row(id_, new) for id_, new in records.items() if new is not None],
        )

    def _refill(self, old: sqlite3.Connection, new: sqlite3.Connection, steps: Sequence[Migration]) -> None:
        for id_, record in old.execute("SELECT id, record FROM records ORDER BY id"):
            self._write(new, self._kind.migrated(steps, id_, json.loads(record)))

    def _lacks_columns(self, connection: sqlite3.Connection) -> bool:
        return not set(self._columns.values()) <= set(columns_of(connection, "records"))

    def _row(self, id_: str, record: T) -> tuple[object, ...]:
        keywords = (getattr(record, name) for name in self._kind.keywords)
        numbers = (as_number(getattr(record, name)) for name in self._kind.numbers)
        return id_, record.model_dump_json(), *keywords, *numbers

    def _where(self, query: Query) -> tuple[str, list[object]]:
        terms: list[tuple[str, str, object]] = [
            *(
                (name, "IN (SELECT value FROM json_each(?))", json.dumps(list(of)))
                for name, of in query.among.items()
            ),
            *((name, ">= ?", as_number(bound)) for name, bound in query.at_least.items()),
            *((name, "< ?", as_number(bound)) for name, bound in query.below.items()),
        ]
        condition = " AND ".join(f"{self._columns[name]} {test}" for name, test, _ in terms)
        return condition or "1", [value for _, _, value in terms]
