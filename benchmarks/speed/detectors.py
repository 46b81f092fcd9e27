"""The baseline's three detectors, trained on first use and kept in the work folder.

They are Checker Hacker's models at full size, so they cost what the published ones cost to run. Their
training is cut down to minutes on a processor.
"""

import json
import random
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.speed.full_precision import has_bfloat16
from benchmarks.workload import rows
from claimstream.lab.detection.bases import BERT, ROBERTA, XLM_ROBERTA
from claimstream.lab.detection.finetune import fine_tune
from claimstream.lab.detection.network import Classifier
from claimstream.lab.detection.tuning import Tuning
from claimstream.lab.metrics import f1, macro_f1

THRESHOLD = 0.5


@dataclass(frozen=True)
class Recipe:
    data_set: str
    most_rows: int
    tuning: Tuning


_SHORT = Tuning(
    BERT, epochs=1, batch_size=16, learning_rate=5e-5, head_learning_rate=1e-3, frozen_layers=6, dropout=False
)
RECIPES = {
    "bert": Recipe("ct24_checkworthy", 4_000, _SHORT),
    "xlmr": Recipe("ct24_checkworthy", 4_000, replace(_SHORT, base=XLM_ROBERTA)),
    "roberta": Recipe("ct24_subjectivity", 830, replace(_SHORT, base=ROBERTA, epochs=2)),
}


class _QuickToTrain(Classifier):
    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
            return super().forward(input_ids, attention_mask).float()


def train_missing(data: Path, work: Path) -> None:
    for name, recipe in RECIPES.items():
        if not _scores_file(work, name).exists():
            _train(name, recipe, data / "detect" / recipe.data_set, work)


def are_trained(work: Path) -> bool:
    return all(_scores_file(work, name).exists() for name in RECIPES)


def untrained(name: str) -> Classifier:
    """Its scores mean nothing, but they cost what the trained one's do."""
    return Classifier(RECIPES[name].tuning).eval()


def described(work: Path) -> str:
    bert, xlmr, roberta = (json.loads(_scores_file(work, name).read_text()) for name in RECIPES)
    together = np.mean([bert["scores"], xlmr["scores"]], axis=0)
    checkworthy = f1(np.array(bert["labels"]), together >= THRESHOLD)
    subjective = macro_f1(np.array(roberta["labels"]), np.array(roberta["scores"]) >= THRESHOLD)
    return (
        f"Its detectors are full size, but only their top six layers were trained, on {bert['rows']:,} and "
        f"{roberta['rows']:,} CheckThat! 2024 train sentences. On dev, BERT with XLM-RoBERTa has F1 "
        f"{checkworthy:.3f} and RoBERTa has macro-F1 {subjective:.3f}."
    )


def load(work: Path, name: str) -> Classifier:
    network = Classifier(RECIPES[name].tuning)
    network.load_state_dict(torch.load(work / "baseline" / f"{name}.pt", weights_only=True), strict=False)
    return network.eval()


def _scores_file(work: Path, name: str) -> Path:
    return work / "baseline" / f"{name}.dev.json"


def _train(name: str, recipe: Recipe, data_set: Path, work: Path) -> None:
    learning, dev = rows(data_set / "train.jsonl.gz"), rows(data_set / "dev.jsonl.gz")
    learning = random.Random(0).sample(learning, min(recipe.most_rows, len(learning)))
    checkpoints = work / "baseline" / f"{name}.training"
    torch.manual_seed(recipe.tuning.seed)  # a checkpoint is resumed only from the same first weights
    network = fine_tune(
        [row["text"] for row in learning],
        [row["label"] for row in learning],
        recipe.tuning,
        checkpoints,
        start=_QuickToTrain(recipe.tuning),
    )
    trained = {key: each.detach().cpu() for key, each in network.named_parameters() if each.requires_grad}
    torch.save(trained, work / "baseline" / f"{name}.pt")
    scores = network.scores([row["text"] for row in dev]).tolist()
    labels = [row["label"] for row in dev]
    _scores_file(work, name).write_text(
        json.dumps({"rows": len(learning), "labels": labels, "scores": scores})
    )
    shutil.rmtree(checkpoints)
