"""Posts: what enters the cascade."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from .base import Record, Timestamp, Value

MAX_POST_CHARS = 50_000
MAX_FIELD_CHARS = 2_000
MAX_ATTACHMENTS = 8

ShortText = Annotated[str, Field(max_length=MAX_FIELD_CHARS)]
Part = Literal["image", "link", "quote"]
PART_NAMES = {"image": "image description", "link": "link card", "quote": "quoted post"}


def account_key(source: str, author_id: str) -> str:
    return f"{source}:account {author_id}"


class Origin(Value):
    """Who said it, where and when. A claim and its verdict keep their post's."""

    source: ShortText = Field("post", description="The platform or export, or else transcript, text or post")
    author: ShortText | None = None
    author_id: ShortText | None = Field(None, description="The account's lasting id at its source")
    url: ShortText | None = None
    posted_at: Timestamp | None = None
    speaker: ShortText | None = None
    offset: float | None = Field(None, description="Seconds from the start of a recording")
    recording: ShortText | None = Field(None, description="Names the transcript that a turn is part of")
    turn: int | None = Field(None, ge=0, lt=2**53, description="The turn's place in its recording, from 0")
    place: ShortText | None = None
    parent: ShortText | None = Field(None, description="For a reply, the words of the post that it answers")
    other_speakers: tuple[ShortText, ...] = Field(
        (), max_length=8, description="In a transcript, who else has spoken so far: the most talkative first"
    )
    part: Part | None = Field(
        None, description="Set for words from a post's image, its link card, or the post that it quotes"
    )
    received_at: Timestamp | None = Field(None, description="When the post entered the cascade")

    @property
    def account_key(self) -> str | None:
        return account_key(self.source, self.author_id) if self.author_id else None

    def origin(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Origin.model_fields}


class Attachment(Value):
    """Words that come with a post. The author, link and date are those of a quoted post, where known."""

    part: Part
    text: str = Field(max_length=MAX_POST_CHARS)
    author: ShortText | None = None
    author_id: ShortText | None = None
    url: ShortText | None = None
    posted_at: Timestamp | None = None


class Post(Origin, Record):
    """A post, a turn of a transcript, or the edit or deletion of one."""

    id: ShortText = Field(min_length=1, description="The id that the post came with")
    key: str = Field(
        "", max_length=2 * MAX_FIELD_CHARS + 9, description="Source and first id; survives edits"
    )
    event: Literal["create", "edit", "delete"] = "create"
    version: int = Field(1, ge=1, lt=2**62, description="Greater with each edit")
    text: str = Field("", max_length=MAX_POST_CHARS)
    attachments: tuple[Attachment, ...] = Field((), max_length=MAX_ATTACHMENTS)
    reply_to: ShortText | None = Field(None, description="The id of the post that it answers")
    lang: ShortText | None = Field(None, description="The language that the source declares; only a hint")
    previous: ShortText | None = Field(None, description="In a transcript, the sentence before")
    whole_account: bool = Field(
        False, description="Deletes the posts of `author_id`: those up to `posted_at`, or else all, for good"
    )

    @model_validator(mode="after")
    def _default_key(self) -> Self:
        if self.whole_account:
            if self.event != "delete" or not self.author_id:
                raise ValueError("whole_account needs the event delete and an author_id")
            self.__dict__["key"] = self.account_key
        elif not self.key:
            self.__dict__["key"] = f"{self.source}:{self.id}"
        if sum(len(each.text) for each in self.attachments) > MAX_POST_CHARS:
            raise ValueError(f"the attachments may have {MAX_POST_CHARS:,} characters in all")
        return self

    @property
    def all_text(self) -> str:
        return "\n\n".join(filter(None, (self.text, *(each.text for each in self.attachments))))

    def parts(self) -> list[Self]:
        """The post's own words, and then each attachment as a post with the same key."""
        found = [self]
        for each in self.attachments:
            changes: dict[str, Any] = {
                "part": each.part,
                "text": each.text,
                "attachments": (),
                "previous": None,
            }
            if each.part == "quote":  # someone else's words, even where we do not know whose
                changes |= dict.fromkeys(("speaker", "parent", "lang", "place"))
                changes |= each.model_dump(include={"author", "author_id"})
                changes |= each.model_dump(include={"url", "posted_at"}, exclude_none=True)
            found.append(self.model_copy(update=changes))
        return found


class Retraction(Record):
    """Withdraws a post's verdicts: all of them for good, or those of versions before an edit."""

    type: Literal["retraction"] = "retraction"
    post_key: str
    post_version: int
    deleted: bool
    kept: tuple[str, ...] = Field((), description="For an edit, the ids of the new version's sentences")
    whole_account: bool = Field(False, description="`post_key` is an account's, and its posts are deleted")
    until: Timestamp | None = Field(None, description="If the account may come back: later posts stand")
