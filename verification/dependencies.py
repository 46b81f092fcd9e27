"""What verdict methods work with. Each is loaded when it is first asked for, and then shared."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ..claims.comparison import ClaimComparer
    from ..claims.references import Resolver
    from ..claims.statements import StatementReader
    from ..evidence.index import EvidenceIndex
    from ..evidence.ratings import Ratings
    from ..evidence.retrieval import Retriever
    from ..models.encoder import Encoder
    from ..models.entailment import EntailmentModel
    from ..models.judge import Judge
    from ..models.reranker import Reranker
    from ..store.base import Store
    from ..store.repositories import RecordKind, Repository, T
    from .settings import VerificationSettings


class Dependencies(Protocol):
    @property
    def settings(self) -> "VerificationSettings": ...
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
    def judge(self) -> "Judge": ...
    @property
    def statement_reader(self) -> "StatementReader": ...
    @property
    def comparer(self) -> "ClaimComparer": ...
    @property
    def resolver(self) -> "Resolver": ...
    @property
    def store(self) -> "Store": ...
    def repository(self, kind: "RecordKind[T]") -> "Repository[T]": ...
