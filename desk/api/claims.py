"""Stored claims: lists, counts, and who has which."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ...schemas import Verdict
from ...schemas.base import now
from ...schemas.verdicts import Triage
from ...store.search import MAX_DEPTH, Facet, Order
from ..errors import DeskError
from ..feed import Listed, listed, page
from ..roles import Actor, Reviewer
from ..state import Desk, DeskState
from ..triage import colleagues_work, set_triage
from .inputs import Filters, Input, Name

router = APIRouter(tags=["claims"])

_ACTIONS = {"open": "claim.reopen", "taken": "claim.take", "dismissed": "claim.dismiss"}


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
    by: list[Literal["verdict", "method", "source", "speaker", "recording", "stance", "lang", "assignee"]] = (
        Field(["verdict"], max_length=8)
    )
    limit: int = Field(20, ge=1, le=200, description="Values for each field")


class Triaging(Input):
    state: Literal["open", "taken", "dismissed"]
    reviewer: Name | None = Field(None, description="Your name, if you have no account")
    assignee: Name | None = Field(None, description="For an editor: who is to have it")
    overwrite: bool | None = Field(
        None, description="Even if a colleague has it. Default: only if you have no account"
    )


def _present(verdict: Verdict | None) -> Verdict:
    if verdict is None:
        raise DeskError(404, "There is no such claim. Its post may have been deleted or edited, or expired.")
    return verdict


@router.get("/claims")
def list_claims(desk: Desk, who: Reviewer, asked: Annotated[Listing, Query()]) -> Page:
    as_of, search = now(), asked.asked_by(who.name).search
    rows, next_offset = page(desk, search, asked.order, asked.limit, asked.offset, grouped=asked.group)
    return Page(claims=rows, next_offset=next_offset, as_of=as_of)


@router.get("/counts")
def count_claims(
    desk: Desk, who: Reviewer, asked: Annotated[Counting, Query()]
) -> dict[Facet, dict[str, int]]:
    """Each field's commonest values among the claims that match, commonest first."""
    return desk.store.counts(asked.asked_by(who.name).search, list(dict.fromkeys(asked.by)), asked.limit)


@router.get("/claims/{claim_id}")
def get_claim(desk: Desk, claim_id: str) -> Listed:
    return listed(desk, [_present(desk.store.get_verdicts([claim_id]).get(claim_id))])[0]


@router.put("/claims/{claim_id}/triage")
def triage_claim(desk: Desk, who: Reviewer, claim_id: str, asked: Triaging) -> Listed:
    """Take, assign, dismiss or reopen a claim, and with it its repeats."""
    who = who.signing(asked.reviewer)
    triage = _triage(desk, who, asked)
    may_overwrite = who.role is None if asked.overwrite is None else asked.overwrite
    with desk.triaging:
        claim = get_claim(desk, claim_id)
        if not may_overwrite and (warning := colleagues_work(claim, who.name)):
            raise DeskError(409, warning)
        changed = _present(set_triage(desk.resources, claim, triage))
    if triage and triage.assigned_by:
        who.did("claim.assign", claim_id, triage.reviewer)
    else:
        who.did(_ACTIONS[asked.state], claim_id)
    return listed(desk, [changed])[0]


def _triage(desk: DeskState, who: Actor, asked: Triaging) -> Triage | None:
    if asked.assignee and asked.state != "taken":
        raise DeskError(422, "assignee: it goes with the state `taken`")
    if not asked.assignee or asked.assignee == who.name:
        return None if asked.state == "open" else Triage(state=asked.state, reviewer=who.signature)
    who.require("editor")
    account = desk.accounts.get(asked.assignee)
    if desk.accounts.exist() and (not account or account.disabled):
        raise DeskError(422, "assignee: nobody of that name has a working account")
    return Triage(state="taken", reviewer=account.name if account else asked.assignee, assigned_by=who.name)
