"""Gives each subscriber a thread of its own, so that a slow one delays no other."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from ..schemas import SetupError, UnavailableError
from ..store.repositories import Query
from .records import QUEUED, AlertStore
from .sender import Sender
from .settings import AlertSettings

POLL_SECONDS = 1.0
_IDLE_POLL_SECONDS = 5.0  # with no subscription, or during an outage
_CLOSING_SECONDS = 60
_REMEMBER = timedelta(days=90)
_EXPIRE_EVERY_SECONDS = 3_600

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, alert_store: AlertStore, settings: AlertSettings) -> None:
        self._alert_store = alert_store
        self._stop = threading.Event()
        self._sender = Sender(alert_store, settings, self._stop)
        self._running: dict[str, threading.Thread] = {}
        self._lock = threading.Lock()
        self._next_expiry = time.monotonic()
        self._error: Exception | None = None
        self._delivered = 0

    def deliver_due(self, *, flush: bool = False) -> int:
        """One pass, waited for. Returns how many alerts arrived."""
        try:
            self._start_due(flush)
            self._wait(None)
        finally:
            self._stop.set()
        if self._error:
            raise self._error
        return self._delivered

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """A clean exit first sends what is due. Whatever is left stays queued for the next process."""
        closing = threading.Event()
        poller = threading.Thread(target=self._poll, args=(closing,), name="alerts", daemon=True)
        poller.start()
        try:
            yield
            closing.set()
            poller.join()
            self._send_the_rest()
        finally:
            closing.set()
            self._stop.set()
            poller.join(1)
            self._wait(time.monotonic() + 1)

    def _poll(self, closing: threading.Event) -> None:
        pause = POLL_SECONDS
        while not closing.wait(pause):
            try:
                pause = POLL_SECONDS if self._start_due() else _IDLE_POLL_SECONDS
            except Exception as error:
                self._report(error)
                pause = _IDLE_POLL_SECONDS

    def _send_the_rest(self) -> None:
        deadline = time.monotonic() + _CLOSING_SECONDS
        try:
            for _ in range(2):  # one that was about to end may have missed the last verdicts
                if not self._start_due():
                    return
                self._wait(deadline)
            if left := self._alert_store.threads.count(Query(among={"state": QUEUED})):
                log.warning("Alerts still queued: %d. See: claimstream alerts list", left)
        except UnavailableError as error:
            self._report(error)

    def _start_due(self, flush: bool = False) -> bool:
        """False if there is no subscription."""
        subscribers = self._alert_store.subscribers.find()
        if not subscribers:
            return False
        self._expire()
        is_any_queued = self._alert_store.threads.count(Query(among={"state": QUEUED})) > 0
        self._running = {key: thread for key, thread in self._running.items() if thread.is_alive()}
        for each in subscribers:
            has_work = is_any_queued or each.under_way
            if has_work and each.key not in self._running and each.is_free(self._alert_store.clock()):
                thread = threading.Thread(target=self._drain, args=(each.key, flush), daemon=True)
                thread.start()
                self._running[each.key] = thread
        return True

    def _drain(self, key: str, flush: bool) -> None:
        try:
            delivered = self._sender.drain(key, flush=flush)
        except Exception as error:
            self._error = error
            self._report(error)
        else:
            with self._lock:
                self._delivered += delivered

    def _wait(self, deadline: float | None) -> None:
        for thread in list(self._running.values()):
            thread.join(None if deadline is None else max(deadline - time.monotonic(), 0))

    def _expire(self) -> None:
        if time.monotonic() >= self._next_expiry:
            self._next_expiry = time.monotonic() + _EXPIRE_EVERY_SECONDS
            before = {"changed_at": self._alert_store.clock() - _REMEMBER}
            self._alert_store.threads.remove(Query(among={"state": ["sent", "withdrawn"]}, below=before))

    def _report(self, error: Exception) -> None:
        if not self._stop.is_set():  # after that, the repositories may have been closed
            # Another kind of error may quote a subscription's record, and so its target.
            cause = error if isinstance(error, UnavailableError | SetupError) else type(error).__name__
            log.warning("Alerts are waiting: %s", cause)
