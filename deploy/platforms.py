"""The supported systems and Python versions. With no argument, checks this machine.

`--locks UV` checks that the lock files can be installed on each of them, without installing anything.
This runs before the set-up, on whatever Python is there, so it uses only the standard library.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("3.11", "3.12", "3.13")


class System(NamedTuple):
    name: str
    machine: str
    oldest: str  # glibc's version on Linux
    uv_platform: str
    from_source: tuple = ()  # packages with no wheel for it, which build without a compiler


SYSTEMS = (
    System("Linux", "x86_64", "2.28", "x86_64-manylinux_2_28"),
    System("Linux", "aarch64", "2.28", "aarch64-manylinux_2_28", ("faust-streaming",)),
    System("Darwin", "arm64", "14.0", "aarch64-apple-darwin"),
)


def problem(python: str, name: str, machine: str, version: str) -> str:
    """What is unsupported about a machine, or nothing. `version` is that of glibc, or of macOS."""
    if python not in PYTHONS:
        return (
            f"claimstream needs Python {PYTHONS[0]} to {PYTHONS[-1]}, and this is {python}. "
            f"Run: make PYTHON=/path/to/python{PYTHONS[-1]}"
        )
    for system in SYSTEMS:
        if (system.name, system.machine) == (name, machine) and _numbers(version) >= _numbers(system.oldest):
            return ""
    return (
        "claimstream needs Linux with glibc 2.28 or later on x86-64 or ARM64, or macOS 14 or later on Apple "
        f"silicon, and this is {name} on {machine} ({version or 'no glibc'}). Use WSL 2 on Windows, and "
        "Docker elsewhere: see docs/platforms.md. To try anyway, run: make ANY_SYSTEM=1"
    )


def _numbers(version: str) -> tuple:
    return tuple(int(part) for part in f"{version}.0".split(".") if part.isdigit())[:2]


def this_machine() -> tuple:
    version = platform.mac_ver()[0] or platform.libc_ver()[1]
    return ".".join(platform.python_version_tuple()[:2]), platform.system(), platform.machine(), version


def lock_problem(uv: str, system: System, python: str, locks: list) -> str:
    """uv's reason why these cannot be installed there, or nothing."""
    with tempfile.TemporaryDirectory() as empty:
        command = [uv, "pip", "install", "--dry-run", "--quiet", "--no-deps", "--target", empty]
        command += ["--python", sys.executable, "--python-version", python]
        command += ["--python-platform", system.uv_platform, "--only-binary", ":all:"]
        command += [f"--no-binary={name}" for name in system.from_source]
        command += [f"--requirements={lock}" for lock in locks]
        oldest = {"MACOSX_DEPLOYMENT_TARGET": system.oldest} if system.name == "Darwin" else {}
        done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **oldest})
    return f"Python {python} on {system.uv_platform}: {done.stderr.strip()}" if done.returncode else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locks", metavar="UV", help="the path of uv")
    if uv := parser.parse_args().locks:
        locks = sorted((ROOT / "requirements").glob("*.txt"))
        problems = [lock_problem(uv, system, python, locks) for system, python in product(SYSTEMS, PYTHONS)]
    else:
        problems = [problem(*this_machine())]
    sys.exit("\n".join(filter(None, problems)) or None)


if __name__ == "__main__":
    main()
