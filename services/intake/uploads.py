"""Uploads wait in the home, each in a folder of its own, until they have been read to the end."""

import datetime as dt
import re
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from ...files import safe_text
from ...files.source import DamagedError, read_chunks
from ...schemas import BadRecordError, UnavailableError
from ...schemas.base import Record

FOLDER = "uploads"
UNPACKED_TIMES = 4  # the limit on an upload
_MAX_NAME_BYTES = 200
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')


class Instructions(Record):
    """What the sender knows of the file."""

    name: str
    collection: str | None = None
    date: dt.date | None = None
    place: str | None = None
    speaker: str | None = None
    columns: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # for a fetch, which has no file


def file_name(given: str) -> str:
    """One that stays in its folder on any system. It is cited, so it changes as little as it can."""
    name = _NOT_IN_A_NAME.sub("-", safe_text(given)).strip(". ")
    return name.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore") or "upload"


class Upload:
    """It is locked while a desk has it, so another that shares the home leaves it alone."""

    def __init__(self, folder: Path) -> None:
        self.id = folder.name
        self._folder = folder
        self._lock = FileLock(folder / "lock", thread_local=False, blocking=False)
        self._lock.acquire()

    @classmethod
    def new(cls, home: Path) -> Self:
        folder = home / FOLDER / secrets.token_hex(12)
        try:
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / "file").mkdir(parents=True)
            return cls(folder)
        except OSError as error:
            raise UnavailableError(f"The desk cannot keep an upload in its home: {error.strerror}.") from None

    @classmethod
    def left_in(cls, home: Path) -> list[Self]:
        """Those of a desk that was stopped, oldest first."""
        found = []
        for folder in sorted((home / FOLDER).glob("*/"), key=lambda each: each.stat().st_mtime):
            with suppress(Timeout, OSError):
                found.append(cls(folder))
        return found

    @property
    def incoming(self) -> Path:
        """Where the file is written before it has its name."""
        return self._folder / "incoming"

    @property
    def path(self) -> Path:
        return self._folder / "file" / self.instructions.name

    @property
    def instructions(self) -> Instructions:
        return Instructions.model_validate_json((self._folder / "instructions.json").read_bytes())

    def complete(self, instructions: Instructions) -> None:
        (self._folder / "instructions.json").write_text(instructions.model_dump_json(), "utf-8")
        if self.incoming.exists():
            self.incoming.replace(self.path)

    def check_unpacked_size(self, max_bytes: int) -> None:
        size = 0
        with suppress(DamagedError):  # the readers say where
            for chunk in read_chunks(self.path):
                if (size := size + len(chunk or b"")) > max_bytes:
                    raise BadRecordError(f"The file unpacks to more than {max_bytes:,} bytes. Split it.")

    def without_folder(self, message: str) -> str:
        """The sender knows the file by its name alone."""
        return re.sub(re.escape(str(self._folder / "file")) + ".", "", message)

    def put_down(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        self.put_down()
        shutil.rmtree(self._folder, ignore_errors=True)
