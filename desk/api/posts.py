"""Brings in a transcript, a file of posts, a script's JSON or a reader's tip."""

import datetime as dt
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from ...inputs.inspection import Inspection
from ...schemas.posts import ShortText
from ...services.intake.posts import preview
from ...services.intake.records import Import
from ...services.intake.uploads import Instructions, Upload, file_name
from ..errors import DeskError
from ..roles import Reviewer
from ..state import Desk, DeskState
from ..uploads import FILE_BODY, complete, new_upload, receive_file
from .inputs import Input, Name

router = APIRouter(prefix="/posts", tags=["posts"])

_UNNAMED = {"posts": "Pasted text", "transcript": "Pasted transcript", "tip": "A reader's tip"}


class Posting(Input):
    kind: Literal["posts", "transcript", "tip"] = Field(
        "posts", description="`transcript` makes a speech of plain text too. A `tip` is one post"
    )
    name: str | None = Field(None, max_length=255, description="The file's. It names a transcript's report")
    date: dt.date | None = Field(None, description="For the posts that have none; so too the next two")
    place: Name | None = None
    speaker: Name | None = None
    column: list[ShortText] = Field([], max_length=20, description="Such as `text=body`")


async def _read(desk: DeskState, request: Request, upload: Upload, asked: Posting) -> Inspection:
    sent_as = await receive_file(desk, request, upload)
    name = file_name(asked.name or sent_as or _UNNAMED[asked.kind])
    told = Instructions(
        name=name, date=asked.date, place=asked.place, speaker=asked.speaker, columns=tuple(asked.column)
    )
    await run_in_threadpool(complete, desk, upload, told)
    return await run_in_threadpool(preview, upload, is_tip=asked.kind == "tip")


@router.post("/preview", openapi_extra=FILE_BODY)
async def preview_posts(
    desk: Desk, who: Reviewer, request: Request, asked: Annotated[Posting, Query()]
) -> Inspection:
    """How it would be read. Nothing is stored, and no model is loaded."""
    async with new_upload(desk, is_kept=False) as upload:
        return await _read(desk, request, upload, asked)


@router.post("", status_code=202, openapi_extra=FILE_BODY)
async def add_posts(
    desk: Desk, who: Reviewer, request: Request, response: Response, asked: Annotated[Posting, Query()]
) -> Import:
    """Takes whatever `claimstream watch` reads from text or a workbook, and Word and PDF. Answers at once."""
    async with new_upload(desk) as upload:
        found = await _read(desk, request, upload, asked)
        if not found.post_count:
            why = "".join(f" {each.where}: {each.cause}" for each in found.rejected[:1])
            raise DeskError(422, f"No post could be read in it.{why}")
        job = await run_in_threadpool(desk.imports.add, upload, asked.kind, who.name)
    await run_in_threadpool(who.did, "posts.add", job.id, job.name)
    response.headers["location"] = f"/api/imports/{job.id}"
    return job
