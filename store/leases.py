"""Leases: one process at a time does a job, and another takes over if that one dies."""

import secrets
from datetime import UTC, datetime, timedelta

from ..schemas.base import Record, Timestamp, now
from .repositories import RecordKind, Repository


class Holding(Record):
    holder: str
    until: Timestamp
    turn: int


LEASES = RecordKind("leases", 1, Holding)
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # free, whatever another machine's clock says


class Lease:
    def __init__(self, repository: Repository[Holding], job: str) -> None:
        self._repository, self._job = repository, job
        self._holder = secrets.token_hex(8)

    def take(self, seconds: float) -> int | None:
        """Takes or prolongs it. Returns a number that rises each time, or None if another process has it."""

        def taken(held: dict[str, Holding]) -> dict[str, Holding]:
            before = held.get(self._job)
            if before and before.holder != self._holder and before.until > now():
                return {}
            until = now() + timedelta(seconds=seconds)
            return {
                self._job: Holding(holder=self._holder, until=until, turn=before.turn + 1 if before else 1)
            }

        holding = self._repository.update([self._job], taken).get(self._job)
        return holding.turn if holding else None

    def release(self) -> None:
        def released(held: dict[str, Holding]) -> dict[str, Holding]:
            ours = {job: each for job, each in held.items() if each.holder == self._holder}
            return {job: each.model_copy(update={"until": _LONG_AGO}) for job, each in ours.items()}

        self._repository.update([self._job], released)
