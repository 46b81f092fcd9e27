"""Dates that depend on when they were said, and times of day."""

import re
from datetime import date, timedelta
from decimal import Decimal

from .amounts import read_amount
from .candidate import Candidate
from .dates import MONTHS, dated, read_date
from .days import CALENDAR_UNITS, Days, containing, months, moved
from .numbers import read_whole
from .tokens import Phrases, Tokens, words

_NEAR_DAYS: Phrases[int] = Phrases(
    {
        -1: "yesterday, last night",
        0: "today, tonight, this morning, this afternoon, this evening",
        1: "tomorrow",
    }
)
_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
_WEEKDAYS = {name: number for number, name in enumerate(_WEEKDAY_NAMES.split())}
_STEPS = {"last": -1, "past": -1, "previous": -1, "this": 0, "current": 0, "next": 1, "coming": 1}
_UNPLACED = words("spring summer autumn fall winter weekend season")  # they differ by country
_PARTS_OF_PERIODS: Phrases[bool] = Phrases(
    {
        True: """early, earlier, late, later, mid, mid-, this, start of, beginning of, middle of, end of,
            spring of, summer of, autumn of, fall of, winter of, spring, summer, autumn, winter"""
    }
)
_OF_FUTURE = words("will 'll going")
_MERIDIEM: Phrases[int] = Phrases({0: "am, a.m, a.m.", 12: "pm, p.m, p.m."})
_CLOCK_CUES = words("at by until till from to around before after since about")
_ZONES = words("gmt utc est edt et pst pdt pt cst cet bst ist hrs")
RELATIVE_WORDS = _NEAR_DAYS.first_words | {*_WEEKDAYS, *_STEPS, "noon", "midnight"}


def read_relative(tokens: Tokens, at: int, today: date | None) -> Candidate | None:
    word = tokens[at]
    named = tokens.capitalised(at) and tokens.capitalised(at - 1) and not tokens.opens_sentence(at)
    if near := _NEAR_DAYS.starting(tokens, at):
        if named:  # USA Today
            return None
        return dated(at, near[1], containing(moved(today, near[0], "day"), "day") if today else None)
    if word in _WEEKDAYS:
        if tokens[at - 1] in ("black", "good", "super", "cyber", "every", "bloody"):
            return None
        if full := read_date(tokens, tokens.past(at + 1, ","), today):  # "Friday, April 20"
            full.first = at
            return full
        step = 1 if tokens.near(at, _OF_FUTURE, 10) else -1
        return dated(at, at + 1, _weekday(today, word, step, include_today=True) if today else None)
    if word not in _STEPS or tokens[at - 1] in ("his", "her", "their", "my", "our", "its", "your"):
        return None

    step, unit = _STEPS[word], tokens[at + 1]
    rolling = word in ("past", "coming") or tokens[at - 1] == "the"
    if unit in CALENDAR_UNITS and unit != "day":
        if tokens[at + 2] == "of" and rolling:  # "the last year of the war"
            return None
        if today is None or word == "previous":  # previous to some other time
            return dated(at, at + 2, None)
        if rolling and step and unit != "century":
            return dated(at, at + 2, _window(today, step, unit))
        return dated(at, at + 2, containing(moved(today, step, unit), unit))
    if unit in _WEEKDAYS:
        return dated(at, at + 2, _weekday(today, unit, step or 1, include_today=not step) if today else None)
    if unit in MONTHS and (unit not in ("may", "march") or step or tokens.capitalised(at + 1)):
        return dated(at, at + 2, _month(today, MONTHS[unit], step) if today else None)
    if unit in _UNPLACED:
        return dated(at, at + 2, None)
    if unit in ("fiscal", "financial") and tokens[at + 2] == "year":
        return dated(at, at + 3, None)
    if unit in ("few", "several") and tokens[at + 2].removesuffix("s") in CALENDAR_UNITS:
        return dated(at, at + 3, None)
    length = read_amount(tokens, at + 1) if step else None
    if (
        length is None
        or length.kind != "duration"
        or (word == "last" and tokens[at - 1] in ("to", "will", "can"))
    ):
        return None
    length.first, length.kind = at, "date"
    placed = word != "previous" and tokens[length.stop] != "of"
    if today and placed and length.value is not None and length.unit in CALENDAR_UNITS:
        length.days = _window(today, step * float(length.upper or length.value), length.unit)
    return length


def place_if_ago(tokens: Tokens, length: Candidate, today: date | None) -> None:
    """Turns the duration in "20 years ago" into a date."""
    if length.kind != "duration" or tokens[length.stop] != "ago":
        return
    length.kind, length.stop = "date", length.stop + 1
    if today and length.value is not None and length.unit in CALENDAR_UNITS:
        grain = "year" if length.unit in ("decade", "century") else length.unit
        earliest = moved(today, -float(length.upper or length.value), length.unit)
        latest = moved(today, -float(length.value), length.unit)
        length.days = containing(earliest, grain)[0], containing(latest, grain)[1]


def widen_date(tokens: Tokens, reading: Candidate) -> None:
    """Takes in "early" and "end of". They have no agreed first day, so the period stays the whole."""
    if reading.kind == "date" and (part := _PARTS_OF_PERIODS.ending(tokens, reading.first)):
        reading.first = part[1]


def read_time(tokens: Tokens, at: int) -> Candidate | None:
    word = tokens[at]
    if word in ("noon", "midnight"):
        return Candidate(at, at + 1, "time", Decimal(12 if word == "noon" else 0))
    stop, minute = at + 1, None
    if clock := re.fullmatch(r"(\d{1,2})(?:\.(\d\d))?", word):
        hour, minute = int(clock[1]), int(clock[2]) if clock[2] else None
    elif spoken := read_whole(tokens, at):
        hour, stop = spoken
        minute, stop = read_whole(tokens, stop) or (None, stop)
    else:
        return None
    colon = tokens[stop] == ":" and tokens.glued(stop + 1) and re.fullmatch(r"\d\d", tokens[stop + 1])
    if colon:
        minute, stop = int(tokens[stop + 1]), stop + 2
    if meridiem := _MERIDIEM.starting(tokens, stop):
        if not 1 <= hour <= 12:
            return None
        hour, stop = hour % 12 + meridiem[0], meridiem[1]
    elif (tokens[stop], tokens[stop + 2]) == ("o", "clock"):
        stop += 3
    elif not (colon and (tokens[at - 1] in _CLOCK_CUES or tokens[stop] in _ZONES)):
        return None
    if hour > 24 or (minute or 0) > 59:
        return None
    return Candidate(at, stop, "time", hour + Decimal(minute or 0) / 60)


def _window(today: date, count: float, unit: str) -> Days:
    other = moved(today, count, unit)
    return min(today, other), max(today, other)


def _weekday(today: date, name: str, step: int, include_today: bool) -> Days:
    distance = (_WEEKDAYS[name] - today.weekday()) * step % 7
    day = today + timedelta(days=step * (distance or (0 if include_today else 7)))
    return day, day


def _month(today: date, month: int, step: int) -> Days:
    crosses = (month - today.month) * step <= 0
    return months(today.year + step * crosses, month, month)
