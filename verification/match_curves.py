"""The fitted weights of the fact-check match: `python -m benchmarks.matching.fit DATA HOME` writes them."""

from functools import cache
from pathlib import Path
from typing import Literal

from ..schemas.base import Value
from .logistic import Linear

SHIPPED = Path(__file__).with_name("match_curves.json")


class MatchCurves(Value):
    version: Literal[1] = 1
    ranking: Linear  # the odds that a fact-check is the post's own, against its having none
    reranking: Linear  # the same, with the cross-encoder's score
    asserting: Linear  # the odds that the post asserts the checked claim


@cache
def shipped_curves() -> MatchCurves:
    return MatchCurves.model_validate_json(SHIPPED.read_bytes())
