"""Where a live source was left, and what it had just sent."""

import os
from collections import OrderedDict
from pathlib import Path

from pydantic import ValidationError

from ...schemas import DeadLetter, Post, SetupError
from ...schemas.base import Record, digest
from .source import Position

_REMEMBERED = 50_000  # resuming overlaps what was read, by far less than this
_SAVED = 10_000  # covers the overlap on the whole of Bluesky


class _Saved(Record):
    position: Position
    recent: list[str]


class Cursor:
    def __init__(self, path: Path, *, from_now: bool = False) -> None:
        self.position: Position = {}
        self._path = path
        self._recent: OrderedDict[str, None] = OrderedDict()
        if path.is_file() and not from_now:
            try:
                saved = _Saved.model_validate_json(path.read_bytes())
            except ValidationError:
                raise SetupError(
                    f"The cursor {path} is damaged, or is from a later release. Start anew with --from-now."
                ) from None
            self.position = saved.position
            self._recent = OrderedDict.fromkeys(saved.recent)
        self._saved_position = self.position

    def is_new(self, item: Post | DeadLetter) -> bool:
        """Only the first time that it is asked."""
        parts = (
            (item.key, item.event, str(item.version), str(item.posted_at))
            if isinstance(item, Post)
            else (item.id,)
        )
        identity = digest(*parts)[:16]
        if identity in self._recent:
            return False
        self._recent[identity] = None
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)
        return True

    def save(self) -> None:
        """Call it only when all that came before the position is safe."""
        if self.position == self._saved_position:
            return
        saved = _Saved(position=self.position, recent=list(self._recent)[-_SAVED:])
        scratch = self._path.with_suffix(f".{os.getpid()}")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("w", encoding="utf-8") as file:
            file.write(saved.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(self._path)
        self._saved_position = self.position
