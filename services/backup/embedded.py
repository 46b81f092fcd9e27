"""Backing up and restoring the files of a home."""

import base64
import json
import logging
import shutil
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random

from ...evidence.embedded import rows
from ...schemas import SetupError, UnavailableError
from ...store.backends.integrity import connect_existing
from ...store.backends.inventory import HomeInventory
from ...store.backends.migrations import Json
from ...store.backends.sqlite import BUSY_SECONDS, Database, Layout, columns_of, is_busy
from ...store.embedded import tables
from ...store.repositories.embedded import RECORDS_ALONE
from ...store.times import microseconds
from ...streams.resources import Resources
from ...streams.settings import Settings
from . import archive
from .archive import Half, Record
from .back_ends import HOUSEKEEPING, Snapshot

_EVIDENCE, _SERIES, _STORE = "evidence/evidence.db", "evidence/series.db", "store/store.db"
_CONTENT_TABLES = {_EVIDENCE: "entries", _SERIES: "series"}

log = logging.getLogger(__name__)


class EmbeddedBackEnd:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._home = settings, settings.home
        self._inventory = HomeInventory(settings.home)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        retrying = Retrying(
            retry=retry_if_exception(is_busy),
            stop=stop_after_delay(BUSY_SECONDS),
            wait=wait_random(0.05, 0.5),
            reraise=True,
        )
        try:
            with ExitStack() as stack:
                views = {name: stack.enter_context(closing(self._connect(name))) for name in self._names()}
                retrying(self._fix_views, views)
                repositories = {}
                for name, view in views.items():
                    if {"id", "record"} <= set(columns_of(view, "records")):
                        repositories[Path(name).stem] = view.execute("PRAGMA user_version").fetchone()[0]
                    elif name not in (_EVIDENCE, _SERIES, _STORE):
                        log.warning("%s is not a repository, and is left out.", self._home / name)
                yield Snapshot(rows.encoding(views[_EVIDENCE]), repositories, _records(views, repositories))
        except (sqlite3.Error, json.JSONDecodeError) as error:
            if is_busy(error):
                raise UnavailableError(f"{self._home} is being written without a pause. Try again.") from None
            raise SetupError(
                f"{self._home} cannot be read whole: {error}. Run `claimstream doctor`."
            ) from None

    def holds(self, half: Half) -> bool:
        for name in self._names():
            if name.startswith(f"{half}/") and Path(name).stem not in HOUSEKEEPING:
                table = _CONTENT_TABLES.get(name, "records")
                try:
                    with closing(self._connect(name)) as view:
                        if columns_of(view, table) and view.execute(f"SELECT 1 FROM {table}").fetchone():
                            return True
                except sqlite3.Error:
                    return True
        return False

    @contextmanager
    def staging(self, halves: Collection[Half]) -> Iterator[Resources]:
        self._inventory.begin()
        stage = self._home / "restoring"
        with FileLock(stage.with_suffix(".lock")):
            shutil.rmtree(stage, ignore_errors=True)
            try:
                with Resources(self._settings.model_copy(update={"home": stage})) as staged:
                    yield staged
                for half in halves:
                    self._replace(half, stage)
            finally:
                shutil.rmtree(stage, ignore_errors=True)

    def load(self, part: str, records: Sequence[Json]) -> None:
        values: list[tuple[object, ...]]
        if part == archive.REMOVALS:
            name, layout, into = _EVIDENCE, rows.LAYOUT, "removed_ids VALUES (?)"
            values = [(each["id"],) for each in records]
        elif part == archive.TOMBSTONES:
            name, layout, into = _STORE, tables.LAYOUT, "floors VALUES (?, ?, ?)"
            values = [(each["id"], each["floor"], each["micros"]) for each in records]
        else:
            name, layout, into = _STORE, tables.LAYOUT, "receipts VALUES (?, ?, ?, ?)"
            values = [
                (each["post"], each["id"], microseconds(datetime.fromisoformat(each["at"])), _text(each))
                for each in (record["record"] for record in records)
            ]
        self._write(name, layout, into, values)

    def load_repository(self, name: str, format_: int, records: Sequence[Json]) -> None:
        values = [(each["id"], _text(each["record"])) for each in records]
        self._write(f"store/{name}.db", Layout(format_, RECORDS_ALONE), "records VALUES (?, ?)", values)

    def _names(self) -> list[str]:
        return [file.relative_to(self._home).as_posix() for file in self._inventory.files()]

    def _connect(self, name: str) -> sqlite3.Connection:
        return connect_existing(self._home / name)

    def _fix_views(self, views: Mapping[str, sqlite3.Connection]) -> None:
        """Writers are kept out of all the files for the instant in which each view begins."""
        with ExitStack() as locks:
            for name in views:
                locks.enter_context(closing(self._connect(name))).execute("BEGIN IMMEDIATE")
            for view in views.values():
                view.rollback()
                view.execute("BEGIN")
                view.execute("SELECT count(*) FROM sqlite_schema").fetchone()

    def _write(self, name: str, layout: Layout, into: str, values: Sequence[Sequence[object]]) -> None:
        with closing(Database(self._home / name, layout)) as database, database.writing() as connection:
            connection.executemany(f"REPLACE INTO {into}", values)

    def _replace(self, half: Half, stage: Path) -> None:
        """A kill in between leaves the folder missing, which is an outage until the restore is run again."""
        folder = self._home / half
        if folder.is_symlink() or folder.is_mount():  # it must stay where it is
            for old in folder.iterdir():
                shutil.rmtree(old) if old.is_dir() else old.unlink()
            for new in (stage / half).iterdir():
                shutil.move(new, folder / f"{new.name}.arriving")
                (folder / f"{new.name}.arriving").rename(folder / new.name)
        else:
            if folder.exists():
                folder.rename(stage / f"old-{half}")
            (stage / half).rename(folder)
        for file in self._inventory.lost():
            if file.parent == folder:
                self._inventory.forget(file)
        for file in self._inventory.files():
            self._inventory.add(file)


def _records(views: Mapping[str, sqlite3.Connection], repositories: Collection[str]) -> Iterator[Record]:
    evidence, store = views[_EVIDENCE], views[_STORE]
    for _, key, collection, text, vector in evidence.execute(f"{rows.SELECT} ORDER BY number"):
        entry = {
            "key": key,
            "collection": collection,
            "evidence": json.loads(text),
            "vector": _base64(vector),
        }
        yield archive.ENTRIES, entry
    for (id_,) in evidence.execute(
        "SELECT id FROM removals WHERE id NOT NULL UNION SELECT id FROM removed_ids"
    ):
        yield archive.REMOVALS, {"id": id_}
    for (packed,) in views[_SERIES].execute("SELECT packed FROM series") if _SERIES in views else ():
        yield archive.SERIES, {"packed": _base64(packed)}
    for key, tombstone, at in store.execute("SELECT key, floor, at FROM floors"):
        yield archive.TOMBSTONES, {"id": key, "floor": tombstone, "micros": at}
    for part, table in ((archive.VERDICTS, "records"), (archive.DEAD_LETTERS, "dead_letters")):
        yield from ((part, json.loads(text)) for (text,) in store.execute(f"SELECT record FROM {table}"))
    for (text,) in store.execute("SELECT record FROM receipts"):
        yield archive.RECEIPTS, {"record": json.loads(text)}
    for name in repositories:
        for id_, text in views[f"store/{name}.db"].execute("SELECT id, record FROM records"):
            yield name, {"id": id_, "record": json.loads(text)}


def _base64(blob: bytes) -> str:
    return base64.b64encode(blob).decode()


def _text(record: Json) -> str:
    return json.dumps(record, separators=(",", ":"))
