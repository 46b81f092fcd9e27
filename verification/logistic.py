"""Logistic regressions on named features, as the verdict methods ship them."""

import math
from collections.abc import Mapping

from ..schemas.base import Value

Features = dict[str, float]


class Linear(Value):
    weights: dict[str, float]
    bias: float

    def logit(self, features: Mapping[str, float]) -> float:
        return self.bias + sum(weight * features[name] for name, weight in self.weights.items())

    def chance(self, features: Mapping[str, float]) -> float:
        return 1 / (1 + math.exp(-self.logit(features)))


class Curve(Linear):
    threshold: float  # the confidence from which it decides
