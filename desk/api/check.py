"""One claim, straight to verification."""

import datetime as dt

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from ...schemas.posts import ShortText
from ..feed import Listed
from ..roles import Reviewer
from ..state import Desk
from .inputs import Input

router = APIRouter(tags=["check"])


class Checking(Input):
    text: str
    date: dt.date | None = None
    place: ShortText | None = None
    speaker: ShortText | None = None


@router.post("/check")
async def check_claim(desk: Desk, who: Reviewer, asked: Checking) -> Listed:
    """The verdict is not stored. The first check loads the models."""
    verdict = await desk.with_models(lambda monitor: monitor.check(**dict(asked)))
    await run_in_threadpool(who.did, "text.check", detail=verdict.verdict)
    return Listed.of(verdict)
