"""The settings of each method. Those of the published methods are as published."""

from dataclasses import replace

from ...models.detection.manifest import TaskName
from ...models.pretrained import MULTILINGUAL_ENCODER
from .bases import BERT, DEBERTA_XSMALL, MINILM, ROBERTA, XLM_ROBERTA
from .liquid import LiquidTuning
from .tuning import Tuning

_CHECKER_HACKER = Tuning(
    BERT, epochs=5, batch_size=16, learning_rate=5e-5, weight_decay=0.005, warm_up=0, mean_pooling=False
)
_SMALL = Tuning(MINILM, epochs=3, batch_size=16, learning_rate=1e-4, head_learning_rate=2e-3, frozen_layers=0)
_MULTILINGUAL = replace(_SMALL, base=MULTILINGUAL_ENCODER.source)

# Each member of a method's ensemble, by the name of its file.
TRANSFORMERS: dict[tuple[TaskName, str], dict[str, Tuning]] = {
    ("checkworthy", "default"): {"model": _SMALL},
    ("checkworthy", "bert-xlmr"): {
        "bert": _CHECKER_HACKER,
        "xlmr": replace(_CHECKER_HACKER, base=XLM_ROBERTA),
    },
    ("checkworthy", "multilingual"): {"model": _MULTILINGUAL},
    ("subjectivity", "multilingual"): {"model": _MULTILINGUAL},
    ("subjectivity", "default"): {"model": replace(_SMALL, base=DEBERTA_XSMALL, head_learning_rate=1e-3)},
    ("subjectivity", "roberta"): {
        "model": Tuning(ROBERTA, epochs=12, batch_size=64, learning_rate=5e-6, warm_up=0, mean_pooling=False)
    },
}

# Every other method, the default gate included.
STYLE = {
    "default": LiquidTuning("cfc"),
    "styleltc": LiquidTuning("ltc", learning_rate=0.015),
    "styleltc-cfc": LiquidTuning("cfc"),
    "logistic": LiquidTuning("logistic"),
}
