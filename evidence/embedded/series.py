"""Series in the home folder: a row each, in a file that is made only for the first of them."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ...store.backends.inventory import HomeInventory
from ...store.backends.sqlite import Database, Layout
from ..statistics.series import Heading, Series

FORMAT = 1
_SCHEMA = (
    "CREATE TABLE series (key TEXT PRIMARY KEY, heading TEXT NOT NULL, packed BLOB NOT NULL)",
    "CREATE TABLE state (stamp TEXT NOT NULL)",
    "INSERT INTO state VALUES ('')",
)
_STAMP = "UPDATE state SET stamp = lower(hex(randomblob(8)))"


class EmbeddedSeries:
    def __init__(self, folder: Path, record_removal: Callable[[Sequence[str]], None]) -> None:
        self._record_removal = record_removal
        self._path = folder / "series.db"
        self._database: Database | None = None
        self._opening = threading.Lock()

    def put(self, series: Series) -> None:
        row = series.heading.key, series.heading.model_dump_json(), series.packed()
        with self._opened().writing() as connection:
            connection.execute("INSERT OR REPLACE INTO series VALUES (?, ?, ?)", row)
            connection.execute(_STAMP)

    def headings(self) -> list[Heading]:
        return list(map(Heading.model_validate_json, self._column("SELECT heading FROM series ORDER BY key")))

    def get(self, key: str) -> Series | None:
        return next(map(Series.unpacked, self._column("SELECT packed FROM series WHERE key = ?", key)), None)

    def remove(self, keys: Sequence[str]) -> int:
        if not keys:
            return 0
        self._record_removal([each.id for each in self.headings() if each.key in keys])
        with self._opened().writing() as connection:
            removed = connection.executemany("DELETE FROM series WHERE key = ?", [(key,) for key in keys])
            if removed.rowcount:
                connection.execute(_STAMP)
            return removed.rowcount

    def revision(self) -> str:
        return "".join(self._column("SELECT stamp FROM state"))

    def close(self) -> None:
        if self._database:
            self._database.close()

    def _opened(self) -> Database:
        with self._opening:
            self._database = self._database or Database(self._path, Layout(FORMAT, _SCHEMA))
            return self._database

    def _column(self, query: str, *values: str) -> list[Any]:
        if not self._database and not self._path.exists():
            HomeInventory.around(self._path).refuse_if_lost(self._path)
            return []
        with self._opened().reading() as connection:
            return [value for (value,) in connection.execute(query, values)]
