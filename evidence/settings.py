"""The settings of evidence."""

from pydantic import BaseModel, Field

from ..schemas import Label


class EvidenceSettings(BaseModel):
    ratings: dict[str, Label] = Field(default_factory=dict)  # a publisher's rating, and what it decides

    # Where `evidence fetch` asks
    claim_review_feed_url: str | None = None
    world_bank_url: str | None = None
