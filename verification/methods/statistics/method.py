"""Verdicts from statistics: the figure is looked up in a table, and the arithmetic is shown."""

from collections import defaultdict
from collections.abc import Sequence

from ....evidence.statistics.search import cited
from ....evidence.statistics.series import Heading
from ....schemas import Claim, Label
from ....schemas.calculations import Calculation
from ....text.normalise import normalise
from ...dependencies import Dependencies
from ...finding import Case, Finding
from .catalogue import Catalogue
from .checking import Checked, check_claim

# The share of such verdicts that were right on the unseen claims of benchmarks/statistics, by the rule
# of succession.
CONFIDENCE: dict[Label, float] = {"supported": 0.99, "refuted": 0.97, "unverified": 0.0}
_OPENINGS = {
    "supported": "The figures agree.",
    "refuted": "The figures differ.",
    "unverified": "The nearest figures do not settle it.",
}
_OF_THE_PRESENT = "The claim is about the present, so it is held against the latest figure."
_MAX_OTHER_WORDS = 2  # more could make another claim, which the table does not support
_CONFIRMED = 0.9
_MAX_CELLS = 30


class Statistics:
    name = "statistics"

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._index = dependencies.index
        self._catalogue: tuple[str, Catalogue] | None = None

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        revision = self._index.revision()
        if self._catalogue is None or self._catalogue[0] != revision:
            headings, last = self._index.series.headings(), self._catalogue
            is_same = last is not None and last[1].headings == headings  # only passages have changed
            self._catalogue = (
                revision,
                last[1] if last and is_same else Catalogue(self._dependencies, headings),
            )
        return [_finding(case.claim, self._catalogue[1], self._dependencies) for case in cases]


def _finding(claim: Claim, catalogue: Catalogue, dependencies: Dependencies) -> Finding | None:
    checks, unread, rivals = check_claim(claim, catalogue)
    if not any(each.outcome for each in checks):
        return _undecided_between(rivals) if rivals else None
    checks = [
        each if _is_confirmed(claim, each, dependencies) else each._replace(outcome=None) for each in checks
    ]
    if refuting := [each for each in checks if each.fit == "far" and not each.proposition.is_doubtful]:
        return _explained("refuted", refuting[:1])
    needed = [each for each in checks if not each.proposition.is_incidental or each.fit == "far"]
    is_whole = len(unread) <= _MAX_OTHER_WORDS and not any(item.has("FIGURE") for item in unread)
    if needed and is_whole and all(each.fit == "agrees" for each in needed):
        return _explained("supported", needed)
    # The figures of a guess at the meaning would only mislead.
    shown = [
        each for each in checks if each.fit == "agrees" or (each.fit and not each.proposition.is_doubtful)
    ]
    shown.sort(key=lambda each: each.fit == "agrees")
    return _explained("unverified", shown[:1]) if shown else None


def _undecided_between(headings: Sequence[Heading]) -> Finding:
    explanation = f"More than one series could be meant: {'; '.join(each.title for each in headings)}."
    return Finding(
        "unverified", 0.0, Statistics.name, explanation, tuple(cited(each, each.title) for each in headings)
    )


def _is_confirmed(claim: Claim, checked: Checked, dependencies: Dependencies) -> bool:
    if not checked.outcome or not checked.to_confirm:
        return True
    return (
        dependencies.entailment.infer([(normalise(claim.text), checked.to_confirm)])[0].entailment
        >= _CONFIRMED
    )


def _explained(label: Label, checks: Sequence[Checked]) -> Finding:
    shown = [(each.measure.heading, each.outcome) for each in checks if each.outcome]
    steps: dict[Heading, list[str]] = defaultdict(list)
    for heading, outcome in shown:
        steps[heading] += outcome.working.split("; ")
    workings = {heading: "; ".join(dict.fromkeys(each)) for heading, each in steps.items()}
    sentences = [
        f"{' in '.join(filter(None, (heading.title, heading.publisher)))}: {working}."
        for heading, working in workings.items()
    ]
    if any(outcome.latest for _, outcome in shown):
        sentences.append(_OF_THE_PRESENT)
    cells = tuple(dict.fromkeys(cell for _, outcome in shown for cell in outcome.cells))[-_MAX_CELLS:]
    return Finding(
        label,
        CONFIDENCE[label],
        Statistics.name,
        " ".join([_OPENINGS[label], *sentences]),
        tuple(cited(heading, f"{working}.") for heading, working in workings.items()),
        workings={"calculation": Calculation(cells=cells, working="; ".join(workings.values()))},
    )
