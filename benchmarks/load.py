"""Offers posts to a real worker at a chosen rate, and reads from the topics when each step was done."""

import argparse
import json
import os
import random
import signal
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.endless import endless_posts
from benchmarks.workload import CHATTER_FILE, Row, fresh_home, planted_and_chatter, warm_up_posts
from claimstream.schemas import Topic
from claimstream.streams.kafka.publisher import Publisher
from tests.support.deployment import Deployment
from tests.support.kafka import KafkaBroker

POSTS_FOR_FULL_LOAD = 150  # for each second of a benchmark's size
_MOST_POSTS = 1_000_000

Schedule = list[tuple[float, Row]]  # each post, after the seconds from the start at which it is due


class FullLoad(NamedTuple):
    """Posts a second, when they are all waiting at the start."""

    detected: float
    verified: float


def supply(data: Path) -> Iterator[Row]:
    """The dev split's tweets with 2% planted, and variations of them once they run out."""
    planted, chatter = ([row["text"] for row in rows] for rows in planted_and_chatter(data, "dev"))
    random.Random(0).shuffle(chatter)
    return endless_posts(planted, chatter, _MOST_POSTS)


def evenly(posts: Iterator[Row], rate: float, seconds: float, start: float = 0) -> Schedule:
    return [(start + n / rate, post) for n, post in enumerate(islice(posts, round(rate * seconds)))]


def offer(schedule: Schedule, send: Callable[[Row], object]) -> float:
    """Gives the start's time. A post's `received_at` is when it was due, however late it could be sent."""
    start = time.time()
    for after, post in schedule:
        time.sleep(max(0, start + after - time.time()))
        send(post | {"received_at": datetime.fromtimestamp(start + after, UTC).isoformat()})
    return start


def due_at(record: Row) -> float:
    return datetime.fromisoformat(record["received_at"]).timestamp()


def percentiles(seconds: Sequence[float]) -> str:
    return "{:.2f} s, {:.2f} s".format(*np.percentile(seconds, [50, 95])) if seconds else "none"


class Rig:
    """One worker with every stage and every core, and the embedded index and store."""

    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        self.worker = deployment.worker().ready()
        self._publisher = deployment.enter_context(Publisher(deployment.settings))

    def run(self, schedule: Schedule) -> float:
        """Gives the start's time, once everything is stored."""
        start = offer(schedule, self._send)
        self._publisher.flush()
        self.deployment.drain(timeout=3600)
        return start

    def full_load(self, posts: Sequence[Row]) -> FullLoad:
        os.kill(self.worker.pid, signal.SIGSTOP)
        self.deployment.put(posts)
        start = time.time()
        os.kill(self.worker.pid, signal.SIGCONT)
        self.deployment.drain(timeout=3600)
        detected = max(at for at, _ in self.since(start, Topic.QUANTITATIVE, Topic.QUALITATIVE))
        stored = max(at for at, _ in self.since(start, Topic.STORED))
        return FullLoad(len(posts) / (detected - start), len(posts) / (stored - start))

    def since(self, start: float, *topics: Topic) -> list[tuple[float, Row]]:
        """Each record, after the time at which it was sent."""
        records = (record for topic in topics for record in self.deployment.records(topic))
        return [(at, json.loads(each.value)) for each in records if (at := each.timestamp / 1000) >= start]

    def _send(self, post: Row) -> None:
        self._publisher.send(Topic.POSTS, post["id"], json.dumps(post).encode())


@contextmanager
def warm_rig(data: Path, work: Path) -> Iterator[Rig]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        fresh_home(data, work, folder / "home")
        broker = KafkaBroker(folder / "kafka")
        stack.callback(broker.kill)
        options = {"threads": None, "kafka_partitions": 6, "kafka_session_timeout": 60}
        rig = Rig(stack.enter_context(Deployment(broker.start().address, folder, **options)))
        rig.run([(0, post) for post in warm_up_posts(data)])
        yield rig


def command(
    description: str | None, measure: Callable[[Path, Path, float], dict[str, str]], seconds: float, size: str
) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, help="keep the index here, for the next run")
    parser.add_argument("--seconds", type=float, default=seconds, help=size)
    arguments = parser.parse_args()
    if not (arguments.data / CHATTER_FILE).is_file():
        parser.error(f"{arguments.data} does not hold the public data sets: see docs/benchmark.md")
    if arguments.seconds < 2:
        parser.error("--seconds must be at least 2")
    with tempfile.TemporaryDirectory() as scratch:
        figures = measure(arguments.data, arguments.work or Path(scratch), arguments.seconds)
    for name, figure in figures.items():
        print(f"{figure:>20}  {name}")


def first(posts: Iterable[Row], count: float) -> list[Row]:
    return list(islice(posts, round(count)))
