"""Posts become sentences; edits and deletions become retractions."""

from collections.abc import Iterator, Sequence

from ..schemas import Claim, Post, Receipt, Retraction, Topic
from ..schemas.base import digest
from ..schemas.claims import claim_id
from ..text.language import is_english
from ..text.normalise import normalise
from ..text.sentences import split_sentences
from .stage import Routed, receipt

NAME = "segment"
NOT_ENGLISH = "not-english"
DELETED = "deleted"
EMPTY = "empty"
_WHOLE_POST_CHARS = 400  # up to here a sentence's context is its whole post


class Segment:
    def process(self, records: Sequence[Post]) -> list[Routed]:
        return [output for post in records for output in self._outputs(post)]

    def _outputs(self, post: Post) -> Iterator[Routed]:
        deleted = post.event == "delete"
        spans = [] if deleted else split_sentences(post.text)
        if post.event != "create" or post.version > 1:
            yield Routed(Topic.VERDICTS, _retraction(post, spans))
        if deleted:
            yield _set_aside(post, DELETED)
        elif not spans:
            yield _set_aside(post, EMPTY)
        elif not is_english(post.text, post.lang):
            yield _set_aside(post, NOT_ENGLISH)
        else:
            for claim in _sentences(post, spans):
                can_state_something = " " in normalise(claim.text)
                yield (
                    Routed(Topic.SENTENCES, claim)
                    if can_state_something
                    else receipt(claim, NAME, "too-short")
                )


def _retraction(post: Post, spans: list[tuple[int, int]]) -> Retraction:
    return Retraction(
        post_key=post.key,
        post_version=post.version,
        deleted=post.event == "delete",
        kept=tuple(dict.fromkeys(claim_id(post.key, post.text[start:end]) for start, end in spans)),
        whole_account=post.whole_account,
        until=post.posted_at if post.whole_account else None,
    )


def _sentences(post: Post, spans: list[tuple[int, int]]) -> Iterator[Claim]:
    texts = [post.text[start:end] for start, end in spans]
    origin = post.origin()
    seen = set()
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
            context=" ".join(around) if len(around) > 1 else None,
        )


def _set_aside(post: Post, reason: str) -> Routed:
    return Routed(
        Topic.RECEIPTS,
        Receipt(
            id=digest(post.key), post_id=post.id, post_key=post.key, stage=NAME, reason=reason, text=post.text
        ),
    )
