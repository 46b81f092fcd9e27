"""Saved watches. Of the desks that share a store, one runs them all, and another takes over if it dies."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Literal

from ...schemas import BadRecordError, SetupError, UnavailableError
from ...schemas.base import now
from ...store.leases import LEASES, Lease
from ...store.repositories import Repository
from ...streams.resources import Resources
from .cascade import Cascade
from .records import WATCHES, Activity, SavedWatch, WatchState
from .watch_sources import check_source, shown
from .watching import Watching, cursor_path

MAX_WATCHES = 50
_LEASE_SECONDS = 30
_TICK_SECONDS, _IDLE_TICK_SECONDS = 2, 5
_UNATTENDED_AFTER = timedelta(seconds=2 * _LEASE_SECONDS)
_NO_NEWS = {"heard_at": None, "error": None}

Health = Literal["starting", "working", "failing", "unattended", "paused", "stopped"]

log = logging.getLogger(__name__)


def health_of(watch: SavedWatch) -> Health:
    activity = watch.activity
    if watch.state != "running":
        return watch.state
    if now() - (activity.reported_at or watch.created_at) > _UNATTENDED_AFTER:
        return "unattended"
    return "failing" if activity.error else "working" if activity.heard_at else "starting"


def _restarted(watch: SavedWatch) -> dict[str, Any]:
    """The changes that make the desk which runs a watch connect again."""
    activity = watch.activity.model_copy(update={"reported_at": now(), **_NO_NEWS})
    return {"starts": watch.starts + 1, "activity": activity}


class Watches:
    def __init__(self, resources: Resources, cascade: Cascade) -> None:
        self._resources, self._cascade = resources, cascade
        self._at_work: dict[str, Watching] = {}
        self._changed, self._closing = threading.Event(), threading.Event()
        self._lease: Lease | None = None
        self._lease_ends = 0.0

    def saved(self) -> list[SavedWatch]:
        return self._saved.find(by="created_at")

    def get(self, id_: str) -> SavedWatch | None:
        return self._saved.get([id_]).get(id_)

    def add(self, **terms: Any) -> SavedWatch:
        watch = SavedWatch(id=secrets.token_hex(6), **terms)
        check_source(watch, self._resources.settings)
        if self._saved.count() >= MAX_WATCHES:
            raise BadRecordError(f"A desk may have {MAX_WATCHES} watches. Remove one first.")
        self._saved.put({watch.id: watch})
        self._changed.set()
        return watch

    def edit(self, id_: str, **terms: Any) -> SavedWatch | None:
        """It keeps its state and counts and, unless the source changes, its place in the source."""

        def changes(watch: SavedWatch) -> dict[str, Any]:
            changed = {name: value for name, value in edited.items() if value != getattr(watch, name)}
            if not changed.keys() - {"name"}:
                return changed
            return changed | _restarted(watch) | {"stops": watch.stops + ("source" in changed)}

        if not (held := self.get(id_)):
            return None
        if terms.get("source") == shown(held.source):  # sent back as it was shown, without its secret
            del terms["source"]
        elif "?…" in terms.get("source", ""):
            raise BadRecordError("The address has a part that is not shown. Give the whole of it.")
        whole = SavedWatch(**dict(held) | terms)
        check_source(whole, self._resources.settings)
        edited = {name: getattr(whole, name) for name in terms}
        watch = self._change(id_, changes)
        self._changed.set()
        return watch

    def set_state(self, id_: str, state: WatchState) -> SavedWatch | None:
        """To start one that is running ends its wait after a failure. A stopped one cannot be paused."""

        def changes(watch: SavedWatch) -> dict[str, Any]:
            if state == "running":
                return {"state": state} | _restarted(watch)
            return (
                {}
                if watch.state == "stopped"
                else {"state": state, "stops": watch.stops + (state == "stopped")}
            )

        watch = self._change(id_, changes)
        self._changed.set()
        return watch

    def remove(self, id_: str) -> None:
        self._saved.put({id_: None})
        self._changed.set()

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._supervise, name="watches", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._closing.set()
            self._changed.set()
            thread.join()

    @property
    def _saved(self) -> Repository[SavedWatch]:
        return self._resources.repository(WATCHES)

    def _change(self, id_: str, changes: Callable[[SavedWatch], dict[str, Any]]) -> SavedWatch | None:
        return self._saved.update(
            [id_], lambda held: {key: each.model_copy(update=changes(each)) for key, each in held.items()}
        ).get(id_)

    def _supervise(self) -> None:
        last_trouble = ""
        self._changed.wait(_TICK_SECONDS)  # the first page comes first
        while not self._closing.is_set():
            self._changed.clear()
            try:
                self._tick()
                last_trouble = ""
            except (UnavailableError, SetupError) as error:
                if str(error) != last_trouble:
                    log.warning("The saved watches will be read again: %s", error)
                last_trouble = str(error)
            except Exception as error:
                log.exception("Running the watches failed on an unexpected %s", type(error).__name__)
            self._changed.wait(_TICK_SECONDS if self._at_work else _IDLE_TICK_SECONDS)
        self._wind_up()

    def _tick(self) -> None:
        saved = self.saved()
        wanted = {watch.id: watch for watch in saved if watch.state == "running"}
        if wanted and not self._has_lease():
            wanted = {}
        for id_, watching in list(self._at_work.items()):
            if id_ not in wanted or wanted[id_].starts != watching.watch.starts:
                watching.stopping.set()
                watching.join(0.5)
            has_ended = not watching.is_alive()
            self._report(watching)
            if has_ended:
                del self._at_work[id_]
        for id_ in wanted.keys() - self._at_work.keys():
            if watch := self.get(id_):  # with the counts that its last run has just reported
                self._at_work[id_] = Watching(watch, self._cascade)
                self._at_work[id_].start()
        self._remove_old_cursors(saved)

    def _has_lease(self) -> bool:
        self._lease = self._lease or Lease(self._resources.repository(LEASES), "watches")
        if time.monotonic() > self._lease_ends - 2 / 3 * _LEASE_SECONDS:
            self._lease_ends = time.monotonic() + _LEASE_SECONDS if self._lease.take(_LEASE_SECONDS) else 0
        return self._lease_ends > 0

    def _report(self, watching: Watching) -> None:
        activity = watching.activity.model_copy(update={"reported_at": now()})

        def changes(watch: SavedWatch) -> dict[str, Activity]:
            is_this_run = watch.starts == watching.watch.starts
            return {"activity": activity if is_this_run else activity.model_copy(update=_NO_NEWS)}

        self._change(watching.watch.id, changes)

    def _remove_old_cursors(self, saved: list[SavedWatch]) -> None:
        home = self._resources.settings.home
        in_use = {cursor_path(home, watch) for watch in (*saved, *(w.watch for w in self._at_work.values()))}
        for path in set((home / "cursors").glob("watch-*.json")) - in_use:
            path.unlink(missing_ok=True)

    def _wind_up(self) -> None:
        for watching in self._at_work.values():
            watching.stopping.set()
        for watching in self._at_work.values():
            watching.join()
        with suppress(UnavailableError, SetupError):
            for watching in self._at_work.values():
                self._report(watching)
            if self._lease:
                self._lease.release()
