"""What the two filters share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..claims.known_claims import KnownClaims
from ..schemas import Claim, Topic
from .stage import Routed, receipt

_AFTER_A_LABEL = re.compile(r"\W*(?:[\w'’]+ ){0,3}\w+: +((?:\S+\s+){2}\S.*)", re.DOTALL)


class Scorer(Protocol):
    def scores(self, texts: Sequence[str], /) -> NDArray[np.floating]: ...


@dataclass(frozen=True)
class Cut:
    """A model, and the score at which it divides sentences. Another language may have its own of both."""

    model: Scorer
    threshold: float
    languages: Mapping[str, "Cut"] = field(default_factory=dict)

    def threshold_for(self, claim: Claim) -> float:
        return self.languages.get(claim.lang, self).threshold

    def scores(self, claims: Sequence[Claim]) -> list[float]:
        return self._scores([(claim.text, claim.lang) for claim in claims])

    def best_scores(self, claims: Sequence[Claim]) -> list[float]:
        """A label such as "Quiz tip:" makes a claim look like chatter, so it gets a second try without."""
        scores = self.scores(claims)
        unlabelled = {
            number: (found[1], claim.lang)
            for number, claim in enumerate(claims)
            if scores[number] < self.threshold_for(claim) and (found := _AFTER_A_LABEL.match(claim.text))
        }
        for number, score in zip(unlabelled, self._scores(list(unlabelled.values())), strict=True):
            scores[number] = max(scores[number], score)
        return scores

    def _scores(self, texts: Sequence[tuple[str, str]]) -> list[float]:
        models = [self.languages.get(lang, self).model for _, lang in texts]
        scores = {}
        for model in dict.fromkeys(models):
            own = [text for (text, _), each in zip(texts, models, strict=True) if each is model]
            scores[model] = iter(model.scores(own).tolist())
        return [round(next(scores[model]), 4) for model in models]


class Objection(NamedTuple):
    reason: str
    score: float
    threshold: float
    least_overlap: float = 0.0  # in words, with a checked claim, for resemblance to be looked into


def pass_or_drop(
    stage: str, onward: Topic, judged: Sequence[tuple[Claim, Objection | None]], known: KnownClaims
) -> list[Routed]:
    """Drop each claim that has an objection, unless it resembles a fact-check."""
    doubted = [claim for claim, objection in judged if objection]
    resembles = iter(known.resembled_by(doubted, [each.least_overlap for _, each in judged if each]))
    outputs = []
    for claim, objection in judged:
        if objection is None:
            outputs.append(Routed(onward, claim))
        elif next(resembles):
            outputs.append(Routed(onward, claim.model_copy(update={"resembles_fact_check": True})))
        else:
            outputs.append(receipt(claim, stage, objection.reason, objection.score, objection.threshold))
    return outputs
