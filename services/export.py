"""Stored verdicts as CSV, JSON lines and ClaimReview."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import Any, Literal

from ..evidence.importers.fields import link
from ..files.plain_text import safe, safe_json
from ..schemas import Verdict
from ..schemas.citations import cited, deciding_evidence, last_automatic
from ..store.search import stance_of

Format = Literal["csv", "jsonl", "claimreview"]
Status = Literal["automatic", "reviewed"]

_CSV_COLUMNS = (
    *("id", "verdict", "status", "confidence", "method", "text", "explanation"),
    *("author", "speaker", "offset", "posted_at", "url", "post_id", "decided_at", "revision"),
    *("automatic_verdict", "reviewer", "review_note"),
    *("evidence_id", "evidence_title", "evidence_text", "evidence_rating", "evidence_publisher"),
    *("evidence_date", "evidence_url", "source", "narrative_id"),
    *("rating", "cited_urls", "review_about", "awaits_sign_off", "signed_off_by"),
    *("checkworthiness", "resolved", "context", "recording", "stance", "already_checked", "lang", "part"),
    *("evidence_location", "evidence_lang"),
)


def exported(verdicts: Iterable[Verdict], file_format: Format, publisher: str | None = None) -> Iterator[str]:
    """The file, a piece at a time."""
    if file_format == "csv":
        return _csv(verdicts)
    if file_format == "claimreview":
        return _claim_reviews(filter(is_publishable, verdicts), publisher)
    return (safe_json(each.model_dump(mode="json") | {"status": status_of(each)}) + "\n" for each in verdicts)


def status_of(verdict: Verdict) -> Status:
    return "reviewed" if verdict.review else "automatic"


def is_publishable(verdict: Verdict) -> bool:
    """A ruling about one post says nothing of the claim, and an unsigned one may yet be changed."""
    review = verdict.review
    return review is None or (review.about == "claim" and not review.awaits_sign_off)


def _cited_urls(verdict: Verdict) -> list[str]:
    return list(dict.fromkeys(url for evidence in cited(verdict) if (url := link(evidence.url))))


def _csv(verdicts: Iterable[Verdict]) -> Iterator[str]:
    yield _csv_line(_CSV_COLUMNS)
    for verdict in verdicts:
        automatic = last_automatic(verdict)
        row = verdict.model_dump(mode="json", include=set(_CSV_COLUMNS)) | {
            "status": status_of(verdict),
            "automatic_verdict": automatic and automatic.verdict,
            "stance": stance_of(verdict),
            "context": _context(verdict),
            "cited_urls": " ".join(_cited_urls(verdict)),
        }
        if review := verdict.review:
            row |= review.model_dump(include={"reviewer", "rating", "awaits_sign_off", "signed_off_by"})
            row |= {"review_note": review.note, "review_about": review.about}
        if sources := cited(verdict):
            row |= {f"evidence_{name}": value for name, value in sources[0]}
        yield _csv_line(_cell(row.get(column)) for column in _CSV_COLUMNS)


def _csv_line(cells: Iterable[object]) -> str:
    line = StringIO()
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula; after an apostrophe it shows it as text."""
    if not isinstance(value, str):
        return value
    text = safe(value).strip()
    return f"'{text}" if unicodedata.normalize("NFKC", text[:1]) in ("=", "+", "-", "@") else text


def _claim_reviews(verdicts: Iterable[Verdict], publisher: str | None) -> Iterator[str]:
    """One JSON-LD list. `<` is escaped, so that no post can end the script element that it is pasted into."""
    yield "["
    for position, verdict in enumerate(verdicts):
        line = safe_json(_claim_review(verdict, publisher)).replace("<", "\\u003c")
        yield ("," if position else "") + "\n" + line
    yield "\n]\n"


def _claim_review(verdict: Verdict, publisher: str | None) -> dict[str, Any]:
    review = verdict.review
    if review:
        rating, author = review.rating or review.verdict.capitalize(), _node("Person", name=review.reviewer)
        # The automatic reasoning explains the ruling only if the reviewer agreed, and on the same grounds.
        automatic = last_automatic(verdict)
        is_agreed = (
            automatic and automatic.verdict == review.verdict and cited(verdict) == deciding_evidence(verdict)
        )
        explanation = review.note or (automatic.explanation if automatic and is_agreed else None)
    else:
        rating = f"{verdict.verdict.capitalize()} (automatic)"
        author = _node("Organization", name="claimstream")
        explanation = f"Automatic verdict, not reviewed by a person. {verdict.explanation}"
    return {"@context": "https://schema.org"} | _node(
        "ClaimReview",
        identifier=verdict.id,
        claimReviewed=verdict.resolved or verdict.text,
        inLanguage=verdict.lang,
        datePublished=(review.reviewed_at if review else verdict.decided_at).date().isoformat(),
        author=_node("Organization", name=publisher) if publisher else author,
        reviewRating=_node("Rating", alternateName=rating, ratingExplanation=explanation),
        itemReviewed=_claim(verdict),
        citation=_cited_urls(verdict),
    )


def _claim(verdict: Verdict) -> dict[str, Any]:
    """Someone who denies or only quotes a claim is not named as having made it."""
    stance, score = stance_of(verdict), verdict.checkworthiness
    claimant, url = verdict.speaker or verdict.author, link(verdict.url)
    appearance = _node("CreativeWork", url=url, name=verdict.recording, text=_context(verdict))
    worth = {"name": "Check-worthiness", "ratingValue": score, "worstRating": 0, "bestRating": 1}
    return _node(
        "Claim",
        text=verdict.text,
        inLanguage=verdict.lang,
        author=stance == "asserts" and claimant and _node("Person", name=claimant),
        datePublished=verdict.posted_at and verdict.posted_at.date().isoformat(),
        appearance=stance == "asserts" and len(appearance) > 1 and [appearance],
        keywords=[f"stance:{stance}", *(["already-checked"] if verdict.already_checked else [])],
        contentRating=score is not None and _node("Rating") | worth,
    )


def _context(verdict: Verdict) -> str | None:
    return verdict.context or (verdict.previous and f"{verdict.previous} {verdict.text}")


def _node(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}
