"""Claims as a file."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import Field

from ...schemas.base import now
from ...services.export import Format, exported
from ..roles import Reviewer
from ..state import Desk
from .inputs import Filters, Name

router = APIRouter(tags=["export"])

_FILES: dict[Format, tuple[str, str]] = {
    "csv": ("csv", "text/csv"),
    "jsonl": ("jsonl", "application/x-ndjson"),
    "claimreview": ("jsonld", "application/ld+json"),
}
_RECORDS_A_CHUNK = 200


class Exporting(Filters):
    format: Format = "csv"
    include_automatic: bool = Field(False, description="Add what no person has ruled on, marked as automatic")
    publisher: Name | None = Field(None, description="In ClaimReview, the organisation that publishes it")


def _in_chunks(pieces: Iterator[str]) -> Iterator[str]:
    while chunk := "".join(islice(pieces, _RECORDS_A_CHUNK)):
        yield chunk


@router.get("/export", response_class=StreamingResponse)
def export_claims(desk: Desk, who: Reviewer, asked: Annotated[Exporting, Query()]) -> StreamingResponse:
    """Every claim that matches and that a reviewer has ruled on, in the order decided."""
    search = asked.asked_by(who.name).search
    search = search if asked.include_automatic else replace(search, reviewed=True)
    verdicts = iter(()) if asked.state == "open" and search.reviewed else desk.store.matching(search)
    chunks = _in_chunks(exported(verdicts, asked.format, asked.publisher))
    first = next(chunks, "")  # while an outage can still be a 503
    who.did("claims.export", detail=asked.format)
    mark = "\ufeff" if asked.format == "csv" else ""  # Excel reads UTF-8 only after it
    extension, media_type = _FILES[asked.format]
    disposition = f'attachment; filename="claimstream-{now():%Y-%m-%d}.{extension}"'
    return StreamingResponse(
        chain([mark + first], chunks), media_type=media_type, headers={"content-disposition": disposition}
    )
