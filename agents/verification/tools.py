"""What verdict methods work with. Each is loaded when it is first asked for, and then shared."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ...evidence.index import EvidenceIndex
    from ...evidence.ratings import Ratings
    from ...evidence.retrieval import Retriever
    from ...models.encoder import Encoder
    from ...models.entailment import EntailmentModel
    from ...models.reranker import Reranker
    from ...store.shelves import Shape, Shelf, T
    from .q2fc.settings import Q2fcSettings
    from .statements import StatementReader


class Tools(Protocol):
    @property
    def settings(self) -> "Q2fcSettings": ...
    @property
    def threads(self) -> int | None: ...
    @property
    def device(self) -> str: ...
    @property
    def index(self) -> "EvidenceIndex": ...
    @property
    def retriever(self) -> "Retriever": ...
    @property
    def ratings(self) -> "Ratings": ...
    @property
    def encoder(self) -> "Encoder": ...
    @property
    def reranker(self) -> "Reranker": ...
    @property
    def entailment(self) -> "EntailmentModel": ...
    @property
    def statement_reader(self) -> "StatementReader": ...
    def shelf(self, shape: "Shape[T]") -> "Shelf[T]": ...
