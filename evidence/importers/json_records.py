"""One JSON value as evidence: a row, ClaimReview, or an envelope around either."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...files import column_name
from ...schemas import BadRecordError
from .claim_review import is_a, reviews_in
from .columns import check_named, fields_of
from .rows import TEXT_COLUMNS, Caveat, Finding, row_evidence

# Keys whose list is streamed when the document is too large to hold, as the Data Commons feed is.
WRAPPERS = (
    *("dataFeedElement", "claims"),
    *("data", "items", "results", "records", "rows", "documents", "passages", "evidence"),
    *("factchecks", "fact_checks", "factChecks"),
)
_CLAIM_WRAPPERS = ("claims", "factchecks", "fact_checks", "factChecks")


def json_evidence(value: Any, named: Mapping[str, str], *, is_claim: bool = False) -> Iterator[Finding]:
    if isinstance(value, list):
        for item in value:
            yield from json_evidence(item, named, is_claim=is_claim)
    elif not isinstance(value, dict):
        yield BadRecordError('expected an object, such as {"id": "1", "title": "...", "text": "..."}')
    elif wrappers := _wrappers_of(value):
        for name in wrappers:
            yield from json_evidence(value[name], named, is_claim=is_claim or name in _CLAIM_WRAPPERS)
    elif reviews := reviews_in(value):
        yield from reviews
    elif is_a(value, "DataFeedItem"):
        yield Caveat(f"a feed item holds no ClaimReview: {str(value.get('url', 'it has no url'))[:200]}")
    elif value and not value.keys() & {"@type", "@graph", "@context"}:
        # Other JSON-LD is passed over: the article beside a ClaimReview quotes the falsehood.
        yield from _row(value, named, is_claim)


def _row(value: dict[str, Any], named: Mapping[str, str], is_claim: bool) -> Iterator[Finding]:
    if named:
        names = list(map(column_name, value))
        try:
            check_named(names, named)
        except BadRecordError as error:
            return iter([error])
        fields = fields_of(names, [], named)
        value = {fields[name]: each for name, each in zip(names, value.values(), strict=True)}
    return row_evidence(value, is_claim=is_claim)


def _wrappers_of(value: dict[str, Any]) -> list[str]:
    names = [name for name in WRAPPERS if isinstance(value.get(name), list)]
    return names if names and not TEXT_COLUMNS.intersection(map(column_name, value)) else []
