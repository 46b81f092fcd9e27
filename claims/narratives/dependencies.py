"""What narratives work with. Each is loaded when it is first asked for."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ...models.encoder import Encoder
    from ...models.entailment import EntailmentModel
    from ...store.base import Store
    from ...store.repositories import RecordKind, Repository, T
    from ...text.quantities import QuantityFinder


class Dependencies(Protocol):
    @property
    def store(self) -> "Store": ...
    @property
    def encoder(self) -> "Encoder": ...
    @property
    def entailment(self) -> "EntailmentModel": ...
    @property
    def quantity_finder(self) -> "QuantityFinder": ...
    def repository(self, kind: "RecordKind[T]") -> "Repository[T]": ...
