"""The three detection tasks of `claimstream lab`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from ...models.detection import load_detector
from ...models.detection.manifest import TaskName
from ...streams.settings import Settings
from .. import extras
from ..examples import Example
from ..metrics import Figure, Metric, accuracy, f1, label_figures, macro_f1, precision, recall
from ..plots import draw_plots
from ..task import Prediction, Predictor, Task, Training
from .labels import binary_label


class _Detection(Task):
    name: ClassVar[TaskName]
    metrics: ClassVar[Mapping[str, Metric]] = {
        "f1": f1,
        "macro_f1": macro_f1,
        "precision": precision,
        "recall": recall,
        "accuracy": accuracy,
    }

    @contextmanager
    def predictor(self, method: str, settings: Settings) -> Iterator[Predictor]:
        detector = load_detector(self.name, method, settings.threads, settings.device)

        def threshold(example: Example) -> float:
            """A gate is judged by what it lets through, not by F1."""
            both = detector.thresholds_in(str(example.fields.get("lang")))
            return both.cascade_threshold if self.name == "gate" else both.threshold

        def predict(examples: Sequence[Example]) -> list[Prediction]:
            scores = detector.scores([example.text for example in examples])
            return [
                {"label": int(score >= threshold(example)), "score": round(float(score), 6)}
                for example, score in zip(examples, scores, strict=True)
            ]

        yield predict

    def answer(self, example: Example) -> int:
        return binary_label(example.label, self.name)

    def figures(self, answers: Sequence[int], predictions: Sequence[Prediction]) -> list[Figure]:
        return label_figures(answers, [prediction["label"] for prediction in predictions], self.metrics)

    def draw(self, answers: Sequence[int], predictions: Sequence[Prediction], folder: Path) -> list[Path]:
        return draw_plots(
            answers, [p["label"] for p in predictions], [p["score"] for p in predictions], folder
        )

    def train(
        self, examples: Sequence[Example], method: str, training: Training, settings: Settings, source: str
    ) -> Path:
        extras.require("Training", *extras.TRAINING)
        from .train import train_detector

        rows = [(example.text, self.answer(example)) for example in examples]
        return train_detector(self.name, method, rows, training, settings, source)


class Gate(_Detection):
    name = "gate"


class Checkworthy(_Detection):
    name = "checkworthy"


class Subjectivity(_Detection):
    name = "subjectivity"
