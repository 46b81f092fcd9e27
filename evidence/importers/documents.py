"""Prose as evidence, unless it is a fact-check that nobody marked up as one."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ...schemas import BadRecordError
from ..ratings import UNRATED
from .fields import MAX_DOCUMENT_CHARS, fact_check, looks_like_a_fact_check, passage
from .parts import Document, Found, Part, Table
from .rows import Caveat
from .tables import inner_table, rated_rows


def _labelled(labels: str) -> re.Pattern[str]:
    """A label that opens a line, and the paragraph after its colon or below it."""
    label = rf"^[ \t*#>\d.-]{{0,8}}(?:(?:the|our) )?(?:{labels})(?: ?#?\d+)?[ *]{{0,3}}(?::|[–—-] |$)"
    return re.compile(rf"{label}[\s*]*(?P<value>.+(?:\n(?![\w ]{{1,20}}:).+)*)", re.IGNORECASE | re.MULTILINE)


_CLAIM = _labelled("(?:false |viral )?claim|myth|rumou?r|misconception|what was claimed")
_MUCH_PROSE = 500  # characters, whose loss is worth a note
_RATING = _labelled("rating|verdict|ruling|status")


def plain_text_evidence(text: str, document: Document) -> Found:
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    heading, _, body = text.strip().partition("\n\n")
    is_heading = len(heading) <= 120 and "\n" not in heading and heading[-1:].isalnum() and ":" not in heading
    if is_heading and body.strip() and not _CLAIM.match(text.strip()):
        return evidence_in(replace(document, title=heading), [Part(body)])
    return evidence_in(document, [Part(text)])


def evidence_in(document: Document, parts: Sequence[Part]) -> Found:
    """A document that rates claims gives no passage, since its text quotes the falsehoods."""
    try:
        if sum(len(part.text) for part in parts) > MAX_DOCUMENT_CHARS:
            raise BadRecordError(
                f"it is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters; split it"
            )
        tables = ((table, part.location) for part in parts for table in part.tables)
        checks = [check for table, location in tables for check in rated_rows(table, document, location)]
        if checks := checks or list(_labelled_checks(document, parts)):
            yield from checks
            if sum(len(part.text) for part in parts) > _MUCH_PROSE:
                yield Caveat("it rates claims, so only they were taken: its other text may quote them")
            return
        opening = "" if document.title else parts[0].text.strip().partition("\n")[0][:120]
        if looks_like_a_fact_check(document.url, document.title, document.tab_title, opening):
            raise BadRecordError(
                "it looks like a fact-check, whose text quotes the falsehood, but has no ClaimReview. "
                'Add its claim and rating as a row: {"text": "the claim", "rating": "False", "url": "..."}'
            )
        yield from _passages(document, parts)
    except BadRecordError as error:
        yield error


def _labelled_checks(document: Document, parts: Sequence[Part]) -> Found:
    texts = ["\n\n".join([part.text, *map(_as_labels, part.tables), ""]) for part in parts]
    text, ends_of_parts = "".join(texts), list(accumulate(map(len, texts)))
    claims = list(_CLAIM.finditer(text))
    ends = [claim.start() for claim in claims[1:]] + [len(text)]
    ratings = [_RATING.search(text, claim.end(), end) for claim, end in zip(claims, ends, strict=False)]
    for claim, rating in zip(claims, ratings, strict=True) if any(ratings) else ():
        word = rating["value"].partition("\n")[0] if rating else UNRATED
        location = parts[bisect_right(ends_of_parts, claim.start())].location
        try:
            yield fact_check(text=claim["value"], rating=word, **document.source(location))
        except BadRecordError as error:
            yield error


def _as_labels(table: Table) -> str:
    """A form, with "Claim" and "Verdict" down its first column."""
    labelled = [f"{row[0].rstrip(':')}: {' '.join(row[1].split())}" for row in table.rows if len(row) == 2]
    return "\n\n".join(labelled) if any(map(_RATING.match, labelled)) else ""


def _passages(document: Document, parts: Sequence[Part]) -> Found:
    myths = 0
    for part in parts:
        text, count = _CLAIM.subn("", part.text)
        myths += count
        if text.strip() or (len(parts) == 1 and not part.tables):
            yield passage(text=text, **document.source(part.location))
        for number, table in enumerate(part.tables, 1):
            location = f"{part.location or document.origin.file_name}, table {number}"
            yield from inner_table(table, document, location)
    if myths:
        yield Caveat(f"left out {myths} of its paragraphs, labelled as a claim or a myth")
