"""Gives each verdict its narrative. Retractions pass through, so that they keep their place in line."""

from collections.abc import Sequence

from ..claims.narratives.keeper import Keeper
from ..schemas import Retraction, Topic, Verdict
from .stage import Routed

NAME = "narratives"


class Narratives:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper

    def process(self, records: Sequence[Verdict | Retraction]) -> list[Routed]:
        placed = iter(self._keeper.placed([each for each in records if isinstance(each, Verdict)]))
        return [
            Routed(Topic.GROUPED, next(placed) if isinstance(each, Verdict) else each) for each in records
        ]
