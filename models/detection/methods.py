"""Finds a detector by its method's name, or by its folder."""

from pathlib import Path

from ...files.cache import cache_dir
from ...schemas import SetupError
from .detector import Detector
from .manifest import MANIFEST_FILE, TaskName

BUNDLED = Path(__file__).parent.parent / "weights"
DEFAULT, MULTILINGUAL = "default", "multilingual"

_STYLE_METHODS = ("styleltc", "styleltc-cfc", "logistic")
METHODS: dict[TaskName, tuple[str, ...]] = {
    "gate": (DEFAULT, *_STYLE_METHODS),
    "checkworthy": (DEFAULT, MULTILINGUAL, *_STYLE_METHODS, "bert-xlmr"),
    "subjectivity": (DEFAULT, MULTILINGUAL, "roberta"),
}


def trained_folder(task: TaskName, method: str) -> Path:
    """Where a method that was trained on this machine is found by name."""
    return cache_dir() / "trained" / task / method


def load_detector(
    task: TaskName, method_or_folder: str | Path = DEFAULT, threads: int | None = None, device: str = "cpu"
) -> Detector:
    detector = Detector(detector_folder(task, str(method_or_folder)), threads, device)
    # A gate and a check-worthiness model both score claims, so either can stand in for the other.
    if (detector.task == "subjectivity") != (task == "subjectivity"):
        raise SetupError(f"{detector.folder} holds a {detector.task} model, not a {task} model.")
    return detector


def detector_folder(task: TaskName, name: str) -> Path:
    if name == DEFAULT:  # never replaced by training, so that it means the same on every machine
        return BUNDLED / task / DEFAULT
    if name not in METHODS[task]:
        if name and (folder := Path(name).expanduser()).is_dir():
            return folder
        raise SetupError(
            f"{name!r} is neither a folder nor a {task} method. The methods: {', '.join(METHODS[task])}."
        )
    bundled = BUNDLED / ("checkworthy" if task == "gate" else task) / name
    for folder in (trained_folder(task, name), bundled):
        if (folder / MANIFEST_FILE).is_file():
            return folder
    raise SetupError(
        f"The {task} method {name} is too large to bundle, and has not been trained here. Train it with:\n"
        f"  claimstream lab train {task} LABELLED_FILE --method {name}"
    )
