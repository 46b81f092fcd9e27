"""Claims as the desk lists them: each with its narrative, and the widely repeated ones moved up."""

from collections.abc import Sequence
from dataclasses import replace
from math import log2
from typing import get_args

from pydantic import Field

from ..schemas import Label, Verdict
from ..schemas.citations import cited, deciding_evidence
from ..schemas.narratives import Narrative
from ..schemas.verdicts import Citation
from ..services.export import Status, status_of
from ..store.search import MAX_DEPTH, Order, Search, facts_of
from ..store.times import HOUR
from .state import DeskState
from .triage import with_shared_triage

_HOURS_A_DOUBLING = 4  # of head start, for a narrative's authors; a refutation gets up to 24


class Listed(Verdict):
    """A verdict as `claimstream watch --json` prints it, and four more fields."""

    status: Status = Field(description="`automatic` until a person has ruled")
    narrative: Narrative | None = None
    deciding: list[str] = Field([], description="The ids of the evidence that decided")
    cited: list[Citation] = Field([], description="The sources that exports and alerts give")

    @staticmethod
    def of(verdict: Verdict, narrative: Narrative | None = None) -> "Listed":
        return Listed.model_construct(
            **dict(verdict),
            status=status_of(verdict),
            narrative=narrative,
            deciding=[each.id for each in deciding_evidence(verdict)],
            cited=[
                Citation(url=each.url, title=each.title, evidence_id=each.id or None)
                for each in cited(verdict)
            ],
        )


def listed(desk: DeskState, verdicts: Sequence[Verdict]) -> list[Listed]:
    narratives = desk.narratives.get(list({each.narrative_id for each in verdicts if each.narrative_id}))
    shared = with_shared_triage(desk.resources, verdicts)
    return [Listed.of(each, narratives.get(each.narrative_id or "")) for each in shared]


def page(
    desk: DeskState, search: Search, order: Order, limit: int, offset: int, *, grouped: bool
) -> tuple[list[Listed], int | None]:
    """The rows, and the offset of the next page if there may be one."""
    only_open = "open" in search.triage
    rows: list[Listed] = []
    asked, has_more = limit + 1, True
    # The store cannot leave out the repeats of what was dealt with, so a page may take several looks.
    while has_more and len(rows) < limit and offset < MAX_DEPTH:
        asked = min(asked, MAX_DEPTH - offset)
        found = desk.store.search(search, order, asked, offset, one_per_narrative=grouped)
        has_more = len(found) == asked
        for row in listed(desk, found):
            if len(rows) == limit:
                has_more = True
                break
            offset += 1
            if not (only_open and _is_dealt_with(row)):
                rows.append(row)
            elif grouped and (other := _still_open_beside(desk, row, search, order)):
                rows.append(other)
        asked *= 2
    if grouped and order == "attention":
        rows.sort(key=_attention, reverse=True)
    return rows, offset if has_more and offset < MAX_DEPTH else None


def _still_open_beside(desk: DeskState, row: Listed, search: Search, order: Order) -> Listed | None:
    """The post that stood for a narrative is dealt with, but one with another verdict may not be."""
    labels = set(search.labels or get_args(Label))
    while row.narrative_id and (labels := labels - {row.verdict}):
        others = replace(search, narrative_id=row.narrative_id, labels=sorted(labels))
        if not (found := desk.store.search(others, order, 1)):
            break
        (row,) = listed(desk, found)
        if not _is_dealt_with(row):
            return row
    return None


def _is_dealt_with(row: Listed) -> bool:
    """A repeat whose verdict differs from the ruling on its narrative still needs a look."""
    if row.triage:
        return row.triage.state == "dismissed"
    return bool(row.narrative and row.narrative.reviewed and row.narrative.verdict == row.verdict)


def _attention(row: Listed) -> float:
    """Authors count, not posts: one account cannot lift a claim by repeating it."""
    reach = (row.narrative.authors or row.narrative.count) if row.narrative else 1
    return facts_of(row).attention + _HOURS_A_DOUBLING * HOUR * log2(reach)
