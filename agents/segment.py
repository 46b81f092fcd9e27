"""Posts become sentences; edits and deletions become retractions."""

from collections.abc import Iterator, Sequence

from ..schemas import Claim, Post, Receipt, Retraction, Topic
from ..schemas.accounting import address_key
from ..schemas.base import digest
from ..schemas.claims import claim_id
from ..text.language import is_english
from ..text.normalise import normalise
from ..text.sentences import is_a_list_of_figures, split_sentences
from .stage import Routed, receipt

NAME = "segment"
NOT_ENGLISH = "not-english"
DELETED = "deleted"
EMPTY = "empty"
_WHOLE_POST_CHARS = 400  # up to here a sentence's context is its whole post
_EARLIER_CHARS = 500


class Segment:
    def process(self, records: Sequence[Post]) -> list[Routed]:
        return [output for post in records for output in self._outputs(post)]

    def _outputs(self, post: Post) -> Iterator[Routed]:
        deleted = post.event == "delete"
        parts = [] if deleted else [(part, split_sentences(part.text)) for part in post.parts()]
        parts = [(part, spans) for part, spans in parts if spans]
        if post.event != "create" or post.version > 1:
            sentences = [part.text[start:end] for part, spans in parts for start, end in spans]
            yield Routed(Topic.VERDICTS, _retraction(post, sentences))
        in_english = [(part, spans) for part, spans in parts if is_english(part.text, part.lang)]
        if not in_english:
            yield _set_aside(post, DELETED if deleted else NOT_ENGLISH if parts else EMPTY)
        seen: set[str] = set()  # a sentence that comes again, in any part, is one claim
        for part, spans in in_english:
            for claim in _sentences(part, spans, seen):
                if is_a_list_of_figures(claim.text):
                    yield receipt(claim, NAME, "too-many-figures")
                elif " " in normalise(claim.text):
                    yield Routed(Topic.SENTENCES, claim)
                else:
                    yield receipt(claim, NAME, "too-short")


def _retraction(post: Post, sentences: list[str]) -> Retraction:
    return Retraction(
        post_key=post.key,
        post_version=post.version,
        deleted=post.event == "delete",
        kept=tuple(dict.fromkeys(claim_id(post.key, text) for text in sentences)),
        whole_account=post.whole_account,
        until=post.posted_at if post.whole_account else None,
    )


def _sentences(post: Post, spans: list[tuple[int, int]], seen: set[str]) -> Iterator[Claim]:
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
