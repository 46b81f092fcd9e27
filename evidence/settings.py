"""The settings of evidence."""

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ..files.settings import BasicSettings
from ..schemas import Label
from .sites import site_of

SHIPPED = "*"  # in `fact_checkers`, the whole of the shipped list
_A_YEAR = 24 * 366


class FactChecker(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = ""
    languages: tuple[str, ...] = ("en",)
    feed: str | None = Field(None, pattern="^https?://")  # RSS or Atom


class EvidenceSettings(BasicSettings):
    ratings: dict[str, Label] = Field(default_factory=dict)  # a publisher's rating, and what it decides
    # Sites to add to the recognised fact-checkers or, with false, to take from them
    fact_checkers: dict[str, bool | FactChecker] = Field(default_factory=dict)

    # Where `evidence fetch` asks
    claim_review_feed_url: str | None = None
    world_bank_url: str | None = None
    wikipedia_dumps_url: str | None = None
    contact: str | None = Field(None, pattern="^[ -~]+$")  # the operator's address, which Wikipedia asks for

    # How often a long run fetches again what was fetched before; 0 is never
    refresh_hours: float = Field(24, ge=0, le=_A_YEAR)
    fact_checker_refresh_hours: float = Field(1, ge=0, le=_A_YEAR)

    @field_validator("fact_checkers")
    @classmethod
    def _by_site(cls, changes: dict[str, bool | FactChecker]) -> dict[str, bool | FactChecker]:
        return {name if name == SHIPPED else site_of(name): change for name, change in changes.items()}
