"""Only a recorded removal withdraws evidence. What is merely missing from the index still stands."""

from collections.abc import Sequence

from ...evidence.index import EvidenceIndex
from ...schemas import Evidence, Verdict


def identity(evidence: Evidence) -> object:
    """Ids may repeat between imports, and a verdict quotes only part of the text."""
    return evidence.id, evidence.title, evidence.url, evidence.publisher, evidence.rating


def resting_on_lost_evidence(index: EvidenceIndex, verdicts: Sequence[Verdict]) -> set[str]:
    """The ids of the decided verdicts whose evidence has left the index without being removed."""
    decided = [each for each in verdicts if each.verdict != "unverified" and each.evidence]
    if not (ids := list({evidence.id for each in decided for evidence in each.evidence})):
        return set()
    entries = {identity(entry.evidence) for entry in index.with_ids(ids)}
    tables, removed = {heading.id for heading in index.series.headings()}, index.removed(ids)

    def rests_on_it(verdict: Verdict) -> bool:
        held = tables if verdict.calculation else ()
        absent = [each for each in verdict.evidence if identity(each) not in entries and each.id not in held]
        lost = [each for each in absent if each.id not in removed]
        # The first decided, but a chain of passages needs the others too.
        return bool(lost) and (verdict.evidence[0] in lost or lost == absent)

    return {each.id for each in decided if rests_on_it(each)}


def outranks_lost_evidence(verdict: Verdict) -> bool:
    """A ruling or a fact-check would have come first even if nothing had been lost."""
    is_checked = verdict.verdict != "unverified" and any(each.is_fact_check for each in verdict.evidence[:1])
    return bool(verdict.review) or is_checked
