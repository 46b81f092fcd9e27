"""The filters' in-process index of checked claims: what resembles one of them passes every filter."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..evidence.index import EvidenceIndex, TextEncoder, Vectors
from ..evidence.multilingual import MultilingualIndex
from ..schemas import Claim
from ..text.languages import ENGLISH
from ..text.normalise import HANDLE, normalise
from ..text.words import terms
from .queries import is_a_question
from .word_overlap import WordOverlap

T = TypeVar("T")

REFRESH_SECONDS = 5.0
_CANDIDATES = 8
_ROWS_AT_ONCE = 128  # bounds the matrix of cosines


class Thresholds(NamedTuple):
    """Resemblance is the cosine, plus a little for each word in common."""

    resemblance: float
    word_weight: float
    # A question, or any line of a political speech, shares its topic with some fact-check. It must be nearer.
    close_resemblance: float
    part_cosine: float  # when a whole post resembles a checked claim, the sentences this near it pass


IN_ENGLISH = Thresholds(resemblance=0.68, word_weight=0.05, close_resemblance=0.9, part_cosine=0.4)
IN_ANY_LANGUAGE = Thresholds(resemblance=0.8, word_weight=0.08, close_resemblance=1.0, part_cosine=0.45)


class _Neighbours(NamedTuple):
    best_cosine: float
    resembled: dict[int, float]  # rows of the space, with their resemblance


class _Space(NamedTuple):
    """Checked claims as one encoder's vectors."""

    encoder: TextEncoder
    vectors: Vectors
    shared: Callable[[frozenset[str], str, int], int]  # of these words of this language, how many a row has
    thresholds: Thresholds

    def resembled_by(self, claims: Sequence[Claim]) -> list[bool]:
        if not claims or not len(self.vectors):
            return [False] * len(claims)
        least_cosine = self.thresholds.part_cosine
        sentences = [(normalise(claim.text), claim.lang) for claim in claims]
        vectors = self.encoder.encode([text for text, _ in sentences])
        near = list(self._neighbours(sentences, vectors))
        answers = [
            max(each.resembled.values(), default=0) >= self._least_resemblance(claim)
            for claim, each in zip(claims, near, strict=True)
        ]
        contexts = {
            number: (normalise(claim.context), claim.lang)
            for number, claim in enumerate(claims)
            if claim.context
            and not answers[number]
            and not _is_speech(claim)
            and near[number].best_cosine >= least_cosine
        }
        posts = list(dict.fromkeys(contexts.values()))
        of_posts = self.encoder.encode([text for text, _ in posts])
        near_post = dict(zip(posts, self._neighbours(posts, of_posts), strict=True))
        for number, post in contexts.items():
            answers[number] = any(
                self.vectors[list(near_post[post].resembled)] @ vectors[number] >= least_cosine
            )
        return answers

    def _least_resemblance(self, claim: Claim) -> float:
        must_be_close = _is_speech(claim) or is_a_question(claim.text)
        return self.thresholds.close_resemblance if must_be_close else self.thresholds.resemblance

    def _neighbours(self, texts: Sequence[tuple[str, str]], vectors: Vectors) -> Iterator[_Neighbours]:
        least, weight = self.thresholds.resemblance, self.thresholds.word_weight
        for start in range(0, len(texts), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            for (text, lang), cosines in zip(texts[block], vectors[block] @ self.vectors.T, strict=True):
                words = _words(text, lang)
                rows = np.flatnonzero(cosines >= least - weight * len(words))
                if len(rows) > _CANDIDATES:
                    rows = rows[np.argpartition(cosines[rows], -_CANDIDATES)[-_CANDIDATES:]]
                scores = {
                    row: float(cosines[row]) + weight * self.shared(words, lang, row) for row in rows.tolist()
                }
                resembled = {row: score for row, score in scores.items() if score >= least}
                yield _Neighbours(float(cosines.max()), resembled)


class _Refreshed(Generic[T]):
    """Made again, from the last one, when the revision has changed. That is asked every few seconds."""

    def __init__(self, revision: Callable[[], str], make: Callable[[T | None], T]) -> None:
        self._revision, self._make = revision, make
        self._lock = threading.Lock()
        self._next_refresh = 0.0
        self._made_at: str | None = None
        self._made: T | None = None

    def current(self) -> T:
        with self._lock:
            if self._made is None or time.monotonic() >= self._next_refresh:
                if (revision := self._revision()) != self._made_at or self._made is None:
                    self._made, self._made_at = self._make(self._made), revision
                self._next_refresh = time.monotonic() + REFRESH_SECONDS
            return self._made

    def revision(self) -> str:
        self.current()
        return self._made_at or ""


class _InEnglish(NamedTuple):
    space: _Space
    words: WordOverlap


class _InAnyLanguage(NamedTuple):
    every: _Space
    not_english: _Space


class KnownClaims:
    def __init__(
        self,
        index: EvidenceIndex,
        encoder: TextEncoder,
        multilingual_index: MultilingualIndex | None = None,
        multilingual_encoder: TextEncoder | None = None,
        languages: Sequence[str] = (ENGLISH,),
    ) -> None:
        """Each encoder gives vectors in its index's space. Without the second, that index's own is used."""
        self._english = _Refreshed(index.revision, partial(_in_english, index, encoder))
        self._multilingual: _Refreshed[_InAnyLanguage] | None = None
        if multilingual_index:
            multilingual_index.catch_up()
            make = partial(
                _in_any_language,
                multilingual_index,
                multilingual_encoder or multilingual_index.encoder,
                languages,
            )
            self._multilingual = _Refreshed(multilingual_index.revision, lambda _: make())

    def revision(self) -> str:
        """Of the checked claims that answers now rest on, which may be a few seconds behind the index."""
        return " ".join(each.revision() for each in (self._english, self._multilingual) if each)

    def resembled_by(self, claims: Sequence[Claim], least_overlaps: Sequence[float]) -> list[bool]:
        """The encoders are dear, so they see only English claims with this much in words of a checked one."""
        answers = [False] * len(claims)

        def ask(space: _Space, numbers: Sequence[int]) -> None:
            for number, answer in zip(numbers, space.resembled_by([claims[n] for n in numbers]), strict=True):
                answers[number] = answer

        english = [n for n, claim in enumerate(claims) if claim.lang == ENGLISH]
        others = [n for n, claim in enumerate(claims) if claim.lang != ENGLISH]
        if english:
            known = self._english.current()
            overlap = cache(lambda text: known.words.greatest(_words(normalise(text), ENGLISH)))
            english = [
                n
                for n in english
                if not least_overlaps[n]
                or any(
                    overlap(text) >= least_overlaps[n] for text in (claims[n].context, claims[n].text) if text
                )
            ]
            ask(known.space, english)
        if self._multilingual and (english or others):
            spaces = self._multilingual.current()
            ask(spaces.not_english, [n for n in english if not answers[n]])
            ask(spaces.every, others)
        return answers


def _in_english(index: EvidenceIndex, encoder: TextEncoder, earlier: _InEnglish | None) -> _InEnglish:
    index.use_encoder(encoder.name, encoder.dimensions)
    vectors, texts = [], []
    for entry in index.checked_claims():
        vectors.append(entry.vector)
        texts.append(f"{entry.evidence.title}\n{entry.evidence.text}")
    words = WordOverlap(texts, earlier.words if earlier else None)
    space = _Space(
        encoder, np.array(vectors, np.float32), lambda said, _, row: words.shared(said, row), IN_ENGLISH
    )
    return _InEnglish(space, words)


def _in_any_language(
    index: MultilingualIndex, encoder: TextEncoder, languages: Sequence[str]
) -> _InAnyLanguage:
    """The English ones come last, so that the rest are a slice of the same matrix."""
    rows = [
        (entry.evidence.lang, f"{entry.evidence.title}\n{entry.evidence.text}", entry.vector)
        for entry in index.checked_claims()
        if entry.evidence.lang in (ENGLISH, *languages)
    ]
    rows.sort(key=lambda row: row[0] == ENGLISH)
    texts, vectors = [text for _, text, _ in rows], np.array([vector for *_, vector in rows], np.float32)

    def shared(words: frozenset[str], lang: str, row: int) -> int:
        """Read as the claim's language, a text in another still shares its names and figures."""
        return len(words.intersection(terms(texts[row], lang)))

    every = _Space(encoder, vectors, shared, IN_ANY_LANGUAGE)
    return _InAnyLanguage(every, every._replace(vectors=vectors[: sum(row[0] != ENGLISH for row in rows)]))


def _is_speech(claim: Claim) -> bool:
    return claim.source == "transcript"


def _words(text: str, lang: str) -> frozenset[str]:
    return frozenset(terms(text.replace(HANDLE, " "), lang))
