"""Trains the filters: `python -m training.filters.teach ROWS STEP`, after `training.filters.lessons`.

`heads` and `multilingual_heads` write an adapter to the folder `ROWS/STEP`. `baseline` tunes the model that the
second is compared with, and writes its scores to `ROWS/baseline.jsonl`. Run a step again to resume it.
"""

import json
import math
import sys
from pathlib import Path

from benchmarks.workload import Row, as_file
from claimstream.lab.detection.bases import XLM_ROBERTA
from claimstream.lab.detection.finetune import fine_tune
from claimstream.lab.detection.heads import train_heads
from claimstream.lab.detection.shipped.corpus import sample
from claimstream.lab.detection.tuning import Tuning
from claimstream.models.adapters import AdapterManifest
from claimstream.models.heads import SCORES
from claimstream.models.pretrained import HEADS, MULTILINGUAL_HEADS

RANK = 64
STUDENTS = {
    "heads": (HEADS, Tuning(HEADS.source, 1, 32, 1e-3, max_tokens=80, frozen_layers=0, dropout=False)),
    "multilingual_heads": (
        MULTILINGUAL_HEADS,
        Tuning(MULTILINGUAL_HEADS.source, 1, 24, 1e-3, max_tokens=72, frozen_layers=4, dropout=False),
    ),
}
BASELINE = Tuning(
    XLM_ROBERTA, 1, 16, 1e-4, max_tokens=72, frozen_layers=9, head_learning_rate=1e-3, dropout=False
)
_BASELINE_ROWS = 3_000


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def student(folder: Path, step: str) -> None:
    base, tuning = STUDENTS[step]
    rows = read(folder / f"{step}.jsonl")
    manifest = AdapterManifest.model_validate(
        {"task": step, "base": base.role, "labels": SCORES, "max_tokens": tuning.max_tokens}
    )
    scores = [[row.get(task, math.nan) for task in SCORES] for row in rows]
    train_heads([row["text"] for row in rows], scores, manifest, tuning, RANK, folder / step)


def baseline(folder: Path) -> None:
    rows = sample([row for row in read(folder / "multilingual_heads.jsonl") if "lang" in row], _BASELINE_ROWS)
    network = fine_tune(
        [row["text"] for row in rows], [row["checkworthy"] for row in rows], BASELINE, folder / "checkpoints"
    )
    dev = read(folder / "compared.jsonl")
    scores = network.scores([row["text"] for row in dev]).tolist()
    as_file(
        folder / "baseline.jsonl", (row | {"score": score} for row, score in zip(dev, scores, strict=True))
    )


def main(folder: Path, step: str) -> None:
    if step == "baseline":
        baseline(folder)
    else:
        student(folder, step)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
