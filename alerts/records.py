"""What alerts keep in repositories. None of it holds a post's text or author: only the ids of verdicts."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self

from pydantic import Field

from ..schemas import Label, Verdict
from ..schemas.alerts import Alert, Terms
from ..schemas.base import Record, Timestamp, Value, digest, now
from ..store.base import Store
from ..store.narratives import Narratives
from ..store.repositories import Query, RecordKind, Repository, T

if TYPE_CHECKING:
    from ..models.encoder import Encoder

QUEUED = ("urgent", "waiting")
OUTCOME_COUNTS: Counter[str] = Counter()  # of this process, for its metrics


class AlertThread(Record):
    """One narrative, for one subscription: the verdict that it follows, and what was last said of it."""

    id: str
    subscription_id: str
    narrative_id: str
    verdict_id: str
    label: Label
    revision: int
    reviewed_at: Timestamp | None = None
    about: Literal["claim", "post"] = "claim"  # what the ruling is about
    was_cleared: bool = False
    told: Alert | None = None
    is_queued: bool = True
    changed_at: Timestamp
    nudges: int = 0  # rises with each change, so that one made during a delivery is not lost
    serial: int = 0  # rises with each turn settled, and makes the next alert's id

    @property
    def state(self) -> Literal["urgent", "waiting", "sent", "withdrawn"]:
        if not self.is_queued:
            return "sent" if self.told else "withdrawn"
        if self.told is None:
            return "waiting"
        is_confirmed = self.label == self.told.label and self.reviewed_at and not self.told.is_reviewed
        return "waiting" if is_confirmed and self.about == self.told.about else "urgent"

    @property
    def is_cleared(self) -> bool:
        """Its post was reported, and then found not to assert the claim. A new thread takes over."""
        return self.was_cleared or (self.told is not None and self.about == "post")

    def following(self, verdict: Verdict, at: datetime) -> Self:
        changes = {
            "is_queued": True,
            "changed_at": self.changed_at if self.is_queued else at,
            "was_cleared": self.is_cleared,
        }
        return self.model_copy(update={**verdict_fields(verdict), **changes, "nudges": self.nudges + 1})


class MessagePart(Value):
    """A thread's part in a turn."""

    thread: AlertThread  # as it stood, with the latest of its verdict
    alert: Alert | None  # None if there is nothing to say


class Subscriber(Terms, Record):
    id: str
    service: str
    target: str = Field(repr=False)
    secret: str | None = Field(None, repr=False)
    from_http: bool
    created_at: Timestamp
    fixed_key: str | None = None  # if it is not its name's, since one subscription or another was renamed

    # One message is under way at a time. It is written here first, so that a retry has the same id.
    turn: int = 0
    under_way: tuple[MessagePart, ...] = ()
    leased_until: Timestamp | None = None
    next_attempt_at: Timestamp | None = None
    is_stopped: bool = False
    failures: int = 0
    last_error: str | None = None
    recently_sent: tuple[Timestamp, ...] = ()  # for the cap
    last_sent_at: Timestamp | None = None
    sent: int = 0
    withdrawn: int = 0

    @property
    def key(self) -> str:
        """Its place in the repository, which keeps names distinct."""
        return self.fixed_key or digest(self.name.casefold())

    def is_free(self, at: datetime) -> bool:
        waits = (self.leased_until, self.next_attempt_at)
        return not self.is_stopped and all(until is None or until <= at for until in waits)


SUBSCRIBERS = RecordKind("alert-subscriptions", 1, Subscriber, numbers=("created_at",))
THREADS = RecordKind(
    "alert-threads",
    1,
    AlertThread,
    keywords=("subscription_id", "narrative_id", "verdict_id", "state"),
    numbers=("changed_at",),
)


class Dependencies(Protocol):
    """What alerts need of the resources. An encoder is asked for only by a rule with a topic."""

    @property
    def store(self) -> Store: ...

    @property
    def encoder(self) -> "Encoder": ...

    @property
    def multilingual_encoder(self) -> "Encoder": ...

    def repository(self, kind: RecordKind[T]) -> Repository[T]: ...


@dataclass(frozen=True)
class AlertStore:
    dependencies: Dependencies
    clock: Callable[[], datetime] = now

    @property
    def subscribers(self) -> Repository[Subscriber]:
        return self.dependencies.repository(SUBSCRIBERS)

    @property
    def threads(self) -> Repository[AlertThread]:
        return self.dependencies.repository(THREADS)

    @property
    def narratives(self) -> Narratives:
        return Narratives(self.dependencies.repository)

    def amend(self, subscriber: Subscriber, *, on_turn: bool, **changes: Any) -> Subscriber | None:
        """None if it has been removed or, with `on_turn`, if another has moved it on since it was read."""

        def change(held: dict[str, Subscriber]) -> dict[str, Subscriber]:
            return {
                key: each.model_copy(update=changes)
                for key, each in held.items()
                if each.id == subscriber.id and (not on_turn or each.turn == subscriber.turn)
            }

        return self.subscribers.update([subscriber.key], change).get(subscriber.key)


def threads_of(subscriber: Subscriber, *states: str) -> Query:
    return Query(among={"subscription_id": [subscriber.id], **({"state": states} if states else {})})


def narrative_of(verdict: Verdict) -> str:
    return verdict.narrative_id or verdict.id


def verdict_fields(verdict: Verdict) -> dict[str, Any]:
    """What a thread remembers of its verdict."""
    return {
        "verdict_id": verdict.id,
        "label": verdict.verdict,
        "revision": verdict.revision,
        "reviewed_at": verdict.review.reviewed_at if verdict.review else None,
        "about": verdict.review.about if verdict.review else "claim",
    }
