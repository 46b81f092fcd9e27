"""How far each upload, or fetch of evidence, has got."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ...services.intake.records import Import, ImportKind
from ..errors import DeskError
from ..roles import Reviewer
from ..state import Desk
from ..uploads import max_upload_bytes
from .inputs import Input

router = APIRouter(prefix="/imports", tags=["imports"])


class ImportListing(Input):
    kind: list[ImportKind] = Field([], max_length=5)
    limit: int = Field(20, ge=1, le=200)


class ImportList(BaseModel):
    imports: list[Import] = Field(description="Newest first")
    max_upload_bytes: int


@router.get("")
def list_imports(desk: Desk, who: Reviewer, asked: Annotated[ImportListing, Query()]) -> ImportList:
    found = desk.imports.latest(asked.kind, asked.limit)
    return ImportList(imports=found, max_upload_bytes=max_upload_bytes(desk))


@router.get("/{import_id}")
def get_import(desk: Desk, who: Reviewer, import_id: str) -> Import:
    if not (job := desk.imports.get(import_id)):
        raise DeskError(404, "There is no such import.")
    return job


@router.post("/{import_id}/stop")
def stop_import(desk: Desk, who: Reviewer, import_id: str) -> Import:
    """What has come in stays. A reviewer may stop only their own."""
    job = get_import(desk, who, import_id)
    if job.by != who.name:
        who.require("editor")
    if not job.is_over:
        desk.imports.stop(import_id)
        who.did("import.stop", job.id, job.name)
    return get_import(desk, who, import_id)
