"""Turns: the whole text of a transcript, for its report."""

from pydantic import Field

from .base import Record, Timestamp, now


class Turn(Record):
    """What one speaker said. Without a `recording`, it only says that its post was edited or deleted."""

    post_key: str
    post_version: int = 1
    account_key: str | None = None
    deleted: bool = Field(False, description="If so, `post_key` may be a whole account's")
    until: Timestamp | None = Field(None, description="If the account may come back: later posts stand")
    recording: str | None = None
    turn: int | None = None
    speaker: str | None = None
    offset: float | None = None
    posted_at: Timestamp | None = None
    text: str = ""
    at: Timestamp = Field(default_factory=now)
