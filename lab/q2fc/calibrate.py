"""Fits Q2FC's confidence: `python -m claimstream.lab.q2fc.calibrate DATA/verify`.

Each claim is met with its evidence in the index, and again with its articles taken out. The shipped curves
are overwritten.
"""

from collections.abc import Sequence
from pathlib import Path

from ...schemas import Label
from ...streams.resources import Resources
from ...verification.logistic import Curve
from ...verification.methods.q2fc.confidence import SHIPPED, Confidence
from ...verification.methods.q2fc.inquiry import Inquirer
from ...verification.methods.q2fc.questions import Questioner
from ...verification.methods.q2fc.weighing import Weight, weigh
from ..labelled_cases import LabelledCase, parser_for
from ..logistic import fit_linear
from ..progress import track
from .samples import SETS, opened, quantity_cases

THRESHOLDS: dict[Label, float] = {"supported": 0.85, "refuted": 0.85}


def fit(weighed: Sequence[tuple[LabelledCase, Weight]]) -> Confidence:
    curves = {}
    for label, threshold in THRESHOLDS.items():
        samples = [
            (weight.features, each.label == label)
            for each, weight in weighed
            if weight.label == label and not weight.obstacle
        ]
        curves[label] = Curve(**dict(fit_linear(samples, penalty=2)), threshold=threshold)
    return Confidence(curves=curves)


def weighed_cases(cases: Sequence[LabelledCase], resources: Resources) -> list[tuple[LabelledCase, Weight]]:
    inquirer = Inquirer(resources, Questioner(resources))
    inquiries = ((each, inquirer.inquire(each.case)) for each in track(cases, "Asking"))
    return [
        (each, weight) for each, found in inquiries if found for weight in weigh(found, resources.entailment)
    ]


def main(data: Path) -> None:
    with opened() as resources:
        confidence = fit(weighed_cases(quantity_cases(data, "fit"), resources))
    SHIPPED.write_text(confidence.model_dump_json(indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(parser_for(__doc__, SETS).parse_args().data)
