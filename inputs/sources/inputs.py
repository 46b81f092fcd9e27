"""Opens whatever `watch` and `publish` are given: files, pipes, audio and live sources."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...files import check_readable
from ...schemas import BadRecordError, DeadLetter, Post, SetupError
from ...schemas.base import digest
from ..readers import Defaults, completed, read_posts
from .cursors import Cursor
from .filters import FILTERED_OUT, Filters
from .settings import SourceSettings
from .source import Source

PIPED_AUDIO = "audio:-"
_MAX_FEED_BYTES = 50_000_000
_LIVE = re.compile(r"(?:bluesky|x|mastodon)\Z|mastodon:|(?:https?|wss?)://", re.IGNORECASE)
# WAV, MP3, AAC, FLAC, Ogg, AIFF, Matroska and WebM, MP4. FF FE is left out: it is UTF-16's mark.
_AUDIO = re.compile(
    rb"RIFF....(?:WAVE|AVI )|ID3[\2-\4]|\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb]|fLaC[\0\x80]|OggS\0|FORM....AIF"
    rb"|\x1a\x45\xdf\xa3|\0...ftyp",
    re.DOTALL,
)
_FEED = re.compile(rb"\W*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)\b")

Items = Iterator[Post | DeadLetter | None]


def is_live(name: str) -> bool:
    return bool(_LIVE.match(name))


@dataclass
class Inputs:
    settings: SourceSettings
    purpose: str  # each has its own cursors: what was watched here has not been published
    defaults: Defaults = field(default_factory=Defaults)
    filters: Filters = field(default_factory=Filters)
    follow: bool = False
    from_now: bool = False
    _mastodon_server: str | None = None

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
        return follow(
            source, Cursor(path, from_now=self.from_now), self.settings.source_retry_seconds, on_skip
        )

    def _source(self, name: str) -> Source:
        from .bluesky import Jetstream
        from .feeds import Feed
        from .mastodon import Mastodon
        from .x import FilteredStream

        kind, _, address = name.partition(":")
        match kind.lower():
            case "bluesky" | "ws" | "wss":
                return Jetstream(
                    name if address else self.settings.jetstream_url, self.filters, self.settings
                )
            case "x":
                return FilteredStream(self.filters, self.settings)
            case "mastodon":
                if not address:
                    raise SetupError("Name the server, as in mastodon:mastodon.social")
                source = Mastodon(address, self.filters, self.settings)
                self._mastodon_server = self._mastodon_server or source.server
                if self.settings.mastodon_token and source.server != self._mastodon_server:
                    raise SetupError(
                        f"mastodon_token is of one server: watch {source.server} in a run of its own."
                    )
                return source
            case _:
                return Feed(name, self.filters, self.settings)


def _saved_feed(path: Path) -> Items:
    from .feeds import entries

    if path.stat().st_size > _MAX_FEED_BYTES:
        raise SetupError(f"{path}: a feed may have {_MAX_FEED_BYTES:,} bytes.")
    try:
        yield from entries(path.read_bytes(), str(path))
    except BadRecordError as error:
        raise SetupError(f"{path}: {error}.") from None
