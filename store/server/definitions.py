"""The store's indices. A document is the whole record; the fields here are those that can be searched."""

from collections.abc import Sequence

from ...schemas import Verdict
from ...schemas.citations import cited
from ..backends.migrations import Migration
from ..backends.server.dialects import Json
from ..backends.server.table import Definition
from ..formats import VERDICT_FORMAT, VERDICT_MIGRATIONS, migrated_verdicts
from ..search import facts_of
from ..words import indexed, plain_spellings, searched

_KEYWORD = {"type": "keyword", "ignore_above": 8_000}
_TEXT: Json = {"type": "text"}
_TEXT_AND_KEYWORD = {"type": "text", "fields": {"keyword": {"type": "keyword", "ignore_above": 1_024}}}
_DATE = {"type": "date", "ignore_malformed": True}
_NUMBER = {"type": "double", "ignore_malformed": True}
_LONG = {"type": "long"}
_BOOLEAN = {"type": "boolean"}
_EVIDENCE = {**dict.fromkeys(("id", "url", "publisher", "rating"), _KEYWORD), "title": _TEXT_AND_KEYWORD}
_EXPUNGE_ALL = {"merge.policy.expunge_deletes_allowed": 0}  # by default, a tenth of a segment may stay


def _refilled(migrations: Sequence[Migration], _: str, document: Json) -> dict[str, Json]:
    return {each.id: verdict_document(each) for each in migrated_verdicts(migrations, document)}


# `micros` is the record's time in microseconds, for ordering: a date field keeps only milliseconds.
VERDICTS = Definition(
    "verdicts",
    VERDICT_FORMAT,
    {
        **dict.fromkeys(("id", "post_id", "post_key", "verdict", "method", "narrative_id"), _KEYWORD),
        **dict.fromkeys(("source", "author", "author_id", "url", "speaker", "recording", "place"), _KEYWORD),
        **dict.fromkeys(("posted_at", "received_at", "decided_at", "seen_at"), _DATE),
        **dict.fromkeys(("confidence", "checkworthiness", "offset"), _NUMBER),
        **dict.fromkeys(("micros", "post_version", "revision", "turn", "position"), _LONG),
        "text": _TEXT_AND_KEYWORD,
        "resolved": _TEXT_AND_KEYWORD,
        "lang": _KEYWORD,
        "stance": _KEYWORD,
        "already_checked": _BOOLEAN,
        "explanation": _TEXT,
        "quantities": {"properties": {"kind": _KEYWORD, "value": _NUMBER}},
        "evidence": {"properties": _EVIDENCE},
        "deciding": {"properties": _EVIDENCE},
        "review": {
            "properties": {
                **dict.fromkeys(("verdict", "reviewer", "rating", "about"), _KEYWORD),
                "reviewed_at": _DATE,
            }
        },
        "facts": {
            "properties": {
                **dict.fromkeys(("seen", "posted", "attention"), _LONG),
                **dict.fromkeys(("triage", "account_key", "voice", "group", "stance", "assignee"), _KEYWORD),
                **dict.fromkeys(("reviewed", "awaits_sign_off"), _BOOLEAN),
                "words": _KEYWORD | {"doc_values": False},
                "grams": {"type": "text", "analyzer": "whitespace", "norms": False},
                "spellings": _TEXT | {"norms": False},
            }
        },
    },
    _EXPUNGE_ALL,
    migrations=VERDICT_MIGRATIONS,
    refill=_refilled,
)

# For each deleted or edited post and each deleted account, under the digest of its key.
TOMBSTONES = Definition("floors", 1, {"id": _KEYWORD, "micros": _LONG}, {"refresh_interval": "30s"})

RECEIPTS = Definition(
    "receipts",
    1,
    {
        **dict.fromkeys(("id", "post", "stage", "reason"), _KEYWORD),
        "position": _LONG,
        "score": _NUMBER | {"index": False},
        "at": _DATE,
        "micros": _LONG,
    },
    {"refresh_interval": "30s"},
)

DEAD_LETTERS = Definition(
    "dead-letters",
    1,
    {
        **dict.fromkeys(("id", "post_key", "account_key", "stage"), _KEYWORD),
        "cause": _TEXT,
        "at": _DATE,
        "micros": _LONG,
    },
    _EXPUNGE_ALL,
)


def verdict_document(verdict: Verdict) -> Json:
    stems, grams = indexed(*searched(verdict))
    facts = facts_of(verdict)._asdict() | {"words": stems, "grams": " ".join(grams)}
    facts["spellings"] = " ".join(plain_spellings(verdict.text))
    document = verdict.model_dump(mode="json")
    deciding = next(iter(cited(verdict)), None)
    return document | {
        "micros": facts.pop("decided"),
        "seen_at": verdict.seen_at.isoformat(),
        "deciding": deciding and deciding.model_dump(include=set(_EVIDENCE)),
        "facts": facts | {"account_key": verdict.account_key, "group": verdict.narrative_id or verdict.id},
    }
