"""The default method: patterns read the values, and spaCy's tagger settles what they cannot."""

from collections.abc import Sequence
from datetime import date

from ...schemas import Quantity
from ..spacy_models import model_folder
from .candidate import Candidate
from .context import wants_counted
from .scanner import finish, scan
from .tagger import tag
from .tokens import Tokens

_BEFORE, _AFTER = 5, 10  # the tokens around a figure that the tagger is shown


class DefaultFinder:
    def __init__(self) -> None:
        model_folder()  # a missing model stops the start, not some later batch

    def find(
        self, texts: Sequence[str], dates: Sequence[date | None] | None = None
    ) -> list[tuple[Quantity, ...]]:
        scanned = []
        for text, day in zip(texts, [None] * len(texts) if dates is None else dates, strict=True):
            tokens = Tokens(text)
            today = date(day.year, day.month, day.day) if day else None  # a datetime is a date too
            scanned.append((tokens, scan(tokens, today), [""] * len(tokens)))
        self._tag(scanned)
        return [finish(tokens, readings, tags) for tokens, readings, tags in scanned]

    def _tag(self, scanned: Sequence[tuple[Tokens, list[Candidate], list[str]]]) -> None:
        """Fills in the parts of speech around each figure that may count something."""
        windows = [
            (tokens, tags, window)
            for tokens, readings, tags in scanned
            for window in _windows(tokens, readings)
        ]
        if not windows:
            return
        found = tag((tokens, window) for tokens, _, window in windows)
        for (_, tags, window), each in zip(windows, found, strict=True):
            tags[window.start : window.stop] = each


def _windows(tokens: Tokens, readings: Sequence[Candidate]) -> list[range]:
    windows: list[range] = []
    for reading in readings:
        if wants_counted(tokens, reading):
            first, stop = max(reading.first - _BEFORE, 0), min(reading.stop + _AFTER, len(tokens))
            if windows and first < windows[-1].stop and len(windows[-1]) < 100:
                first = windows.pop().start
            windows.append(range(first, stop))
    return windows
