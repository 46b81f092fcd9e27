"""Stored verdicts as CSV, JSON lines and ClaimReview."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import Any, Literal

from ..evidence.importers.fields import link
from ..files.plain_text import safe, safe_json
from ..schemas import Label, Verdict

Format = Literal["csv", "jsonl", "claimreview"]
Status = Literal["automatic", "reviewed"]

_CSV_COLUMNS = (
    *("id", "verdict", "status", "confidence", "method", "text", "explanation"),
    *("author", "speaker", "offset", "posted_at", "url", "post_id", "decided_at", "revision"),
    *("automatic_verdict", "reviewer", "review_note"),
    *("evidence_id", "evidence_title", "evidence_text", "evidence_rating", "evidence_publisher"),
    *("evidence_date", "evidence_url", "source", "narrative_id"),
)


def exported(verdicts: Iterable[Verdict], file_format: Format, publisher: str | None = None) -> Iterator[str]:
    """The file, a piece at a time."""
    if file_format == "csv":
        return _csv(verdicts)
    if file_format == "claimreview":
        return _claim_reviews(verdicts, publisher)
    return (safe_json(each.model_dump(mode="json") | {"status": status_of(each)}) + "\n" for each in verdicts)


def status_of(verdict: Verdict) -> Status:
    return "reviewed" if verdict.review else "automatic"


def _last_automatic(verdict: Verdict) -> tuple[Label | None, str | None]:
    """The label and explanation that the claim had before any person ruled."""
    if not verdict.review:
        return verdict.verdict, verdict.explanation
    earlier = (each for each in reversed(verdict.history) if not each.review)
    return next(((each.verdict, each.explanation) for each in earlier), (None, None))


def _csv(verdicts: Iterable[Verdict]) -> Iterator[str]:
    yield _csv_line(_CSV_COLUMNS)
    for verdict in verdicts:
        row = verdict.model_dump(mode="json", include=set(_CSV_COLUMNS))
        row |= {"status": status_of(verdict), "automatic_verdict": _last_automatic(verdict)[0]}
        if verdict.review:
            row |= {"reviewer": verdict.review.reviewer, "review_note": verdict.review.note}
        if verdict.evidence:
            row |= {f"evidence_{name}": value for name, value in verdict.evidence[0]}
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
    review, cited = verdict.review, verdict.evidence
    if review:
        rating, author = review.verdict.capitalize(), _node("Person", name=review.reviewer)
        # The automatic reasoning and its evidence explain the ruling only if the reviewer agreed with it.
        label, reasoning = _last_automatic(verdict)
        if label != review.verdict:
            reasoning, cited = None, ()
        explanation = review.note or reasoning
    else:
        rating, author = (
            f"{verdict.verdict.capitalize()} (automatic)",
            _node("Organization", name="claimstream"),
        )
        explanation = f"Automatic verdict, not reviewed by a person. {verdict.explanation}"
    claimant, post_url = verdict.speaker or verdict.author, link(verdict.url)
    claim = _node(
        "Claim",
        author=claimant and _node("Person", name=claimant),
        datePublished=verdict.posted_at and verdict.posted_at.date().isoformat(),
        appearance=post_url and [_node("CreativeWork", url=post_url)],
    )
    return {"@context": "https://schema.org"} | _node(
        "ClaimReview",
        identifier=verdict.id,
        claimReviewed=verdict.text,
        datePublished=(review.reviewed_at if review else verdict.decided_at).date().isoformat(),
        author=_node("Organization", name=publisher) if publisher else author,
        reviewRating=_node("Rating", alternateName=rating, ratingExplanation=explanation),
        itemReviewed=claim,
        citation=list(dict.fromkeys(url for evidence in cited if (url := link(evidence.url)))),
    )


def _node(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}
