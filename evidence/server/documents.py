"""The evidence's indices on the server, and an entry as a document."""

import base64
import secrets
import time

import numpy as np

from ...schemas import Evidence
from ...schemas.base import digest
from ...store.backends.server.dialects import Dialect, Json
from ...store.backends.server.table import Definition
from ..index import AS_ENGLISH, Analysis, Encoding, Entry, Vectors

FORMAT = 1  # rises with `words.VERSION` too, since the terms are stored
_KEYWORD = {"type": "keyword"}
# Fields of their own give fact-checks and passages separate word statistics and separate vector graphs.
_KINDS = ("fact_check", "passage")
HAS_VECTOR = {"bool": {"should": [{"exists": {"field": f"{kind}_vector"}} for kind in _KINDS]}}

# Each id under which something was removed, filed under its digest.
REMOVALS = Definition("evidence-removals", 1, {"id": _KEYWORD | {"ignore_above": 8_000}})


def definition(dialect: Dialect, dimensions: int | None = None, *, copy: str | None = None) -> Definition:
    """Without `dimensions`, the vectors' fields are left to be added when the encoder is known.

    `copy` names an index that is made from the evidence, and so is no loss if it goes.
    """
    terms = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
    properties = {
        "key": _KEYWORD,
        "id_digest": _KEYWORD,
        "collection": _KEYWORD,
        "kind": _KEYWORD,
        "stamp": {"type": "integer", "index": False},
        "added": {"type": "long"},
        "evidence": {"type": "object", "enabled": False},
        "vector": {"type": "binary"},  # exact, and a third of the size of a list of numbers
        **{f"{kind}_terms": terms for kind in _KINDS},
        **(vector_fields(dialect, dimensions) if dimensions else {}),
    }
    searched = [f"{kind}_{what}" for kind in _KINDS for what in ("terms", "vector")]
    return Definition(
        copy or "evidence", FORMAT, properties, dialect.vector_settings(), searched, is_listed=not copy
    )


def vector_fields(dialect: Dialect, dimensions: int) -> Json:
    return {f"{kind}_vector": dialect.vector_field(dimensions) for kind in _KINDS}


def dimensions_of(mappings: Json) -> int | None:
    field = mappings.get("properties", {}).get("passage_vector", {})
    dimensions: int | None = field.get("dims") or field.get("dimension")
    return dimensions


def encoding_of(mappings: Json) -> Encoding | None:
    encoder, dimensions = mappings["_meta"].get("encoder"), dimensions_of(mappings)
    return Encoding(encoder, dimensions) if encoder and dimensions else None


def kind_of(is_fact_check: bool) -> str:
    return "fact_check" if is_fact_check else "passage"


def numbers(vector: Vectors) -> list[float]:
    rounded: list[float] = vector.astype(np.float64).round(6).tolist()
    return rounded


def to_document(entry: Entry, analysis: Analysis = AS_ENGLISH) -> Json:
    kind = kind_of(entry.evidence.is_fact_check)
    return {
        "key": entry.key,
        "id_digest": digest(entry.evidence.id),
        "collection": entry.collection,
        "kind": kind,
        "stamp": secrets.randbits(30),
        "added": time.time_ns() // 1_000,
        "evidence": entry.evidence.model_dump(mode="json", exclude_none=True),
        "vector": base64.b64encode(entry.vector.astype("<f4").tobytes()).decode(),
        f"{kind}_terms": analysis.of_evidence(entry.evidence),
        **({f"{kind}_vector": numbers(entry.vector)} if entry.is_encoded else {}),
    }


def to_entry(hit: Json) -> Entry:
    source = hit["_source"]
    vector = np.frombuffer(base64.b64decode(source["vector"]), "<f4")
    return Entry(source["key"], source["collection"], Evidence.model_validate(source["evidence"]), vector)
