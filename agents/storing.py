"""The stages that write to the store."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from ..claims.narratives.keeper import Keeper
from ..schemas import DeadLetter, Receipt, Retraction, Topic, Verdict
from ..schemas.base import now
from ..store.base import Forget, Store
from .stage import Routed

_EXPIRE_EVERY_SECONDS = 60  # little and often, since the stage waits for it


class StoreVerdicts:
    """Stores each verdict, and counts it in its narrative. What is retracted is forgotten everywhere."""

    def __init__(
        self, store: Store, narratives: Keeper, forget_rulings: Callable[[list[str]], object]
    ) -> None:
        self._store = store
        self._narratives = narratives
        self._forget_rulings = forget_rulings

    def process(self, records: Sequence[Verdict | Retraction]) -> list[Routed]:
        with self.forgetting() as forget:
            stored = self._store.put_verdicts(records, forget)
        self._narratives.count(stored)
        return [Routed(Topic.STORED, verdict) for verdict in stored]

    @contextmanager
    def forgetting(self, *, expired: bool = False) -> Iterator[Forget]:
        """Gives what the store calls before it removes verdicts.

        Queued alerts need no call: they hold only ids, and are written from the store as they are sent.
        """
        with self._narratives.forgetting() as forget_narratives:

            def forget(verdicts: Sequence[Verdict]) -> None:
                if expired:
                    keys = [each.post_key for each in verdicts if each.review]
                else:  # an edit removes verdicts too, but only a deletion takes a post's words back
                    keys = sorted(self._store.deleted([each.post_key for each in verdicts]))
                if keys:
                    self._forget_rulings(keys)
                forget_narratives(verdicts)

            yield forget


class StoreReceipts:
    def __init__(self, store: Store, keep: timedelta) -> None:
        self._store = store
        self._keep = keep
        self._next_expiry = time.monotonic()

    def process(self, records: Sequence[Receipt]) -> list[Routed]:
        if time.monotonic() >= self._next_expiry:
            self._store.expire_receipts(before=now() - self._keep)
            self._next_expiry = time.monotonic() + _EXPIRE_EVERY_SECONDS
        self._store.put_receipts(records)
        return []


class StoreDeadLetters:
    def __init__(self, store: Store) -> None:
        self._store = store

    def process(self, records: Sequence[DeadLetter]) -> list[Routed]:
        self._store.put_dead_letters(records)
        return []
