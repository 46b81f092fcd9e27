"""Turns a reading into the chance that its verdict is right."""

from functools import cache
from pathlib import Path
from typing import Literal, Self

from ....schemas import Label
from ....schemas.base import Value
from ...logistic import Curve
from .judgements import Judgement

SHIPPED = Path(__file__).with_name("calibration.json")
# For a refutation by a rival place, date, figure or office-holder: near it, these refuted no true claim.
_FIRM_THRESHOLD = 0.75


class Calibration(Value):
    version: Literal[1] = 1
    curves: dict[Label, Curve]

    @classmethod
    @cache
    def shipped(cls) -> Self:
        return cls.model_validate_json(SHIPPED.read_bytes())

    def confidence(self, reading: Judgement) -> float:
        fitted = self.curves[reading.label].chance(reading.signals._asdict())
        return min(fitted, reading.probability)  # closeness alone is no reason to be sure

    def threshold(self, reading: Judgement) -> float:
        is_firm = reading.label == "refuted" and reading.signals.has_firm_rival
        return _FIRM_THRESHOLD if is_firm else self.curves[reading.label].threshold
