"""Reads each claim's figures and dates, and sends it to the verifier of its kind."""

from collections.abc import Sequence

from ..schemas import Claim, Topic
from ..text.quantities import QuantityFinder, quantities_in
from .stage import Routed

NAME = "quantities"


class Quantities:
    def __init__(self, finder: QuantityFinder) -> None:
        self._finder = finder

    def process(self, records: Sequence[Claim]) -> list[Routed]:
        return [
            Routed(Topic.QUANTITATIVE if claim.quantities else Topic.QUALITATIVE, claim)
            for claim in self.annotate(records)
        ]

    def annotate(self, claims: Sequence[Claim]) -> list[Claim]:
        texts, days = [claim.text for claim in claims], [claim.day for claim in claims]
        found = quantities_in(texts, days, [claim.lang for claim in claims], self._finder)
        return [
            claim.model_copy(update={"quantities": quantities})
            for claim, quantities in zip(claims, found, strict=True)
        ]
