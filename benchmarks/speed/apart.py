"""Calls a function in a new process, so that no part has another's memory, threads or libraries."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pkgutil import resolve_name
from typing import Any


def apart(function: str, *arguments: Any, **options: Any) -> Any:
    """`function` is `module:name` within the benchmarks. Only the new process imports it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_call, f"benchmarks.{function}", arguments, options).result()


def _call(function: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return resolve_name(function)(*arguments, **options)
