"""A method decides only in the languages that list it. Elsewhere, what was found is shown as leads."""

from collections.abc import Sequence
from dataclasses import replace

from ..evidence.languages import with_language
from ..evidence.retrieval import Hit
from ..schemas import Evidence
from ..text.languages import ENGLISH, available, language, may_decide
from .finding import MAX_EVIDENCE, Case, Finding
from .settings import VerificationSettings

NO_METHOD = "none"
NOTHING_FOUND = Finding("unverified", 0.0, NO_METHOD, "No evidence on this claim was found.")
_CHECKS_FIRST = 3  # before any passage
_PLAUSIBLE = 0.02  # the ranking's chance that a fact-check is about the post, from which it is shown
_READS_PASSAGES = "entailment"


def language_in(evidence: Evidence) -> str:
    """Leads have theirs, unless English alone is in use."""
    return evidence.lang or ENGLISH


def within_reach(case: Case, method: str) -> Case | None:
    """The case with only the leads that this method may read. None if it may not read the claim."""
    if not may_decide(method, case.claim.lang):
        return None
    fact_checks, passages = (
        [hit for hit in hits if may_decide(method, language_in(hit.entry.evidence))]
        for hits in (case.fact_checks, case.passages)
    )
    return replace(case, fact_checks=fact_checks, passages=passages)


def readable(hits: Sequence[Hit], method: str, settings: VerificationSettings) -> list[Hit]:
    """Of what a method has searched for by itself, what it may read."""
    found = (
        with_language(hit.entry.evidence) if settings.is_multilingual else hit.entry.evidence for hit in hits
    )
    return [
        hit for hit, evidence in zip(hits, found, strict=True) if may_decide(method, language_in(evidence))
    ]


def with_leads(finding: Finding, case: Case) -> Finding:
    """The room left in its evidence goes to the leads of pairs that are not all English."""
    checks = [
        hit.entry.evidence for hit in case.fact_checks if hit.score >= _PLAUSIBLE and _is_mixed(case, hit)
    ]
    unread = {
        hit.entry.evidence: lang
        for hit in (case.passages if finding.label == "unverified" else ())
        for lang in (language_in(hit.entry.evidence), case.claim.lang)
        if not may_decide(_READS_PASSAGES, lang)
    }
    if finding.is_final or not (checks or unread):
        return finding
    leads = (*checks[:_CHECKS_FIRST], *unread, *checks[_CHECKS_FIRST:])
    evidence = tuple(dict.fromkeys((*finding.evidence, *leads)))[:MAX_EVIDENCE]
    reasons = [] if finding == NOTHING_FOUND else [finding.explanation]
    if checks and not reasons:
        reasons.append("Some fact-checks may bear on this claim, but none clearly checks it.")
    if names := sorted({name_of(unread[each]) for each in evidence if each in unread}):
        reasons.append(
            f"The passages are only leads: checking against them is unmeasured in {' or '.join(names)}."
        )
    return replace(finding, explanation=" ".join(reasons), evidence=evidence)


def turned_off(lang: str) -> Finding:
    explanation = f"The claim is in {name_of(lang)}, which the setting languages does not name."
    return Finding("unverified", 0.0, NO_METHOD, explanation)


def name_of(lang: str) -> str:
    return language(lang).name if lang in available() else "another language"


def _is_mixed(case: Case, hit: Hit) -> bool:
    return not case.claim.lang == language_in(hit.entry.evidence) == ENGLISH
