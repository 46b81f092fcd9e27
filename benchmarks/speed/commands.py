"""How long a person waits for a command, once the models are downloaded and the disk's cache is warm."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.workload import COMMAND, environment

_HELP_RUNS = 9


def measure(home: Path, claims: Sequence[str]) -> dict[str, str]:
    """The first claim only warms up. Claims need different models, so the slowest is shown too."""
    variables = environment(home=home)
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is not compiled anew at each start

    def seconds(*arguments: str) -> float:
        started = time.monotonic()
        subprocess.run([*COMMAND, *arguments], env=variables, stdout=subprocess.DEVNULL, check=True)
        return time.monotonic() - started

    _, *checks = (seconds("check", "--", claim) for claim in claims)
    helps = [seconds("--help") for _ in range(_HELP_RUNS)]
    return {
        f"claimstream --help, median of {len(helps)}; target 0.3 s": f"{median(helps):.2f} s",
        f"claimstream check, median of {len(checks)} planted posts; target 5 s": f"{median(checks):.2f} s",
        "the slowest of those": f"{max(checks):.2f} s",
    }
