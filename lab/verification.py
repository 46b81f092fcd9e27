"""The `verdict` task."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import numpy as np
from pydantic_core import to_jsonable_python

from ..schemas import BadRecordError, Label, SetupError
from ..streams.resources import Resources
from ..streams.settings import Settings
from ..verification.methods.few_shot.examples import Examples
from ..verification.methods.rulings import repeat_key
from .cases import cases_of
from .examples import Example
from .metrics import Figure, accuracy, label_figures, macro_f1, mean_figure
from .progress import track
from .task import Prediction, Predictor, Task, Training

_LABELS: dict[str, Label] = {label: label for label in get_args(Label)} | {
    "supports": "supported",
    "true": "supported",
    "refutes": "refuted",
    "false": "refuted",
    "not enough info": "unverified",
}
_DECISIVE = ("supported", "refuted")


class Verdicts(Task):
    batch_size = 16

    @contextmanager
    def predictor(self, method: str, settings: Settings) -> Iterator[Predictor]:
        with Resources(settings) as resources:
            verifier = resources.new_verifier(method)
            yield lambda examples: [
                {
                    "label": finding.label,
                    "score": round(finding.confidence, 3),
                    "method": finding.method,
                    "explanation": finding.explanation,
                    "evidence": [evidence.model_dump() for evidence in finding.evidence],
                    **{"matches": [], "calculation": None, "questions": [], "chain": []},
                    **to_jsonable_python(finding.workings),
                }
                for finding in verifier.judge(cases_of(examples, resources))
            ]

    def train(
        self, examples: Sequence[Example], method: str, training: Training, settings: Settings, source: str
    ) -> Path:
        """Adds the rows to the home's examples."""
        if method != "few-shot":
            raise SetupError("Of the verdict methods, only --method few-shot learns from examples.")
        with Resources(settings) as resources:
            verifier, kept = resources.new_verifier("fact-check,entailment"), 0
            for start in track(range(0, len(examples), self.batch_size), "Reading"):
                batch = examples[start : start + self.batch_size]
                cases = cases_of(batch, resources)
                kept += Examples(resources).add(
                    {
                        repeat_key(case.claim): (case, self.answer(row), finding.label == "unverified")
                        for row, case, finding in zip(batch, cases, verifier.judge(cases), strict=True)
                    }
                )
        if not kept:
            raise SetupError(f"No row of {source} has a passage near its claim.")
        return settings.home

    def answer(self, example: Example) -> Label:
        if (label := _LABELS.get(str(example.label).strip().lower())) is None:
            raise BadRecordError(f"its label must be one of: {', '.join(get_args(Label))}")
        return label

    def figures(self, answers: Sequence[Any], predictions: Sequence[Prediction]) -> list[Figure]:
        labels = [prediction["label"] for prediction in predictions]
        right, given = np.array(answers), np.array(labels)
        decided, decidable = np.isin(given, _DECISIVE), np.isin(right, _DECISIVE)
        shares = {
            "decisive_and_right": (given == right)[decided],
            "decidable_and_decided": decided[decidable],
            "true_called_false": (given == "refuted")[right == "supported"],
        }
        return [
            *(mean_figure(name, values.tolist()) for name, values in shares.items() if len(values)),
            *label_figures(answers, labels, {"accuracy": accuracy, "macro_f1": macro_f1}),
        ]
