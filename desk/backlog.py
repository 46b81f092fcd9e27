"""One look at Kafka for all the pages that are open."""

import threading
import time
from contextlib import suppress

from ..schemas import SetupError, UnavailableError
from ..streams.kafka.backlog import Backlog, BacklogReader
from ..streams.settings import Settings

_FRESH_SECONDS = 2
_BROKER_PATIENCE_SECONDS = 3


class SharedBacklog:
    def __init__(self, settings: Settings) -> None:
        patience = min(settings.kafka_connect_timeout, _BROKER_PATIENCE_SECONDS)
        self._settings = settings.model_copy(update={"kafka_connect_timeout": patience})
        self._reader: BacklogReader | None = None
        self._latest: Backlog | None = None
        self._fresh_until = 0.0
        self._looking = threading.Lock()

    def latest(self) -> Backlog:
        # A broker that hangs may hold up one of the server's threads, and no more.
        if not self._looking.acquire(timeout=_BROKER_PATIENCE_SECONDS):
            raise UnavailableError("Kafka is slow to answer, so the backlog is not known.")
        try:
            if self._latest is None or time.monotonic() > self._fresh_until:
                self._reader = self._reader or BacklogReader(self._settings)
                self._latest = self._reader.read()
                self._fresh_until = time.monotonic() + _FRESH_SECONDS
            return self._latest
        except (UnavailableError, SetupError):
            self.close()
            raise
        finally:
            self._looking.release()

    def close(self) -> None:
        reader, self._reader = self._reader, None
        if reader:
            with suppress(UnavailableError, SetupError):
                reader.close()
