"""Small records for tests of the index and the store."""

import zlib
from datetime import UTC, datetime, timedelta

import numpy as np

from claimstream.evidence.index import Entry
from claimstream.evidence.passages import encoded_text
from claimstream.schemas import DeadLetter, Evidence, Receipt, Retraction, Verdict

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)


class WordEncoder:
    """Sums a fixed random vector for each word, so a test knows which texts are near."""

    def __init__(self, name="words", dimensions=384):
        self.name, self.dimensions, self.seen = name, dimensions, []

    def encode(self, texts):
        self.seen += texts
        return np.array([vector_of(text, self.dimensions) for text in texts], np.float32)


def vector_of(text, dimensions=384):
    seeds = [zlib.crc32(word.encode("utf-8", "replace")) for word in text.lower().split() or [""]]
    total = sum(np.random.default_rng(seed).normal(size=dimensions) for seed in seeds)
    return (total / np.linalg.norm(total)).astype(np.float32)


def entry(key, text, collection="first", **fields):
    evidence = Evidence(**{"id": key, "text": text} | fields)
    return Entry(key, collection, evidence, vector_of(encoded_text(evidence)))


def find(index, query, k=5, fact_checks=False):
    (candidates,) = index.search([query], vector_of(query)[None], k, fact_checks=fact_checks)
    return candidates


def keys(ranking):
    return [found.key for found, _ in ranking]


def verdict(id_, post="p", label="refuted", second=0, **fields):
    record = {
        "id": id_,
        "post_id": post,
        "post_key": f"post:{post}",
        "text": f"Claim {id_}",
        "verdict": label,
        "decided_at": NOON + timedelta(seconds=second),
        "confidence": 0.9,
        "method": "fact-check",
        "explanation": "It was checked.",
    }
    return Verdict(**record | fields)


def retraction(post="p", version=2, deleted=False):
    return Retraction(post_key=f"post:{post}", post_version=version, deleted=deleted)


def receipt(id_, post="p", second=0, **fields):
    record = {"id": id_, "post_id": post, "post_key": f"post:{post}", "stage": "gate", "reason": "chatter"}
    return Receipt(**record | {"at": NOON + timedelta(seconds=second)} | fields)


def letter(payload, post=None, second=0):
    made = DeadLetter.of(payload, stage="read", where="a:1", cause="bad", post_key=post and f"post:{post}")
    return made.model_copy(update={"at": NOON + timedelta(seconds=second)})
