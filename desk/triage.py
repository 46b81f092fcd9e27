"""Taking or dismissing a claim holds for its repeats, also those still to come.

The store keeps the triage on the one claim, and clears it on a ruling, a new label or a deletion. A
repository says which claim of a narrative that is.
"""

from collections.abc import Sequence

from ..schemas import Verdict
from ..schemas.base import Record
from ..schemas.verdicts import Triage
from ..store.repositories import RecordKind
from ..streams.resources import Resources


class Triaged(Record):
    verdict_id: str


TRIAGED = RecordKind("triaged", 1, Triaged)  # by narrative id


def set_triage(resources: Resources, verdict: Verdict, triage: Triage | None) -> Verdict | None:
    """The claim as it now stands, or None if it has gone."""
    if narrative := verdict.narrative_id:
        repository = resources.repository(TRIAGED)
        earlier = repository.get([narrative]).get(narrative)
        if earlier and earlier.verdict_id != verdict.id:
            resources.store.set_triage([earlier.verdict_id], None)
        repository.put({narrative: Triaged(verdict_id=verdict.id) if triage else None})
    return next(iter(resources.store.set_triage([verdict.id], triage)), None)


def release(resources: Resources, verdict: Verdict) -> None:
    """After a ruling, whoever had taken the claim by another of its posts is done with it too."""
    for holder in _holders(resources, [verdict]).values():
        if holder.triage and holder.triage.state == "taken":
            set_triage(resources, holder, None)


def colleagues_work(verdict: Verdict, name: str | None) -> str | None:
    """What to warn this person of before they take, dismiss or reopen the claim."""
    if verdict.review and verdict.review.reviewer != name:
        return f"{verdict.review.reviewer} has ruled on this claim."
    if (triage := verdict.triage) and name not in (triage.reviewer, triage.assigned_by):
        return f"{triage.reviewer} has {triage.state} this claim."
    return None


def with_shared_triage(resources: Resources, verdicts: Sequence[Verdict]) -> list[Verdict]:
    holders = _holders(resources, verdicts)
    return [_sharing(each, holders.get(each.narrative_id or "")) for each in verdicts]


def _holders(resources: Resources, verdicts: Sequence[Verdict]) -> dict[str, Verdict]:
    marks = resources.repository(TRIAGED).get(
        list({each.narrative_id for each in verdicts if each.narrative_id})
    )
    marked = resources.store.get_verdicts([mark.verdict_id for mark in marks.values()]).values()
    return {each.narrative_id: each for each in marked if each.narrative_id}


def _sharing(verdict: Verdict, holder: Verdict | None) -> Verdict:
    if verdict.triage or verdict.review or not (holder and holder.triage):
        return verdict
    if holder.triage.state == "dismissed" and holder.verdict != verdict.verdict:
        return verdict  # another verdict is news
    return verdict.model_copy(update={"triage": holder.triage})
