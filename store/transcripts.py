"""The turns of transcripts, which are deleted with their posts and expire as automatic verdicts do."""

from collections.abc import Sequence
from datetime import datetime

from ..schemas.base import digest
from ..schemas.turns import Turn
from .repositories import Query, RecordKind, Repository

TURNS = RecordKind("turns", 1, Turn, ("recording", "post_key", "account_key"), ("turn", "at"))


class Transcripts:
    def __init__(self, repository: Repository[Turn]) -> None:
        self._repository = repository

    def put(self, turns: Sequence[Turn]) -> None:
        """One speech that is brought in under two names is whole under each."""
        oldest_first = sorted(turns, key=lambda turn: turn.post_version)
        offered = {digest(turn.recording or "", turn.post_key): turn for turn in oldest_first}
        self._repository.update(
            list(offered),
            lambda held: {
                id_: turn
                for id_, turn in offered.items()
                if id_ not in held or held[id_].post_version <= turn.post_version
            },
        )

    def withdraw(self, notices: Sequence[Turn]) -> None:
        """Removes what these edits and deletions replace."""
        if not notices:
            return
        latest = {each.post_key: each for each in sorted(notices, key=lambda n: (n.deleted, n.post_version))}
        gone = {
            id_: None
            for field in ("post_key", "account_key")
            for id_, turn in self._repository.items(Query(among={field: list(latest)}))
            if _is_replaced(turn, latest[getattr(turn, field)])
        }
        self._repository.put(gone)

    def of(self, recording: str, limit: int) -> list[Turn]:
        """In the order spoken."""
        return self._repository.find(Query(among={"recording": [recording]}), by="turn", limit=limit)

    def expire(self, before: datetime) -> None:
        self._repository.remove(Query(below={"at": before}))


def _is_replaced(turn: Turn, notice: Turn) -> bool:
    if notice.until:
        return (turn.posted_at or turn.at) <= notice.until
    return notice.deleted or turn.post_version < notice.post_version
