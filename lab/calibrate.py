"""Calibrates verdicts from passages, and scores them: `python -m claimstream.lab.calibrate DATA/verify`.

Each claim is read with the evidence that it brings, with retrieved evidence, and with its articles out of
the index, which teaches the curves what a near miss looks like. The shipped curves are overwritten.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..schemas import Label
from ..streams.resources import Resources
from ..streams.settings import load_settings
from ..verification.logistic import Curve
from ..verification.methods.entailment.calibration import SHIPPED, Calibration
from ..verification.methods.entailment.judgements import Judgement
from ..verification.methods.entailment.method import PassageEntailment
from ..verification.methods.multi_hop.method import MultiHop
from .labelled_cases import Batch, Part, batches, parser_for
from .logistic import fit_linear
from .progress import say

CLAIMS: dict[str, dict[Part, int]] = {
    "fever": {"fit": 1_200, "report": 600},
    "scifact": {"fit": 200, "report": 165},
    "feverous": {"fit": 150, "report": 150},
    "averitec": {"fit": 64, "report": 128},
}
# Higher ones add little precision. Calling a true claim false is the worse mistake.
THRESHOLDS: dict[Label, float] = {"supported": 0.8, "refuted": 0.85}
SIGNALS: dict[Label, tuple[str, ...]] = {
    "supported": ("odds", "length", "is_chain"),
    "refuted": ("odds", "is_negated", "is_exclusive", "has_rival", "has_firm_rival", "has_rival_quantity"),
}
_SETTLED = 0.997  # the model's probability from which one hop is taken to be enough, before there are curves


class Sample(NamedTuple):
    reading: Judgement
    label: str  # the claim's


class Outcome(NamedTuple):
    label: str
    verdict: str
    confidence: float


def samples_of(batch: Batch, resources: Resources) -> list[Sample]:
    cases = batch.cases(resources)
    readings = PassageEntailment(resources).read(cases)
    for row, case, each in zip(batch.rows, cases, readings, strict=True):
        is_settled = any(reading.obstacle is None and reading.probability >= _SETTLED for reading in each)
        if "num_hops" in row and not is_settled:  # chains are learnt from the set that has them
            [(chained, _)] = MultiHop(resources).read([case])
            each += chained
    return [Sample(r, row["label"]) for row, each in zip(batch.rows, readings, strict=True) for r in each]


def fit(samples: Sequence[Sample]) -> Calibration:
    return Calibration(curves={label: _curve(samples, label) for label in SIGNALS})


def _curve(samples: Sequence[Sample], label: Label) -> Curve:
    fitted = fit_linear(
        [
            ({name: getattr(reading.signals, name) for name in SIGNALS[label]}, right == label)
            for reading, right in samples
            if reading.label == label and reading.probability >= 0.5 and not reading.obstacle
        ]
    )
    return Curve(**dict(fitted), threshold=THRESHOLDS[label])


def outcomes_of(batch: Batch, resources: Resources) -> list[Outcome]:
    findings = resources.new_verifier("entailment,multi-hop").judge(batch.cases(resources))
    return [Outcome(row["label"], f.label, f.confidence) for row, f in zip(batch.rows, findings, strict=True)]


def summary(outcomes: Sequence[Outcome]) -> str:
    def share(flags: Sequence[bool]) -> str:
        return f"{sum(flags)}/{len(flags)}"

    decisive = [each for each in outcomes if each.verdict in SIGNALS]
    confidence = np.mean([each.confidence for each in decisive]) if decisive else 0.0
    return (
        f"decisive {len(decisive)}/{len(outcomes)}; "
        f"right {share([each.verdict == each.label for each in decisive])}; "
        f"mean confidence {confidence:.3f}; "
        f"decidable decided {share([o.verdict in SIGNALS for o in outcomes if o.label in SIGNALS])}; "
        f"true refuted {share([each.verdict == 'refuted' for each in outcomes if each.label == 'supported'])}"
    )


def _batches(
    data: Path, part: Part, homes: Path, limit: int | None
) -> Iterator[tuple[str, Batch, Resources]]:
    for name, most in CLAIMS.items():
        with Resources(load_settings(home=homes / name)) as resources:
            for batch in batches(data / name, part, min(limit or most[part], most[part]), resources):
                say(f"{part}: {name}, {batch.setting}, {len(batch.rows)} claims")
                yield name, batch, resources


def main() -> None:
    parser = parser_for(__doc__, CLAIMS)
    parser.add_argument("--score-only", action="store_true", help="leave the shipped curves as they are")
    parser.add_argument("--claims", type=int, metavar="N", help="at most so many of each set")
    asked = parser.parse_args()
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as homes:
        if not asked.score_only:
            fitting = _batches(asked.data, "fit", Path(homes), asked.claims)
            fitted = fit([each for _, batch, resources in fitting for each in samples_of(batch, resources)])
            SHIPPED.write_text(fitted.model_dump_json(indent=2) + "\n", encoding="utf-8")
        for name, batch, resources in _batches(asked.data, "report", Path(homes), asked.claims):
            outcomes[f"{name}, {batch.setting}"] += outcomes_of(batch, resources)
    for title, each in outcomes.items():
        sys.stdout.write(f"{title}: {summary(each)}\n")


if __name__ == "__main__":
    main()
