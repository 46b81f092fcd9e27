"""What a live source is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...files import parse_json
from ...schemas import BadRecordError, DeadLetter, Post
from ..readers import posts_from_json, with_owner
from .filters import Filters

MAX_MESSAGE_BYTES = 2_000_000
Position = dict[str, Any]  # JSON; each source has its own


class Arrival(NamedTuple):
    """What one message held, and where to resume after it. A heartbeat has nothing."""

    items: tuple[Post | DeadLetter, ...] = ()
    position: Position | None = None
    event_at: float | None = None  # Unix time of the newest event in it, even one that gave no item
    skipped: tuple[str, ...] = ()  # the reason for each post that the source itself left out


class RefusedError(Exception):
    """The service answered, and not with posts."""

    def __init__(self, status: int, wait: float = 0.0) -> None:
        super().__init__(f"the server answered {status}")
        self.status = status
        self.wait = wait  # seconds, if it said how long


class Source(ABC):
    """Made from the input's name as it was typed, the filters and the settings, with no request."""

    name: str  # for messages, so with no secret in it
    address: str  # names its cursor
    filters: Filters
    advice = "Check its address."  # for when it refuses us
    is_finished = False
    last_event_at = 0.0
    last_heard_at = 0.0  # Unix time of its last answer, even a heartbeat
    trouble: str | None = None  # why its last connection failed, until it answers again

    @abstractmethod
    def connect(self, position: Position) -> Iterator[Arrival]:
        """One connection, from that position, or from now if it is empty. It may send a post again."""

    def check_beside(self, other: "Source") -> None:  # noqa: B027
        """Raises SetupError if the two cannot be read in one run."""

    def pause(self) -> float | None:
        """Seconds until the next connection, for a source whose connections are meant to end."""
        return None

    def parsed(
        self, message: str | bytes, server: str | None = None
    ) -> tuple[Any, tuple[Post | DeadLetter, ...]]:
        """A message's JSON and its posts. One that cannot be read gives None and a dead letter."""
        raw = message.encode("utf-8", "replace") if isinstance(message, str) else message
        value = None
        try:
            value = parse_json(raw)
            return value, tuple(posts_from_json(value, server=server))
        except BadRecordError as error:
            return value, (self.dead_letter(raw, error),)

    def dead_letter(self, raw: bytes, error: BadRecordError) -> DeadLetter:
        return with_owner(DeadLetter.of(raw, stage="read", where=self.name, cause=str(error)))
