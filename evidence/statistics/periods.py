"""A figure's period, spelt 2023, 2023/24, 2023-Q2, 2023-04 or 2023-04-05."""

import re
from calendar import month_name
from collections.abc import Collection
from datetime import date
from functools import lru_cache

from ...files import day_comes_first, parse_date
from ...schemas import BadRecordError
from ...text.quantities.dates import MONTHS
from ...text.quantities.days import Days, months, years

_YEAR = re.compile(r"(?:yr|y|x)?([12]\d{3})(?:\.0+| ?\[yr\d{4}\]| ?\*| ?\(?[pre]\)?)?")
_FORECAST = re.compile(r"(?<=\d) ?[(\[]?(?:f|forecast|proj\w*\.?)[)\]]?$", re.IGNORECASE)
_TWO_YEARS = re.compile(r"(?:fy ?)?([12]\d{3})[-/–](\d\d|\d{4})")
_QUARTER = re.compile(r"([12]\d{3})[- ]?q([1-4])|q([1-4])[- ]?([12]\d{3})")
_MONTH = re.compile(r"([12]\d{3})(?:-?m|[-/ .])(\d\d?|[a-z]+)|(\d\d?|[a-z]+)\.?[-/ .,]+([12]\d{3})")
_DAY = re.compile(r"[12]\d{3}-\d\d-\d\d(?=[t ]|$)")
_NUMERIC_DAY = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{2,4})\b")
_WRITTEN_DAY = re.compile(r"\w{1,9}[-/. ]+\w{1,9}[-/., ]+\d{2,4}\b")


@lru_cache(maxsize=4096)
def read_period(text: str, day_first: bool | None = None, *, split_years: bool = False) -> str | None:
    """None if it is no period. With `split_years`, 2010-11 is a financial year and not November."""
    text = _FORECAST.sub("", text.strip().lower())
    if year := _YEAR.fullmatch(text):
        return year[1]
    if quarter := _QUARTER.fullmatch(text):
        return f"{quarter[1] or quarter[4]}-Q{quarter[2] or quarter[3]}"
    two = _TWO_YEARS.fullmatch(text)
    if two and (int(two[1]) + 1) % 100 == int(two[2]) % 100 and (split_years or not 0 < int(two[2]) <= 12):
        return f"{two[1]}/{two[2][-2:]}"
    if month := _MONTH.fullmatch(text):
        name = month[2] or month[3]
        number = int(name) if name.isdecimal() else MONTHS.get(name, 0)
        return f"{month[1] or month[4]}-{number:02}" if 1 <= number <= 12 else None
    day = _DAY.match(text)
    moment = parse_date(day[0] if day else text, day_first=day_first) if _WRITTEN_DAY.match(text) else None
    return moment.date().isoformat() if moment else None


def is_period(text: str) -> bool:
    try:
        return read_period(text, True) is not None
    except BadRecordError:
        return False


def is_forecast(text: str) -> bool:
    """As "2026f" and "2026 (forecast)" are."""
    return bool(_FORECAST.search(text))


def are_split_years(texts: Collection[str]) -> bool:
    """Whether every one is like 2010-11, which in a monthly table they could not be."""
    return len(texts) > 1 and all(
        _TWO_YEARS.fullmatch(text.lower()) and "/" in (read_period(text, split_years=True) or "")
        for text in texts
    )


def has_day_first(texts: Collection[str]) -> bool | None:
    """Dates over several years that are all a 1st show their order too, though none has a day past 12."""
    dates = [parts for text in texts if (parts := _NUMERIC_DAY.match(text))]
    firsts = [all(int(parts[n]) == 1 for parts in dates) for n in (1, 2)]
    if len({parts[3] for parts in dates}) > 1 and firsts[0] != firsts[1]:
        return firsts[0]
    return day_comes_first(texts)


def coarsened(periods: Collection[str]) -> dict[str, str]:
    """Exports date a month, quarter or year by its first or last day. This gives each its true period."""
    same = {period: period for period in periods}
    if any(len(period) != 10 for period in same):
        return same
    days = [date.fromisoformat(period) for period in same]
    if any(day.day != 1 for day in days) and any(day != days_of(f"{day:%Y-%m}")[1] for day in days):
        return same
    used = {day.month for day in days}
    if len(days) > 1 and used in ({1}, {12}):
        return {period: period[:4] for period in same}
    if len(used) > 2 and (used <= {1, 4, 7, 10} or used <= {3, 6, 9, 12}):
        return {period: f"{period[:4]}-Q{(int(period[5:7]) + 2) // 3}" for period in same}
    return {period: period[:7] for period in same}


@lru_cache(maxsize=16_384)
def days_of(period: str) -> Days:
    year = int(period[:4])
    if len(period) == 4:
        return years(year, year)
    if period[4] == "/":  # financial and school years start between April and October
        return date(year, 7, 1), date(year + 1, 6, 30)
    if period[5] == "Q":
        return months(year, 3 * int(period[6]) - 2, 3 * int(period[6]))
    if len(period) == 7:
        return months(year, int(period[5:]), int(period[5:]))
    return date.fromisoformat(period), date.fromisoformat(period)


def spoken(period: str) -> str:
    if len(period) != 7 or period[4] == "/":
        return period
    return f"{period[5:] if period[5] == 'Q' else month_name[int(period[5:])]} {period[:4]}"
