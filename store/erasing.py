"""A SQLite file from which deleted rows really go."""

from contextlib import suppress
from pathlib import Path

from .backends.sqlite import BUSY_SECONDS, Database, Layout

_WAIT_FOR_READERS_MS = 500


class ErasingDatabase(Database):
    def __init__(self, path: Path, layout: Layout, cache_bytes: int = 2**21) -> None:
        with suppress(OSError):  # which `Database` then meets, and explains
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds posts and alerts' secrets
        super().__init__(path, layout, ["secure_delete = ON", f"cache_size = -{cache_bytes // 1024}"])

    def erase(self) -> None:
        """Empty the write-ahead log, which holds old pages. If it is in use, the next call does it."""
        with self._lock, self._explaining_faults():
            self._follow_file()
            self._connection.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
            try:
                self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            finally:
                self._connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
