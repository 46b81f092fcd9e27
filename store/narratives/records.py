"""What is kept beside the rows, to recognise a narrative and to keep its row right."""

from pydantic import Field

from ...schemas.base import Record, Timestamp
from ..backends.migrations import Migration
from ..repositories import RecordKind


class Wording(Record):
    """One way to make a narrative's claim. It goes when the sighting that it came from does."""

    id: str
    narrative_id: str
    verdict_id: str
    text: str
    scope: str
    vector: str | None = Field(description="Its meaning, as signed bytes in base 64, if it may draw others")
    encoder: str = Field("sentence-transformers/all-MiniLM-L6-v2", description="That made the vector")
    lang: str = Field("en", description="In another language, it has only the multilingual vector")
    multilingual_vector: str | None = Field(None, description="Made only where several languages are in use")
    steps: int = Field(description="How many rewordings it is from the narrative's first wording")
    turn: int = Field(0, description="Of the lease that it was added under; workers catch up by it")
    is_trimmed: int = Field(0, description="1 if, as in format 1, lead-ins were cut from the text and its id")


class Recount(Record):
    """Narratives whose rows are behind, or are about to be. It outlasts a crash."""

    narrative_ids: tuple[str, ...]
    until: Timestamp = Field(description="A count that starts after this settles it")


WORDINGS = RecordKind(
    "narrative-wordings",
    2,
    Wording,
    ("narrative_id", "verdict_id"),
    ("turn", "is_trimmed"),
    migrations=(Migration(2, lambda key, wording: {key: wording | {"is_trimmed": 1}}),),
)
RECOUNTS = RecordKind("narrative-recounts", 1, Recount)
