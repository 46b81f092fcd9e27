"""A reviewer's verdict holds for the claim's repeats, before any other method is asked."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...claims.comparison import KnownClaim
from ...claims.figures import STALE_DAYS
from ...claims.queries import is_a_question
from ...claims.standalone import as_sentence, missing_context, standalone, with_setting
from ...claims.stored import claim_of
from ...evidence.index import TextEncoder
from ...schemas import Claim
from ...schemas.base import Record, Timestamp, digest, now
from ...schemas.verdicts import Review
from ...store.backends.migrations import Migration
from ...store.repositories import Query, RecordKind
from ...store.search import Search
from ...text.folding import LETTERS
from ...text.languages import ENGLISH
from ..dependencies import Dependencies
from ..finding import Case, Finding

REVIEW = "review"  # the method of a verdict that a person gave
REWORDED = "feedback"  # and of one that a model carried over to other words
_NEAR_COSINE = 0.7
_CLOSING_TAGS = re.compile(r"(?:\s+#\w+)+\W*$")
_WORD_OR_SIGN = re.compile(r"\d+(?:[.,]\d+)*|\w+|[%$£€<>?]|-(?=\d)")  # stored keys depend on it
_IN_ANY_SCRIPT = re.compile(rf"\d+(?:[.,٫٬]\d+)*|[{LETTERS}]+|[%٪$£€₹<>?؟]|-(?=\d)")


class Ruling(Record):
    key: str
    review: Review
    text: str | None  # None if only the very same words are a repeat
    said_on: date | None  # None if it holds whenever it is said
    post_key: str | None
    changed_at: Timestamp
    may_be_trimmed: bool = False  # format 1 cut lead-ins and asides from the text, and so from the key
    lang: str = ENGLISH


def _marked_as_trimmed(key: str, ruling: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The whole words are in the post's verdict, from which `Rulings` takes them at its first look."""
    return {key: ruling | {"may_be_trimmed": ruling.get("post_key") is not None}}


RULINGS = RecordKind(
    "rulings",
    2,
    Ruling,
    keywords=("post_key",),
    numbers=("changed_at",),
    migrations=(Migration(2, _marked_as_trimmed),),
)


def repeat_key(claim: Claim) -> str:
    """The same for the same words, whatever their case, punctuation and closing hashtags."""
    if claim.lang != ENGLISH:
        return _key_in_another_language(claim)
    text = as_sentence(with_setting(_CLOSING_TAGS.sub("", claim.text) or claim.text, claim), claim.day)
    setting = [claim.speaker, claim.place, claim.previous] if missing_context(text) else []
    words = _WORD_OR_SIGN.findall(text.casefold() + "?" * claim.text.endswith("?"))
    return digest(" ".join(words), *(part or "" for part in setting))


def _key_in_another_language(claim: Claim) -> str:
    """Nothing tells whether it says "I" or "here", so a known speaker or place is always part of it."""
    text = as_sentence(_CLOSING_TAGS.sub("", claim.text) or claim.text, None)
    words = _IN_ANY_SCRIPT.findall(text.casefold() + "?" * claim.text.endswith("?"))
    return digest(" ".join(words), *filter(None, (claim.speaker, claim.place)))


def ruling_on(claim: Claim, review: Review) -> Ruling:
    text = standalone(claim)
    needs_setting = missing_context(text) if claim.lang == ENGLISH else claim.speaker or claim.place
    return Ruling(
        key=repeat_key(claim),
        review=review,
        text=None if needs_setting or is_a_question(claim.text) else text,
        lang=claim.lang,
        said_on=claim.day,
        post_key=claim.post_key or None,
        changed_at=now(),
    )


def reviewed(review: Review) -> Finding:
    explanation = f"{review.reviewer} reviewed this claim on {review.reviewed_at:%Y-%m-%d}."
    return Finding(review.verdict, 1.0, REVIEW, explanation, review=review, is_asserted=True, is_final=True)


def forget_rulings(dependencies: Dependencies, post_keys: Iterable[str]) -> None:
    """Take these posts' words out of their rulings, which still hold for the very same words."""
    repository = dependencies.repository(RULINGS)
    if keys := [key for key, _ in repository.items(Query(among={"post_key": list(post_keys)}))]:
        repository.update(keys, lambda held: {key: _wordless(ruling) for key, ruling in held.items()})
        repository.erase()


def _wordless(ruling: Ruling) -> Ruling:
    review = ruling.review.model_copy(update={"note": None})  # it may quote the post
    return ruling.model_copy(update={"review": review, "text": None, "post_key": None, "changed_at": now()})


class Rulings:
    name = REVIEW

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._repository = dependencies.repository(RULINGS)
        self._revision = ""
        self._in_force = InForce(dependencies, {})
        self._post_keys: frozenset[str] = frozenset()

    def catch_up(self) -> str:
        latest = self._repository.find(by="changed_at", descending=True, limit=1)
        revision = f"{self._repository.count()} {latest[0].changed_at}" if latest else ""
        if revision != self._revision:
            rulings = dict(self._repository.items())
            if trimmed := [each for each in rulings.values() if each.may_be_trimmed]:
                self._restore_words(trimmed)
                return self.catch_up()
            self._in_force = InForce(self._dependencies, rulings)
            self._post_keys = frozenset(each.post_key for each in rulings.values() if each.post_key)
            self._revision = revision
        return revision

    def singled_out(self) -> frozenset[str]:
        """The keys of the posts that were ruled on, whose findings may differ from those of their copies."""
        return self._post_keys

    def decide(self, cases: Sequence[Case]) -> list[Finding | None]:
        return self._in_force.findings([case.claim for case in cases])

    def _restore_words(self, trimmed: Sequence[Ruling]) -> None:
        """A ruling whose verdict has gone keeps its key. One on a sentence that its post took back, too."""
        ruled = {
            (verdict.post_key, verdict.review.reviewed_at): verdict
            for verdict in self._dependencies.store.matching(Search(reviewed=True))
            if verdict.review
        }
        whole: dict[str, Ruling] = {}
        for old in sorted(trimmed, key=lambda each: each.changed_at):
            new = old.model_copy(update={"may_be_trimmed": False})
            if (verdict := ruled.get((old.post_key or "", old.review.reviewed_at))) and (
                old.text
                or verdict.text.endswith("?")
                or self._dependencies.comparer.stances([claim_of(verdict)]) == ["asserts"]
            ):
                new = ruling_on(claim_of(verdict), old.review)
            whole[new.key] = new
        self._repository.put(whole)
        self._repository.put(dict.fromkeys({each.key for each in trimmed} - whole.keys()))


class _Space:
    """Rulings as one encoder's vectors, which are made when they are first needed."""

    def __init__(self, rulings: Sequence[Ruling], encoder: Callable[[], TextEncoder]) -> None:
        self._rulings, self._encoder = rulings, encoder

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return self._encoder().encode([ruling.text or "" for ruling in self._rulings])

    def near(self, claim: Claim) -> list[Ruling]:
        if not self._rulings:
            return []
        cosines = self._vectors @ self._encoder().encode([standalone(claim)])[0]
        return [self._rulings[n] for n in np.argsort(-cosines)[:2] if cosines[n] >= _NEAR_COSINE]


class InForce:
    """Some rulings by their keys, each encoded once however many claims are set against it."""

    def __init__(self, dependencies: Dependencies, rulings: dict[str, Ruling]) -> None:
        self._dependencies = dependencies
        self._by_key = rulings
        worded = [ruling for ruling in rulings.values() if ruling.text]
        self._is_multilingual = dependencies.settings.is_multilingual
        self._english = _Space(
            [each for each in worded if each.lang == ENGLISH], lambda: dependencies.encoder
        )
        self._others = _Space(
            [each for each in worded if each.lang != ENGLISH], lambda: dependencies.multilingual_encoder
        )
        self._all = _Space(worded, lambda: dependencies.multilingual_encoder)

    def findings(self, claims: Sequence[Claim]) -> list[Finding | None]:
        if not self._by_key:
            return [None] * len(claims)
        return [
            self._repeated(claim) or self._reworded(claim)
            if self._is_multilingual or claim.lang == ENGLISH
            else None
            for claim in claims
        ]

    def _near(self, claim: Claim) -> Iterator[Ruling]:
        if claim.lang != ENGLISH:
            yield from self._all.near(claim)
            return
        yield from self._english.near(claim)
        if self._is_multilingual:
            yield from self._others.near(claim)

    def _repeated(self, claim: Claim) -> Finding | None:
        if (ruling := self._by_key.get(repeat_key(claim))) is None:
            return None
        comparer = self._dependencies.comparer
        is_later = claim.day and ruling.said_on and abs((claim.day - ruling.said_on).days) > STALE_DAYS
        if is_later and comparer.conflicts(claim, KnownClaim(claim.text, ruling.said_on, lang=claim.lang)):
            return None
        # The key leaves out the rest of the post, its emoji and its case, which may all take the words back.
        is_the_ruled_post = bool(claim.post_key) and claim.post_key == ruling.post_key
        if not (is_the_ruled_post or is_a_question(claim.text) or comparer.stances([claim]) == ["asserts"]):
            return None
        return reviewed(ruling.review)

    def _reworded(self, claim: Claim) -> Finding | None:
        for ruling in self._near(claim):
            comparer, review = self._dependencies.comparer, ruling.review
            known = KnownClaim(ruling.text or "", ruling.said_on, lang=ruling.lang)
            [compared] = comparer.compare([(claim, known)], near=[True])
            if compared.is_same and comparer.says_no_more(claim, known, compared):
                explanation = (
                    f"{review.reviewer} found the same claim, in other words, "
                    f"{review.verdict} on {review.reviewed_at:%Y-%m-%d}."
                )
                chance, workings = compared.chances.asserts, {"stance": "asserts"}
                return Finding(
                    review.verdict,
                    chance,
                    REWORDED,
                    explanation,
                    (),
                    workings,
                    is_asserted=True,
                    is_final=True,
                )
        return None
