"""What each side of the comparison is given, and what it reports."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.scoring import Judged
from benchmarks.workload import Mix, Row, copies_of_one

_COPIES_A_POST = 2  # or a viral stream would be over too soon to time


@dataclass(frozen=True)
class Job:
    data: Path
    work: Path  # kept between runs
    folder: Path  # this side's own; its `home` has the fact-checks and nothing else
    mix: Mix
    warm_up: list[Row]  # start-up ends with the first of these, and the rest are not timed
    is_viral: bool = False

    @property
    def posts(self) -> list[Row]:
        return (
            copies_of_one(self.mix, _COPIES_A_POST * len(self.mix.posts)) if self.is_viral else self.mix.posts
        )

    @property
    def scored(self) -> Mix | None:
        return None if self.is_viral else self.mix

    @property
    def home(self) -> Path:
        return self.folder / "home"


@dataclass
class Spent:
    seconds: float = 0.0
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class Run:
    posts: int
    spent: Spent
    start_up_seconds: float
    peak_bytes: int
    scored: Mix | None = None  # the posts that `verdicts` answers for
    verdicts: list[Judged] = field(default_factory=list)
    note: str = ""

    @property
    def speed(self) -> float:
        return self.posts / self.spent.seconds


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def timed(pid: int | None = None) -> Iterator[Spent]:
    """Filled in when the block ends. The CPU time is this process's, or the named one's, with children."""
    process, spent = psutil.Process(pid), Spent()
    started, cpu = time.monotonic(), _cpu_seconds(process)
    yield spent
    spent.seconds, spent.cpu_seconds = time.monotonic() - started, _cpu_seconds(process) - cpu


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))


def age() -> float:
    """Seconds since this process was started, so with its imports."""
    return time.time() - psutil.Process().create_time()


def peak_bytes(pid: int | None = None) -> int:
    """The highest resident memory, and what its children now hold that they share with nobody.

    Only Linux keeps the highest for any process: elsewhere it is the present one.
    """
    process = psutil.Process(pid)
    children = sum(child.memory_full_info().uss for child in process.children())
    if not psutil.LINUX:
        return process.memory_info().rss + children
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0]) + children
