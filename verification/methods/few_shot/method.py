"""Few-shot verdicts: a claim and its closest passage take the class of the examples that they lie nearest."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from ....claims.standalone import missing_context, standalone
from ....schemas import Evidence, Label, SetupError
from ...dependencies import Dependencies
from ...finding import Case, Finding
from .class_vectors import ClassVectors
from .examples import NAME, Example, Examples, closest_passage

PROVEN = 0.95
_LIKE = 40  # the guesses that a confidence is counted from


class FewShot:
    """The published method: it always answers."""

    name = NAME

    def __init__(self, dependencies: Dependencies) -> None:
        self._examples = Examples(dependencies)
        self._fitted_revision = ""
        self._fit: _Fit | None = None

    def catch_up(self) -> str:
        if (revision := self._examples.revision()) != self._fitted_revision:
            examples = self._examples.all()
            sizes = Counter(example.label for example in examples)
            usable = [example for example in examples if sizes[example.label] > 1]
            self._fit = _Fit(usable) if len({example.label for example in usable}) > 1 else None
            self._fitted_revision = revision
        return revision

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        if (fit := self._fit) is None:
            raise SetupError(
                "The few-shot method needs two examples of each of two verdicts. Give them with "
                "`claimstream feedback`, or `claimstream lab train verdict FILE --method few-shot`."
            )
        return self._findings(cases, fit, fit.all_examples)

    def _findings(self, cases: Sequence[Case], fit: "_Fit", trial: "_Trial") -> list[Finding | None]:
        findings: list[Finding | None] = []
        for case in cases:
            if (passage := _passage_to_read(case)) is None:
                findings.append(None)
                continue
            ((label, margin),) = fit.classes.nearest(self._examples.vectors([(case.claim, passage)]))
            explanation = f"With this passage, the claim lies nearest to the examples marked {label}."
            findings.append(
                Finding(label, trial.confidence(label, margin), self.name, explanation, (passage,))
            )
        return findings


class ProvenFewShot(FewShot):
    """Answers only where the examples show that it settles, and rightly, what the other methods left open."""

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        fit = self._fit
        if fit is None or not fit.open_examples.proves_any:
            return [None] * len(cases)
        return [
            finding if finding and finding.label != "unverified" and finding.confidence >= PROVEN else None
            for finding in self._findings(cases, fit, fit.open_examples)
        ]


class _Fit:
    def __init__(self, examples: Sequence[Example]) -> None:
        self.classes = ClassVectors([each.vector for each in examples], [each.label for each in examples])
        guessed = list(zip(examples, self.classes.each_left_out(), strict=True))
        self.all_examples = _Trial(guessed)
        self.open_examples = _Trial([(example, guess) for example, guess in guessed if example.was_open])


class _Trial:
    """How each example fared when it was left out."""

    def __init__(self, guessed: Sequence[tuple[Example, tuple[Label, float]]]) -> None:
        self._outcomes = [(label, margin, label == example.label) for example, (label, margin) in guessed]

    def confidence(self, label: Label, margin: float) -> float:
        """The share right of like guesses: those of this class with the nearest margins.

        It is counted with one more right and one more wrong, so that few examples prove nothing.
        """
        like = sorted((abs(m - margin), right) for name, m, right in self._outcomes if name == label)[:_LIKE]
        return (sum(right for _, right in like) + 1) / (len(like) + 2)

    @cached_property
    def proves_any(self) -> bool:
        return any(
            label != "unverified" and self.confidence(label, margin) >= PROVEN
            for label, margin, _ in self._outcomes
        )


def _passage_to_read(case: Case) -> Evidence | None:
    passage = closest_passage(case)
    return None if passage is None or missing_context(standalone(case.claim)) else passage
