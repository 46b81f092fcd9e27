"""Opens whatever `watch` and `publish` are given: files, pipes, audio and live sources."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...files import check_readable
from ...schemas import BadRecordError, DeadLetter, Post, SetupError
from ...schemas.base import digest
from ..readers import Defaults, completed, read_posts
from .cursors import Cursor
from .filters import FILTERED_OUT, Filters
from .registry import is_live, source_named
from .settings import SourceSettings
from .source import Source

if TYPE_CHECKING:
    from .metrics import SourceMetrics

__all__ = ["PIPED_AUDIO", "Inputs", "Items", "is_live"]

PIPED_AUDIO = "audio:-"
_MAX_FEED_BYTES = 50_000_000
# WAV, MP3, AAC, FLAC, Ogg, AIFF, Matroska and WebM, MP4. FF FE is left out: it is UTF-16's mark.
_AUDIO = re.compile(
    rb"RIFF....(?:WAVE|AVI )|ID3[\2-\4]|\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb]|fLaC[\0\x80]|OggS\0|FORM....AIF"
    rb"|\x1a\x45\xdf\xa3|\0...ftyp",
    re.DOTALL,
)
_FEED = re.compile(rb"\W*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)\b")

Items = Iterator[Post | DeadLetter | None]


@dataclass
class Inputs:
    settings: SourceSettings
    purpose: str  # each has its own cursors: what was watched here has not been published
    defaults: Defaults = field(default_factory=Defaults)
    filters: Filters = field(default_factory=Filters)
    follow: bool = False
    from_now: bool = False
    _sources: list[Source] = field(default_factory=list)

    def check(self, name: str) -> None:
        """Raises SetupError for what can be seen to be wrong at once."""
        if is_live(name):
            self._source(name)
        elif name != PIPED_AUDIO:
            check_readable(name)

    def read(self, name: str, on_progress: Callable[[int], None], on_skip: Callable[[str], None]) -> Items:
        """As `read_posts`. A live source's cursor is saved when the item after a None is asked for."""
        if is_live(name):
            yield from completed(self._live(name, on_skip), name, self.defaults)
            return
        for item in self._saved(name, on_progress, on_skip):
            if not isinstance(item, Post):
                yield item
            elif wanted := self.filters.applied_to(item):
                yield wanted
            else:
                on_skip(FILTERED_OUT)

    def _saved(self, name: str, on_progress: Callable[[int], None], on_skip: Callable[[str], None]) -> Items:
        path, head = Path(name), b""
        if name != "-" and path.is_file():
            with path.open("rb") as file:
                head = file.read(2_000)
        if name == PIPED_AUDIO or _AUDIO.match(head):
            from .audio import transcribed

            speech = transcribed(path if head else None, self.settings.whisper_model, self.settings.threads)
            return completed(speech, name if head else "-", self.defaults)
        if _FEED.match(head.replace(b"\0", b"")):
            return completed(_saved_feed(path), name, self.defaults)
        return read_posts(
            name, follow=self.follow, defaults=self.defaults, on_progress=on_progress, on_skip=on_skip
        )

    def _live(self, name: str, on_skip: Callable[[str], None]) -> Items:
        from .following import follow

        source, asked = self._source(name), self.filters
        choices = (",".join(sorted(each)) for each in (asked.keywords, asked.accounts, asked.languages))
        path = self.settings.home / "cursors" / f"{digest(self.purpose, source.address, *choices)}.json"
        cursor = Cursor(path, from_now=self.from_now)
        with self._metrics.reporting(source):
            yield from follow(source, cursor, self.settings.source_retry_seconds, on_skip)

    @cached_property
    def _metrics(self) -> "SourceMetrics":
        from .metrics import SourceMetrics

        return SourceMetrics(self.settings)

    def _source(self, name: str) -> Source:
        source = source_named(name, self.filters, self.settings)
        for other in self._sources:
            source.check_beside(other)
        self._sources.append(source)
        return source


def _saved_feed(path: Path) -> Items:
    from .feeds import entries

    if path.stat().st_size > _MAX_FEED_BYTES:
        raise SetupError(f"{path}: a feed may have {_MAX_FEED_BYTES:,} bytes.")
    try:
        yield from entries(path.read_bytes(), str(path))
    except BadRecordError as error:
        raise SetupError(f"{path}: {error}.") from None
