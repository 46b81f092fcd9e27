"""Trains the filters: `python -m training.filters.teach ROWS STEP`, after `training.filters.lessons`.

A teacher's step writes its scores of all the language's rows to `ROWS/STEP.json`. A student's step reads
those of its teachers, and writes its adapter to the folder `ROWS/STEP`. They are sized for a GPU.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from claimstream.lab.detection.bases import DEBERTA_LARGE, XLM_ROBERTA
from claimstream.lab.detection.finetune import fine_tune
from claimstream.lab.detection.heads import save_heads, train_heads
from claimstream.lab.detection.tuning import Tuning
from claimstream.models.adapters import BASES, AdapterManifest
from claimstream.models.heads import SCORES
from claimstream.models.pretrained import MULTILINGUAL_ENTAILMENT

Row = dict[str, Any]


class Teacher(NamedTuple):
    rows: str
    task: str
    tuning: Tuning


class Student(NamedTuple):
    rows: str
    base: str
    rank: int
    epochs: int
    max_tokens: int


_LARGE = Tuning(DEBERTA_LARGE, 2, 64, 1.5e-5, max_tokens=112, head_learning_rate=3e-4, frozen_layers=4)
_MULTILINGUAL = Tuning(
    MULTILINGUAL_ENTAILMENT.source, 2, 64, 4e-5, max_tokens=96, head_learning_rate=5e-4, frozen_layers=0
)
TEACHERS = {
    "checkworthy": Teacher("english", "checkworthy", _LARGE),
    "subjectivity": Teacher("english", "subjectivity", replace(_LARGE, batch_size=32)),
    "multilingual-checkworthy": Teacher("multilingual", "checkworthy", _MULTILINGUAL),
    "multilingual-subjectivity": Teacher("multilingual", "subjectivity", _MULTILINGUAL),
}
# It teaches nothing: the multilingual student is compared with it.
BASELINE = Teacher(
    "multilingual", "checkworthy", replace(_MULTILINGUAL, base=XLM_ROBERTA, learning_rate=3e-5)
)
STUDENTS = {
    "heads": Student("english", "heads", 96, 6, 80),
    "multilingual_heads": Student("multilingual", "multilingual-heads", 64, 5, 96),
}


def read(folder: Path, name: str) -> list[Row]:
    return [json.loads(line) for line in (folder / f"{name}.jsonl").read_bytes().splitlines()]


def teach(folder: Path, step: str, teacher: Teacher) -> None:
    rows = read(folder, teacher.rows)

    def seen(row: Row) -> str:
        """With the sentence before, where it is known."""
        is_read = teacher.task == "checkworthy" and row.get("previous")
        return f"{row['text']} | Before that: {row['previous']}" if is_read else str(row["text"])

    lessons = [
        row for row in rows if teacher.task in row and not row.get("test") for _ in range(row.get("times", 1))
    ]
    targets = [row[teacher.task] for row in lessons]
    network = fine_tune([seen(row) for row in lessons], targets, teacher.tuning, folder / "checkpoints")
    (folder / f"{step}.json").write_text(
        json.dumps(network.scores([seen(row) for row in rows]).round(4).tolist())
    )


def target(row: Row, task: str, taught: float) -> float:
    """A label counts for a third beside the teacher's score, but what was made by rule keeps its own."""
    label = row.get(f"known_{task}")
    mixed = (row[task] + 2 * taught) / 3 if task in row else taught
    return float(min(mixed if label is None else label, row.get(f"most_{task}", 1.0)))


def learn(folder: Path, step: str, student: Student) -> None:
    rows = read(folder, student.rows)
    steps = {each.task: name for name, each in TEACHERS.items() if each.rows == student.rows}
    taught = {task: json.loads((folder / f"{steps[task]}.json").read_bytes()) for task in SCORES}
    numbers = [n for n, row in enumerate(rows) if not row.get("test") for _ in range(row.get("times", 1))]
    scores = [[target(rows[n], task, taught[task][n]) for task in SCORES] for n in numbers]
    tuning = Tuning(
        BASES[student.base].source, student.epochs, 256, 1.2e-3, max_tokens=student.max_tokens, dropout=False
    )
    network = train_heads(
        [rows[n]["text"] for n in numbers], scores, tuning, student.rank, folder / "checkpoints"
    )
    manifest = AdapterManifest.model_validate(
        {"task": step, "base": student.base, "labels": SCORES, "max_tokens": student.max_tokens}
    )
    save_heads(network, manifest, folder / step)


def main(folder: Path, step: str) -> None:
    if step in STUDENTS:
        learn(folder, step, STUDENTS[step])
    else:
        teach(folder, step, BASELINE if step == "baseline" else TEACHERS[step])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
