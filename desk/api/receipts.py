"""Why a post was, or was not, flagged."""

import re
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ...schemas import Receipt
from ...schemas.posts import MAX_FIELD_CHARS
from ...text.languages.display import name_of
from ..feed import Listed
from ..state import Desk

router = APIRouter(tags=["receipts"])

_BLUESKY = re.compile(r"https?://[^/]+/profile/[^/]+/post/([^/?#]+)")
_NUMBERED = re.compile(r"https?://[^?#]+?/(?:status|statuses|@[^/]+)/(\d+)")  # X and Mastodon
_OTHER_LANGUAGE = "It is not in a language that was being checked. The setting languages now names {}."
_REASONS = {
    "judged": "It passed every filter and got a verdict.",
    "deleted": "The post was deleted, and its claims with it.",
    "empty": "The post has no text.",
    **dict.fromkeys(("not-english", "other-language"), _OTHER_LANGUAGE),
    "too-short": "It is too short to state anything.",
    "too-many-figures": "It is a run of figures, not a sentence.",
    "chatter": "It reads as plain chatter. A lower gate_threshold lets more through.",
    "not-checkworthy": "It seems not worth checking. A lower checkworthy_threshold lets more through.",
    "opinion": "It reads as pure opinion. A higher subjectivity_threshold lets more through.",
}
_GONE = "It got a verdict that is not stored now: the post was edited or deleted, or the verdict expired."


class Sentence(BaseModel):
    receipt: Receipt
    explanation: str
    claim: Listed | None = Field(description="If it was flagged")


class Account(BaseModel):
    sentences: list[Sentence]
    explanation: str | None = Field(description="If there is no receipt, what the cause may be")


def _post_ids(post: str) -> list[str]:
    """The words as given, and the id that they hold if they are a post's address."""
    return [post, found[1]] if (found := _BLUESKY.match(post) or _NUMBERED.match(post)) else [post]


def _why_none(receipt_days: float) -> str:
    return (
        "No post with this id or address has been through the filters. "
        "It may not have matched a source's keywords, "
        "may still be on its way, or may have been rejected: see “claimstream dead-letters list”. "
        f"Receipts are kept for {receipt_days:g} days."
    )


@router.get("/receipts")
def get_receipts(
    desk: Desk,
    post: Annotated[str, Query(min_length=1, max_length=MAX_FIELD_CHARS, description="Its id or address")],
) -> Account:
    receipts = [receipt for post_id in _post_ids(post.strip()) for receipt in desk.store.receipts(post_id)]
    verdicts = desk.store.get_verdicts([receipt.id for receipt in receipts if not receipt.is_dropped])
    receipts = list({(each.id, each.at): each for each in receipts}.values())  # found both ways
    sentences = []
    for receipt in receipts:
        verdict = verdicts.get(receipt.id)
        explanation = _REASONS.get(receipt.reason, receipt.reason) if verdict or receipt.is_dropped else _GONE
        if explanation == _OTHER_LANGUAGE:
            explanation = explanation.format(", ".join(map(name_of, desk.settings.language_codes)))
        claim = Listed.of(verdict) if verdict else None
        sentences.append(Sentence(receipt=receipt, explanation=explanation, claim=claim))
    return Account(
        sentences=sentences, explanation=None if sentences else _why_none(desk.settings.receipt_days)
    )
