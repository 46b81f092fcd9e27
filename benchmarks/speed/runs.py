"""What each side of the comparison is given, and what it reports."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.scoring import Judged
from benchmarks.workload import Mix, Row


@dataclass(frozen=True)
class Job:
    data: Path
    work: Path  # kept between runs
    folder: Path  # this side's own; its `home` has the fact-checks and nothing else
    mix: Mix
    warm_up: list[Row]  # start-up ends with the first of these, and the rest are not timed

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
    """Filled in when the block ends. The CPU time is that of this process, or of the one named."""
    process, spent = psutil.Process(pid), Spent()
    started, cpu = time.monotonic(), sum(process.cpu_times()[:2])
    yield spent
    spent.seconds, spent.cpu_seconds = time.monotonic() - started, sum(process.cpu_times()[:2]) - cpu


def age() -> float:
    """Seconds since this process was started, so with its imports."""
    return time.time() - psutil.Process().create_time()


def peak_bytes(pid: int | None = None) -> int:
    """The highest resident memory. Only Linux keeps it for any process: elsewhere it is the present one."""
    process = psutil.Process(pid)
    if not psutil.LINUX:
        return process.memory_info().rss
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])
