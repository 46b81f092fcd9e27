"""A cheap gate discards plain chatter, and a small transformer scores the rest."""

import math
from collections.abc import Sequence

from ..claims.known_claims import KnownClaims
from ..schemas import Claim, Topic
from .filtering import Cut, Objection, pass_or_drop
from .stage import Routed

NAME = "checkworthiness"


class Checkworthiness:
    def __init__(self, gate: Cut, model: Cut, known: KnownClaims) -> None:
        self._gate = gate
        self._model = model
        self._known = known

    def process(self, records: Sequence[Claim]) -> list[Routed]:
        gated = list(zip(records, self._gate.best_scores(records), strict=True))
        scores = iter(
            self._model.best_scores([claim for claim, score in gated if score >= self._gate.threshold])
        )
        judged: list[tuple[Claim, Objection | None]] = []
        for claim, gate_score in gated:
            overlap = _least_overlap(gate_score)
            if gate_score < self._gate.threshold:
                judged.append((claim, Objection("chatter", gate_score, self._gate.threshold, overlap)))
            else:
                score, threshold = next(scores), self._model.threshold
                objection = (
                    Objection("not-checkworthy", score, threshold, overlap) if score < threshold else None
                )
                judged.append((claim.model_copy(update={"checkworthiness": score}), objection))
        return pass_or_drop(NAME, Topic.CHECKWORTHY, judged, self._known)


def _least_overlap(gate_score: float) -> float:
    """The surer the gate, the more words it takes. Set on train tweets, to lose 5 in 1,000 checked ones."""
    return 1.13 - 0.2 * math.log(min(gate_score, 0.2) + 0.001)
