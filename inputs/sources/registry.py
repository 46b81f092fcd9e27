"""The live sources. A new one is a module with a `Source` in it, and a row here."""

import re
from importlib import import_module

from .filters import Filters
from .settings import SourceSettings
from .source import Source

# How an input's name begins, the module and the class. A module is imported only when it is asked for.
SOURCES = (
    (r"bluesky\Z|wss?://", "bluesky", "Jetstream"),
    (r"mastodon(?::|\Z)", "mastodon", "Mastodon"),
    (r"x\Z", "x", "FilteredStream"),
    (r"https?://", "feeds", "Feed"),
)


def is_live(name: str) -> bool:
    return any(re.match(pattern, name, re.IGNORECASE) for pattern, _, _ in SOURCES)


def source_named(name: str, filters: Filters, settings: SourceSettings) -> Source:
    module, class_name = next(row[1:] for row in SOURCES if re.match(row[0], name, re.IGNORECASE))
    source: Source = getattr(import_module(f".{module}", __package__), class_name)(name, filters, settings)
    return source
