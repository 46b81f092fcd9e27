"""Posts become sentences; edits and deletions become retractions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..schemas import Claim, Post, Receipt, Retraction, Topic
from ..schemas.accounting import address_key
from ..schemas.base import digest
from ..schemas.claims import claim_id
from ..text.languages import ENGLISH, language_of, languages_of_sentences, require
from ..text.normalise import normalise
from ..text.sentences import Span, is_a_list_of_figures, split_sentences
from .stage import Routed, receipt

NAME = "segment"
NOT_ENGLISH = "not-english"  # nor in any other language that is turned on
OTHER_LANGUAGE = "other-language"  # in its place where English is off, as the post may be English
DELETED = "deleted"
EMPTY = "empty"
_WHOLE_POST_CHARS = 400  # up to here a sentence's context is its whole post
_EARLIER_CHARS = 500


class _Part(NamedTuple):
    post: Post
    spans: list[Span]
    languages: list[str | None]  # of each sentence; None for one that is not turned on


class Segment:
    def __init__(self, languages: Sequence[str] = (ENGLISH,)) -> None:
        require(languages)
        self._languages = tuple(languages)
        self._other_language = NOT_ENGLISH if ENGLISH in languages else OTHER_LANGUAGE

    def process(self, records: Sequence[Post]) -> list[Routed]:
        return [output for post in records for output in self._outputs(post)]

    def _outputs(self, post: Post) -> Iterator[Routed]:
        deleted = post.event == "delete"
        parts = [] if deleted else [self._split(part) for part in post.parts()]
        parts = [part for part in parts if part.spans]
        if post.event != "create" or post.version > 1:
            sentences = [part.post.text[start:end] for part in parts for start, end in part.spans]
            yield Routed(Topic.VERDICTS, _retraction(post, sentences))
        monitored = [part for part in parts if any(part.languages)]
        if not monitored:
            yield _set_aside(post, DELETED if deleted else self._other_language if parts else EMPTY)
        seen: set[str] = set()  # a sentence that comes again, in any part, is one claim
        for part in monitored:
            for claim in _sentences(part, seen):
                if part.languages[claim.position] is None:
                    yield receipt(claim, NAME, self._other_language)
                elif is_a_list_of_figures(claim.text):
                    yield receipt(claim, NAME, "too-many-figures")
                elif " " in normalise(claim.text):
                    yield Routed(Topic.SENTENCES, claim)
                else:
                    yield receipt(claim, NAME, "too-short")

    def _split(self, post: Post) -> _Part:
        lang = language_of(post.text, post.lang, self._languages)
        spans = split_sentences(post.text, lang or ENGLISH, self._languages)
        sentences = [post.text[start:end] for start, end in spans]
        return _Part(post, spans, languages_of_sentences(sentences, lang, self._languages))


def _retraction(post: Post, sentences: list[str]) -> Retraction:
    return Retraction(
        post_key=post.key,
        post_version=post.version,
        deleted=post.event == "delete",
        kept=tuple(dict.fromkeys(claim_id(post.key, text) for text in sentences)),
        whole_account=post.whole_account,
        until=post.posted_at if post.whole_account else None,
    )


def _sentences(part: _Part, seen: set[str]) -> Iterator[Claim]:
    post, spans, languages = part
    texts = [post.text[start:end] for start, end in spans]
    origin = post.origin()
    for position, text in enumerate(texts):
        if text in seen:
            continue
        seen.add(text)
        around = texts if len(post.text) <= _WHOLE_POST_CHARS else texts[max(0, position - 1) : position + 2]
        yield Claim(
            **origin,
            id=claim_id(post.key, text),
            post_id=post.id,
            post_key=post.key,
            post_version=post.version,
            position=position,
            text=text,
            lang=languages[position] or ENGLISH,
            previous=texts[position - 1] if position else post.previous,
            earlier=post.text[: spans[position][0]][-_EARLIER_CHARS:].strip() or None,
            context=" ".join(around) if len(around) > 1 else None,
        )


def _set_aside(post: Post, reason: str) -> Routed:
    return Routed(
        Topic.RECEIPTS,
        Receipt(
            id=digest(post.key),
            post_id=post.id,
            post_key=post.key,
            post_version=post.version,
            address=address_key(post.url) if post.url else None,
            stage=NAME,
            reason=reason,
            text=post.text,
        ),
    )
