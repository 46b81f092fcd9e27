"""Reads a command's inputs. One that cannot be read is reported, and the others go on."""

from collections import Counter, deque
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import chain, islice

from ..inputs.inspection import split_skipped
from ..inputs.row_numbers import StoredVerdicts, kept_apart
from ..inputs.sources.inputs import Inputs, Items, is_live
from ..schemas import DeadLetter, SetupError
from .progress import Bar, progress_bar
from .terminal import note, safe

_ITEMS_A_TURN = 1_000


class InputReader:
    def __init__(self, names: Sequence[str], opener: Inputs, stored: StoredVerdicts | None = None) -> None:
        self._stored = stored
        self.asked = len(names)
        self.failed = 0
        self.skipped: Counter[str] = Counter()  # events that are not posts, by kind
        self._opener = opener
        self._is_endless = opener.follow or any(map(is_live, names))
        self.names = [name for name in names if self._can_read(name)]

    @property
    def all_failed(self) -> bool:
        return self.failed == self.asked

    def bar(self, *, shown: bool) -> AbstractContextManager[Bar]:
        return progress_bar(self.names, endless=self._is_endless, shown=shown)

    def items(self, bar: Bar) -> Items:
        sources = [self._read(name, bar) for name in self.names]
        return in_turns(sources) if self._is_endless else chain.from_iterable(sources)

    def _can_read(self, name: str) -> bool:
        try:
            self._opener.check(name)
        except SetupError as error:
            self._give_up(error)
            return False
        return True

    def _read(self, name: str, bar: Bar) -> Items:
        try:
            items = self._opener.read(name, bar.reader(), lambda kind: self.skipped.update([kind]))
            yield from kept_apart(items, name, self._opener.settings.home, self._stored)
        except SetupError as error:
            self._give_up(error)

    def _give_up(self, error: SetupError) -> None:
        self.failed += 1
        note(f"Error: {safe(error)}")


def note_rejection(letter: DeadLetter) -> None:
    note(f"Rejected {safe(letter.where)}: {safe(letter.cause)}")


def note_passed_over(skipped: Counter[str]) -> None:
    if fields := split_skipped(skipped)[0]:
        counts = ", ".join(f"{count:,} in {safe(field)}" for field, count in islice(fields.items(), 8))
        note(f"  Text passed over: {counts}. See `claimstream inspect` and --column.")


def in_turns(sources: Sequence[Items]) -> Items:
    """These may never end, so each one hands over when it goes idle or has had a long turn."""
    waiting = deque(sources)
    while waiting:
        source, taken = waiting.popleft(), 0
        for item in islice(source, _ITEMS_A_TURN):
            taken += 1
            yield item
            if item is None:
                break
        if taken:
            waiting.append(source)
