"""What a verdict method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from ..evidence.index import Entry
from ..evidence.retrieval import Hit
from ..schemas import Claim, Evidence, Label
from ..schemas.verdicts import Review

MAX_EVIDENCE = 5


@dataclass(frozen=True)
class Case:
    """A claim with its leads, best first. A hit's cosine is to the claim's own sentence."""

    claim: Claim
    fact_checks: Sequence[Hit]
    passages: Sequence[Hit]
    brought: Sequence[Entry] | None = None  # if the claim came with its evidence: no method may then search


@dataclass(frozen=True)
class Finding:
    label: Label
    confidence: float
    method: str
    explanation: str
    evidence: tuple[Evidence, ...] = ()
    workings: Mapping[str, Any] = field(default_factory=dict)  # the verdict's fields that show how
    review: Review | None = None
    rules_out: Label | None = None  # a label that no later method may give
    is_asserted: bool = False  # the method itself has made sure that the post asserts the claim
    is_final: bool = False  # an `unverified` that no later method may overrule


@runtime_checkable
class Learning(Protocol):
    """A method whose findings can change though the evidence has not."""

    def catch_up(self) -> str:
        """Take in what is new, which `decide` does not look for. Returns the revision of what is known."""
        ...


class Method(Protocol):
    name: str

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        """For each case a verdict, or an `unverified` that says what stood in the way, or nothing to say."""
        ...
