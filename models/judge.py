"""Whether a passage supports a claim, refutes it, or leaves it open."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from .adapters import PairClassifier, adapter_folder
from .entailment import EntailmentModel


class Chances(NamedTuple):
    supported: float
    refuted: float
    unverified: float


class Judge(Protocol):
    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[Chances]:
        """For each pair of passage and claim."""
        ...


class TrainedJudge:
    """The default entailment model with an adapter. Its chances are calibrated."""

    def __init__(self, threads: int | None = None, device: str = "cpu", adapter: str = "default") -> None:
        self._model = PairClassifier(adapter_folder("judge", adapter), threads, device)

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[Chances]:
        return [Chances(**each) for each in self._model.chances(pairs)]


class EntailmentJudge:
    """An entailment model that the user chose, as it is: the adapter fits no other."""

    def __init__(self, model: EntailmentModel) -> None:
        self._model = model

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[Chances]:
        return [
            Chances(each.entailment, each.contradiction, each.neutral) for each in self._model.infer(pairs)
        ]
