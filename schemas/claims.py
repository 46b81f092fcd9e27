"""Claims: a sentence on its way through the cascade, gaining a field at each stage."""

from datetime import date

from pydantic import Field

from .base import Record, digest
from .posts import Origin
from .quantities import Quantity


def claim_id(post_key: str, text: str) -> str:
    return digest(post_key, text)


class Claim(Origin, Record):
    id: str
    post_id: str
    post_key: str
    post_version: int = 1
    position: int = Field(0, description="The sentence's place in its post, from 0")
    text: str
    lang: str = Field("en", description="The sentence's language, by ISO 639-1")
    previous: str | None = Field(None, description="The sentence before")
    context: str | None = Field(None, description="The sentence with its neighbours, if it has any")
    earlier: str | None = Field(None, description="The last 500 characters of its post or turn before it")
    resolved: str | None = Field(None, description='The sentence with "she", "we" or "here" spelt out')
    checkworthiness: float | None = None
    subjectivity: float | None = None
    resembles_fact_check: bool = Field(False, description="If so, no filter may drop it")
    quantities: tuple[Quantity, ...] = ()
    sent_ahead: bool = Field(False, description="It is on an urgent topic too, and is verified from there")

    @property
    def day(self) -> date | None:
        return self.posted_at.date() if self.posted_at else None
