"""Rulings: making, signing off and withdrawing them. Each may use the models."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from ...schemas import Label, Verdict
from ...schemas.posts import ShortText
from ...schemas.verdicts import Citation
from ...streams.monitor import Monitor
from ...streams.resources import Resources
from ..feed import Listed
from ..roles import Actor, Editor, Reviewer
from ..triage import release
from .claims import get_claim
from .inputs import Input, Name

router = APIRouter(prefix="/claims/{claim_id}", tags=["claims"])


_Work = Callable[[Resources, Actor], list[Verdict]]


class Signed(Input):
    reviewer: Name | None = Field(None, description="Your name, if you have no account")
    revision: int | None = Field(None, description="The one that you saw. If there is a later one: 409")


class Source(Input):
    url: ShortText | None = None
    title: str = Field("", max_length=300)
    evidence_id: ShortText | None = Field(None, description="In place of those: a piece of its evidence")


class Ruling(Signed):
    verdict: Label | None = Field(None, description="Needed, but for a rating or a post")
    note: str | None = Field(None, max_length=2_000)
    about: Literal["claim", "post"] = Field("claim", description="`post`: this post does not assert it")
    rating: str | None = Field(None, max_length=100, description="One of the desk's own words")
    sources: list[Source] | None = Field(None, description="Default: the evidence that decided")


class Ruled(BaseModel):
    claim: Listed
    changed: int = Field(description="This claim, and the repeats that the ruling reached")


async def _carried_out(
    who: Actor,
    name: str | None,
    action: str,
    claim_id: str,
    work: _Work,
) -> Ruled:
    desk = who.desk
    signer = await run_in_threadpool(who.signing, name)
    await run_in_threadpool(get_claim, desk, claim_id)

    def logged(monitor: Monitor) -> int:
        from ...services.rulings import outcome_in_words

        changed = work(monitor.resources, signer)
        signer.did(action, claim_id, outcome_in_words(changed[0]) if changed else None)
        return len(changed)

    changed = await desk.with_models(logged)
    return Ruled(claim=await run_in_threadpool(get_claim, desk, claim_id), changed=changed)


@router.post("/review")
async def review_claim(who: Reviewer, claim_id: str, asked: Ruling) -> Ruled:
    """Confirm or correct a verdict. A ruling on the claim reaches its repeats, and whoever was alerted."""

    def record(resources: Resources, signer: Actor) -> list[Verdict]:
        from ...services.rulings import record_feedback

        changed = record_feedback(
            resources,
            verdict_id=claim_id,
            label=asked.verdict,
            reviewer=signer.signature,
            note=asked.note,
            about=asked.about,
            rating=asked.rating,
            sources=None if asked.sources is None else [Citation(**dict(each)) for each in asked.sources],
            role=signer.role,
            revision=asked.revision,
        )
        if changed and asked.about == "claim":
            release(resources, changed[0])
        return changed

    return await _carried_out(who, asked.reviewer, "claim.rule", claim_id, record)


@router.post("/sign-off")
async def sign_off_ruling(who: Editor, claim_id: str, asked: Signed | None = None) -> Ruled:
    """Let a reviewer's ruling go out, on a desk that has `desk_sign_off`."""
    given = asked or Signed()

    def sign(resources: Resources, signer: Actor) -> list[Verdict]:
        from ...services.rulings import sign_off

        return sign_off(
            resources, verdict_id=claim_id, editor=signer.signature, role=signer.role, revision=given.revision
        )

    return await _carried_out(who, given.reviewer, "claim.sign-off", claim_id, sign)


@router.delete("/review")
async def withdraw_ruling(who: Reviewer, claim_id: str, asked: Annotated[Signed, Query()]) -> Ruled:
    """The claim and its repeats get automatic verdicts again."""

    def take_back(resources: Resources, signer: Actor) -> list[Verdict]:
        from ...services.rulings import withdraw

        return withdraw(resources, verdict_id=claim_id, role=signer.role, revision=asked.revision)

    return await _carried_out(who, asked.reviewer, "claim.withdraw", claim_id, take_back)
