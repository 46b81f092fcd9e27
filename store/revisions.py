"""What a new verdict does to the one that is stored. Both back ends follow these rules."""

from ..schemas import Verdict
from ..schemas.verdicts import Revision

MAX_HISTORY = 20


def merged(held: Verdict | None, offered: Verdict) -> Verdict:
    if held is None:
        return offered
    if offered.post_version < held.post_version and not offered.review:
        return held
    post = offered if offered.post_version > held.post_version else held
    kept = {
        **{name: getattr(post, name) for name in ("post_id", "post_version", "position")},
        "narrative_id": offered.narrative_id or held.narrative_id,
        "withdrawn_at": max(filter(None, (held.withdrawn_at, offered.withdrawn_at)), default=None),
    }
    if _stays(held, offered):
        # An edit that kept a reviewed sentence has cleared the words around it.
        around = offered if offered.post_version >= held.post_version and not held.context else post
        return held.model_copy(update=kept | {"previous": around.previous, "context": around.context})
    kept |= {"revision": held.revision, "history": held.history, "triage": held.triage}
    if offered.post_version < held.post_version:
        kept |= {"previous": held.previous, "context": held.context}
    if not is_another_outcome(held, offered):
        return offered.model_copy(
            update=kept | {"decided_at": held.decided_at, "received_at": held.received_at}
        )
    history = (*held.history, _as_revision(held))
    if len(history) > MAX_HISTORY:  # the first stays: it says when the claim was seen
        history = (history[0], *history[1 - MAX_HISTORY :])
    is_news = offered.verdict != held.verdict and held.triage and held.triage.state == "dismissed"
    triage = None if offered.review or is_news else held.triage
    kept["decided_at"] = max(offered.decided_at, held.decided_at)  # machines' clocks differ
    return offered.model_copy(
        update=kept | {"revision": held.revision + 1, "history": history, "triage": triage}
    )


def is_another_outcome(held: Verdict, offered: Verdict) -> bool:
    return _outcome(held) != _outcome(offered)


def _stays(held: Verdict, offered: Verdict) -> bool:
    """Records may be delivered again, long after: an old one must not undo a review or a re-check."""
    if _withdraws(offered, held):
        return False
    if _withdraws(held, offered):
        return True
    if held.review:
        if not offered.review or offered.review.reviewed_at < held.review.reviewed_at:
            return True
        return held.review.about == "post" and offered.review.ruled_on != held.id
    is_older = offered.post_version == held.post_version and offered.decided_at < held.decided_at
    return is_older and not offered.review


def _withdraws(later: Verdict, ruled: Verdict) -> bool:
    """Whether `later` knows of a withdrawal that `ruled` and its ruling are from before."""
    if not (later.withdrawn_at and ruled.review):
        return False
    is_news = ruled.withdrawn_at is None or ruled.withdrawn_at < later.withdrawn_at
    return is_news and ruled.review.reviewed_at <= later.withdrawn_at


def _outcome(verdict: Verdict) -> object:
    deciding = () if verdict.verdict == "unverified" else verdict.evidence[:1]  # a new lead is no news
    return verdict.verdict, verdict.method, deciding, verdict.review


def _as_revision(verdict: Verdict) -> Revision:
    fields = {name: getattr(verdict, name) for name in Revision.model_fields}
    return Revision(**fields | {"evidence": verdict.evidence[0] if verdict.evidence else None})
