"""The settings of evidence."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

from ..files.settings import BasicSettings
from ..schemas import Label
from .sites import site_of

SHIPPED = "*"  # in `fact_checkers`, the whole of the shipped list
_A_YEAR = 24 * 366
_OFFICIAL_SITES = (
    "*.gov,*.gov.uk,*.nhs.uk,*.gov.au,*.govt.nz,*.gc.ca,*.canada.ca,*.gov.ie,*.europa.eu,*.int,*.un.org,"
    "*.imf.org,*.oecd.org,*.worldbank.org,ourworldindata.org,britannica.com"
)
# These were Q2FC's alone, and go on working under those names.
_EARLIER_NAMES = {
    **{
        f"q2fc_{name}": name
        for name in ("contact", "wikipedia_url", "google_url", "google_key", "searxng_url")
    },
    **{f"q2fc_{name}": f"lookup_{name}" for name in ("timeout", "max_reply_bytes")},
}


def listed(setting: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, setting.split(",")))))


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

    # The services that looking further and Q2FC's open book search
    wikipedia_url: str = "https://en.wikipedia.org/w/api.php"
    google_url: str = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
    google_key: SecretStr | None = None
    searxng_url: SecretStr | None = None
    lookup_timeout: float = Field(20, gt=0, le=600)
    lookup_max_reply_bytes: int = Field(2_000_000, ge=1_000)

    look_further: str = ""  # any of google, wikipedia and searxng, with commas between; empty is off
    look_further_daily: int = Field(100, ge=0, le=10_000)  # claims
    look_further_posts: int = Field(5, ge=0)  # in an hour, for a claim to be spreading; 0 is only on request
    look_further_sites: str = _OFFICIAL_SITES  # whose pages are kept, of those that SearXNG finds; "*" is any

    @property
    def is_multilingual(self) -> bool:
        return self.language_codes != ("en",)

    @model_validator(mode="before")
    @classmethod
    def _with_earlier_names(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {new: given[old] for old, new in _EARLIER_NAMES.items() if old in given} | given

    @field_validator("look_further")
    @classmethod
    def _of_known_services(cls, names: str) -> str:
        if unknown := set(listed(names.lower())) - {"google", "wikipedia", "searxng"}:
            raise ValueError(f"{min(unknown)!r} is no service; choose from google, wikipedia and searxng")
        return ",".join(listed(names.lower()))

    @field_validator("look_further_sites")
    @classmethod
    def _of_sites(cls, sites: str) -> str:
        return ",".join(site if site == "*" else site_of(site) for site in listed(sites))

    @field_validator("fact_checkers")
    @classmethod
    def _by_site(cls, changes: dict[str, bool | FactChecker]) -> dict[str, bool | FactChecker]:
        return {name if name == SHIPPED else site_of(name): change for name, change in changes.items()}
