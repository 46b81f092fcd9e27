"""Scores Q2FC against plain entailment: `python -m claimstream.lab.q2fc.compare DATA/verify`.

The claims are those of FEVER, FEVEROUS and AVeriTeC that have a quantity and that nothing was fitted on.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...streams.resources import Resources
from ...verification.finding import Method
from ...verification.methods.entailment.method import PassageEntailment
from ...verification.methods.q2fc.method import Q2fc
from ...verification.methods.q2fc.parts import Part
from ...verification.methods.q2fc.questions import Questioner
from ..labelled_cases import LabelledCase, parser_for
from ..metrics import RESAMPLES, f1
from ..progress import track
from .samples import SETS, opened, quantity_cases

_DECISIVE = ("supported", "refuted")
_FEWEST_CLAIMS = 5
Labels = NDArray[np.str_]


class Uncontrolled(Questioner):
    """T5 is not told which quantity to ask for, and no reward chooses among its questions."""

    def ask(self, part: Part) -> str:
        return self.writer.write(f"Generate a question about this text: {part.clause.text}")[0]


def predictions(cases: Sequence[LabelledCase], resources: Resources) -> dict[str, Labels]:
    def labels(method: Method) -> Labels:
        findings = (method.decide([each.case])[0] for each in track(cases, method.name))
        return np.array([finding.label if finding else "unverified" for finding in findings])

    plain, alone = labels(PassageEntailment(resources)), labels(Q2fc(resources))
    uncontrolled = labels(Q2fc(resources, Uncontrolled(resources)))
    return {
        "entailment": plain,
        "q2fc": np.where(alone == "unverified", plain, alone),
        "uncontrolled": np.where(uncontrolled == "unverified", plain, uncontrolled),
        "q2fc after entailment": np.where(plain == "unverified", alone, plain),
        "questions alone": alone,
        "uncontrolled alone": uncontrolled,
    }


def macro_f1(right: Labels, given: Labels) -> float:
    """Over those of the three main labels that the claims have: FEVEROUS has no `unverified`."""
    scores = [f1(right, given, label) for label in (*_DECISIVE, "unverified") if label in right]
    return sum(scores) / max(1, len(scores))


def report(cases: Sequence[LabelledCase], given: dict[str, Labels], resources: Resources) -> Iterator[str]:
    right = np.array([each.label for each in cases])
    present = np.array([each.setting != "removed" for each in cases])
    found = resources.quantity_finder.find([each.case.claim.text for each in cases])
    groups = {"all": present} | {name: present & [each.source == name for each in cases] for name in SETS}
    for kind, _ in Counter(quantity.kind for own in found for quantity in own).most_common():
        groups[kind] = present & [any(quantity.kind == kind for quantity in own) for own in found]
    yield f"Macro-F1 | claims | majority | {' | '.join(given)} | gain of q2fc (95% interval)"
    for name, rows in groups.items():
        if rows.sum() >= _FEWEST_CLAIMS:
            majority = np.full(len(right), Counter(right[rows & (right != "disputed")]).most_common(1)[0][0])
            scores = [f"{macro_f1(right[rows], labels[rows]):.3f}" for labels in (majority, *given.values())]
            gain = _gain(right[rows], given["entailment"][rows], given["q2fc"][rows])
            yield f"{name} | {rows.sum()} | {' | '.join(scores)} | {gain}"
    yield "\nMethod | decisive and right | true claims refuted | decided without their evidence"
    for name, labels in given.items():
        decided = np.isin(labels, _DECISIVE)
        shares = (
            (right == labels)[decided & present],
            (labels == "refuted")[right == "supported"],
            decided[~present],
        )
        yield " | ".join([name, *(f"{share.sum()} of {len(share)}" for share in shares)])


def _gain(right: Labels, before: Labels, after: Labels) -> str:
    draws = np.random.default_rng(0).integers(len(right), size=(RESAMPLES, len(right)))
    gains = [macro_f1(right[rows], after[rows]) - macro_f1(right[rows], before[rows]) for rows in draws]
    low, high = np.percentile(gains, [2.5, 97.5])
    return f"{macro_f1(right, after) - macro_f1(right, before):+.3f} ({low:+.3f} to {high:+.3f})"


def main(data: Path) -> None:
    cases = quantity_cases(data, "report")
    with opened() as resources:
        sys.stdout.writelines(f"{line}\n" for line in report(cases, predictions(cases, resources), resources))


if __name__ == "__main__":
    main(parser_for(__doc__, SETS).parse_args().data)
