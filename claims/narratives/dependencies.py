"""What narratives work with. Each is loaded when it is first asked for."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ...evidence.settings import EvidenceSettings
    from ...models.encoder import Encoder
    from ...store.base import Store
    from ...store.repositories import RecordKind, Repository, T
    from ..comparison import ClaimComparer


class Dependencies(Protocol):
    @property
    def settings(self) -> "EvidenceSettings": ...
    @property
    def multilingual_encoder(self) -> "Encoder": ...
    @property
    def store(self) -> "Store": ...
    @property
    def encoder(self) -> "Encoder": ...
    @property
    def comparer(self) -> "ClaimComparer": ...
    def repository(self, kind: "RecordKind[T]") -> "Repository[T]": ...
