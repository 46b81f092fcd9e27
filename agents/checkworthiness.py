"""A cheap gate discards plain chatter, and a small transformer scores the rest."""

import math
from collections.abc import Sequence

from ..claims.known_claims import KnownClaims
from ..schemas import Claim, Topic
from ..text.languages import ENGLISH
from .filtering import Cut, Objection, pass_or_drop
from .stage import Routed

NAME = "checkworthiness"


class Checkworthiness:
    def __init__(self, gate: Cut, model: Cut, known: KnownClaims, subjectivity: Cut | None = None) -> None:
        """`subjectivity` is given where it is a head of the same model, and so costs nothing here."""
        self._gate, self._model, self._subjectivity = gate, model, subjectivity
        self._known = known

    def process(self, records: Sequence[Claim]) -> list[Routed]:
        # The gate knows only English.
        in_english = iter(self._gate.best_scores([claim for claim in records if claim.lang == ENGLISH]))
        gated = [(claim, next(in_english) if claim.lang == ENGLISH else math.inf) for claim in records]
        scored = iter(self._scored([claim for claim, score in gated if score >= self._gate.threshold]))
        judged: list[tuple[Claim, Objection | None]] = []
        for claim, gate_score in gated:
            overlap = _least_overlap(gate_score)
            if gate_score < self._gate.threshold:
                judged.append((claim, Objection("chatter", gate_score, self._gate.threshold, overlap)))
            else:
                claim = next(scored)
                score, threshold = claim.checkworthiness or 0.0, self._model.threshold_for(claim)
                judged.append(
                    (
                        claim,
                        Objection("not-checkworthy", score, threshold, overlap)
                        if score < threshold
                        else None,
                    )
                )
        return pass_or_drop(NAME, Topic.CHECKWORTHY, judged, self._known)

    def _scored(self, claims: Sequence[Claim]) -> list[Claim]:
        worth = self._model.best_scores(claims)
        opinion = self._subjectivity.scores(claims) if self._subjectivity else [None] * len(claims)
        return [
            claim.model_copy(update={"checkworthiness": first, "subjectivity": second})
            for claim, first, second in zip(claims, worth, opinion, strict=True)
        ]


def _least_overlap(gate_score: float) -> float:
    """The surer the gate, the more words it takes. Set on train tweets, to lose 5 in 1,000 checked ones."""
    return 1.13 - 0.2 * math.log(min(gate_score, 0.2) + 0.001)
