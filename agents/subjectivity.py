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
        """A score that came with the claim stands."""
        unscored = [claim for claim in records if claim.subjectivity is None and not _always_passes(claim)]
        scores = dict(zip(unscored, self._model.scores(unscored), strict=True))
        judged = [self._judged(claim, scores.get(claim, claim.subjectivity)) for claim in records]
        return pass_or_drop(NAME, Topic.OBJECTIVE, judged, self._known)

    def _judged(self, claim: Claim, score: float | None) -> tuple[Claim, Objection | None]:
        threshold = self._model.threshold_for(claim)
        objection = None
        if score is not None and score >= threshold and not _always_passes(claim):
            objection = Objection("opinion", score, threshold)
        return claim.model_copy(update={"subjectivity": score}), objection


def _always_passes(claim: Claim) -> bool:
    return claim.resembles_fact_check or bool(_FIGURE.search(normalise(claim.text)))
