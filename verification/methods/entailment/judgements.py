"""What a premise says of a claim: the entailment model's opinion, and what stands in its way."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ....claims.statements import Statement, day_of
from ....models.entailment import Inference
from ....schemas import Evidence, Label
from ...dependencies import Dependencies
from .premises import Premise, document_of
from .relevance import Contrast, against_refutation, against_support, corrections, has_firm_rival, renamings

_EXCLUSIVE = re.compile(r"\b(?:only|solely|exclusively|strictly|always|entirely|completely)\b", re.IGNORECASE)
_SUREST = 1e-5
_FEWEST_WORDS, _MOST_WORDS = 5, 20
_WORTH_TESTING = 0.8  # a less likely reading is below the threshold anyway


class Signals(NamedTuple):
    """What confidence is fitted on."""

    odds: float  # the log of the model's, for this label
    length: float  # the log of the claim's words: a long claim is seldom entailed by chance
    is_negated: bool  # the claim, or the premise, but not both
    is_exclusive: bool  # "only": one counter-example refutes it
    has_rival: bool  # the premise has another name, date or figure
    has_firm_rival: bool
    has_rival_quantity: bool
    is_chain: bool  # of several documents


@dataclass(frozen=True)
class Judgement:
    passages: tuple[Evidence, ...]
    label: Label  # supported or refuted, whichever is likelier
    probability: float  # the model's, of that label
    signals: Signals
    obstacle: str | None


def read(premises: Sequence[Sequence[Premise]], dependencies: Dependencies) -> list[list[Judgement]]:
    """A reading for each of each claim's premises."""
    if not (flat := [premise for each in premises for premise in each]):
        return [[] for _ in premises]
    reader = dependencies.statement_reader
    saids = reader.read([(premise.hypothesis, premise.claim.day) for premise in flat])
    evidence = reader.read([(premise.text, day_of(premise.passages[0].date)) for premise in flat])
    inferences = dependencies.entailment.infer([(premise.text, premise.hypothesis) for premise in flat])
    readings = (_reading(*each, dependencies) for each in zip(flat, saids, evidence, inferences, strict=True))
    return [list(islice(readings, len(each))) for each in premises]


def _reading(
    premise: Premise, said: Statement, evidence: Statement, inference: Inference, dependencies: Dependencies
) -> Judgement:
    probability = max(inference.entailment, inference.contradiction)
    contrast = Contrast.between(said, evidence)
    signals = Signals(
        math.log(max(probability, _SUREST) / max(1 - probability, _SUREST)),
        math.log(min(max(len(said.words), _FEWEST_WORDS), _MOST_WORDS)),
        contrast.polarity,
        bool(_EXCLUSIVE.search(said.text)) and not _EXCLUSIVE.search(evidence.text),
        bool(contrast.names or contrast.dates or contrast.figures),
        has_firm_rival(said, evidence),
        bool(contrast.dates or contrast.figures),
        len(set(map(document_of, premise.passages))) > 1,
    )
    if inference.entailment >= inference.contradiction:
        obstacle = against_support(said, evidence)
        if obstacle is None and probability >= _WORTH_TESTING and _is_presupposed(premise, dependencies):
            obstacle = "only its question says so"
        return Judgement(premise.passages, "supported", probability, signals, obstacle)
    obstacle = against_refutation(said, evidence, premise.claim.place)
    if obstacle is None and probability >= _WORTH_TESTING:
        obstacle = _unconfirmed(said, evidence, signals, dependencies)
    return Judgement(premise.passages, "refuted", probability, signals, obstacle)


def _is_presupposed(premise: Premise, dependencies: Dependencies) -> bool:
    """The model takes "Why did the mayor ban cars?" for proof that the mayor did."""
    titles = dict.fromkeys(passage.title.strip() for passage in premise.passages)
    if not (questions := " ".join(title for title in titles if title.endswith("?"))):
        return False
    answers = " ".join(passage.text for passage in premise.passages)
    asked, answered = dependencies.entailment.infer(
        [(questions, premise.hypothesis), (answers, premise.hypothesis)]
    )
    return asked.entailment >= 0.5 > answered.entailment


def _unconfirmed(
    said: Statement, evidence: Statement, signals: Signals, dependencies: Dependencies
) -> str | None:
    """With the evidence's own figure, date or name put in, the claim has to be confirmed."""

    def is_any_confirmed(texts: Sequence[str]) -> bool:
        return any(
            dependencies.entailment.infer([(evidence.text, text)])[0].entailment >= 0.5 for text in texts
        )

    if texts := corrections(said, evidence):
        return None if is_any_confirmed(texts) else "its figure or date may be of something else"
    if signals.is_negated or signals.is_exclusive:
        return None
    if said.names_missing_from(evidence):
        is_confirmed = is_any_confirmed(renamings(said, evidence))
        return None if is_confirmed else "the name that it has may be of something else"
    return "the chain may have led to something else" if signals.is_chain else None
