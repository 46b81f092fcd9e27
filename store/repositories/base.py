"""What a repository does, whichever back end holds it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Generic, TypeVar

from pydantic import BaseModel

from ..backends.migrations import Json, Migration, migrated
from ..times import microseconds

T = TypeVar("T", bound=BaseModel)
Number = float | datetime
Change = Callable[[dict[str, T]], Mapping[str, T | None]]
MAX_FOUND = 10_000


@dataclass(frozen=True)
class RecordKind(Generic[T]):
    """A kind of record. The fields named here are those that a query may use."""

    name: str
    format: int
    model: type[T]
    keywords: tuple[str, ...] = ()  # each a string, or None
    numbers: tuple[str, ...] = ()  # each a number or a time, or None
    migrations: tuple[Migration, ...] = ()  # one for each format after the first

    def migrated(self, migrations: Sequence[Migration], id_: str, record: Json) -> dict[str, T]:
        return {id_: self.model.model_validate(new) for id_, new in migrated(migrations, id_, record).items()}


@dataclass(frozen=True)
class Query:
    among: Mapping[str, Sequence[str]] = field(default_factory=dict)
    at_least: Mapping[str, Number] = field(default_factory=dict)
    below: Mapping[str, Number] = field(default_factory=dict)


EVERYTHING = Query()


def as_number(value: Number | None) -> float | None:
    return microseconds(value) if isinstance(value, datetime) else value


class Repository(ABC, Generic[T]):
    """Writes are durable and can be found on return. An outage raises `UnavailableError`."""

    @abstractmethod
    def get(self, ids: Sequence[str]) -> dict[str, T]:
        """Those that exist."""

    @abstractmethod
    def update(self, ids: Sequence[str], change: Change[T]) -> dict[str, T | None]:
        """`change` is given those that exist, and says what to write under any of the ids; None removes.

        No other writer gets between the reading and the writing of a record. For that, `change` may be
        called again, and only what it then says of the records that had changed is used. Returns what
        was written.
        """

    @abstractmethod
    def find(
        self,
        query: Query = EVERYTHING,
        *,
        by: str | None = None,
        descending: bool = False,
        limit: int = MAX_FOUND,
    ) -> list[T]:
        """In order of a number, with records that lack it last, and then of id."""

    @abstractmethod
    def items(self, query: Query = EVERYTHING) -> Iterator[tuple[str, T]]:
        """Every match and its id, however many. The caller may write as it reads."""

    @abstractmethod
    def count(self, query: Query = EVERYTHING) -> int: ...

    def erase(self) -> None:
        """Clear what is left of overwritten records, where the back end can."""

    def put(self, records: Mapping[str, T | None]) -> None:
        self.update(list(records), lambda _: records)

    def remove(self, query: Query) -> int:
        ids, removed = (id_ for id_, _ in self.items(query)), 0
        while batch := list(islice(ids, 1_000)):
            self.put(dict.fromkeys(batch))
            removed += len(batch)
        return removed
