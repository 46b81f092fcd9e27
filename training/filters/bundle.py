"""Bundles the students and sets their thresholds: `python -m training.filters.bundle DATA ROWS`."""

import shutil
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.workload import Row
from claimstream.lab.detection.shipped import claims
from claimstream.lab.detection.shipped.corpus import Corpus, sample
from claimstream.lab.detection.shipped.filtering import TUNING_ROWS, chatter_scores, post_scores
from claimstream.lab.metrics import Metric, best_threshold, f1, good_thresholds, macro_f1
from claimstream.models.adapters import adapter_folder
from claimstream.models.detection import Detector
from claimstream.models.detection.manifest import Head, Manifest, TaskName, Thresholds
from claimstream.models.detection.methods import BUNDLED, DEFAULT, MULTILINGUAL
from training.filters.labelled import TUNING_SPEECH, is_tuned_on, labelled

_FLAGGED_CHATTER = 0.1  # leaves room under 15% for posts that skip the filters by resembling a fact-check
_CLAIMS_KEPT = 0.99
_CONFIDENT = 0.9
_CHATTER_A_LANGUAGE = 600


def detector(task: TaskName, method: str, **thresholds: object) -> Detector:
    folder = BUNDLED / task / method
    folder.mkdir(exist_ok=True)
    head = Head(head_of="heads" if method == DEFAULT else "multilingual_heads")
    Manifest.model_validate({"task": task, "method": method, "network": head, **thresholds}).write(folder)
    return Detector(folder)


def tuned(model: Detector, rows: list[Row], metric: Metric = f1) -> float:
    return round(
        best_threshold([row["label"] for row in rows], model.scores([row["text"] for row in rows]), metric), 4
    )


def quantile(scores: NDArray[np.floating], share: float) -> float:
    return round(float(np.quantile(scores, share)), 4)


def english(corpus: Corpus, data: Path) -> None:
    model = detector("checkworthy", DEFAULT)
    speech = [row | {"label": int(row["label"] == 2)} for row in labelled(data, TUNING_SPEECH)]
    # Claims score lower in speeches unlike these, so take the low end of what does well here.
    good = good_thresholds(
        [row["label"] for row in speech], model.scores([row["text"] for row in speech]), within=0.02
    )
    threshold = round(float(good.min()), 4)
    flagged = quantile(chatter_scores(model.scores, corpus, TUNING_ROWS), 1 - _FLAGGED_CHATTER)
    detector("checkworthy", DEFAULT, threshold=threshold, cascade_threshold=min(threshold, flagged))

    model = detector("subjectivity", DEFAULT)
    to_keep = [row["text"] for row in corpus.tuning("ct24_checkworthy") + speech if row["label"]]
    to_keep += claims.loaded(sample(corpus.checked_claims("snopes"), 200))
    detector(
        "subjectivity",
        DEFAULT,
        threshold=tuned(model, corpus.rows("detect/ct24_subjectivity/dev"), macro_f1),
        cascade_threshold=max(_CONFIDENT, quantile(model.scores(to_keep), _CLAIMS_KEPT)),
    )


def multilingual(corpus: Corpus) -> None:
    """A language with no labels divides at a half, and one with no chatter filters where it divides."""
    model, own = detector("checkworthy", MULTILINGUAL), {}
    rows = [row for row in corpus.rows("languages/checkworthy/dev") if is_tuned_on(row)]
    chatter = corpus.rows("languages/chatter/train")
    for lang in sorted({row["lang"] for row in rows + chatter}):
        labelled_rows = [row for row in rows if row["lang"] == lang]
        posts = [row["text"] for row in chatter if row["lang"] == lang][:_CHATTER_A_LANGUAGE]
        threshold = tuned(model, labelled_rows) if labelled_rows else 0.5
        flagged = quantile(post_scores(model.scores, posts, lang), 1 - _FLAGGED_CHATTER) if posts else 1.0
        own[lang] = Thresholds(threshold=threshold, cascade_threshold=min(threshold, max(0.25, flagged)))
    detector("checkworthy", MULTILINGUAL, threshold=0.5, cascade_threshold=0.35, languages=own)

    model = detector("subjectivity", MULTILINGUAL)
    rows = [row for row in corpus.rows("languages/subjectivity/dev") if is_tuned_on(row)]
    checked = sample([row["claim"] for row in corpus.rows("languages/post_claims_multilingual/train")], 600)
    kept = max(0.95, quantile(model.scores(checked), _CLAIMS_KEPT))
    detector("subjectivity", MULTILINGUAL, threshold=tuned(model, rows, macro_f1), cascade_threshold=kept)


def main(data: Path, rows: Path) -> None:
    corpus = Corpus(data)
    for name, set_thresholds in (
        ("heads", lambda: english(corpus, data)),
        ("multilingual_heads", lambda: multilingual(corpus)),
    ):
        if (rows / name).is_dir():
            shutil.copytree(rows / name, adapter_folder(name), dirs_exist_ok=True)
            set_thresholds()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
