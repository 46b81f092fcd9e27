"""One pass over a text, reading at each token the first thing that fits."""

from collections.abc import Sequence
from datetime import date

from ...schemas import Quantity
from .amounts import AMOUNT_WORDS, read_amount, share_units
from .candidate import Candidate
from .context import add_bound, add_counted, add_periods, add_rate
from .dates import DATE_WORDS, read_date
from .movement import add_movement
from .names import is_in_code, is_name, list_number, mark_if_age
from .numbers import is_digits
from .ratios import RATIO_WORDS, multiply_if_times, read_fraction, read_rank, read_ratio
from .relative import RELATIVE_WORDS, place_if_ago, read_relative, read_time, widen_date
from .tokens import Tokens

_OPENERS = AMOUNT_WORDS | DATE_WORDS | RATIO_WORDS | RELATIVE_WORDS


def scan(tokens: Tokens, today: date | None) -> list[Candidate]:
    """Everything that patterns alone take for a quantity, in order and without overlap."""
    readings: list[Candidate] = []
    at = floor = next_item = 0
    while at < len(tokens):
        word = tokens[at]
        reading = _read(tokens, at, today) if word in _OPENERS or is_digits(word) else None
        if reading is None:
            at += 1
            continue
        if item := list_number(tokens, reading, next_item):
            next_item = item + 1
        elif not is_in_code(tokens, reading):
            widen_date(tokens, reading)
            reading.first = max(reading.first, floor)
            add_bound(tokens, reading, floor)
            readings.append(reading)
        at = floor = reading.stop
    share_units(tokens, readings)
    return readings


def finish(tokens: Tokens, readings: Sequence[Candidate], tags: Sequence[str]) -> tuple[Quantity, ...]:
    """Drops the names and adds each figure's context. `tags` are the tokens' parts of speech."""
    kept: list[Candidate] = []
    previous = None
    taken = 0  # the 100,000 of "5 per 100,000" is no quantity of its own
    for reading in readings:
        if reading.stop <= taken or (reading.kind == "count" and is_name(tokens, reading, tags)):
            continue
        kept.append(reading)
        mark_if_age(tokens, reading)
        if reading.kind not in ("date", "time", "ordinal"):
            stop = add_rate(tokens, reading, add_counted(tokens, reading, tags))
            taken = stop if reading.per else taken
            add_movement(tokens, reading, previous)
            previous = reading
    add_periods(tokens, kept)
    return tuple(reading.quantity(tokens) for reading in kept)


def _read(tokens: Tokens, at: int, today: date | None) -> Candidate | None:
    try:
        reading = (
            read_time(tokens, at)
            or read_date(tokens, at, today)
            or read_relative(tokens, at, today)
            or read_rank(tokens, at)
            or read_ratio(tokens, at)
            or read_amount(tokens, at)
            or read_fraction(tokens, at)
        )
        if reading:
            multiply_if_times(tokens, reading)
            place_if_ago(tokens, reading, today)
    except (ValueError, OverflowError):
        if today is None:
            raise
        return _read(tokens, at, None)  # "65 million years ago" is off the calendar, and stays unplaced
    return reading
