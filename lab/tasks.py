"""The tasks of `claimstream lab`."""

from importlib import import_module
from typing import TYPE_CHECKING

from ..schemas import SetupError

if TYPE_CHECKING:
    from .task import Task

# Each is a Task's class as "module:name" within this package, imported only when it is asked for.
TASKS = {
    "checkworthy": "detection.tasks:Checkworthy",
    "subjectivity": "detection.tasks:Subjectivity",
    "gate": "detection.tasks:Gate",
    "quantities": "quantities:Quantities",
    "match": "match:Match",
    "matcher": "pairs.matcher:Matching",
    "verdict": "verification:Verdicts",
    "hover": "hover:Hover",
}


def load_task(name: str) -> "Task":
    if name not in TASKS:
        raise SetupError(f"Unknown task {name!r}. The tasks: {', '.join(TASKS)}.")
    module, _, attribute = TASKS[name].partition(":")
    task: Task = getattr(import_module(f".{module}", __package__), attribute)()
    return task
