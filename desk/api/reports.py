"""The report of a speech or a debate."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from ...schemas import Label
from ...schemas.base import now
from ...schemas.posts import ShortText
from ...services.export import exported
from ...services.speech_report import Part, Report, Selection, Speech
from ..errors import DeskError
from ..roles import Reviewer
from ..state import Desk, DeskState
from .inputs import Input, Languages

router = APIRouter(prefix="/report", tags=["reports"])

_MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson"}


class Reporting(Input):
    recording: ShortText = Field(description="As a verdict's `recording` names it")
    speaker: ShortText | None = Field(None, description="Empty for whoever is not named")
    verdict: list[Label] = Field([], max_length=4)
    lang: Languages = Field([], description="Only the claims in these languages")

    @property
    def selection(self) -> Selection:
        return Selection(self.speaker, self.verdict, self.lang)


class ReportExporting(Reporting):
    part: Part = Field("all", description="`top` and `checked` are the report's lists, with repeats merged")
    format: Literal["csv", "jsonl"] = "csv"


def _speech(desk: DeskState, recording: str) -> Speech:
    speech = Speech.stored(desk.resources, recording)
    if not (speech.turns or speech.claims):
        raise DeskError(404, "There is no such transcript. It may have expired, or not have been read yet.")
    return speech


@router.get("")
def get_report(desk: Desk, who: Reviewer, asked: Annotated[Reporting, Query()]) -> Report:
    return _speech(desk, asked.recording).report(asked.selection)


@router.get("/export", response_class=Response)
def export_report(desk: Desk, who: Reviewer, asked: Annotated[ReportExporting, Query()]) -> Response:
    """Most worth checking first, whether reviewed or not: each row's `status` says which."""
    ranked = _speech(desk, asked.recording).ranked(asked.selection, asked.part)
    content = "".join(exported((each.claim for each in ranked), asked.format))
    who.did("report.export", asked.recording, f"{asked.part}, {asked.format}")
    mark = "\ufeff" if asked.format == "csv" else ""  # Excel reads UTF-8 only after it
    disposition = f'attachment; filename="report-{now():%Y-%m-%d}-{asked.part}.{asked.format}"'
    return Response(
        mark + content, media_type=_MEDIA_TYPES[asked.format], headers={"content-disposition": disposition}
    )
