"""`lab train`: from labelled rows to a folder that the cascade loads."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...models.detection import METHODS, Detector
from ...models.detection.detector import STYLE_FILE
from ...models.detection.features import sentence_features
from ...models.detection.manifest import Manifest, Member, Style, TaskName
from ...models.detection.methods import DEFAULT, trained_folder
from ...models.detection.vectors import save_glove, saved_vectors, spacy_vectors
from ...schemas import SetupError
from ...streams.settings import Settings
from ...text.normalise import normalise
from ..metrics import best_threshold, f1, macro_f1, threshold_for_recall
from ..progress import say
from ..task import Training
from . import bases, liquid
from .augment import augment
from .export import export_transformer
from .finetune import fine_tune
from .recipes import STYLE, TRANSFORMERS
from .saving import Labelled, scored, served, set_thresholds, staged, write_card

FEWEST_OF_A_LABEL = 5
_TUNING_SHARE = 0.1
_MOST_TUNING_ROWS = 2_000
_WORK_FOLDER = ".training"
_CASCADE_RECALL = {"gate": 0.98, "checkworthy": 0.95}
_CONFIDENT_OPINION = 0.9


def train_detector(
    task: TaskName, method: str, rows: Sequence[Labelled], training: Training, settings: Settings, source: str
) -> Path:
    if method not in METHODS[task]:
        raise SetupError(f"Unknown {task} method {method!r}. The methods: {', '.join(METHODS[task])}.")
    _refuse_idle_flags(task, method, training)
    if settings.threads:
        torch.set_num_threads(settings.threads)
    learning, tuning = _split(rows, training)
    by_name = settings.home / "models" / task if method == DEFAULT else trained_folder(task, method)
    folder = (training.out or by_name).expanduser().absolute()
    work = folder / _WORK_FOLDER

    with staged(folder) as stage:
        fit = _fit_transformers if (task, method) in TRANSFORMERS else _fit_style
        network, recipe = fit(task, method, learning, training, stage, work)
        detector = served(Manifest(task=task, method=method, network=network), stage)
        choose_thresholds(detector, tuning)
        score = scored(detector, tuning)
        facts = {
            "Data": f"{len(learning):,} rows of `{source}`; {len(tuning):,} more set the thresholds",
            "Terms": "those of the data and of the base model",
            "Recipe": recipe,
        }
        write_card(detector, facts, {"The rows that set the thresholds, which flatter it": score})
    shutil.rmtree(work, ignore_errors=True)

    name = folder if training.out or method == DEFAULT else method
    say(f"Held-back rows, which also set the thresholds: {score}")
    say(f"Score it with --method {name}, or run the cascade with CLAIMSTREAM_{task.upper()}={name}")
    return folder


def choose_thresholds(detector: Detector, rows: Sequence[Labelled]) -> None:
    labels = np.array([label for _, label in rows])
    scores = detector.scores([text for text, _ in rows])
    if detector.task == "subjectivity":
        best = best_threshold(labels, scores, macro_f1)
        cascade = max(best, _CONFIDENT_OPINION, float(np.quantile(scores[labels == 0], 0.99)))
    else:
        best = best_threshold(labels, scores, f1)
        cascade = min(best, threshold_for_recall(scores[labels == 1], _CASCADE_RECALL[detector.task]))
    set_thresholds(detector, best, cascade)


def _split(rows: Sequence[Labelled], training: Training) -> tuple[list[Labelled], list[Labelled]]:
    """Rows to learn from, and rows of both labels to set the thresholds on. A repeated row counts once."""
    chosen = list(dict.fromkeys(rows))
    random.Random(training.seed).shuffle(chosen)
    chosen = chosen[: training.max_rows]
    share = min(_TUNING_SHARE, _MOST_TUNING_ROWS / len(chosen))
    learning: list[Labelled] = []
    tuning: list[Labelled] = []
    for label in (0, 1):
        alike = [row for row in chosen if row[1] == label]
        if len(alike) < FEWEST_OF_A_LABEL:
            raise SetupError(
                f"Training needs at least {FEWEST_OF_A_LABEL} different rows of each label, and label "
                f"{label} has {len(alike)}. A useful model takes some hundreds."
            )
        held = max(2, round(share * len(alike)))
        tuning += alike[:held]
        learning += alike[held:]
    return learning, tuning


def _refuse_idle_flags(task: TaskName, method: str, training: Training) -> None:
    transformer = (task, method) in TRANSFORMERS
    given_and_used = {
        "--epochs": (training.epochs, method != "logistic"),
        "--batch-size": (training.batch_size, method != "logistic"),
        "--learning-rate": (training.learning_rate, method != "logistic"),
        "--frozen-layers": (training.frozen_layers is not None, transformer),
        "--base": (training.base, transformer),
        "--vectors": (training.vectors, not transformer),
        "--no-style": (not training.style_features, not transformer),
        "--wordnet": (training.wordnet, method == "roberta"),
        "--paraphraser": (training.paraphraser, method == "roberta"),
    }
    if idle := [flag for flag, (given, used) in given_and_used.items() if given and not used]:
        raise SetupError(f"The {task} method {method} has no use for {' or '.join(idle)}.")


def _overrides(training: Training) -> dict[str, Any]:
    names = ("epochs", "batch_size", "learning_rate", "frozen_layers", "seed")
    return {name: value for name in names if (value := getattr(training, name)) is not None}


def described(settings: Any) -> str:
    fields = {name: value for name, value in asdict(settings).items() if value is not None}
    if base := fields.get("base"):
        fields["base"] = f"`{base['name']}` at {base['revision'][:12]}"
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in fields.items())


def _fit_transformers(
    task: TaskName, method: str, rows: Sequence[Labelled], training: Training, stage: Path, work: Path
) -> tuple[Style | list[Member], str]:
    members, recipes = [], []
    if method == "roberta":
        paraphraser = bases.named(training.paraphraser) if training.paraphraser else bases.FLAN_T5
        rows = augment(rows, training.wordnet, paraphraser, work, training.seed)
        recipes.append(f"{len(rows):,} rows after WordNet swaps and paraphrases by `{paraphraser.name}`")
    for name, recipe in TRANSFORMERS[task, method].items():
        base = bases.named(training.base) if training.base else recipe.base
        tuning = replace(recipe, base=base, **_overrides(training))
        network = fine_tune([text for text, _ in rows], [label for _, label in rows], tuning, work)
        say("Converting to int8 ONNX")
        members.append(export_transformer(network, stage, name))
        recipes.append(described(tuning))
    return members, "; ".join(recipes)


def _fit_style(
    task: TaskName, method: str, rows: Sequence[Labelled], training: Training, stage: Path, work: Path
) -> tuple[Style | list[Member], str]:
    if training.vectors:
        save_glove(training.vectors, stage)
    vectors = saved_vectors(stage) if training.vectors else spacy_vectors()
    features = sentence_features(
        [normalise(text) for text, _ in rows], vectors, style=training.style_features
    )
    tuning = replace(STYLE[method], **_overrides(training))
    liquid.fit(features, np.array([label for _, label in rows], float), tuning, work).export(
        stage / STYLE_FILE
    )
    inputs = f"vectors of `{training.vectors.name if training.vectors else 'en_core_web_md'}`"
    inputs += " and style features" if training.style_features else " alone"
    network = Style(own_vectors=training.vectors is not None, style_features=training.style_features)
    return network, f"{inputs}; {described(tuning)}"
