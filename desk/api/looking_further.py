"""Searches outside services for evidence on one claim."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from ...evidence.looking_further import BudgetSpentError
from ...schemas import Evidence
from ...services.looking_further import look_further
from ..errors import DeskError
from ..feed import Listed, listed
from ..roles import Reviewer
from ..state import Desk
from .claims import get_claim

router = APIRouter(tags=["claims"])


class LookedFurther(BaseModel):
    claim: Listed
    query: str = Field(description="What was sent")
    kept: list[Evidence]
    passed_over: list[Evidence] = Field(description="Web pages to read, which decide nothing")
    failures: list[str]
    left_today: int


@router.post("/claims/{claim_id}/look-further")
async def look_further_for_claim(desk: Desk, who: Reviewer, claim_id: str) -> LookedFurther:
    """Sends the claim's words to the services of the setting `look_further`, and checks it again."""
    if not desk.settings.look_further:
        raise DeskError(
            409, "Looking further is off. The operator can allow it with the setting look_further."
        )
    await run_in_threadpool(get_claim, desk, claim_id)
    try:
        found, verdict = await desk.with_models(lambda monitor: look_further(monitor.resources, claim_id))
    except BudgetSpentError as error:
        raise DeskError(429, str(error)) from None
    await run_in_threadpool(who.did, "claim.look-further", claim_id, f"{len(found.kept)} kept")
    (claim,) = await run_in_threadpool(listed, desk, [verdict])
    return LookedFurther(claim=claim, **vars(found))
