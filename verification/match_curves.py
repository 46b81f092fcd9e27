"""The fitted weights of the fact-checks' ranking: `python -m benchmarks.matching.fit_ranking` writes them."""

from functools import cache
from pathlib import Path
from typing import Literal

from ..schemas.base import Value
from .logistic import Linear

SHIPPED = Path(__file__).with_name("match_curves.json")
MULTILINGUAL = Path(__file__).with_name("multilingual_curves.json")  # from `fit_multilingual` beside it


class MatchCurves(Value):
    version: Literal[1] = 1
    ranking: Linear  # the odds that a fact-check is the post's own, against its having none
    reranking: Linear  # the same, with the cross-encoder's score


@cache
def shipped_curves() -> MatchCurves:
    return MatchCurves.model_validate_json(SHIPPED.read_bytes())


class MultilingualCurves(Value):
    version: Literal[1] = 1
    within: Linear  # the same odds, for a post and a fact-check in one language that is not English
    across: Linear  # and in two languages


@cache
def multilingual_curves() -> MultilingualCurves:
    return MultilingualCurves.model_validate_json(MULTILINGUAL.read_bytes())
