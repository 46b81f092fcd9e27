"""Spreads a list of jobs over the cores, with no thread waiting while there is work."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def map_shared(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int) -> list[Result]:
    """The caller works too, and helpers join it if they are free. So it never queues behind another stage."""
    left = deque(enumerate(jobs))
    results: dict[int, Result] = {}

    def take_jobs() -> None:
        while job := _next(left):
            results[job[0]] = work(job[1])

    helpers = [_helpers(threads - 1).submit(take_jobs) for _ in range(min(threads, len(jobs)) - 1)]
    try:
        take_jobs()
    finally:
        left.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [results[number] for number in range(len(jobs))]


def _next(left: deque[tuple[int, Job]]) -> tuple[int, Job] | None:
    with suppress(IndexError):  # another thread took the last
        return left.popleft()
    return None


@cache
def _helpers(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, "model")
