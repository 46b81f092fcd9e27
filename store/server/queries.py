"""Searches as a search server takes them. Users' words go in as terms, which have no syntax."""

from collections.abc import Sequence
from datetime import datetime

from ..backends.server.dialects import Json
from ..search import Search, Spread
from ..times import microseconds, moment_at

_SPOKEN = [{name: {"missing": 0}} for name in ("turn", "offset", "position")]
ORDERS: dict[str, list[Json]] = {
    "attention": [{"facts.attention": "desc"}, {"id": "desc"}],
    "newest": [{"facts.seen": "desc"}, {"id": "desc"}],
    "spoken": [*_SPOKEN, {"id": "asc"}],
}


def field_of(name: str) -> str:
    return f"facts.{name}" if name in ("reviewed", "triage") else name


def between(field: str, since: datetime | None, until: datetime | None) -> Json:
    bounds = {test: microseconds(moment) for test, moment in (("gte", since), ("lt", until)) if moment}
    return {"range": {field: bounds}} if bounds else {"match_all": {}}


def matches(search: Search, *others: Json) -> Json:
    if (words := search.words) == []:
        return {"match_none": {}}
    filters = [
        *({"term": {"facts.words": word}} for word in words or ()),
        *({"terms": {field_of(name): list(allowed)}} for name, allowed in search.choices.items()),
        between(f"facts.{search.clock}", search.since, search.until),
        *others,
    ]
    return {"bool": {"filter": filters}}


def any_of(fields: tuple[str, ...], values: list[str]) -> Json:
    return {"bool": {"should": [{"terms": {field: values}} for field in fields]}}


def spreads_of(narrative_ids: Sequence[str]) -> Json:
    sums = {
        "labels": {"terms": {"field": "verdict"}},
        "reviewed": {"filter": {"term": {"facts.reviewed": True}}},
        "authors": {"cardinality": {"field": "facts.voice", "precision_threshold": 10_000}},
        "times": {"stats": {"field": "facts.posted"}},
    }
    each = {"terms": {"field": "narrative_id", "size": len(narrative_ids)}, "aggs": sums}
    return {"query": {"terms": {"narrative_id": list(narrative_ids)}}, "aggs": {"narratives": each}}


def as_spread(bucket: Json) -> Spread:
    return Spread(
        {label["key"]: label["doc_count"] for label in bucket["labels"]["buckets"]},
        bucket["reviewed"]["doc_count"],
        bucket["authors"]["value"],
        moment_at(int(bucket["times"]["min"])),
        moment_at(int(bucket["times"]["max"])),
    )
