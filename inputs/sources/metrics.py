"""What `watch` and `publish` tell Prometheus about their live sources."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import GaugeMetricFamily

from ...schemas import SetupError
from .settings import SourceSettings
from .source import Source


class SourceMetrics:
    """Served while any source is read. One that has ended stays listed, and its age goes on growing."""

    def __init__(self, settings: SourceSettings) -> None:
        self._settings = settings
        self._sources: dict[str, Source] = {}
        self._reading = 0
        self._server: Any = None

    @contextmanager
    def reporting(self, source: Source) -> Iterator[None]:
        if self._settings.source_metrics_port and not self._server:
            self._serve(self._settings.metrics_host, self._settings.source_metrics_port)
        source.last_event_at = time.time()
        # Told apart by number: the rest of an address may hold a secret.
        number = 1 + sum(other.name == source.name for other in self._sources.values())
        self._sources[source.name if number == 1 else f"{source.name} ({number})"] = source
        self._reading += 1
        try:
            yield
        finally:
            self._reading -= 1
            if self._server and not self._reading:
                self._server.shutdown()
                self._server.server_close()
                self._server = None

    def collect(self) -> Iterator[GaugeMetricFamily]:
        age = GaugeMetricFamily(
            "claimstream_source_last_event_age_seconds",
            "Since the source's last event, or since the start if it has sent none",
            labels=["source"],
        )
        for name, source in self._sources.copy().items():
            age.add_metric([name], max(0, time.time() - source.last_event_at))
        yield age

    def _serve(self, host: str, port: int) -> None:
        registry = CollectorRegistry()
        registry.register(self)
        try:
            self._server, _ = start_http_server(port, host, registry)
        except OSError as error:
            raise SetupError(
                f"Cannot serve metrics on {host}:{port}: {error.strerror}. "
                "Choose another address with the settings metrics_host and source_metrics_port."
            ) from None
