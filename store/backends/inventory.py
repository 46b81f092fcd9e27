"""The files and indices that have been made, listed apart from them so that a lost one is not made anew.

An empty one in its place would look like no evidence, or no rulings, and change verdicts.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Protocol, Self

from ...schemas import UnavailableError

FOLDER = "inventory"


class LostError(UnavailableError):
    @classmethod
    def of(cls, place: object, what_happened: str = "existed, and is now gone or empty") -> Self:
        return cls(
            f"{place} {what_happened}.\n"
            "Put it back, or use `claimstream restore`. To go on without: `claimstream doctor --accept-loss`."
        )


class Inventory(Protocol):
    def names(self) -> set[str]: ...

    def add(self, name: str) -> None: ...

    def forget(self, name: str) -> None: ...


class FolderInventory:
    """An empty file for each name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self) -> set[str]:
        try:
            return {path.name for path in self._folder.iterdir() if path.is_file()}
        except OSError:
            return set()

    def add(self, name: str) -> None:
        if not (self._folder / name).exists():
            with suppress(OSError):  # with a search server, the home need not be writable
                self._folder.mkdir(parents=True, exist_ok=True)
                (self._folder / name).touch()

    def forget(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)


class HomeInventory:
    """Of the SQLite files in a home's folders: `store/rulings.db` is listed as `store.rulings`."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._listed = FolderInventory(home / FOLDER)

    @classmethod
    def around(cls, file: Path) -> Self:
        return cls(file.parent.parent)

    def begin(self) -> None:
        """Until then, the folder is not taken for a home, and nothing is listed."""
        if not (self._home / FOLDER).is_dir():
            with suppress(OSError):  # which opening a file then meets, and explains
                (self._home / FOLDER).mkdir(parents=True, exist_ok=True)
                for file in self.files():  # an earlier release's
                    if not _is_blank(file):  # as one is that another process is making now
                        self.add(file)

    def files(self) -> list[Path]:
        found = (file for folder in ("evidence", "store") for file in (self._home / folder).glob("*.db"))
        return sorted(file for file in found if _is_there(file))

    def lost(self) -> list[Path]:
        parts = (name.partition(".") for name in sorted(self._listed.names()))
        listed = (self._home / folder / f"{stem}.db" for folder, _, stem in parts if folder and stem)
        return [file for file in listed if not _is_there(file) or _is_blank(file)]

    def has(self, file: Path) -> bool:
        return (self._home / FOLDER / _name(file)).exists()

    def refuse_if_lost(self, file: Path) -> None:
        if self.has(file) and not _is_there(file):
            raise LostError.of(file)

    def add(self, file: Path) -> None:
        if (self._home / FOLDER).is_dir():
            self._listed.add(_name(file))

    def forget(self, file: Path) -> None:
        self._listed.forget(_name(file))


def _name(file: Path) -> str:
    return f"{file.parent.name}.{file.stem}"


def _is_blank(file: Path) -> bool:
    with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as connection:
        return not connection.execute("PRAGMA user_version").fetchone()[0]
    return False  # but damaged


def _is_there(file: Path) -> bool:
    try:
        return file.stat().st_size > 0
    except (FileNotFoundError, NotADirectoryError):
        return False
