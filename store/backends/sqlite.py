"""A versioned SQLite file that threads and processes can share."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed

from ...schemas import SetupError, UnavailableError

BUSY_SECONDS = 60
_PASSING_FAULTS = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PROTOCOL}
_LASTING_FAULTS = {
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
}


class Database:
    """In write-ahead mode: any number of processes read while one writes."""

    def __init__(self, path: Path, version: int, schema: Sequence[str], page_bytes: int = 4096) -> None:
        self.path = path
        self._lock = threading.RLock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot make the folder {path.parent}: {error.strerror}") from None
        with self._explaining_faults():
            self._connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._connection.execute(f"PRAGMA page_size = {page_bytes}")  # of a new file only
                self._prepare(version, schema)
            except BaseException:
                self._connection.close()
                raise

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view of the file."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """All or nothing, with every other writer kept out."""
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _prepare(self, version: int, schema: Sequence[str]) -> None:
        found = self._version()
        if found > version:
            raise SetupError(
                f"{self.path} has format {found}, and this claimstream reads up to {version}. "
                "Upgrade claimstream, or use another home folder."
            )
        self._use_write_ahead_log()
        self._connection.execute("PRAGMA synchronous = FULL")
        self._connection.execute("PRAGMA secure_delete = FAST")
        if found == 0:
            with self.writing() as connection:
                if self._version() == 0:  # another process may have got here first
                    for statement in schema:
                        connection.execute(statement)
                    connection.execute(f"PRAGMA user_version = {version}")

    def _version(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    def _use_write_ahead_log(self) -> None:
        # When two processes make the file at once, this statement fails without waiting for the other.
        Retrying(
            retry=retry_if_exception(
                lambda e: isinstance(e, sqlite3.Error) and _code(e) == sqlite3.SQLITE_BUSY
            ),
            stop=stop_after_delay(BUSY_SECONDS),
            wait=wait_fixed(0.02),
            reraise=True,
        )(self._connection.execute, "PRAGMA journal_mode = WAL")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explaining_faults(), self._connection:
            self._connection.execute(begin)
            yield self._connection

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if _code(error) in _PASSING_FAULTS:
                raise UnavailableError(f"{self.path}: {error}") from None
            if _code(error) in _LASTING_FAULTS:
                raise SetupError(f"{self.path}: {error}. Put it right, or use another home folder.") from None
            raise


def _code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def select_in(
    connection: sqlite3.Connection, statement: str, values: Sequence[object]
) -> Iterator[tuple[Any, ...]]:
    """The rows of a statement that ends in `IN`, however many values there are."""
    for start in range(0, len(values), 500):
        chunk = values[start : start + 500]
        yield from connection.execute(f"{statement} ({','.join('?' * len(chunk))})", chunk).fetchall()
