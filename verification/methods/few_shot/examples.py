"""The desk's own examples: a claim, its closest passage and a person's verdict, kept as a vector."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ....claims.standalone import standalone
from ....claims.statements import words_of
from ....models.by_name import full_name
from ....models.pretrained import ENTAILMENT
from ....schemas import Claim, Evidence, Label
from ....schemas.base import Record, Timestamp, now
from ....store.repositories import Query, RecordKind
from ...dependencies import Dependencies
from ...finding import Case
from ...reach import within_reach
from ..entailment.excerpts import excerpt, premise

if TYPE_CHECKING:
    from ....models.entailment import EntailmentModel

_RELEVANT_COSINE = 0.45
_MOST = 2_000  # the latest


class Example(Record):
    """Holds no text, so a deleted post leaves nothing in it."""

    label: Label
    vector: tuple[float, ...]
    model: str  # that made the vector
    was_open: bool  # whether the automatic methods had left the claim unverified
    changed_at: Timestamp


NAME = "few-shot"
EXAMPLES = RecordKind("examples", 1, Example, keywords=("model",), numbers=("changed_at",))


def pair_vectors(model: "EntailmentModel", pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
    """For each passage and claim, the entailment model's three logits, less their mean."""
    logits = np.log(np.maximum(np.array(model.infer(pairs)).reshape(-1, 3), 1e-9))
    centred: NDArray[np.float64] = logits - logits.mean(axis=1, keepdims=True)
    return centred


def closest_passage(case: Case) -> Evidence | None:
    if not case.passages or case.passages[0].cosine < _RELEVANT_COSINE:
        return None
    return excerpt(case.passages[0].entry.evidence, words_of(standalone(case.claim)))


class Examples:
    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._repository = dependencies.repository(EXAMPLES)
        self._model = full_name(dependencies.settings.entailment, ENTAILMENT)

    def add(self, ruled: Mapping[str, tuple[Case, Label, bool]]) -> int:
        """Keeps those cases that have a passage, with their verdict and whether they were open. How many."""
        examples = {
            key: Example(
                label=label,
                vector=tuple(self.vectors([(case.claim, passage)])[0].round(4).tolist()),
                model=self._model,
                was_open=was_open,
                changed_at=now(),
            )
            for key, (case, label, was_open) in ruled.items()
            if (readable := within_reach(case, NAME)) and (passage := closest_passage(readable))
        }
        self._repository.put(examples)
        return len(examples)

    def all(self, most: int = _MOST) -> list[Example]:
        of_this_model = Query(among={"model": [self._model]})
        return self._repository.find(of_this_model, by="changed_at", descending=True, limit=most)

    def revision(self) -> str:
        return "".join(str(example.changed_at) for example in self.all(1))

    def vectors(self, pairs: Sequence[tuple[Claim, Evidence]]) -> NDArray[np.float64]:
        texts = [(premise(passage), standalone(claim)) for claim, passage in pairs]
        return pair_vectors(self._dependencies.entailment, texts)
