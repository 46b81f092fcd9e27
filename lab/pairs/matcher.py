"""The `matcher` task: whether a post asserts a claim. A desk's exported rulings are rows for it too."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from ...claims.comparison import SAME_CLAIM
from ...claims.stored import claim_of
from ...claims.utterances import utterance_of, utterance_on
from ...models.adapters import BASES, adapter_folder, read_adapter
from ...models.matcher import LABELS, Asked, Matcher
from ...schemas import BadRecordError, SetupError, Verdict
from ...schemas.base import describe, digest
from ...streams.settings import Settings
from ..examples import Example
from ..extras import require
from ..metrics import Figure, accuracy, label_figures, macro_f1, mean_figure
from ..task import Prediction, Predictor, Task, Training

_FEWEST_TO_CALIBRATE = 100


def _asked(example: Example) -> Asked:
    fields = example.fields
    if verdict := _exported(example):
        if not (check := next((each for each in verdict.evidence if each.is_fact_check), None)):
            raise BadRecordError("its verdict shows no fact-check")
        return Asked(utterance_of(claim_of(verdict)), check.text, check.claimant)
    given = {name: fields.get(name) or None for name in ("claim", "claimant", "speaker", "parent")}
    if (
        not given["claim"]
        or "text" not in fields
        or not all(isinstance(each, str | None) for each in given.values())
    ):
        raise BadRecordError('it needs "text", the post, and "claim"; these and "speaker" must be strings')
    claim = str(given["claim"])
    return Asked(
        utterance_on(example.text, claim, given["speaker"], given["parent"]), claim, given["claimant"]
    )


def _exported(example: Example) -> Verdict | None:
    try:
        return Verdict.model_validate(example.fields) if example.fields.get("type") == "verdict" else None
    except ValidationError as error:
        raise BadRecordError(describe(error)) from None


def _ruled_label(verdict: Verdict) -> str:
    """What a ruling says of the first fact-check shown. Most say nothing: they may rest on other evidence."""
    if (review := verdict.review) and review.about == "post":
        return "denies" if verdict.stance == "denies" else "discusses"
    inherited = (each.verdict for each in verdict.history if each.method == "fact-check")
    cited = {each.evidence_id for each in (review and review.sources) or ()}
    first = next(each.id for each in verdict.evidence if each.is_fact_check)
    if review and (review.verdict in inherited or first in cited):
        return "asserts"
    raise BadRecordError("no ruling on it says whether the post asserts the checked claim")


class Matching(Task):
    batch_size = 32

    @contextmanager
    def predictor(self, method: str, settings: Settings) -> Iterator[Predictor]:
        matcher = Matcher(
            settings.matcher if method == "default" else method, settings.threads, settings.device
        )
        yield lambda examples: [
            {
                "label": LABELS[chances.index(max(chances))],
                "score": round(chances.asserts, 4),
                "chances": {label: round(chance, 4) for label, chance in chances._asdict().items()},
            }
            for chances in matcher.read(list(map(_asked, examples)))
        ]

    def answer(self, example: Example) -> str:
        _asked(example)
        if verdict := _exported(example):
            return _ruled_label(verdict)
        if (label := str(example.label).strip().lower()) not in LABELS:
            raise BadRecordError(f"its label must be one of: {', '.join(LABELS)}")
        return label

    def figures(self, answers: Sequence[Any], predictions: Sequence[Prediction]) -> list[Figure]:
        right, matched = np.array(answers), np.array([each["score"] >= SAME_CLAIM for each in predictions])
        shares = {f"{label}_matched": matched[right == label].tolist() for label in LABELS}
        labels = [each["label"] for each in predictions]
        return [
            *(mean_figure(name, values) for name, values in shares.items() if values),
            *label_figures(answers, labels, {"accuracy": accuracy, "macro_f1": macro_f1}),
        ]

    def train(
        self, examples: Sequence[Example], method: str, training: Training, settings: Settings, source: str
    ) -> Path:
        """Goes on from the bundled matcher, or from the folder that `method` names."""
        require("Training", "torch", "transformers", "peft")
        from ..detection.saving import CARD_FILE, staged
        from ..detection.tuning import Tuning
        from .training import AdaptedNetwork, LabelledPair

        if training.base:
            raise SetupError("The matcher is an adapter of the entailment model, so it takes no --base.")
        start, folder = (
            adapter_folder("matcher", method),
            training.out or settings.home / "models" / "matcher",
        )
        manifest = read_adapter(start)
        tuning = Tuning(
            BASES[manifest.base].source,
            training.epochs or 2,
            training.batch_size or 8,
            training.learning_rate or 2e-4,
            frozen_layers=8 if training.frozen_layers is None else training.frozen_layers,
            seed=training.seed,
        )
        chosen = sorted(examples, key=lambda each: digest(each.id, str(training.seed)))[: training.max_rows]
        pairs = [LabelledPair(*_asked(each).as_pair(), (self.answer(each),)) for each in chosen]
        # A tenth of the claims are kept back to calibrate on, if that is enough to tell anything.
        kept = {pair for pair in pairs if digest(pair.second) < "1a"}
        kept = kept if len(kept) >= _FEWEST_TO_CALIBRATE else set()
        network = AdaptedNetwork(manifest, tuning, start)
        network.train([pair for pair in pairs if pair not in kept], folder / "checkpoints")
        if kept:
            network.calibrate(sorted(kept))
        with staged(folder) as scratch:
            network.save(scratch)
            (scratch / CARD_FILE).write_text(
                f"# matcher\n\nThe matcher `{start.name}`, whose terms it keeps, trained further on "
                f"{len(pairs):,} rows of `{source}` for {tuning.epochs} epochs.\n",
                encoding="utf-8",
            )
        return folder
