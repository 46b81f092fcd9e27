"""The log of `worker`, `publish` and `serve`: safe for a terminal, with no secrets and no floods."""

import logging
import time
from urllib.parse import unquote, urlsplit

from pydantic import SecretStr

from ..streams.settings import Settings
from .terminal import safe

QUIET_SECONDS = 10


class SafeFormatter(logging.Formatter):
    converter = staticmethod(time.gmtime)

    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%SZ")
        secrets = {
            value.get_secret_value()
            for name, value in settings
            if isinstance(value, SecretStr) and name != "search_url"
        }
        if settings.search_url and (password := _password_in(settings.search_url.get_secret_value())):
            secrets |= {password, unquote(password)}
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "***")
        return safe(line)


class NoFloods(logging.Filter):
    """In an outage, the same warning comes several times a second from every client."""

    def __init__(self) -> None:
        super().__init__()
        self._last_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        place = record.pathname, record.lineno
        if record.created - self._last_at.get(place, 0) < QUIET_SECONDS:
            return False
        self._last_at[place] = record.created
        return True


def log_to_stderr(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(SafeFormatter(settings))
    handler.addFilter(NoFloods())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("claimstream.streams").setLevel(logging.INFO)
    # These log each try. What they finally raise is reported in our own words.
    for library in ("kafka", "elastic_transport", "opensearch", "urllib3"):
        logging.getLogger(library).propagate = False
        logging.getLogger(library).addHandler(logging.NullHandler())


def _password_in(url: str) -> str | None:
    try:
        return urlsplit(url).password
    except ValueError:
        return url
