"""The filters' scores on speeches and languages that they were neither trained nor tuned on.

Run: python -m benchmarks.detection DATA [--languages] [--baseline ROWS]
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.workload import Row, rows
from claimstream.lab.metrics import Metric, best_threshold, f1, label_figures, macro_f1
from claimstream.models.detection import load_detector
from claimstream.models.detection.manifest import TaskName
from training.filters.labelled import SCORED_SPEECH, is_tuned_on, labelled

METRICS: dict[TaskName, Metric] = {"checkworthy": f1, "subjectivity": macro_f1}


def show(name: str, task: TaskName, scored: Sequence[Row], given: Sequence[bool]) -> None:
    [figure] = label_figures([row["label"] for row in scored], list(map(int, given)), {"": METRICS[task]})
    print(
        f"| {task} | {name} | {len(scored):,} | {figure.value:.3f} ({figure.low:.3f} to {figure.high:.3f}) |",
        flush=True,
    )


def score(name: str, task: TaskName, method: str, scored: Sequence[Row]) -> None:
    detector = load_detector(task, method)
    thresholds = [detector.thresholds_in(row.get("lang")).threshold for row in scored]
    show(name, task, scored, detector.scores([row["text"] for row in scored]) >= np.array(thresholds))


def in_english(data: Path) -> None:
    speech = [row | {"label": int(row["label"] == 2)} for row in labelled(data, SCORED_SPEECH)]
    score(f"{SCORED_SPEECH}, model-labelled", "checkworthy", "default", speech)
    for task, part in (("checkworthy", "devtest"), ("checkworthy", "dev"), ("subjectivity", "devtest")):
        score(f"CheckThat! 2024 {part}", task, "default", rows(data / f"detect/ct24_{task}/{part}.jsonl.gz"))


def in_other_languages(data: Path) -> None:
    for task in METRICS:
        dev = [row for row in rows(data / f"languages/{task}/dev.jsonl.gz") if not is_tuned_on(row)]
        for lang in sorted({row["lang"] for row in dev}):
            score(lang, task, "multilingual", [row for row in dev if row["lang"] == lang])


def of_the_baseline(folder: Path) -> None:
    """Its thresholds are set on the same half of dev."""
    lessons = map(json.loads, (folder / "multilingual.jsonl").read_bytes().splitlines())
    scores = json.loads((folder / "baseline.json").read_bytes())
    dev = [
        row | {"score": each}
        for row, each in zip(lessons, scores, strict=True)
        if row.get("test", "").startswith("checkworthy")
    ]
    for lang in sorted({row["lang"] for row in dev}):
        tuning, scored = (
            [row for row in dev if row["lang"] == lang and is_tuned_on(row) == half] for half in (True, False)
        )
        threshold = best_threshold([row["label"] for row in tuning], [row["score"] for row in tuning])
        show(
            f"{lang}, xlm-roberta-base", "checkworthy", scored, [row["score"] >= threshold for row in scored]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--languages", action="store_true", help="score the multilingual model instead")
    parser.add_argument("--baseline", type=Path, help="where `training.filters.teach ROWS baseline` wrote")
    arguments = parser.parse_args()
    (in_other_languages if arguments.languages else in_english)(arguments.data)
    if arguments.baseline:
        of_the_baseline(arguments.baseline)


if __name__ == "__main__":
    main()
