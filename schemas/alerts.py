"""Alerts: the rules that people subscribe to, and what they are told."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, StringConstraints, model_validator

from .base import Timestamp, Value
from .matches import Stance
from .verdicts import Label, Verdict

Kind = Literal["alert", "surge", "correction", "confirmation"]


def _has_a_word(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("it needs a letter or a digit")
    return text


Phrase = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), AfterValidator(_has_a_word)
]
Phrases = Annotated[tuple[Phrase, ...], Field(max_length=100)]


def language_code(text: str) -> str:
    code = text.strip().lower()
    if not (len(code) == 2 and code.isascii() and code.isalpha()):
        raise ValueError("a language is given by its two-letter code, such as en or es")
    return code


class Rule(Value):
    """A verdict must meet every condition that is set, and any one entry of a list."""

    model_config = ConfigDict(extra="forbid")  # a misspelt condition would alert on everything

    verdicts: tuple[Label, ...] = Field((), description="Default: refuted and disputed; with `surge`, all")
    min_confidence: float | None = Field(None, ge=0, le=1)
    keywords: Phrases = Field((), description="Whole words or phrases; a final * stands for any ending")
    topics: Phrases = Field((), description="Matched by meaning")
    topic_threshold: float | None = Field(None, ge=0, le=1, description="A cosine; higher is stricter")
    speakers: Phrases = Field((), description="Speakers of transcripts, or authors of posts")
    sources: Phrases = ()
    stances: tuple[Stance, ...] = Field(
        (),
        max_length=3,
        description="Default: `asserts` for a refuted or disputed claim or a surge; else any",
    )
    already_checked: bool | None = Field(None, description="Whether a fact-check covers the claim")
    languages: tuple[Annotated[str, AfterValidator(language_code)], ...] = Field(
        (), max_length=100, description="By ISO 639-1"
    )
    surge: int | None = Field(
        None, ge=2, le=10**9, description="The narrative's least rate, in posts an hour"
    )

    @model_validator(mode="after")
    def _default_verdicts(self) -> Self:
        default = ("refuted", "disputed", *(("supported", "unverified") if self.surge else ()))
        self.__dict__["verdicts"] = tuple(dict.fromkeys(self.verdicts or default))
        return self


class Terms(Value):
    """What a subscriber chooses, but for the target."""

    name: Annotated[Phrase, StringConstraints(max_length=80)]
    rule: Rule = Rule()
    digest_minutes: float | None = Field(None, gt=0, le=7 * 24 * 60, description="Gather alerts for so long")
    max_per_hour: int | None = Field(
        None, ge=1, le=3_600, description="Messages. Default: no cap for a webhook, 30 for the rest"
    )


class Subscription(Terms):
    """A subscription as it may be shown: it has neither the target nor the secret."""

    id: str
    service: str = Field(description="`webhook`, or the target's scheme")
    created_at: Timestamp
    state: Literal["ok", "failing", "stopped"] = Field(description="`stopped`: the receiver said 410 Gone")
    queued: int = Field(description="Alerts that wait for a digest, the cap or a retry")
    sent: int = Field(description="Alerts delivered, alone or in digests")
    withdrawn: int = Field(description="Alerts whose post or verdict was gone before they could be sent")
    last_sent_at: Timestamp | None = None
    failures: int = Field(description="Failed attempts since the last success")
    last_error: str | None = None
    next_attempt_at: Timestamp | None = None


class Spread(Value):
    """How far a narrative had got."""

    count: int
    authors: int
    rate: int = Field(description="Sightings in its latest hour")


class Alert(Value):
    """One thing that a subscriber is, or would be, told."""

    id: str = Field(description="The same on every attempt")
    kind: Kind
    label: Label
    is_reviewed: bool
    at: Timestamp
    verdict_id: str
    verdict: Verdict | None = Field(None, description="As stored now; null once its post is gone")
    spread: Spread | None = None
    follows: str | None = Field(None, description="The id of the alert that this corrects or confirms")
    previous_label: Label | None = None
    about: Literal["claim", "post"] = Field(
        "claim", description="`post`: this post does not assert the claim"
    )
    withdraws_ruling: bool = Field(False, description="The ruling that was last reported no longer stands")


class Entry(Value):
    """The latest about one narrative, for one subscription."""

    subscription_id: str
    state: Literal["queued", "sent", "withdrawn"]
    alert: Alert


class Preview(Value):
    since: Timestamp
    until: Timestamp
    examined: int = Field(description="Stored verdicts that were read")
    is_complete: bool = Field(description="False if the period held too many to examine")
    alerts: tuple[Alert, ...]
