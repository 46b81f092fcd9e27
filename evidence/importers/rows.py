"""A JSON object or a table's row as a passage or a fact-check."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...files import AmbiguousDateError, as_id, column_name, safe_text
from ...schemas import BadRecordError, Evidence
from ..ratings import UNRATED, Ratings
from .fields import (
    fact_check,
    iso_date,
    language_code,
    link,
    looks_like_a_fact_check,
    passage,
    with_sentences,
)
from .headlines import is_a_denial, without_a_headline_as_claim

_ID = ("id", "doc_id", "document_id", "passage_id", "claim_id")
_CLAIM = ("claim", "claim_text", "claim_reviewed", "checked_claim", "statement", "myth", "rumor", "rumour")
_TEXT = ("text", "passage", "content", "contents", "body", "abstract")
_TITLE = ("title", "headline")
_URL = ("url", "link", "source_url", "source")
_PUBLISHER = ("publisher", "fact_checker", "site")
_SUMMARY = ("summary", "subtitle", "explanation")
_CLAIMANT = ("claimant", "speaker")
_DATE = ("date", "published", "published_at", "date_published", "publication_date", "review_date")
_CLAIM_DATE = ("claim_date", "statement_date")
_LANGUAGE = ("lang", "language", "language_code", "in_language")
_RATING = re.compile(r"(?:^|_)(?:ratings?|rated|verdict|ruling|veracity|truth_?o_?meter)(?:_|$)")
_NOT_THE_RATING = re.compile(r"(?:best|worst)_|.*_(?:date|url|explanation)$")
_TRUTH_LABELS = {"0", "1", "real", "unverified", "unproven", "not_supported", "not_enough_info", "nei"}
_RATINGS = Ratings()

CLAIM_COLUMNS = frozenset(_CLAIM)
TEXT_COLUMNS = frozenset((*_CLAIM, *_TEXT))
DATE_COLUMNS = (*_DATE, *_CLAIM_DATE)
COLUMNS = TEXT_COLUMNS.union(_ID, _TITLE, _URL, _PUBLISHER, _SUMMARY, _CLAIMANT, DATE_COLUMNS) | {
    "rating",
    "verdict",
    "ruling",
    "label",
}


@dataclass(frozen=True)
class Caveat:
    """Something that the user should know about, though nothing was refused."""

    cause: str


Finding = Evidence | Caveat | BadRecordError


def row_evidence(
    record: Mapping[str, Any],
    *,
    day_first: bool | None = None,
    is_claim: bool = False,
    location: str | None = None,
) -> Iterator[Finding]:
    """The row's evidence and any caveats, or else why it was refused."""
    row = {column_name(name): value for name, value in reversed(list(record.items()))}
    caveats: list[Caveat] = []
    try:
        evidence = _evidence(row, caveats, day_first, is_claim)
        yield evidence.model_copy(update={"location": safe_text(location)}) if location else evidence
        yield from caveats
    except BadRecordError as error:
        yield error


def has_ratings(columns: Sequence[str]) -> bool:
    return any(_RATING.search(name) and name.count("_") < 3 for name in columns)


def rates_claims(columns: Sequence[str]) -> bool:
    return any(name in _CLAIM for name in columns) and has_ratings(columns)


def _evidence(row: dict[str, Any], caveats: list[Caveat], day_first: bool | None, is_claim: bool) -> Evidence:
    if "verdict" in row and "decided_at" in row:
        raise BadRecordError("this is one of claimstream's own verdicts, which cannot be its evidence")
    sentences = next((row[name] for name in ("sentences", "text") if isinstance(row.get(name), list)), None)
    if sentences and not TEXT_COLUMNS.intersection(row):
        row["text"] = sentences
    if not TEXT_COLUMNS.intersection(row):
        raise BadRecordError('it has no "text" (a passage, or the claim that a fact-check checked)')
    url = next(filter(None, (link(value) for name in _URL if isinstance(value := row.get(name), str))), None)
    if not url and (address := _field(row, ("url",))):
        caveats.append(Caveat(f"imported without its url, which is not http or https: {address[:80]!r}"))
    source = row.get("source")
    fields = {
        "id": next(filter(None, (as_id(row.get(name)) for name in _ID)), None),
        "title": _field(row, _TITLE),
        "url": url,
        "publisher": _field(row, _PUBLISHER),
        "date": _date(_field(row, _DATE), day_first, caveats),
        "lang": next(filter(None, (language_code(row.get(name)) for name in _LANGUAGE)), None),
    }
    claim, rating = _field(row, _CLAIM), _rating(row)
    claim_date = _field(row, _CLAIM_DATE)
    if rating is None and not (is_claim or claim or claim_date or row.get("claimant")):
        if not looks_like_a_fact_check(url, _field(row, _TITLE)):
            # In lists of fact-checks, a `source` may be the claimant: only a passage's is its publisher.
            if isinstance(source, str) and not link(source):
                fields["publisher"] = fields["publisher"] or source
            return with_sentences(passage(text=_field(row, _TEXT), **fields), sentences)
        caveats.append(Caveat("imported as an unrated fact-check, since its url or title is a fact-check's"))
    if rating == "":
        caveats.append(
            Caveat(
                "its rating is empty, so it is an unrated fact-check; passages need a file with no ratings"
            )
        )
    check = fact_check(
        text=claim or _field(row, _TEXT),
        rating=rating or UNRATED,
        summary=_field(row, _SUMMARY),
        claimant=_field(row, _CLAIMANT),
        claim_date=_date(claim_date, day_first, caveats),
        **fields,
    )
    # A script may well copy a claim into the title, so in a row only a plain denial is taken for a headline.
    if is_a_denial(check.text) and (unrated := without_a_headline_as_claim(check)) != check:
        caveats.append(Caveat("imported as unrated: its claim is a denial, not the claim that was checked"))
        return unrated
    return check


def _rating(row: Mapping[str, Any]) -> str | None:
    """None if the row has no place for a rating; empty if that place was left blank."""
    names = [name for name in row if _RATING.search(name) and not _NOT_THE_RATING.match(name)]
    names.sort(key=lambda name: (name not in ("rating", "verdict"), name))
    label = "" if row.get("label") is None else _wording(row["label"])
    # A `label` may as well be a topic.
    if column_name(label) in _TRUTH_LABELS or _RATINGS.label(label) != "unverified":
        names.append("label")
    ratings = [_wording(row[name]) for name in names if row[name] is not None]
    if ratings:
        return next(filter(None, ratings), "")
    # Scripts write a passage's missing rating as null, but then it has no speaker or subtitle either.
    return "" if names and any(row.get(name) for name in (*_CLAIMANT, *_SUMMARY)) else None


def _wording(rating: Any) -> str:
    if isinstance(rating, dict):
        return _wording(rating.get("alternateName") or rating.get("name") or UNRATED)
    if isinstance(rating, list):
        return " / ".join(map(_wording, rating))
    return str(rating).lower() if isinstance(rating, bool) else str(rating).strip()


def _field(row: Mapping[str, Any], names: Sequence[str]) -> str:
    for name in names:
        value = row.get(name)
        if isinstance(value, dict) and isinstance(value.get("name"), str):
            value = value["name"]
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = " ".join(value)
        if isinstance(value, dict | list | bool):
            raise BadRecordError(f'"{name}" must be text')
        if value is not None and (text := str(value).strip()):
            return text
    return ""


def _date(value: str, day_first: bool | None, caveats: list[Caveat]) -> str | None:
    try:
        return iso_date(value, day_first=day_first)
    except AmbiguousDateError as error:
        caveats.append(Caveat(f"imported with only the year: {error}"))
        return (iso_date(value, day_first=True) or "")[:4]
    except BadRecordError as error:
        caveats.append(Caveat(f"imported without a date: {error}"))
        return None
