"""Verdicts: what leaves the cascade."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from .base import Record, Timestamp, Value, now
from .calculations import Calculation
from .evidence import Evidence
from .hops import Hop
from .matches import Match, Stance
from .posts import Origin
from .quantities import Quantity
from .questions import Question

Label = Literal["supported", "refuted", "disputed", "unverified"]
Role = Literal["reviewer", "editor", "admin"]
EDITORS: tuple[Role, ...] = ("editor", "admin")


class Citation(Value):
    """A source that a reviewer chose."""

    url: str | None = None
    title: str = ""
    evidence_id: str | None = Field(None, description="If it is a piece of the verdict's evidence")


class Review(Value):
    """A person's ruling on a claim, or on one post."""

    verdict: Label
    reviewer: str
    note: str | None = None
    reviewed_at: Timestamp = Field(description="When it was made or, if later, signed off")
    about: Literal["claim", "post"] = Field(
        "claim", description="`post`: this post does not assert the claim, which says nothing of the claim"
    )
    ruled_on: str | None = Field(None, description="The id of the verdict that the reviewer had open")
    role: Role | None = Field(None, description="The reviewer's, if they have an account")
    rating: str | None = Field(None, description="The desk's own word for the verdict")
    sources: tuple[Citation, ...] | None = Field(None, description="Null if the reviewer made no choice")
    awaits_sign_off: bool = Field(False, description="If so, corrections and ClaimReview are held back")
    signed_off_by: str | None = None

    @property
    def is_an_editors(self) -> bool:
        return self.role in EDITORS or self.signed_off_by is not None


class Triage(Value):
    """A reviewer is at work on a claim, or has set it aside."""

    state: Literal["taken", "dismissed"]
    reviewer: str = Field(description="Who has the claim, or who dismissed it")
    at: Timestamp = Field(default_factory=now)
    assigned_by: str | None = Field(None, description="The editor who gave it to the reviewer")


class Revision(Value):
    """A verdict that a later one replaced."""

    revision: int
    verdict: Label
    confidence: float
    method: str
    explanation: str
    decided_at: Timestamp
    review: Review | None = None
    evidence: Evidence | None = Field(None, description="The deciding one, or else the closest")


class Verdict(Origin, Record):
    type: Literal["verdict"] = "verdict"
    id: str
    post_id: str
    post_key: str
    post_version: int = 1
    position: int = Field(0, description="The sentence's place in its post, from 0")
    text: str
    lang: str = Field("en", description="The sentence's language, by ISO 639-1")
    previous: str | None = Field(None, description="The sentence before")
    context: str | None = Field(None, description="The sentence with its neighbours, if it has any")
    resolved: str | None = Field(None, description='The sentence with "she", "we" or "here" spelt out')
    stance: Stance | None = Field(
        None, description="How the post stands to the checked claim, or else to this sentence, if read"
    )
    already_checked: bool = Field(False, description="A fact-check covers this claim, whatever its rating")
    verdict: Label
    revision: int = Field(1, description="Rises each time the stored verdict changes")
    review: Review | None = Field(None, description="Null until a person rules: the verdict is automatic")
    withdrawn_at: Timestamp | None = Field(None, description="When a ruling on it was last withdrawn")
    decided_at: Timestamp
    confidence: float = Field(ge=0, le=1, description="In the verdict; for `unverified`, in the best lead")
    method: str = Field(description="The method that decided, or `none`")
    explanation: str
    checkworthiness: float | None = None
    quantities: tuple[Quantity, ...] = ()
    evidence: tuple[Evidence, ...] = Field((), description="At most five, the deciding one first")
    matches: tuple[Match, ...] = Field((), description="How the claim stands to each near fact-check")
    calculation: Calculation | None = Field(None, description="From statistics: the cells and the sum")
    questions: tuple[Question, ...] = Field((), description="From Q2FC: one for each quantity")
    chain: tuple[Hop, ...] = Field((), description="From several hops: each step's sentences, in order")
    narrative_id: str | None = None
    triage: Triage | None = None
    history: tuple[Revision, ...] = Field((), description="Earlier revisions, oldest first; at most twenty")

    @property
    def seen_at(self) -> datetime:
        """When the claim got its first verdict."""
        return self.history[0].decided_at if self.history else self.decided_at
