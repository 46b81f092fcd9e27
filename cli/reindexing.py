"""Gives the evidence the vectors of the encoders in use, and shows how far that has got."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from .terminal import console, counted, note, safe

if TYPE_CHECKING:
    from ..streams.resources import Resources

_LOG_EVERY_SECONDS = 30


def reindex_and_report(resources: "Resources") -> int:
    index, encoder = resources.index, resources.encoder
    with _showing("Reindexing") as show:
        count = index.reindex(encoder, show)
    if count:
        note(f"Encoded {counted(count, 'item')} with {safe(encoder.name)}.")
    return count + index_for_languages(resources)


def index_for_languages(resources: "Resources") -> int:
    """Whatever needs the multilingual index would bring it up to date too, but with nothing to watch."""
    if not (index := resources.multilingual_index):
        return 0
    with _showing("Indexing the fact-checks for other languages") as show:
        count = index.catch_up(show)
    if count:
        note(f"Indexed {counted(count, 'fact-check')} for matching across languages.")
    return count


@contextmanager
def _showing(work: str) -> Iterator[Callable[[int, int], None]]:
    """Nothing is drawn unless there is work to do."""
    from .progress import Bar, progress_bar

    has_bar, next_line = console(stderr=True).is_interactive, 0.0
    bar: Bar | None = None
    with ExitStack() as stack:

        def show(done: int, total: int) -> None:
            nonlocal bar, next_line
            bar = bar or stack.enter_context(progress_bar([], endless=True))
            bar.say(status := f"{work}: {done:,} of {total:,} ({done / max(total, 1):.0%})")
            if not has_bar and time.monotonic() >= next_line:
                note(status)
                next_line = time.monotonic() + _LOG_EVERY_SECONDS

        yield show
