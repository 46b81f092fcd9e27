"""One look at Kafka for all the pages that are open."""

import math
import threading
import time
from contextlib import ExitStack

from kafka import KafkaAdminClient

from ..schemas import SetupError, Topic, UnavailableError
from ..streams.kafka.admin import admin_client, explained
from ..streams.kafka.backlog import Backlog, read_backlog
from ..streams.kafka.connection import topic_name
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
        self._fresh_until = -math.inf
        self._looking = threading.Lock()

    def latest(self) -> Backlog | None:
        """None if the brokers have no topic under the desk's prefix."""
        # A broker that hangs may hold up one of the server's threads, and no more.
        if not self._looking.acquire(timeout=_BROKER_PATIENCE_SECONDS):
            raise UnavailableError("Kafka is slow to answer, so the backlog is not known.")
        try:
            if time.monotonic() > self._fresh_until:
                self._admin = self._admin or self._opened.enter_context(admin_client(self._settings))
                backlog = read_backlog(self._admin, self._settings)
                self._latest = backlog if self._has_topics(self._admin) else None
                self._fresh_until = time.monotonic() + _FRESH_SECONDS
            return self._latest
        except (UnavailableError, SetupError):
            self.close()
            raise
        finally:
            self._looking.release()

    def _has_topics(self, admin: KafkaAdminClient) -> bool:
        with explained(self._settings):
            return not {topic_name(self._settings, topic) for topic in Topic}.isdisjoint(admin.list_topics())

    def close(self) -> None:
        self._admin = None
        self._opened.close()
