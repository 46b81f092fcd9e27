"""What a premise says of a claim: the judge reads the words, and code compares the numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ....claims.statements import Statement, day_of
from ....models.judge import Chances
from ....schemas import Label
from ...dependencies import Dependencies
from .premises import Premise
from .quantities import Counterpart, against_support, agreeing, counterparts, other_place, other_time

LIKELY = 0.5
# Chosen on pairs held back from training. Calling a true claim false is the worse mistake.
THRESHOLDS: dict[Label, float] = {"supported": 0.8, "refuted": 0.85}
_MOST_TRIED = 4


@dataclass(frozen=True)
class Judgement:
    premise: Premise
    label: Label  # supported or refuted, whichever is likelier
    confidence: float
    obstacle: str | None = None  # why it may not decide, whatever the judge thinks
    compared: tuple[Counterpart, ...] = ()  # the quantities that agree, or the one that differs

    @property
    def decides(self) -> bool:
        return not self.obstacle and self.confidence >= THRESHOLDS[self.label]


def judged(premises: Sequence[Sequence[Premise]], dependencies: Dependencies) -> list[list[Judgement]]:
    """A judgement for each of each claim's premises."""
    if not (flat := [premise for each in premises for premise in each]):
        return [[] for _ in premises]
    chances = dependencies.judge.chances([(premise.text, premise.hypothesis) for premise in flat])
    judgements = (_judgement(*each, dependencies) for each in zip(flat, chances, strict=True))
    return [list(islice(judgements, len(each))) for each in premises]


def _judgement(premise: Premise, chances: Chances, dependencies: Dependencies) -> Judgement:
    label: Label = "supported" if chances.supported >= chances.refuted else "refuted"
    judgement = Judgement(premise, label, max(chances.supported, chances.refuted))
    if judgement.confidence < LIKELY:
        return judgement
    said, passage = dependencies.statement_reader.read(
        [(premise.hypothesis, premise.claim.day), (premise.text, day_of(premise.passages[0].date))]
    )
    if label == "supported" and _is_presupposed(premise, dependencies):
        return replace(judgement, obstacle="only its question says so")
    if label == "supported":
        return _support(judgement, said, passage)
    return _refutation(judgement, said, passage, dependencies)


def _is_presupposed(premise: Premise, dependencies: Dependencies) -> bool:
    """The judge may take the title "Why did the mayor ban cars?" for proof that the mayor did."""
    titles = dict.fromkeys(passage.title.strip() for passage in premise.passages)
    if not (questions := " ".join(title for title in titles if title.endswith("?"))):
        return False
    answers = " ".join(passage.text for passage in premise.passages)
    asked, answered = dependencies.judge.chances(
        [(text, premise.hypothesis) for text in (questions, answers)]
    )
    return asked.supported >= LIKELY > answered.supported


def _support(judgement: Judgement, said: Statement, passage: Statement) -> Judgement:
    compared = () if said.is_negated else tuple(agreeing(said, passage))
    return replace(judgement, obstacle=against_support(said, passage), compared=compared)


def _refutation(
    judgement: Judgement, said: Statement, passage: Statement, dependencies: Dependencies
) -> Judgement:
    """Each of the passage's figures is put into the claim. The one that is then supported is the one meant.

    Whether that figure really differs from the claim's is a matter of arithmetic, which the judge is poor at.
    """
    if said.is_negated:
        return judgement
    options = [counterparts(stated, said, passage) for stated in (*said.figures, *said.dates)]
    unmatched = [each for each in options if each and all(option.differs for option in each)]
    for counterpart in _worth_trying(options, unmatched):
        [chances] = dependencies.judge.chances([(passage.text, counterpart.put_in(said.text))])
        if chances.supported < LIKELY:
            continue
        stated, given = counterpart
        if counterpart.agrees:
            return _support(Judgement(judgement.premise, "supported", chances.supported), said, passage)
        if not counterpart.differs:
            return replace(judgement, obstacle=f"it gives {given.text}, which is near {stated.text}")
        obstacle = None if stated.kind == "date" else _other_setting(counterpart, judgement, said, passage)
        return replace(judgement, obstacle=obstacle, compared=(counterpart,))
    if unmatched:
        return replace(judgement, obstacle=f"its {unmatched[0][0].given.text} may be of something else")
    return judgement


def _worth_trying(
    options: Sequence[Sequence[Counterpart]], unmatched: Sequence[Sequence[Counterpart]]
) -> list[Counterpart]:
    """First what would clear the claim, then what would correct it."""
    others = [option for each in options for option in each if not option.is_repeated]
    near = [option for option in others if not option.differs and option.stated.kind != "date"]
    ordered = (*near, *(option for each in unmatched for option in each), *(o for o in others if o.differs))
    return list({(each.stated.start, each.given.text): each for each in ordered}.values())[:_MOST_TRIED]


def _other_setting(
    counterpart: Counterpart, judgement: Judgement, said: Statement, passage: Statement
) -> str | None:
    place = judgement.premise.claim.place
    return other_time(counterpart, said, passage) or other_place(counterpart.given, said, passage, place)
