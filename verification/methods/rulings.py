"""A reviewer's verdict holds for the claim's repeats, before any other method is asked."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...claims.figures import STALE_DAYS, are_the_same, is_placed, overlaps
from ...claims.stance import Stance, stance_of
from ...claims.standalone import missing_context, standalone
from ...claims.statements import Statement
from ...schemas import Claim
from ...schemas.base import Record, Timestamp, digest, now
from ...schemas.verdicts import Review
from ...store.repositories import Query, RecordKind
from ..dependencies import Dependencies
from ..finding import Case, Finding

REVIEW = "review"  # the method of a verdict that a person gave
REWORDED = "feedback"  # and of one that a model carried over to other words
_NEAR_COSINE = 0.8
_SAME_CLAIM = 0.9  # the least probability that each entails the other
_CLOSING_TAGS = re.compile(r"(?:\s+#\w+)+\W*$")
_WORD_OR_SIGN = re.compile(r"\d+(?:[.,]\d+)*|\w+|[%$£€<>?]|-(?=\d)")


class Ruling(Record):
    key: str
    review: Review
    text: str | None  # None if only the very same words are a repeat
    said_on: date | None  # None if it holds whenever it is said
    post_key: str | None
    changed_at: Timestamp


RULINGS = RecordKind("rulings", 1, Ruling, keywords=("post_key",), numbers=("changed_at",))


def repeat_key(claim: Claim) -> str:
    """The same for the same words, whatever their case, punctuation, lead-in and closing hashtags."""
    claim = claim.model_copy(update={"text": _CLOSING_TAGS.sub("", claim.text) or claim.text})
    text = standalone(claim)
    setting = [claim.speaker, claim.place, claim.previous] if missing_context(text) else []
    if stance_of(claim, claim.text) is not Stance.ASSERTS:  # its neighbours may take it back
        setting += [claim.text, claim.context or claim.previous]
    return digest(" ".join(_WORD_OR_SIGN.findall(text.casefold())), *(part or "" for part in setting))


def ruling_on(claim: Claim, review: Review) -> Ruling:
    return Ruling(
        key=repeat_key(claim),
        review=review,
        text=standalone(claim) if _stands_alone(claim, claim.text) else None,
        said_on=claim.day,
        post_key=claim.post_key or None,
        changed_at=now(),
    )


def reviewed(review: Review) -> Finding:
    explanation = f"{review.reviewer} reviewed this claim on {review.reviewed_at:%Y-%m-%d}."
    return Finding(review.verdict, 1.0, REVIEW, explanation, review=review, is_final=True)


def forget_rulings(dependencies: Dependencies, post_keys: Iterable[str]) -> None:
    """Take these posts' words out of their rulings, which still hold for the very same words."""
    repository = dependencies.repository(RULINGS)
    if keys := [key for key, _ in repository.items(Query(among={"post_key": list(post_keys)}))]:
        repository.update(keys, lambda held: {key: _wordless(ruling) for key, ruling in held.items()})
        repository.erase()


def _wordless(ruling: Ruling) -> Ruling:
    review = ruling.review.model_copy(update={"note": None})  # it may quote the post
    return ruling.model_copy(update={"review": review, "text": None, "post_key": None, "changed_at": now()})


def _stands_alone(claim: Claim, other: str) -> bool:
    return stance_of(claim, other) is Stance.ASSERTS and not missing_context(standalone(claim))


class Rulings:
    name = REVIEW

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._repository = dependencies.repository(RULINGS)
        self._revision = ""
        self._in_force = InForce(dependencies, {})

    def catch_up(self) -> str:
        latest = self._repository.find(by="changed_at", descending=True, limit=1)
        revision = f"{self._repository.count()} {latest[0].changed_at}" if latest else ""
        if revision != self._revision:
            self._in_force = InForce(self._dependencies, dict(self._repository.items()))
            self._revision = revision
        return revision

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        return self._in_force.findings([case.claim for case in cases])


class InForce:
    """Some rulings by their keys, each encoded once however many claims are set against it."""

    def __init__(self, dependencies: Dependencies, rulings: dict[str, Ruling]) -> None:
        self._dependencies = dependencies
        self._by_key = rulings
        self._worded = [ruling for ruling in rulings.values() if ruling.text]

    def findings(self, claims: Sequence[Claim]) -> list[Finding | None]:
        if not self._by_key:
            return [None] * len(claims)
        return [self._repeated(claim) or self._reworded(claim) for claim in claims]

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return self._dependencies.encoder.encode([ruling.text or "" for ruling in self._worded])

    def _repeated(self, claim: Claim) -> Finding | None:
        ruling = self._by_key.get(repeat_key(claim))
        if ruling is None or self._is_of_another_time(claim, ruling):
            return None
        return reviewed(ruling.review)

    def _reworded(self, claim: Claim) -> Finding | None:
        if not self._worded:
            return None
        text = standalone(claim)
        cosines = self._vectors @ self._dependencies.encoder.encode([text])[0]
        for number in np.argsort(-cosines)[:2]:
            ruling = self._worded[number]
            ruled = ruling.text or ""
            if cosines[number] < _NEAR_COSINE or not _stands_alone(claim, ruled):
                continue
            ours, theirs = self._dependencies.statement_reader.read(
                [(text, claim.day), (ruled, ruling.said_on)]
            )
            if _differs(ours, theirs) or _differs(theirs, ours) or self._is_of_another_time(claim, ruling):
                continue
            inferences = self._dependencies.entailment.infer([(text, ruled), (ruled, text)])
            if (confidence := min(each.entailment for each in inferences)) >= _SAME_CLAIM:
                review = ruling.review
                explanation = (
                    f"{review.reviewer} found the same claim, in other words, "
                    f"{review.verdict} on {review.reviewed_at:%Y-%m-%d}."
                )
                return Finding(review.verdict, confidence, REWORDED, explanation, is_final=True)
        return None

    def _is_of_another_time(self, claim: Claim, ruling: Ruling) -> bool:
        """A year later, "unemployment is 4%" is another claim, and "it was 4% in 2019" is not."""
        if not (claim.day and ruling.said_on) or abs((claim.day - ruling.said_on).days) <= STALE_DAYS:
            return False
        (said,) = self._dependencies.statement_reader.read([(standalone(claim), claim.day)])
        return not any(map(is_placed, said.dates))


def _differs(one: Statement, other: Statement) -> bool:
    return (
        one.negates(other)
        or bool(one.names_missing_from(other))
        or not all(any(are_the_same(a, b) for b in other.figures) for a in one.figures)
        or not all(any(overlaps(a, b) for b in other.dates) for a in one.dates)
    )
