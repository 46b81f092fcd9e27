"""What is stored of imports and watches."""

from typing import Literal

from pydantic import Field

from ...schemas import Label
from ...schemas.base import Record, Timestamp, Value, now
from ...store.repositories import RecordKind

MAX_PROBLEMS = 20

ImportKind = Literal["posts", "transcript", "tip", "evidence", "fetch"]
ImportState = Literal["waiting", "running", "done", "failed", "stopped"]
WatchState = Literal["running", "paused", "stopped"]


class ImportProblem(Value):
    where: str
    cause: str
    rejected: bool = Field(True, description="False if it is only a note")


class Import(Record):
    """An upload, or a fetch of evidence, and how far it has got. It holds no words of a post."""

    id: str
    kind: ImportKind
    name: str
    by: str | None = None
    state: ImportState = "waiting"
    error: str | None = Field(None, description="Why it failed, or the outage that it is waiting out")
    status: str | None = Field(None, description="What an import of evidence is doing, in a few words")
    total: int | None = Field(
        None, description="Of posts and rejected records, or of an evidence file's bytes"
    )
    done: int = 0
    rejected: int = 0
    problems: tuple[ImportProblem, ...] = Field((), description="The first twenty")
    published: bool = Field(False, description="The posts went to Kafka, and `verdicts` stays empty")
    verdicts: dict[Label, int] = Field(default_factory=dict)
    recording: str | None = Field(None, description="For a transcript, what its report is called")
    post_id: str | None = Field(None, description="A tip's")
    added: int = Field(0, description="Pieces of evidence")
    replaced: int = 0
    unchanged: int = 0
    created_at: Timestamp = Field(default_factory=now)
    updated_at: Timestamp = Field(default_factory=now)

    @property
    def is_over(self) -> bool:
        return self.state not in ("waiting", "running")


class Activity(Value):
    """What the desk that runs a watch last said of it."""

    reported_at: Timestamp | None = None
    heard_at: Timestamp | None = Field(None, description="When the source last answered")
    last_event_at: Timestamp | None = Field(None, description="The time of the source's newest event")
    error: str | None = None
    posts: int = Field(0, description="That matched")
    filtered_out: int = 0
    rejected: int = 0
    claims: int = Field(0, description="Flagged here; those that workers flag are not counted")


class SavedWatch(Record):
    id: str
    name: str
    source: str
    keywords: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    state: WatchState = "running"
    starts: int = 1
    stops: int = 0  # names its cursor, so that after a stop or a change of source it starts afresh
    by: str | None = None
    created_at: Timestamp = Field(default_factory=now)
    activity: Activity = Activity()


IMPORTS = RecordKind("imports", 1, Import, keywords=("kind", "state"), numbers=("created_at",))
WATCHES = RecordKind("watches", 1, SavedWatch, numbers=("created_at",))
