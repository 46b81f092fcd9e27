"""Searches as a search server takes them. Users' words go in as terms, which have no syntax."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ..backends.server.dialects import Json
from ..search import Facts, Search, Spread
from ..times import microseconds, moment_at
from ..words import Wanted, Way

_SPOKEN = [{name: {"missing": 0}} for name in ("turn", "offset", "position")]
ORDERS: dict[str, list[Json]] = {
    "attention": [{"facts.attention": "desc"}, {"id": "desc"}],
    "newest": [{"facts.seen": "desc"}, {"id": "desc"}],
    "spoken": [*_SPOKEN, {"id": "asc"}],
}


def field_of(name: str) -> str:
    return f"facts.{name}" if name in Facts._fields else name


def between(field: str, since: datetime | None, until: datetime | None) -> Json:
    bounds = {test: microseconds(moment) for test, moment in (("gte", since), ("lt", until)) if moment}
    return {"range": {field: bounds}} if bounds else {"match_all": {}}


def matches(search: Search, *others: Json) -> Json:
    if (words := search.words) == []:
        return {"match_none": {}}
    filters = [
        *map(_having, words or ()),
        *({"terms": {field_of(name): list(allowed)}} for name, allowed in search.choices.items()),
        between(f"facts.{search.clock}", search.since, search.until),
        *others,
    ]
    return {"bool": {"filter": filters}}


def any_of(fields: tuple[str, ...], values: list[str]) -> Json:
    return {"bool": {"should": [{"terms": {field: values}} for field in fields]}}


def spreads_of(narrative_ids: Sequence[str], within: Search) -> Json:
    posts, authors = (
        {name: {"cardinality": {"field": field, "precision_threshold": 10_000}}}
        for name, field in (("posts", "post_key"), ("authors", "facts.voice"))
    )
    sums = {
        **posts,
        **authors,
        "labels": {"terms": {"field": "verdict"}, "aggs": posts},
        "stances": {"terms": {"field": "facts.stance"}, "aggs": posts | authors},
        "reviewed": {"filter": {"term": {"facts.reviewed": True}}},
        "times": {"stats": {"field": "facts.posted"}},
    }
    each = {"terms": {"field": "narrative_id", "size": len(narrative_ids)}, "aggs": sums}
    query = matches(within, {"terms": {"narrative_id": list(narrative_ids)}})
    return {"query": query, "size": 0, "track_total_hits": False, "aggs": {"narratives": each}}


def as_spread(bucket: Json) -> Spread:
    def distinct(what: str, of: Json) -> int:
        return int(min(of[what]["value"], of["doc_count"]))  # a large count is an estimate

    def by(group: str, what: str) -> dict[Any, int]:
        return {each["key"]: distinct(what, each) for each in bucket[group]["buckets"]}

    return Spread(
        posts=distinct("posts", bucket),
        labels=by("labels", "posts"),
        stances=by("stances", "posts"),
        authors=distinct("authors", bucket),
        authors_by_stance=by("stances", "authors"),
        reviewed=bucket["reviewed"]["doc_count"],
        first=moment_at(int(bucket["times"]["min"])),
        last=moment_at(int(bucket["times"]["max"])),
    )


def _having(word: Wanted) -> Json:
    def clauses(way: Way) -> list[Json]:
        by_stems: list[Json] = [{"term": {"facts.words": stem}} for stem in way.stems]
        return by_stems + [{"match_phrase": {"facts.grams": " ".join(phrase)}} for phrase in way.phrases]

    return {"bool": {"should": [{"bool": {"filter": clauses(way)}} for way in word]}}
