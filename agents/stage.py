"""What a stage is."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from ..schemas import Claim, DeadLetter, Receipt, Retraction, SetupError, Topic, UnavailableError, Verdict
from ..schemas.accounting import address_key
from ..schemas.turns import Turn

In = TypeVar("In", contravariant=True)


class Routed(NamedTuple):
    topic: Topic
    record: Claim | Verdict | Retraction | Receipt | DeadLetter | Turn

    @property
    def key(self) -> str:
        """One post's records share a partition, which keeps them in order."""
        return self.record.post_key or getattr(self.record, "id", "")


class Stage(Protocol[In]):
    def process(self, records: Sequence[In]) -> list[Routed]:
        """Turn a batch into its outputs. May block, and may be given the same records again.

        A record's outputs do not depend on the rest of its batch. `UnavailableError` means that the
        batch should be tried again; any other error is blamed on a record.
        """
        ...


def cache_hits_of(stage: Stage[Any]) -> int:
    """How many copies it has answered from memory."""
    return getattr(stage, "cache_hits", 0)


def receipt(
    claim: Claim, stage: str, reason: str, score: float | None = None, threshold: float | None = None
) -> Routed:
    """The record that ends a sentence's way through the cascade."""
    return Routed(
        Topic.RECEIPTS,
        Receipt(
            id=claim.id,
            post_id=claim.post_id,
            post_key=claim.post_key,
            post_version=claim.post_version,
            address=address_key(claim.url) if claim.url else None,
            position=claim.position,
            stage=stage,
            reason=reason,
            score=score,
            threshold=threshold,
            text=claim.text,
        ),
    )


def process_isolating(name: str, stage: Stage[Any], records: Sequence[Any]) -> list[Routed]:
    """Process a batch. If it fails, try its records one by one, and make dead letters of the culprits."""
    try:
        return stage.process(records)
    except (UnavailableError, SetupError, MemoryError):
        raise
    except Exception as error:
        if len(records) > 1:
            return [output for record in records for output in process_isolating(name, stage, [record])]
        (record,) = records
        post_key = getattr(record, "key", None) or record.post_key
        letter = DeadLetter.of(
            record.model_dump_json().encode(),
            stage=name,
            where=f"post {post_key}",
            cause=f"{type(error).__name__}: {error}",
            post_key=post_key,
            account_key=getattr(record, "account_key", None),
        )
        return [Routed(Topic.DEAD_LETTERS, letter)]
