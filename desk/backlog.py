"""One look at Kafka for all the pages that are open."""

import threading
import time
from contextlib import ExitStack

from kafka import KafkaAdminClient

from ..schemas import SetupError, UnavailableError
from ..streams.kafka.admin import admin_client
from ..streams.kafka.backlog import Backlog, read_backlog
from ..streams.settings import Settings

_FRESH_SECONDS = 2
_BROKER_PATIENCE_SECONDS = 3


class SharedBacklog:
    def __init__(self, settings: Settings) -> None:
        patience = min(settings.kafka_connect_timeout, _BROKER_PATIENCE_SECONDS)
        self._settings = settings.model_copy(update={"kafka_connect_timeout": patience})
        self._opened = ExitStack()
        self._admin: KafkaAdminClient | None = None
        self._latest: Backlog | None = None
        self._fresh_until = 0.0
        self._looking = threading.Lock()

    def latest(self) -> Backlog:
        # A broker that hangs may hold up one of the server's threads, and no more.
        if not self._looking.acquire(timeout=_BROKER_PATIENCE_SECONDS):
            raise UnavailableError("Kafka is slow to answer, so the backlog is not known.")
        try:
            if self._latest is None or time.monotonic() > self._fresh_until:
                self._admin = self._admin or self._opened.enter_context(admin_client(self._settings))
                self._latest = read_backlog(self._admin, self._settings)
                self._fresh_until = time.monotonic() + _FRESH_SECONDS
            return self._latest
        except (UnavailableError, SetupError):
            self.close()
            raise
        finally:
            self._looking.release()

    def close(self) -> None:
        self._admin = None
        self._opened.close()
