"""Arithmetic on stretches of days, each given by its first and last day."""

from calendar import monthrange
from datetime import date, timedelta

Days = tuple[date, date]

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
_DAYS_IN = {"day": 1, "week": 7}
CALENDAR_UNITS = frozenset({*_MONTHS_IN, *_DAYS_IN})


def years(first: int, last: int) -> Days:
    return date(first, 1, 1), date(last, 12, 31)


def months(year: int, first: int, last: int) -> Days:
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])


def moved(day: date, count: float, unit: str) -> date:
    """Raises ValueError or OverflowError beyond the calendar's ends."""
    if unit in _DAYS_IN:
        return day + timedelta(days=round(count * _DAYS_IN[unit]))
    year, month = divmod(day.year * 12 + day.month - 1 + round(count * _MONTHS_IN[unit]), 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def containing(day: date, unit: str) -> Days:
    """The calendar week (from Monday), month and so on that the day is in."""
    if unit == "day":
        return day, day
    if unit == "week":
        monday = day - timedelta(days=day.weekday())
        return monday, monday + timedelta(days=6)
    length = _MONTHS_IN[unit]
    if length < 12:
        first = (day.month - 1) // length * length + 1
        return months(day.year, first, first + length - 1)
    first = day.year - day.year % (length // 12)
    return years(first, first + length // 12 - 1)
