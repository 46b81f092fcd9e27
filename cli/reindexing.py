"""Gives the evidence the vectors of the encoder in use, and shows how far that has got."""

import time
from typing import TYPE_CHECKING

from .progress import progress_bar
from .terminal import console, counted, note, safe

if TYPE_CHECKING:
    from ..streams.resources import Resources

_LOG_EVERY_SECONDS = 30


def reindex_and_report(resources: "Resources") -> int:
    index, encoder = resources.index, resources.encoder
    has_bar, next_line = console(stderr=True).is_interactive, 0.0
    with progress_bar([], endless=True) as bar:

        def show(done: int, total: int) -> None:
            nonlocal next_line
            bar.say(status := f"Reindexing: {done:,} of {total:,} ({done / max(total, 1):.0%})")
            if not has_bar and time.monotonic() >= next_line:
                note(status)
                next_line = time.monotonic() + _LOG_EVERY_SECONDS

        count = index.reindex(encoder, show)
    if count:
        note(f"Encoded {counted(count, 'item')} with {safe(encoder.name)}.")
    return count
