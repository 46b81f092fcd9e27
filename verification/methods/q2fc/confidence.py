"""The chance that a verdict by Q2FC is right, from curves fitted on claims with retrieved evidence."""

from pathlib import Path
from typing import Literal, Self

from ....schemas import Label
from ....schemas.base import Value
from ...logistic import Curve
from .weighing import Weight

SHIPPED = Path(__file__).with_name("confidence.json")


class Confidence(Value):
    version: Literal[1] = 1
    curves: dict[Label, Curve]

    @classmethod
    def shipped(cls) -> Self:
        return cls.model_validate_json(SHIPPED.read_bytes())

    def of(self, weight: Weight) -> float:
        return min(self.curves[weight.label].chance(weight.features), weight.probability)

    def decides(self, weight: Weight) -> bool:
        return not weight.obstacle and self.of(weight) >= self.curves[weight.label].threshold
