"""The sources that a watch may name. Its address comes over HTTP, so it is guarded as a webhook's is."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from ...alerts.network import PRIVATE_ADDRESS, Attempt, attempting, leads_somewhere_private
from ...inputs.sources.filters import Filters
from ...inputs.sources.registry import source_named
from ...inputs.sources.source import Arrival, Position, Source
from ...inputs.sources.web import host_of
from ...schemas import BadRecordError, SetupError
from ...streams.settings import Settings
from .records import SavedWatch

BLUESKY, MASTODON = "bluesky", "mastodon:"
REFUSED = f"The address is refused: {PRIVATE_ADDRESS}."
# Not X: it bills for a run, and each restart of the desk would be a new one.
_ALLOWED = re.compile(r"bluesky\Z|mastodon:\S+\Z|(?:https?|wss?)://\S+\Z")
_POLL_SECONDS, _STREAM_SECONDS = 120, 86_400  # then a connection is cut off, and a stream is resumed


class GuardedSource(Source):
    """Checks each address as it is connected to, so also after a redirect or a change in DNS."""

    def __init__(self, watch: SavedWatch, settings: Settings) -> None:
        """Raises SetupError for what can be seen to be wrong with no request."""
        if not _ALLOWED.match(watch.source):
            raise SetupError(
                "The source must be bluesky, mastodon:SERVER, or a feed's http or https address."
            )
        name, is_operators = watch.source, watch.source == BLUESKY
        if name.startswith(MASTODON):
            own = settings.mastodon_server
            is_operators = own is not None and _host(f"{MASTODON}{own}") == _host(name)
            if is_operators:
                name = f"{MASTODON}{own}#{name.partition('#')[2]}"
            else:  # or an editor could have the operator's token sent anywhere
                settings = settings.model_copy(update={"mastodon_token": None})
        self._source = source_named(name, Filters(watch.keywords, watch.accounts, watch.languages), settings)
        self.name, self.address, self.filters = self._source.name, self._source.address, self._source.filters
        if name.startswith(MASTODON):
            self.advice = (
                "Most servers need a token: ask the operator to set mastodon_server and mastodon_token."
            )
        self.public_only = not (is_operators or settings.alert_allow_private_targets)
        self._attempt: Attempt | None = None

    def pause(self) -> float | None:
        return self._source.pause()

    def connect(self, position: Position) -> Iterator[Arrival]:
        seconds = _STREAM_SECONDS if self.pause() is None else _POLL_SECONDS
        with attempting(seconds, public_only=self.public_only) as self._attempt:
            try:
                for arrival in self._source.connect(position):
                    self.filters = self._source.filters  # Bluesky has looked its handles up by now
                    yield arrival
            except Exception:
                if self._attempt.was_refused:
                    raise SetupError(REFUSED) from None
                raise

    def hang_up(self) -> None:
        if self._attempt:
            self._attempt.cut_off()


def check_source(watch: SavedWatch, settings: Settings) -> None:
    """Raises BadRecordError for a watch that may not be saved. It connects to nothing."""
    try:
        source = GuardedSource(watch, settings)
    except SetupError as error:
        raise BadRecordError(str(error)) from None
    if watch.source.startswith((BLUESKY, "ws")) and not (watch.keywords or watch.accounts):
        raise BadRecordError("Give a keyword or an account: the whole of Bluesky is too much for a watch.")
    if source.public_only and leads_somewhere_private(urlsplit(f"//{_host(watch.source)}").hostname or ""):
        raise BadRecordError(REFUSED)


def shown(source: str) -> str:
    """Without a login or a query, which may be secret."""
    return re.sub(r"\?[^#]+", "?…", re.sub(r"(^mastodon:(?!\w+://)|://)[^/?#]*@", r"\1", source))


def _host(source: str) -> str:
    address = source.removeprefix(MASTODON)
    return host_of(address if "://" in address else f"https://{address}", "https", "http", "wss", "ws")
