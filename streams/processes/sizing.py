"""How many processes a machine has room for."""

import os
from contextlib import suppress
from math import inf
from pathlib import Path

from ..settings import Settings

_CORES_EACH = 2  # one process keeps about this many busy, as its models run outside Python's lock
_MOST = 8  # beyond this the one process that groups and stores cannot keep up
_GB_EACH, _GB_EACH_WITH_LANGUAGES = 1.0, 1.5
_SHARE_OF_MEMORY = 0.5
_CGROUP = Path("/sys/fs/cgroup")


def process_count(settings: Settings, cores: int) -> int:
    """Unless the setting says, none where one process can use all the cores, or where a GPU does the work."""
    if settings.processes is not None:
        return settings.processes
    each = _GB_EACH if settings.language_codes == ("en",) else _GB_EACH_WITH_LANGUAGES
    fitting = _SHARE_OF_MEMORY * _memory_bytes() / 2**30 / each - 1  # the runner itself is one
    count = int(min(min(cores, _core_quota()) / _CORES_EACH, fitting, _MOST))
    return count if count > 1 and settings.device == "cpu" else 0


def _memory_bytes() -> float:
    """The machine's, or the container's if that is less. Windows does not say, and gets a small machine's."""
    total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else 8 * 2**30
    with suppress(OSError, ValueError):  # no container, or "max"
        return min(total, int((_CGROUP / "memory.max").read_bytes()))
    return total


def _core_quota() -> float:
    with suppress(OSError, ValueError):
        quota, period = map(int, (_CGROUP / "cpu.max").read_bytes().split())
        return quota / period
    return inf
