"""Keeps all that was said in a transcript, since its report shows each claim in its place."""

from collections.abc import Sequence

from ..schemas import Post, Topic
from ..schemas.turns import Turn
from ..store.base import Store
from ..store.transcripts import Transcripts
from .stage import Routed, Stage, cache_hits_of

NAME = "store-transcripts"


class WithTurns:
    """Adds to a stage's outputs each turn of a transcript, and word of each edit and deletion."""

    def __init__(self, stage: Stage[Post]) -> None:
        self._stage = stage

    @property
    def cache_hits(self) -> int:
        return cache_hits_of(self._stage)

    def process(self, records: Sequence[Post]) -> list[Routed]:
        turns = (_turn(post) for post in records if post.recording or _withdraws(post))
        return [*self._stage.process(records), *(Routed(Topic.TURNS, turn) for turn in turns)]


class StoreTranscripts:
    def __init__(self, store: Store, transcripts: Transcripts) -> None:
        self._store = store
        self._transcripts = transcripts

    def process(self, records: Sequence[Turn]) -> list[Routed]:
        spoken = [turn for turn in records if turn.recording]
        keys = {key for turn in spoken for key in (turn.post_key, turn.account_key) if key}
        deleted = self._store.deleted(list(keys)) if keys else set()
        self._transcripts.put([turn for turn in spoken if not {turn.post_key, turn.account_key} & deleted])
        self._transcripts.withdraw([turn for turn in records if turn.deleted or turn.post_version > 1])
        return []


def _withdraws(post: Post) -> bool:
    return post.event == "delete" or post.version > 1


def _turn(post: Post) -> Turn:
    if post.event == "delete":
        return Turn(post_key=post.key, deleted=True, until=post.posted_at if post.whole_account else None)
    said = post.model_dump(include={"recording", "turn", "speaker", "offset", "posted_at", "text"})
    kept = said | {"account_key": post.account_key} if post.recording else {}
    return Turn(post_key=post.key, post_version=post.version, **kept)
