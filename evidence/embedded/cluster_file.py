"""The clusters on disk, so that a process starts from them and not from every row.

The file is replaced whole, and ends with the last change that it holds. It may lag behind the database, since
whoever loads it adds the rest. One that is missing or damaged is made again.
"""

import os
import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from filelock import FileLock, Timeout

from ...schemas import UnavailableError
from . import rows
from .clusters import Clusters

VERSION = 1
MOST_LAG = 10_000  # changes; a process that starts takes about half a second to add so many
_ENDING = struct.Struct("<16sqqI")


class Ending(NamedTuple):
    identity: bytes
    learnt_at: int
    seen: int
    checksum: int


class ClusterFile:
    def __init__(self, parent: Path, *, fact_checks: bool) -> None:
        self._fact_checks = fact_checks
        self._path = parent / f"vectors-{VERSION}" / ("fact-checks" if fact_checks else "passages")

    def ending(self) -> Ending | None:
        try:
            with self._path.open("rb") as file:
                return _ending(file)
        except OSError:
            return None

    def follows(self, position: tuple[str, int]) -> bool:
        """False if it is another database's, or holds changes that this view of the database does not."""
        identity, counter = position
        ending = self.ending()
        return ending is None or (ending.identity == identity.encode() and ending.seen <= counter)

    def is_damaged(self) -> bool:
        return self._path.exists() and self._load() is None

    def discard(self) -> None:
        with self._explaining_faults():
            self._path.unlink(missing_ok=True)

    def load_or_make(self, connection: sqlite3.Connection) -> Clusters:
        if clusters := self._load():
            return clusters
        with self._locked(wait=True):
            return self._load() or self._save(connection, Clusters.learn(connection, self._fact_checks))

    def renew(self, connection: sqlite3.Connection) -> None:
        """Save again if it lags far, unless another process is doing so."""
        ending = self.ending()
        if ending and rows.changes_since(connection, self._fact_checks, ending.seen) < MOST_LAG:
            return
        with suppress(Timeout), self._locked(wait=False):
            clusters = self._load() if ending and not self._outgrown(connection, ending) else None
            self._save(connection, clusters or Clusters.learn(connection, self._fact_checks))

    def _outgrown(self, connection: sqlite3.Connection, ending: Ending) -> bool:
        """Whether the changes since the centres were chosen come to half of the rows."""
        changes = rows.changes_since(connection, self._fact_checks, ending.learnt_at)
        return 2 * changes >= rows.count(connection, self._fact_checks)

    def _load(self) -> Clusters | None:
        try:
            with self._path.open("rb") as file:
                ending = _ending(file)
                if checksum(file, file.tell() - _ENDING.size) != ending.checksum:
                    return None
                file.seek(0)
                return Clusters.read(file.read, ending.learnt_at, ending.seen)
        except OSError:
            return None

    def _save(self, connection: sqlite3.Connection, clusters: Clusters) -> Clusters:
        clusters.catch_up(connection, self._fact_checks)
        identity = rows.position(connection)[0].encode()
        draft = self._path.with_suffix(".new")
        with draft.open("w+b") as file:
            clusters.write(file.write)
            crc = checksum(file, file.tell())
            file.write(_ENDING.pack(identity, clusters.learnt_at, clusters.seen, crc))
        draft.replace(self._path)
        return clusters

    @contextmanager
    def _locked(self, *, wait: bool) -> Iterator[None]:
        """Not the database's lock: learning takes a minute at a million rows, and imports go on meanwhile."""
        with self._explaining_faults():
            self._path.parent.mkdir(exist_ok=True)
            with FileLock(self._path.with_suffix(".lock"), blocking=wait):
                yield

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise
        except OSError as error:
            raise UnavailableError(f"Cannot write {self._path}: {error}") from None


def _ending(file: BinaryIO) -> Ending:
    file.seek(-_ENDING.size, os.SEEK_END)
    return Ending(*_ENDING.unpack(file.read()))


def checksum(file: BinaryIO, size: int) -> int:
    """Of the first `size` bytes."""
    file.seek(0)
    crc = 0
    for start in range(0, size, 2**20):
        crc = zlib.crc32(file.read(min(2**20, size - start)), crc)
    return crc
