"""One watch at work: a thread that follows its source into the cascade."""

import logging
import threading
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from ...files import safe_text
from ...inputs.readers import Defaults, completed
from ...inputs.sources.cursors import Cursor
from ...inputs.sources.filters import FILTERED_OUT
from ...inputs.sources.following import follow
from ...schemas import BadRecordError, Post, SetupError, UnavailableError
from .cascade import Cascade
from .records import Activity, SavedWatch
from .watch_sources import GuardedSource

_AFTER_AN_OUTAGE_SECONDS, _AFTER_A_REFUSAL_SECONDS = 15, 600

log = logging.getLogger(__name__)


def cursor_path(home: Path, watch: SavedWatch) -> Path:
    return home / "cursors" / f"watch-{watch.id}-{watch.stops}.json"


class Watching(threading.Thread):
    def __init__(self, watch: SavedWatch, cascade: Cascade) -> None:
        super().__init__(name=f"watch {watch.id}", daemon=True)
        self.watch = watch
        self.stopping = threading.Event()
        self._cascade = cascade
        self._source: GuardedSource | None = None
        self._failure: str | None = None
        self._counts = Counter(
            watch.activity.model_dump(include={"posts", "filtered_out", "rejected", "claims"})
        )

    @property
    def activity(self) -> Activity:
        source = self._source
        return Activity(
            heard_at=_moment(source.last_heard_at if source else 0),
            last_event_at=_moment(source.last_event_at if source else 0) or self.watch.activity.last_event_at,
            error=self._failure or (safe_text(source.trouble) if source and source.trouble else None),
            **self._counts,
        )

    def run(self) -> None:
        while not self.stopping.is_set():
            try:
                self._follow()
            except (UnavailableError, SetupError, BadRecordError) as error:
                self._failure, is_outage = safe_text(str(error)), isinstance(error, UnavailableError)
                log.warning("The watch %s will be tried again: %s", self.watch.id, error)
                self.stopping.wait(_AFTER_AN_OUTAGE_SECONDS if is_outage else _AFTER_A_REFUSAL_SECONDS)
            except Exception as error:
                log.exception("The watch %s failed on an unexpected %s", self.watch.id, type(error).__name__)
                self._failure = "The desk failed on this watch. Its log has the cause."
                self.stopping.wait(_AFTER_A_REFUSAL_SECONDS)

    def _follow(self) -> None:
        """The cursor is saved only once the batches before it are safe, so a break loses nothing."""
        settings = self._cascade.settings
        self._source = source = GuardedSource(self.watch, settings)
        cursor = Cursor(cursor_path(settings.home, self.watch))
        items = follow(source, cursor, settings.source_retry_seconds, self._on_skip)
        try:
            with self._cascade.opened() as send, closing(items):
                for batch in self._cascade.batches(completed(items, source.name, Defaults())):
                    if self.stopping.is_set():
                        return
                    if batch:
                        verdicts, rejected = send(batch)
                        posts = sum(isinstance(each, Post) and each.event != "delete" for each in batch)
                        self._counts.update(posts=posts, rejected=len(rejected), claims=len(verdicts))
                    if source.last_heard_at:
                        self._failure = None
        finally:
            source.hang_up()

    def _on_skip(self, reason: str) -> None:
        self._counts["filtered_out"] += reason == FILTERED_OUT


def _moment(seconds: float) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if 0 < seconds < 2**33 else None
