"""Trains the bundled gate and style models, sets their thresholds on held-back rows, and writes cards."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ....models.detection import Detector, load_detector
from ....models.detection.detector import STYLE_FILE
from ....models.detection.manifest import Manifest, Style
from ....models.detection.methods import BUNDLED, DEFAULT
from ...metrics import threshold_for_recall
from ..liquid import fit
from ..recipes import STYLE
from ..saving import Labelled, scored, served, set_thresholds, staged, write_card
from ..train import choose_thresholds, described
from . import gate
from .corpus import Corpus, Row
from .credits import CLAIM_SETS, TERMS, credited
from .filtering import REPORTING_ROWS, chatter_scores
from .teaching import unzipped

_DEBATES = "ct24_checkworthy"
_VECTORS = "word vectors of spaCy's `en_core_web_md` (MIT) and 76 style features"


def _labelled(rows: Sequence[Row]) -> list[Labelled]:
    return [(row["text"], row["label"]) for row in rows]


def _card(detector: Detector, step: str, recipe: str, sets: Sequence[str], scores: dict[str, str]) -> None:
    facts = {
        "Data": f"train splits of:{credited(*sets)}",
        "Terms": TERMS,
        "Recipe": recipe,
        "Command": f"`python -m claimstream.lab.detection.shipped DATA {step}`",
    }
    write_card(detector, facts, scores)


def _checkthat(detector: Detector, corpus: Corpus, name: str) -> dict[str, str]:
    return {"CheckThat! 2024, dev plus dev-test": scored(detector, _labelled(corpus.scoring(name)))}


def build_gate(corpus: Corpus, work: Path) -> None:
    network, phrases = gate.train_gate(corpus, load_detector("checkworthy"), work)
    with staged(BUNDLED / "gate" / DEFAULT) as stage:
        network.export(stage / STYLE_FILE)
        phrases.save(stage)
        detector = served(Manifest(task="gate", method=DEFAULT, network=Style(phrases=True)), stage)
        choose_thresholds(detector, _labelled(corpus.tuning(_DEBATES)))
        by_recall = threshold_for_recall(detector.scores(gate.tuning_claims(corpus)), gate.RECALL)
        set_thresholds(detector, detector.threshold, by_recall)
        discarded = np.mean(chatter_scores(detector.scores, corpus, REPORTING_ROWS) < by_recall)
        scores = {**_checkthat(detector, corpus, _DEBATES), "Chatter tweets discarded": f"{discarded:.1%}"}
        recipe = f"{_VECTORS}; {described(gate.TUNING)}; then a logistic correction by hashed words "
        recipe += "and word pairs. Some rows come from templates. "
        recipe += "Tweets are model-labelled by the default "
        _card(detector, "gate", recipe + "check-worthiness model", CLAIM_SETS, scores)


def build_style(corpus: Corpus, work: Path) -> None:
    texts, labels = unzipped(_labelled(corpus.training(_DEBATES)))
    features = gate.features_of(texts)
    for method in ("styleltc", "styleltc-cfc", "logistic"):
        with staged(BUNDLED / "checkworthy" / method) as stage:
            fit(features, np.array(labels, float), STYLE[method], work).export(stage / STYLE_FILE)
            detector = served(Manifest(task="checkworthy", method=method, network=Style()), stage)
            choose_thresholds(detector, _labelled(corpus.tuning(_DEBATES)))
            recipe = f"{_VECTORS}; {described(STYLE[method])}"
            _card(detector, "style", recipe, ["debates"], _checkthat(detector, corpus, _DEBATES))


STEPS: dict[str, Callable[[Corpus, Path], None]] = {
    "gate": build_gate,
    "style": build_style,
}
