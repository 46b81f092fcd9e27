"""How a claim stands to a fact-check."""

from typing import Literal

from .base import Value

Stance = Literal["asserts", "denies", "discusses"]
Aspect = Literal["figure", "period", "place", "subject", "claimant", "polarity", "stance"]


class Comparison(Value):
    aspect: Aspect
    agrees: bool
    detail: str


class Match(Value):
    evidence_id: str
    relation: Literal["same", "denies", "related"]
    diff: tuple[Comparison, ...] = ()
