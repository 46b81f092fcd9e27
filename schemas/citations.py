"""What may be cited for a verdict. Its `evidence` also holds leads, which may be about something else."""

from .evidence import Evidence
from .verdicts import Citation, Revision, Verdict

_WITHOUT_EVIDENCE = ("none", "review", "feedback")  # methods that rest on nothing, or on a person's word


def last_automatic(verdict: Verdict) -> Verdict | Revision | None:
    """The verdict as it stood before any person ruled. A repeat of a reviewed claim never had one."""
    revisions: list[Verdict | Revision] = [verdict, *reversed(verdict.history)]
    return next((each for each in revisions if not each.review), None)


def deciding_evidence(verdict: Verdict) -> list[Evidence]:
    """None if nothing was decided, or if a reviewer overruled what was."""
    automatic = last_automatic(verdict)
    if not automatic or automatic.method in _WITHOUT_EVIDENCE or automatic.verdict == "unverified":
        return []
    if automatic.verdict != verdict.verdict:
        return []
    first = automatic.evidence if isinstance(automatic, Revision) else next(iter(verdict.evidence), None)
    if first is None or first not in verdict.evidence[:1]:  # a ruling may have come with other leads
        return [first] if first else []
    ids = {hop.evidence_id for hop in verdict.chain if automatic.method == "multi-hop"}
    if verdict.verdict == "disputed" and automatic.method == "fact-check":
        ids |= {match.evidence_id for match in verdict.matches if match.relation != "related"}
    elif verdict.verdict == "disputed" and automatic.method == "entailment":
        ids |= {each.id for each in verdict.evidence[1:2]}  # the other side
    urls = {each.url for each in verdict.questions if each.url and each.outcome != "unanswered"}
    urls = urls if automatic.method == "q2fc" else set()
    return [first, *(each for each in verdict.evidence[1:] if each.id in ids or each.url in urls)]


def cited(verdict: Verdict) -> list[Evidence]:
    """The sources that the reviewer chose or, if they made no choice, those that decided."""
    if verdict.review is None or verdict.review.sources is None:
        return deciding_evidence(verdict)
    return [_as_evidence(source, verdict) for source in verdict.review.sources]


def _as_evidence(source: Citation, verdict: Verdict) -> Evidence:
    held = (
        each for each in verdict.evidence if each.id == source.evidence_id and source.url in (None, each.url)
    )
    return next(held, Evidence(id=source.evidence_id or "", title=source.title, text="", url=source.url))
