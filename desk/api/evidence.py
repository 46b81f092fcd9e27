"""Adds, lists and removes evidence."""

from hashlib import file_digest
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from ...evidence.importers.columns import parse_columns
from ...evidence.index import Collection
from ...evidence.trust import FETCHED
from ...schemas import SetupError
from ...schemas.posts import ShortText
from ...services.intake.records import Import
from ...services.intake.uploads import Instructions, Upload, file_name
from ..errors import DeskError
from ..roles import Editor, Reviewer
from ..state import Desk
from ..uploads import FILE_BODY, complete, new_upload, receive_file
from .inputs import Input, Name

router = APIRouter(prefix="/evidence", tags=["evidence"])


class Collections(BaseModel):
    collections: list[Collection]


class AddingEvidence(Input):
    name: str | None = Field(None, max_length=255, description="The file's, by which it is cited")
    collection: Name | None = Field(None, description="What it is listed and removed as. Default: its name")
    place: Name | None = Field(None, description="What a table is about, if it does not say")
    column: list[ShortText] = Field([], max_length=20, description="Such as `claim=What they said`")


class Fetching(Input):
    sources: list[Literal["world-bank", "fact-checkers", "claim-review"]] = Field(min_length=1, max_length=3)


@router.get("")
def list_evidence(desk: Desk, who: Reviewer) -> Collections:
    return Collections(collections=desk.resources.index.collections())


@router.post("", status_code=202, openapi_extra=FILE_BODY)
async def add_evidence(
    desk: Desk, who: Editor, request: Request, response: Response, asked: Annotated[AddingEvidence, Query()]
) -> Import:
    """Takes any file that `claimstream evidence add` does, and answers at once."""
    try:
        parse_columns(asked.column)
    except SetupError as error:
        raise DeskError(422, str(error)) from None
    async with new_upload(desk) as upload:
        sent_as = await receive_file(desk, request, upload)
        name = file_name(asked.name or sent_as or await run_in_threadpool(_name_by_content, upload))
        if (collection := asked.collection or name) in FETCHED:
            raise DeskError(422, f"collection: {collection} is the name of a fetched source. Choose another.")
        told = Instructions(name=name, collection=collection, place=asked.place, columns=tuple(asked.column))
        await run_in_threadpool(complete, desk, upload, told)
        job = await run_in_threadpool(desk.imports.add, upload, "evidence", who.name)
    await run_in_threadpool(who.did, "evidence.add", collection, name)
    response.headers["location"] = f"/api/imports/{job.id}"
    return job


@router.post("/fetch", status_code=202)
async def fetch_evidence(desk: Desk, who: Editor, asked: Fetching) -> Import:
    """As `claimstream evidence fetch`. The addresses are the operator's settings."""
    sources = tuple(dict.fromkeys(asked.sources))
    async with new_upload(desk) as upload:
        await run_in_threadpool(upload.complete, Instructions(name=", ".join(sources), sources=sources))
        job = await run_in_threadpool(desk.imports.add, upload, "fetch", who.name)
    await run_in_threadpool(who.did, "evidence.fetch", job.name)
    return job


@router.delete("/{collection:path}", status_code=204)
def remove_evidence(desk: Desk, who: Editor, collection: str) -> None:
    """Removes a whole collection. The recent claims that it decided are checked again."""
    index = desk.resources.index
    if collection not in {each.name for each in index.collections()}:
        raise DeskError(404, "There is no such collection.")
    who.did("evidence.remove", collection, f"{index.remove_collection(collection):,} items")


def _name_by_content(upload: Upload) -> str:
    """Under one name, each text would replace the last."""
    with upload.incoming.open("rb") as file:
        return f"added-{file_digest(file, 'sha256').hexdigest()[:8]}"
