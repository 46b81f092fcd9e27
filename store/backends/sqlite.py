"""A versioned SQLite file that threads and processes can share."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed

from ...schemas import SetupError, UnavailableError
from .inventory import HomeInventory, LostError
from .migrations import Migration, failed, steps

BUSY_SECONDS = 60
_PASSING_FAULTS = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_PROTOCOL}
_LASTING_FAULTS = {
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
}


log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layout:
    """A file's current format, and the way to it from older ones."""

    format: int
    schema: Sequence[str]
    migrations: Sequence[Migration] = ()
    # Fills the new, empty tables (the second connection) from the old file. If None, `sql` alters the old.
    refill: Callable[[sqlite3.Connection, sqlite3.Connection, Sequence[Migration]], None] | None = None
    lacks_columns: Callable[[sqlite3.Connection], bool] = lambda _: False  # if so, it is filled again
    page_bytes: int = 4096


class Database:
    """In write-ahead mode: any number of processes read while one writes."""

    def __init__(self, path: Path, layout: Layout, pragmas: Sequence[str] = ()) -> None:
        self.path, self._layout, self._pragmas = path, layout, pragmas
        self._lock = threading.RLock()
        self._open()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view of the file."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """All or nothing, with every other writer kept out."""
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _open(self) -> None:
        inventory = HomeInventory.around(self.path)
        inventory.refuse_if_lost(self.path)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot make the folder {self.path.parent}: {error.strerror}") from None
        with self._explaining_faults():
            self._connection = sqlite3.connect(
                self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._inode = self.path.stat().st_ino
                if inventory.has(self.path) and self._version() == 0:
                    raise LostError.of(self.path)
                self._connection.execute(
                    f"PRAGMA page_size = {self._layout.page_bytes}"
                )  # of a new file only
                self._prepare()
                for pragma in self._pragmas:
                    self._connection.execute(f"PRAGMA {pragma}")
            except BaseException:
                self._abandon()
                raise
        inventory.add(self.path)

    def _follow_file(self) -> None:
        """SQLite would go on writing to a file that has been deleted or replaced, and all of it be lost."""
        try:
            status = self.path.stat()
        except OSError:
            status = None
        if not status or not status.st_size:
            self._abandon()
            raise LostError.of(self.path)
        if status.st_ino != self._inode:
            self._abandon()
            self._open()

    def _abandon(self) -> None:
        self._inode = -1
        self._connection.close()

    def _prepare(self) -> None:
        self._refuse_newer()
        self._use_write_ahead_log()
        self._connection.execute("PRAGMA synchronous = FULL")
        self._connection.execute("PRAGMA secure_delete = FAST")
        if self._version() == 0:
            with self.writing():
                if self._version() == 0:  # another process may have got here first
                    self._execute(self._layout.schema)
        copy = self.path.with_name(f"{self.path.name}.before-migration")
        if self._is_outdated() or copy.exists():
            # Not SQLite's lock alone: others must wait for as long as a migration takes.
            with FileLock(self.path.with_name(f"{self.path.name}.lock")):
                if self._is_outdated():
                    self._migrate(copy)
                copy.unlink(missing_ok=True)

    def _is_outdated(self) -> bool:
        return self._version() < self._layout.format or self._layout.lacks_columns(self._connection)

    def _migrate(self, copy: Path) -> None:
        """In one transaction, so a kill leaves the old format."""
        layout = self._layout
        due = steps(layout.migrations, self._version(), layout.format, str(self.path))
        log.info("Migrating %s to format %d", self.path, layout.format)
        self._connection.execute("PRAGMA secure_delete = ON")
        for leftover in (copy, Path(f"{copy}-journal")):
            leftover.unlink(missing_ok=True)
        with self.writing() as connection, closing(sqlite3.connect(copy)) as old:
            with closing(sqlite3.connect(self.path)) as reader:  # a connection that writes cannot be copied
                reader.backup(old)
            old.execute("PRAGMA journal_mode = DELETE")
            if not layout.refill:
                self._execute([statement for migration in due for statement in migration.sql])
                return
            tables = "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY sql NOT LIKE '%VIRTUAL%'"
            drops = [f'DROP TABLE IF EXISTS "{name}"' for (name,) in old.execute(tables)]
            self._execute([*drops, *layout.schema])
            try:
                layout.refill(old, connection, due)
            except (ValueError, LookupError, TypeError) as error:
                raise failed(str(self.path), layout.format, error) from error

    def _execute(self, statements: Sequence[str]) -> None:
        """Those that give the file its current format."""
        for statement in (*statements, f"PRAGMA user_version = {self._layout.format}"):
            self._connection.execute(statement)

    def _refuse_newer(self) -> None:
        if (found := self._version()) > self._layout.format:
            raise SetupError(
                f"{self.path} has format {found}, and this claimstream reads up to {self._layout.format}. "
                "Upgrade claimstream, or use another home folder."
            )

    def _version(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    def _use_write_ahead_log(self) -> None:
        # When two processes make the file at once, this statement fails without waiting for the other.
        Retrying(
            retry=retry_if_exception(is_busy),
            stop=stop_after_delay(BUSY_SECONDS),
            wait=wait_fixed(0.02),
            reraise=True,
        )(self._connection.execute, "PRAGMA journal_mode = WAL")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self._follow_file()
            with self._explaining_faults(), self._connection:
                self._connection.execute(begin)
                self._refuse_newer()  # a later release may have migrated it meanwhile
                yield self._connection

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if _code(error) in _PASSING_FAULTS:
                raise UnavailableError(f"{self.path}: {error}") from None
            if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise SetupError(f"{self.path}: {error}. Run `claimstream doctor`.") from None
            if _code(error) in _LASTING_FAULTS:
                raise SetupError(f"{self.path}: {error}. Put it right, or use another home folder.") from None
            raise


def _code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_busy(error: BaseException) -> bool:
    return isinstance(error, sqlite3.Error) and _code(error) == sqlite3.SQLITE_BUSY


def columns_of(connection: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def copy_table(old: sqlite3.Connection, new: sqlite3.Connection, table: str) -> None:
    """Columns that the old table lacks take their defaults."""
    columns = columns_of(old, table)
    names, marks = ", ".join(columns), ", ".join("?" * len(columns))
    new.executemany(
        f"INSERT INTO {table} ({names}) VALUES ({marks})", old.execute(f"SELECT * FROM {table} NOT INDEXED")
    )


def select_in(
    connection: sqlite3.Connection, statement: str, values: Sequence[object]
) -> Iterator[tuple[Any, ...]]:
    """The rows of a statement that ends in `IN`, however many values there are."""
    for start in range(0, len(values), 500):
        chunk = values[start : start + 500]
        yield from connection.execute(f"{statement} ({','.join('?' * len(chunk))})", chunk).fetchall()
