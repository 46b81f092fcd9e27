"""Records a reviewer's verdict: on the claim, on its stored repeats, and for those to come."""

from collections.abc import Iterator
from itertools import chain, islice

from ..claims.wording import claimed
from ..schemas import BadRecordError, Claim, Label, Verdict
from ..schemas.base import now
from ..schemas.verdicts import Review, Revision
from ..store.search import Search
from ..streams.resources import Resources
from ..streams.upkeep.affected_claims import claim_of
from ..streams.upkeep.revising import revise
from ..verification.finding import Finding
from ..verification.leads import LeadFinder
from ..verification.methods.few_shot.examples import Examples
from ..verification.methods.rulings import (
    RULINGS,
    InForce,
    Ruling,
    forget_rulings,
    repeat_key,
    reviewed,
    ruling_on,
)

MAX_CHARS = {"claim": 2_000, "reviewer's name": 200, "note": 2_000}
_MOST_REWORDINGS = 100  # each costs two readings by the entailment model, and the reviewer is waiting
_BATCH = 500


def record_feedback(
    resources: Resources,
    *,
    verdict_id: str | None = None,
    text: str | None = None,
    label: Label,
    reviewer: str,
    note: str | None = None,
) -> list[Verdict]:
    """Rule on a stored verdict, or on a claim's text. Returns those that changed, the named one first."""
    review = Review(
        verdict=label,
        reviewer=_checked("reviewer's name", reviewer),
        note=_checked("note", note) if note and note.strip() else None,
        reviewed_at=now(),
    )
    named = _stored(resources, verdict_id) if verdict_id is not None else None
    claim = claim_of(named) if named else Claim(id="", post_id="", post_key="", text=_checked("claim", text))
    ruling = ruling_on(claim, review)
    resources.repository(RULINGS).put({ruling.key: ruling})
    if named and resources.store.deleted([named.post_key]):  # since it was read
        forget_rulings(resources, [named.post_key])
    changed = revise(resources, [_under(named, reviewed(review))]) if named else []
    repeats = _repeats(resources, claim, ruling, named.narrative_id if named else None)
    while batch := list(islice(repeats, _BATCH)):
        changed += revise(resources, batch)
    (case,) = LeadFinder(resources).cases([claim])
    Examples(resources).add({ruling.key: (case, label, named is not None and _was_open(named))})
    return changed


def _checked(what: str, text: str | None) -> str:
    text = (text or "").encode("utf-8", "replace").decode().strip()
    if not text:
        raise BadRecordError(f"The {what} is empty.")
    if len(text) > MAX_CHARS[what]:
        raise BadRecordError(f"The {what} may have {MAX_CHARS[what]:,} characters, and has {len(text):,}.")
    return text


def _stored(resources: Resources, verdict_id: str) -> Verdict:
    if (verdict := resources.store.get_verdicts([verdict_id]).get(verdict_id)) is None:
        raise BadRecordError(f"No stored verdict has the id {verdict_id[:100]!r}.")
    return verdict


def _repeats(resources: Resources, claim: Claim, ruling: Ruling, narrative: str | None) -> Iterator[Verdict]:
    """Among the verdicts that have all the claim's words, and the narratives of the first repeats."""
    store, seen = resources.store, {claim.id}
    in_force = InForce(resources, {ruling.key: ruling})
    rewordings: dict[str, Finding | None] = {}
    narratives = {narrative}

    def of_the_narratives() -> Iterator[Verdict]:
        for each in sorted(filter(None, narratives)):
            yield from store.matching(Search(narrative_id=each))

    for verdict in chain(store.matching(Search(text=claimed(claim.text, None))), of_the_narratives()):
        if verdict.id in seen:
            continue
        seen.add(verdict.id)
        other = claim_of(verdict)
        if (key := repeat_key(other)) == ruling.key:
            (finding,) = in_force.findings([other])
        elif verdict.review:
            continue  # a person's word on these very words outweighs a model's
        else:
            key += f" {other.day}"
            if key not in rewordings and len(rewordings) < _MOST_REWORDINGS:
                (rewordings[key],) = in_force.findings([other])
            finding = rewordings.get(key)
        if finding:
            narratives.add(verdict.narrative_id)
            yield _under(verdict, finding)


def _under(verdict: Verdict, finding: Finding) -> Verdict:
    return verdict.model_copy(
        update={
            "verdict": finding.label,
            "confidence": round(finding.confidence, 3),
            "method": finding.method,
            "explanation": finding.explanation,
            "review": finding.review,
            "decided_at": now(),
        }
    )


def _was_open(verdict: Verdict) -> bool:
    """Whether the methods before few-shot left it unverified, as they last saw it."""
    revisions: list[Revision | Verdict] = [*verdict.history, verdict]
    automatic = [each for each in revisions if each.review is None]
    return bool(automatic) and automatic[-1].method in ("none", "few-shot")
