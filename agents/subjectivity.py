"""Drops confident, pure opinion. A loaded sentence that states a figure is still a claim."""

import re
from collections.abc import Sequence

from ..claims.known_claims import KnownClaims
from ..schemas import Claim, Topic
from ..text.normalise import normalise
from .filtering import Cut, Objection, pass_or_drop
from .stage import Routed

NAME = "subjectivity"
_FIGURE = re.compile(
    r"(?<![\w-])\d"
    r"|\b(?:hundred|thousand|[mb]illion|trillion|per ?cent|half|twice|doubled?|tripled?|halved)s?\b",
    re.IGNORECASE,
)


class Subjectivity:
    def __init__(self, model: Cut, known: KnownClaims) -> None:
        self._model = model
        self._known = known

    def process(self, records: Sequence[Claim]) -> list[Routed]:
        droppable = [claim for claim in records if not _passes_unscored(claim)]
        scores = dict(zip(droppable, self._model.scores(droppable), strict=True))
        judged = [self._judged(claim, scores.get(claim)) for claim in records]
        return pass_or_drop(NAME, Topic.OBJECTIVE, judged, self._known)

    def _judged(self, claim: Claim, score: float | None) -> tuple[Claim, Objection | None]:
        threshold = self._model.threshold
        objection = (
            Objection("opinion", score, threshold) if score is not None and score >= threshold else None
        )
        return claim.model_copy(update={"subjectivity": score}), objection


def _passes_unscored(claim: Claim) -> bool:
    return claim.resembles_fact_check or bool(_FIGURE.search(normalise(claim.text)))
