"""Evidence: passages and published fact-checks."""

from pydantic import Field

from .base import Value


class Evidence(Value):
    """A passage or, with a rating, a fact-check. A fact-check's `text` is the checked claim, often false."""

    id: str = Field(description="The id that it was imported with; the passages of one document share it")
    title: str = ""
    text: str
    url: str | None = None
    publisher: str | None = None
    date: str | None = Field(None, description="Published; ISO 8601, to the year, month or day")
    location: str | None = Field(None, description="The file that it is from, with the page or sheet")
    rating: str | None = Field(None, description="A fact-check's own word")
    summary: str | None = Field(None, description="A fact-check's subtitle or explanation")
    claimant: str | None = Field(None, description="Who made the checked claim")
    claim_date: str | None = Field(None, description="When the checked claim was made")
    lang: str | None = Field(None, description="The language of `text`, by ISO 639-1, if it is known")
    sentence_starts: tuple[int, ...] | None = Field(
        None, description="Where in `text` each sentence starts, if the source split it its own way"
    )

    @property
    def is_fact_check(self) -> bool:
        return self.rating is not None
