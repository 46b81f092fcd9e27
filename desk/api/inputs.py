"""What requests may say."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from ...schemas import BadRecordError, Label
from ...schemas.matches import Stance
from ...schemas.posts import ShortText
from ...store.search import Search

State = Literal["any", "open", "mine", "taken", "dismissed", "reviewed", "awaiting-sign-off"]
_STATES: dict[State, dict[str, Any]] = {
    "any": {},
    "open": {"reviewed": False, "triage": ("open", "taken")},
    "mine": {"triage": ("taken",)},
    "taken": {"triage": ("taken",)},
    "dismissed": {"triage": ("dismissed",)},
    "reviewed": {"reviewed": True},
    "awaiting-sign-off": {"awaits_sign_off": True},
}


def _believable(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 3000:
        raise ValueError("the year must be from 1970 to 2999")
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


Moment = Annotated[datetime, AfterValidator(_believable)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
# "pt-BR" is Portuguese: a sentence's language has no region.
_Language = Annotated[str, Field(max_length=8), AfterValidator(lambda tag: re.split("[-_]", tag.lower())[0])]
Languages = Annotated[list[_Language], Field(max_length=20)]
Password = Annotated[str, Field(max_length=1_000)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt filter would match everything


class Filters(Input):
    q: str = Field("", max_length=500, description="Words of the claim, author or speaker; no operators")
    verdict: list[Label] = Field([], max_length=4)
    state: State = Field("any", description="`open`: neither reviewed nor dismissed")
    stance: list[Stance] = Field([], max_length=3)
    already_checked: bool | None = None
    lang: Languages = Field([], description="The sentence's language, by ISO 639-1")
    assignee: Name | None = Field(None, description="Who has taken it, or was assigned it")
    method: Name | None = None
    source: ShortText | None = None
    speaker: ShortText | None = None
    author: ShortText | None = None
    recording: ShortText | None = None
    narrative: ShortText | None = None
    since: Moment | None = Field(None, description="First flagged then or later")
    until: Moment | None = Field(None, description="First flagged before then")

    def asked_by(self, name: str | None) -> Self:
        """With "mine" made definite, if the caller has an account."""
        return self.model_copy(update={"assignee": name}) if self.state == "mine" and name else self

    @property
    def search(self) -> Search:
        if self.state == "mine" and not self.assignee:
            raise BadRecordError("assignee: without an account, `mine` needs your name")
        return Search(
            text=self.q,
            labels=self.verdict,
            methods=[self.method] if self.method else (),
            stances=self.stance,
            already_checked=self.already_checked,
            languages=self.lang,
            assignee=self.assignee,
            source=self.source,
            speaker=self.speaker,
            author=self.author,
            recording=self.recording,
            narrative_id=self.narrative,
            since=self.since,
            until=self.until,
            **_STATES[self.state],
        )
