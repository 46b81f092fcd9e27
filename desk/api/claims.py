"""Stored claims: lists, counts, and what reviewers do to them."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from ...schemas import Label, Verdict
from ...schemas.base import now
from ...schemas.verdicts import Triage
from ...store.search import MAX_DEPTH, Facet, Order
from ...streams.monitor import Monitor
from ..errors import DeskError
from ..feed import Listed, listed, page
from ..state import Desk
from ..triage import set_triage
from .inputs import Filters, Input, Name

router = APIRouter(tags=["claims"])


class Listing(Filters):
    order: Order = "attention"
    group: bool = Field(False, description="One claim for each narrative")
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, lt=MAX_DEPTH)


class Page(BaseModel):
    claims: list[Listed]
    next_offset: int | None
    as_of: datetime = Field(description="Give it as `until` to keep newer claims out of later pages")


class Counting(Filters):
    by: list[Literal["verdict", "method", "source", "speaker", "recording"]] = Field(
        ["verdict"], max_length=5
    )
    limit: int = Field(20, ge=1, le=200, description="Values for each field")


class Triaging(Input):
    state: Literal["open", "taken", "dismissed"]
    reviewer: Name


class Ruling(Input):
    verdict: Label
    reviewer: Name
    note: str | None = Field(None, max_length=2_000)


class Ruled(BaseModel):
    claim: Listed
    changed: int = Field(description="This claim, and the repeats that the ruling reached")


def _present(verdict: Verdict | None) -> Verdict:
    if verdict is None:
        raise DeskError(404, "There is no such claim. Its post may have been deleted or edited, or expired.")
    return verdict


@router.get("/claims")
def list_claims(desk: Desk, asked: Annotated[Listing, Query()]) -> Page:
    as_of = now()
    rows, next_offset = page(desk, asked.search, asked.order, asked.limit, asked.offset, grouped=asked.group)
    return Page(claims=rows, next_offset=next_offset, as_of=as_of)


@router.get("/counts")
def count_claims(desk: Desk, asked: Annotated[Counting, Query()]) -> dict[Facet, dict[str, int]]:
    """Each field's commonest values among the claims that match, commonest first."""
    return desk.store.counts(asked.search, list(dict.fromkeys(asked.by)), asked.limit)


@router.get("/claims/{claim_id}")
def get_claim(desk: Desk, claim_id: str) -> Listed:
    return listed(desk, [_present(desk.store.get_verdicts([claim_id]).get(claim_id))])[0]


@router.put("/claims/{claim_id}/triage")
def triage_claim(desk: Desk, claim_id: str, asked: Triaging) -> Listed:
    """Take, dismiss or reopen a claim, and with it its repeats."""
    triage = None if asked.state == "open" else Triage(state=asked.state, reviewer=asked.reviewer)
    verdict = _present(desk.store.get_verdicts([claim_id]).get(claim_id))
    return listed(desk, [_present(set_triage(desk.resources, verdict, triage))])[0]


@router.post("/claims/{claim_id}/review")
async def review_claim(desk: Desk, claim_id: str, asked: Ruling) -> Ruled:
    """Confirm or correct a verdict. The ruling reaches the claim's repeats, and whoever was alerted."""

    def record(monitor: Monitor) -> list[Verdict]:
        from ...services.rulings import record_feedback

        return record_feedback(
            monitor.resources,
            verdict_id=claim_id,
            label=asked.verdict,
            reviewer=asked.reviewer,
            note=asked.note,
        )

    await run_in_threadpool(get_claim, desk, claim_id)
    changed = await desk.with_models(record)
    return Ruled(claim=await run_in_threadpool(get_claim, desk, claim_id), changed=len(changed))
