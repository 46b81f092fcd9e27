"""A worker: some or all of the stages in one process, until a signal or a failure stops it."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from aiokafka.errors import KafkaError

from ...agents import narratives
from ...models.sessions import usable_cores
from ...schemas import SetupError, Topic
from ..metrics import Metrics, PartitionState, QueueState
from ..resources import Resources
from ..settings import Settings
from ..topology import FILTERS, STORE, TOPOLOGY, Row
from ..upkeep.jobs import TICK_SECONDS, Upkeep
from .admin import admin_client, ensure_topics, retention_seconds
from .agent import ModelThread, Shared, StageApp, outlasting
from .batches import BatchHandler
from .connection import brokers
from .health import serving
from .lanes import Lane, build_stage, lanes_of, urgent_topics_of
from .lease import Progress
from .outbox import Outbox
from .turns import Turns

log = logging.getLogger(__name__)
T = TypeVar("T")

STOP_TIMEOUT_SECONDS = 50
BROKER_SILENCE_SECONDS = 15
# A record changes threads many times between two stages, and each time waits this long behind a busy one.
THREAD_SWITCH_SECONDS = 0.001


def rows_named(names: Sequence[str]) -> list[Row]:
    """All of them, if none is named."""
    known = [row.name for row in TOPOLOGY]
    if unknown := [name for name in names if name not in known]:
        raise SetupError(f"There is no stage {unknown[0]!r}. The stages are: {', '.join(known)}.")
    if STORE in names:  # it once did this work itself, and deployments name it alone
        names = [*names, narratives.NAME]
    return [row for row in TOPOLOGY if not names or row.name in names]


def run_worker(settings: Settings, rows: Sequence[Row]) -> None:
    """Returns after SIGTERM or SIGINT. Raises what stopped it otherwise; unfinished records stay on Kafka."""
    urgent = {topic for row in rows for topic in urgent_topics_of(row)}
    ensure_topics(settings, update=True, urgent=urgent)  # first: a wrong address costs no model loading
    retention = _retention_of(
        [lane.topic for row in rows for lane in lanes_of(row) if lane.verifies], settings
    )
    # With brokers named, a re-check publishes its revisions.
    settings = settings.model_copy(update={"kafka_brokers": ",".join(brokers(settings))})
    try:
        asyncio.run(_Worker(settings, rows, retention).run())
    except KafkaError as error:
        raise SetupError(f"Kafka: {error}") from None
    except SetupError:
        raise
    except Exception as error:
        log.exception("The worker failed")
        raise SetupError(f"The worker stopped on an unexpected {type(error).__name__}: see above.") from None


def _retention_of(topics: Sequence[Topic], settings: Settings) -> dict[Topic, float]:
    if not topics:
        return {}
    with admin_client(settings) as admin:
        return {topic: retention_seconds(admin, settings, topic) for topic in topics}


@contextmanager
def on_stop_signal(stop: Callable[[], None]) -> Iterator[None]:
    loop, replaced = asyncio.get_running_loop(), {}
    for each in (signal.SIGTERM, signal.SIGINT):
        try:
            loop.add_signal_handler(each, stop)  # undone when the loop closes
        except NotImplementedError:  # only Unix's event loops have it
            replaced[each] = signal.signal(each, lambda *_: loop.call_soon_threadsafe(stop))
    try:
        yield
    finally:
        for each, handler in replaced.items():
            signal.signal(each, handler)


def _model_thread(yields_to: Turns | None = None) -> ModelThread:
    return ModelThread(ThreadPoolExecutor(1, "stages"), Turns(yields_to))


class _Worker:
    def __init__(self, settings: Settings, rows: Sequence[Row], retention: Mapping[Topic, float]) -> None:
        self._settings, self._rows, self._retention = settings, rows, retention
        self._metrics = Metrics([row.name for row in rows], self._partitions, self._queues)
        self._apps: list[StageApp] = []
        self._metrics.kafka_reachable.set_function(self._kafka_answers)
        self._stopping = asyncio.Event()
        self._failure: BaseException | None = None
        # Given cores, the filters and the verifiers each get a thread, and the light stages share a third.
        self._filters = self._models = self._light = _model_thread()
        if (settings.threads or usable_cores()) > 1:
            self._models, self._light = _model_thread(yields_to=self._filters.turns), _model_thread()

    async def run(self) -> None:
        settings = self._settings
        async with AsyncExitStack() as stack:
            stack.enter_context(on_stop_signal(self._stop))
            routes = serving(
                settings, self._metrics.registry, unhealthy=self._unhealthy, unready=self._unready
            )
            await stack.enter_async_context(routes)
            stack.enter_context(self._models.executor)
            resources = Resources(settings)
            stack.push_async_callback(self._in_model_thread, resources.close)
            for other in {self._filters, self._light} - {self._models}:
                stack.enter_context(other.executor)  # it must end before the resources close
            if handlers := await self._load(resources):
                gc.freeze()  # or each full collection walks the libraries, and halts every stage
                sys.setswitchinterval(THREAD_SWITCH_SECONDS)
                outbox = Outbox(settings)
                stack.push_async_callback(_briefly, outbox.stop)
                await outbox.start()
                scratch = Path(stack.enter_context(TemporaryDirectory(prefix="claimstream-")))
                shared = Shared(settings, outbox, self._metrics, scratch, self._stop)
                self._apps = [
                    StageApp(lane, handler, self._thread_of(lane), shared) for lane, handler in handlers
                ]
                await self._run_apps(resources)
        if self._failure:
            raise self._failure
        log.info("Stopped")

    def _thread_of(self, lane: Lane) -> ModelThread:
        return self._models if lane.verifies else self._filters if lane.row in FILTERS else self._light

    async def _in_model_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._models.executor, work)

    async def _load(self, resources: Resources) -> list[tuple[Lane, BatchHandler]]:
        """Before joining any group, so that no partition waits for a model. Empty if stopped meanwhile."""
        handlers = []
        for row in self._rows:
            build = partial(self._in_model_thread, partial(build_stage, row, resources))
            if (stage := await outlasting(build, row.name, self._metrics, self._stopping)) is None:
                return []
            limit = self._settings.max_consecutive_failures
            handlers += [(lane, BatchHandler(row, stage, limit)) for lane in lanes_of(row)]
        return handlers

    async def _run_apps(self, resources: Resources) -> None:
        stages = [row.name for row in self._rows]
        upkeep = Upkeep(resources, stages, lambda job: self._metrics.upkeep_failures.labels(job).inc())
        await self._in_model_thread(upkeep.begin)
        running = [asyncio.create_task(self._run_app(app)) for app in self._apps]
        running.append(asyncio.create_task(self._keep_up(upkeep)))
        await self._stopping.wait()
        await asyncio.gather(*(app.stop() for app in self._apps), return_exceptions=True)
        for task in running:
            task.cancel()
        await asyncio.wait(running)

    async def _keep_up(self, upkeep: Upkeep) -> None:
        """Until it is cancelled. Alerts that are still queued then are left to another worker."""
        self._metrics.alerts_waiting.set_function(lambda: upkeep.alerts_waiting)
        with upkeep.delivering():
            while True:
                await asyncio.sleep(TICK_SECONDS)
                if upkeep.is_due and not self._stopping.is_set():
                    async with self._models.turns.turn("upkeep", "normal"):
                        await self._in_model_thread(upkeep.run_due)

    async def _run_app(self, app: StageApp) -> None:
        try:
            await app.start()
            await app.wait_until_stopped()
        except Exception as error:
            self._stop(error)
        else:
            self._stop(app.crash_reason or SetupError(f"The agent of {app.lane.name} stopped by itself."))

    def _stop(self, failure: BaseException | None = None) -> None:
        if self._stopping.is_set():
            return
        log.info("Stopping: finishing the batches in hand")
        self._failure = failure
        self._stopping.set()
        watchdog = threading.Timer(STOP_TIMEOUT_SECONDS, self._abandon)
        watchdog.daemon = True
        watchdog.start()

    def _abandon(self) -> None:
        """Neither a stuck model nor a client waiting for a dead broker can be interrupted."""
        if self._failure:
            log.error("%s", self._failure)
        log.error("Could not stop in %d s. What was not committed will be read again.", STOP_TIMEOUT_SECONDS)
        os._exit(2)

    def _held(self) -> Iterator[tuple[Lane, dict[int, Progress]]]:
        for app in self._apps:
            if lease := app.consumer.lease:
                yield app.lane, {source.partition: at for source, at in lease.progress.copy().items()}

    def _is_stalled(self, progress: Progress) -> bool:
        return progress.stalled(time.monotonic(), self._settings.stall_seconds)

    def _partitions(self) -> Iterator[PartitionState]:
        for lane, held in self._held():
            if lane.priority != "urgent":  # the normal topic has every claim
                for partition, progress in held.items():
                    yield PartitionState(lane.name, partition, progress.lag, self._is_stalled(progress))

    def _queues(self) -> Iterator[QueueState]:
        for lane, held in self._held():
            if lane.verifies:
                claims = sum(progress.lag for progress in held.values())
                oldest = max((progress.waited(time.time()) for progress in held.values()), default=0)
                yield QueueState(lane.row.name, lane.priority, claims, oldest, self._retention[lane.topic])

    def _kafka_answers(self) -> bool:
        earliest = time.monotonic() - BROKER_SILENCE_SECONDS
        return all(app.consumer.broker_answered_at > earliest for app in self._apps)

    def _unhealthy(self) -> list[str]:
        return [
            f"{lane.name}: partition {partition} is stalled, with {progress.lag} waiting"
            for lane, held in self._held()
            for partition, progress in held.items()
            if self._is_stalled(progress)
        ]

    def _unready(self) -> list[str]:
        if self._stopping.is_set():
            return ["stopping"]
        if not self._apps:
            return ["loading"]
        if not self._kafka_answers():
            return ["Kafka does not answer"]
        problems = []
        for app in self._apps:
            if app.consumer.lease is None:
                problems.append(f"{app.lane.name}: joining its group")
            elif self._metrics.is_waiting(app.stage):
                problems.append(f"{app.stage}: waiting out an outage")
        return list(dict.fromkeys(problems))


async def _briefly(close: Callable[[], Awaitable[None]]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(close(), 5)
