"""The cascade, for Python programs."""

import datetime as dt
import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self, get_args

from pydantic import ValidationError
from pydantic_core import to_json

from ..agents.quantities import Quantities
from ..agents.verify import TEXT, Verify
from ..files import parse_date
from ..schemas import BadRecordError, Claim, DeadLetter, Evidence, Label, Post, Verdict
from ..schemas.base import describe, digest
from ..schemas.claims import claim_id
from ..store.search import Search
from ..text.languages import ENGLISH, language_of, require
from .funnel import Funnel
from .resources import Resources
from .settings import load_settings

if TYPE_CHECKING:
    from .local import Event, LocalRunner

MAX_CHECK_CHARS = 2_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class EvidenceAdded:
    """The counts are of documents, fact-checks and series."""

    collection: str
    added: int
    replaced: int
    unchanged: int
    rejected: tuple[str, ...]  # the place and the cause of each, up to a thousand


class Monitor:
    """Checks claims against the evidence of one home. Models load on first use.

    `settings` are those of `claimstream.toml`, and win over it and the environment. Use a monitor from
    one thread at a time. Only `check`, `watch`, `add_evidence`, `search` and `close` are promised to stay
    as they are.
    """

    def __init__(self, home: str | PathLike[str] | None = None, **settings: Any) -> None:
        self.resources = Resources(load_settings(home=home, **settings))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.resources.close()

    def check(
        self,
        text: str,
        *,
        date: dt.date | str | None = None,
        place: str | None = None,
        speaker: str | None = None,
    ) -> Verdict:
        """Verify one claim, past every filter. The verdict is not stored."""
        text = text.encode("utf-8", "replace").decode().strip()
        if not text:
            raise BadRecordError("There is no claim to check: the text is empty.")
        if len(text) > MAX_CHECK_CHARS:
            raise BadRecordError(
                f"A claim may have {MAX_CHECK_CHARS:,} characters, and this has {len(text):,}. "
                "Use `watch` for a longer text."
            )
        languages = self.resources.settings.language_codes
        require(languages)
        post_id = digest(text)
        key = f"check:{post_id}"
        fields = {
            "id": claim_id(key, text),
            "post_id": post_id,
            "post_key": key,
            "source": "check",
            "text": text,
            "lang": language_of(text, None, languages) or ENGLISH,
        }
        try:
            claim = Claim.model_validate(fields | {"posted_at": date, "place": place, "speaker": speaker})
        except ValidationError as error:
            raise BadRecordError(describe(error)) from None
        return self._verify.verdicts(Quantities(self.resources.quantity_finder).annotate([claim]))[0]

    def watch(self, posts: Iterable[Post | Mapping[str, Any] | str | None]) -> Iterator[Verdict]:
        """Run posts through the cascade, and yield each flagged claim's verdict once it is stored.

        A post is a `Post`, a string, or a dictionary in any shape that `claimstream watch` reads. One that
        cannot be read is logged and kept as a dead letter. Posts are taken in batches: a source that
        goes quiet can yield `None` to have the waiting ones decided.
        """
        if isinstance(posts, str | Mapping):
            raise TypeError("watch takes an iterable of posts: put a single post in a list")
        items = (item for number, post in enumerate(posts, 1) for item in _as_posts(post, number))
        for event in self.events(items):
            if isinstance(event, Verdict):
                yield event
            elif isinstance(event, DeadLetter):
                log.warning("Dead letter, %r: %r", event.where, event.cause)

    def add_evidence(
        self,
        evidence: str | PathLike[str] | Iterable[Evidence | Mapping[str, Any]],
        *,
        collection: str | None = None,
    ) -> EvidenceAdded:
        """Index a file, a folder or a ZIP; or records, each an `Evidence` or a dictionary like a file's row.

        What cannot be read is in the result's `rejected`, and the rest is added. Adding twice adds nothing.
        Recent stored claims that the new evidence bears on are checked again before this returns.
        """
        from ..evidence.adding import add_path
        from .upkeep.rechecking import Rechecking

        if isinstance(evidence, Mapping | Evidence):
            raise TypeError("add_evidence takes a path or an iterable: put a single record in a list")
        with ExitStack() as scratch:
            if isinstance(evidence, str | PathLike):
                path, prefix = Path(evidence), ""
            else:  # as a file, so that records are read exactly as a file's rows are
                path = Path(scratch.enter_context(TemporaryDirectory()), "records.jsonl")
                collection, prefix = collection or "python", f"{path}:"
                with path.open("wb") as file:
                    records = (each if isinstance(each, Evidence) else dict(each) for each in evidence)
                    file.writelines(
                        to_json(each, exclude_none=True, fallback=str) + b"\n" for each in records
                    )
            tally = add_path(self.resources, path, name=collection)
        if tally.added or tally.replaced:
            deque(Rechecking(self.resources).run(), maxlen=0)
        rejected = tuple(
            f"{each.where.replace(prefix, 'record ') if prefix else each.where}: {each.cause}"
            for each in tally.problems
            if each.rejected
        )
        return EvidenceAdded(tally.collection, tally.added, tally.replaced, tally.unchanged, rejected)

    def search(
        self,
        text: str = "",
        *,
        verdict: Label | None = None,
        speaker: str | None = None,
        recording: str | None = None,
        since: dt.date | str | None = None,
        limit: int = 50,
        language: str | None = None,
    ) -> list[Verdict]:
        """The stored claims that have every word of `text` and meet every condition, newest first."""
        if verdict is not None and verdict not in get_args(Label):
            raise BadRecordError(f"A verdict is one of {', '.join(get_args(Label))}.")
        labels = [verdict] if verdict else []
        languages = [language.lower()] if language else []
        search = Search(
            text, labels, speaker=speaker, recording=recording, since=parse_date(since), languages=languages
        )
        return self.resources.store.search(search, "newest", limit)

    def events(self, items: Iterable[Post | DeadLetter | None]) -> Iterator["Event"]:
        return self.runner.run(items)

    @property
    def funnel(self) -> Funnel:
        return self.runner.funnel

    @cached_property
    def runner(self) -> "LocalRunner":
        from .local import LocalRunner  # with every stage, which `check` should not wait for

        return LocalRunner(self.resources)

    @cached_property
    def _verify(self) -> Verify:
        return Verify(TEXT, self.resources.new_verifier(), self.resources.settings.repeat_cache)


def _as_posts(post: object, number: int) -> Iterator[Post | DeadLetter | None]:
    from ..inputs.readers import posts_from_json, with_owner

    if post is None or isinstance(post, Post):
        yield post
        return
    value = {"text": post} if isinstance(post, str) else dict(post) if isinstance(post, Mapping) else post
    try:
        yield from posts_from_json(value)
    except BadRecordError as error:
        original = to_json(value, fallback=repr)
        yield with_owner(DeadLetter.of(original, stage="read", where=f"post {number}", cause=str(error)))
