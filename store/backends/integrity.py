"""Finds damage in a SQLite file, and mends it where no record has been lost."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from .sqlite import Layout, columns_of, copy_table

_JSON_COLUMNS = ("record", "evidence", "heading")


def damage_in(path: Path) -> str | None:
    """Reads the whole file, and gives the first fault."""
    try:
        with closing(connect_existing(path)) as connection:
            return _damage(connection)
    except sqlite3.Error as error:
        return str(error)


def mend(path: Path, layout: Layout | None = None) -> bool:
    """Makes the indexes again and, with a layout, all that it refills. False if that does not mend it.

    Nothing is changed unless every record could be read, and no other process has the file open.
    """
    try:
        with (
            TemporaryDirectory(dir=path.parent) as scratch,
            closing(connect_existing(path)) as old,
            closing(sqlite3.connect(Path(scratch, "mended"))) as new,
        ):
            old.execute("PRAGMA locking_mode = EXCLUSIVE")
            old.executescript("BEGIN IMMEDIATE; COMMIT")
            for name in ("page_size", "user_version"):
                new.execute(f"PRAGMA {name} = {old.execute(f'PRAGMA {name}').fetchone()[0]}")
            if layout and layout.refill:
                if old.execute("PRAGMA user_version").fetchone()[0] != layout.format:
                    return False
                for statement in layout.schema:
                    new.execute(statement)
                layout.refill(old, new, ())
            else:
                _copy(old, new)
            new.commit()
            if _damage(new):
                return False
            new.backup(old)
    except (sqlite3.Error, ValueError):
        return False
    return True


def connect_existing(path: Path, timeout: float = 2) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", timeout, isolation_level=None, uri=True)


def _damage(connection: sqlite3.Connection) -> str | None:
    (finding,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        return str(finding).splitlines()[-1]
    # SQLite checks how pages are linked, and not what they hold.
    for (table,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
        for column in set(_JSON_COLUMNS).intersection(columns_of(connection, table)):
            query = f'SELECT count(*) FROM "{table}" WHERE NOT json_valid({column})'
            if count := connection.execute(query).fetchone()[0]:
                return f"{count:,} of its {table} cannot be read"
    return None


def _copy(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    query = "SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY type != 'table'"
    for kind, name, statement in old.execute(query).fetchall():
        new.execute(statement)
        if kind == "table":
            copy_table(old, new, name)
