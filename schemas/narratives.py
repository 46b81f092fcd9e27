"""Narratives: every wording of one claim, as one row."""

from datetime import datetime, timedelta

from pydantic import Field, computed_field

from .base import Record, Timestamp
from .matches import Stance
from .verdicts import Label

HOUR = timedelta(hours=1)


class Narrative(Record):
    """Its sightings are the stored verdicts that have its id."""

    id: str
    text: str = Field(description="The wording of the sighting that stands for them all")
    verdict_id: str = Field(description="That sighting: a reviewed one, or else a decided one, if any is")
    verdict: Label
    confidence: float = Field(ge=0, le=1)
    method: str
    reviewed: bool = Field(False, description="Whether a person gave the verdict")
    count: int = Field(ge=1, description="Sightings")
    labels: dict[Label, int] = Field(description="Sightings by their own verdict")
    stances: dict[Stance, int] = Field({}, description="Posts that assert, deny and only discuss its claim")
    authors: int = Field(description="Distinct accounts or speakers, of the sightings that name one")
    first_seen: Timestamp
    last_seen: Timestamp
    rate: int = Field(description="Sightings in the hour that ends at `last_seen`")
    earlier_rate: int = Field(description="Sightings in the hour before that")
    counted_at: Timestamp = Field(description="When these figures were taken")

    @computed_field(description="How much faster it spreads than an hour before")  # type: ignore[prop-decorator]
    @property
    def rise(self) -> int:
        return self.rate - self.earlier_rate

    def is_spreading(self, at: datetime) -> bool:
        """Whether `rate` still describes it."""
        return at - self.last_seen <= HOUR
