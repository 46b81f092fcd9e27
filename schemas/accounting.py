"""Receipts and dead letters: where every sentence and every bad record went."""

import base64
import re
from typing import Self

from pydantic import Field

from .base import Record, Timestamp, digest, now

# Leaves room for base64 and the other fields within Kafka's default limit of 1 MB.
MAX_PAYLOAD_BYTES = 700_000
MAX_CAUSE_CHARS = 1_000
JUDGED = "judged"  # the reason on the receipt of a sentence that got a verdict
_SCHEME = re.compile(r"^https?://(?:www\.)?", re.IGNORECASE)
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid)=[^&]*&?")


def address_key(url: str) -> str:
    """The same for every way in which a browser may give a post's address. The address can name an author."""
    page = _TRACKING.sub("", _SCHEME.sub("", url.strip()).partition("#")[0])
    return digest(page.rstrip("/?&").casefold())


class Receipt(Record):
    """The last stage that a sentence reached, and why. Sent and stored without the text."""

    id: str = Field(description="The claim's id; for a post that gave no sentence, derived from its key")
    post_id: str
    post_key: str
    post_version: int | None = None
    address: str | None = Field(None, description="A digest of the post's own address, if it has one")
    position: int | None = Field(None, description="The sentence's place in its post; null for a whole post")
    stage: str
    reason: str = Field(description="A stable code, such as `not-english`, `opinion` or `judged`")
    score: float | None = None
    threshold: float | None = None
    at: Timestamp = Field(default_factory=now)
    text: str = Field("", exclude=True, description="Never serialised: only for the local runner's output")

    @property
    def is_dropped(self) -> bool:
        return self.reason != JUDGED


class DeadLetter(Record):
    id: str
    stage: str = Field(description="The stage that refused it, or `read` for a line of a file")
    where: str = Field(description="File and line, or topic, partition and offset")
    cause: str
    payload: str = Field(description="The original bytes, in base64")
    truncated: bool = Field(False, description="The payload was cut to fit, so it cannot be replayed")
    post_key: str | None = None
    account_key: str | None = Field(None, description="Lets the deletion of its author's account find it")
    at: Timestamp = Field(default_factory=now)

    @classmethod
    def of(
        cls,
        original: bytes,
        *,
        stage: str,
        where: str,
        cause: str,
        post_key: str | None = None,
        account_key: str | None = None,
    ) -> Self:
        return cls(
            id=digest(stage, where, original),
            stage=stage,
            where=_encodable(where),
            cause=_encodable(cause[:MAX_CAUSE_CHARS]),
            payload=base64.b64encode(original[:MAX_PAYLOAD_BYTES]).decode(),
            truncated=len(original) > MAX_PAYLOAD_BYTES,
            post_key=post_key,
            account_key=account_key,
        )

    @property
    def original(self) -> bytes:
        return base64.b64decode(self.payload)


def _encodable(text: str) -> str:
    return text.encode("utf-8", "backslashreplace").decode()
