"""Dates that name a day, month or year of the calendar."""

import re
from datetime import date
from decimal import Decimal

from .candidate import Candidate
from .days import Days, months, years
from .grammar import is_content, looks_plural
from .numbers import SCALES, TENS, read_number, read_ordinal, read_whole
from .tokens import Tokens, words
from .units import read_unit

_MONTH_NAMES = "january february march april may june july august september october november december"
_FULL_MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES.split(), 1)}
MONTHS = _FULL_MONTHS | {name[:3]: number for name, number in _FULL_MONTHS.items()} | {"sept": 9}
_DECADES = {f"{word[:-1]}ies": value for word, value in TENS.items()}
_YEAR_CUES = words("in since until till before after during year circa early late mid")
_MONTH_CUES = _YEAR_CUES | words("of by from through for on between to and")
_COUNT_CUES = words("than nearly almost least approximately roughly some about only just over another")
_OF_FUTURE = words("will 'll going upcoming scheduled shall next")
_NUMERIC_DATE = re.compile(r"(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})(?![\d/-])")
DATE_WORDS = frozenset({*MONTHS, *_DECADES, "q", "fy", "fiscal", "financial", "'"})


def dated(first: int, stop: int, days: Days | None) -> Candidate:
    reading = Candidate(first, stop, "date", days=days)
    if days:
        reading.value = Decimal(days[0].year)
        reading.upper = Decimal(days[1].year) if days[1].year > days[0].year else None
    return reading


def read_date(tokens: Tokens, at: int, today: date | None) -> Candidate | None:
    """A date or a stretch between two. One with no year takes it from the other end, or from `today`."""
    start = _read_one(tokens, at, today)
    if start is None:
        return None
    link, between = tokens[start.stop], tokens[at - 1] == "between"
    if link not in ("-", "to", "through", "until", "till", "/") and not (link == "and" and between):
        return start
    end = _read_one(tokens, start.stop + 1, today) or _read_short_year(tokens, start)
    if end is None:
        return start
    if end.days:
        start = _read_one(tokens, at, end.days[1], looks_back=True) or start
    if start.days and end.days and start.days[0] > end.days[0]:
        return start
    if link == "to" and tokens[at - 1] == "in":  # "from 3% in 2010 to 2015's 5%"
        return start
    days = (start.days[0], end.days[1]) if start.days and end.days else None
    return dated(at - (link == "and"), end.stop, days)


def _read_one(tokens: Tokens, at: int, today: date | None, looks_back: bool = False) -> Candidate | None:
    return (
        _read_numeric(tokens, at)
        or _read_with_month(tokens, at, today, looks_back)
        or _read_part_of_year(tokens, at)
        or _read_era(tokens, at)
        or _read_lone_year(tokens, at)
    )


def _read_short_year(tokens: Tokens, start: Candidate) -> Candidate | None:
    """The end of "2019-20"."""
    at = start.stop + 1
    if start.value is None or not (tokens.glued(at) and len(tokens[at]) == 2 and tokens[at].isdecimal()):
        return None
    year = int(start.value) // 100 * 100 + int(tokens[at])
    year += 100 * (year < start.value)
    return dated(at, at + 1, years(year, year)) if year - start.value < 50 else None


def _read_year(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """Whatever could be a year: "2019", "nineteen ninety", "two thousand and eight"."""
    word = tokens[at]
    if len(word) == 4 and word.isdecimal():
        return (int(word), at + 1) if 1000 <= int(word) <= 2200 else None
    if word in ("eighteen", "nineteen", "twenty"):
        century = {"eighteen": 1800, "nineteen": 1900, "twenty": 2000}[word]
        oh = tokens[at + 1] in ("oh", "o")
        rest = read_whole(tokens, tokens.past_hyphen(at + 1 + oh))
        return (century + rest[0], rest[1]) if rest and (rest[0] < 10) == oh else None
    if (word, tokens[at + 1]) == ("two", "thousand") and (number := read_number(tokens, at)):
        return (int(number.value), number.stop) if number.value <= 2100 else None
    return None


def _read_lone_year(tokens: Tokens, at: int) -> Candidate | None:
    found = _read_year(tokens, at)
    if found is None:
        return None
    year, stop = found
    before, after = tokens[at - 1], tokens[tokens.past_hyphen(stop)]
    unit = read_unit(tokens, tokens.past_hyphen(stop))
    if after in SCALES or after == "+" or (unit and (before not in _YEAR_CUES or tokens.glued(stop))):
        return None
    if before not in _YEAR_CUES:
        counts = looks_plural(after) or (is_content(after) and looks_plural(tokens[stop + 1]))
        if after in ("are", "were", "have") and before not in _MONTH_CUES - {"and"}:
            return None  # no year is a plural subject
        recent = 1900 <= year <= 2060
        if counts and (before in _COUNT_CUES or after == "people" or not recent or year % 100 == 0):
            return None if before != "the" or after == "people" else dated(at, stop, years(year, year))
        if year < 1600 or (not recent and year % 50 == 0 and before not in ("by", "of", "from", "to")):
            return None
        if tokens[at] == "two" and (year == 2000 or counts) and before not in ("by", "from", "to"):
            return None
    elif year < 1900 and year % 100 == 0 and looks_plural(after):
        return None
    return dated(at, stop, years(year, year))


def _read_numeric(tokens: Tokens, at: int) -> Candidate | None:
    if not tokens[at][:1].isdecimal():
        return None
    match = _NUMERIC_DATE.match(tokens.text, tokens.spans[at][0])
    stop = at + (1 if match and match[2] == "." else 5)
    if match is None or stop > len(tokens) or tokens.spans[stop - 1][1] != match.end():
        return None
    first, second, last = int(match[1]), int(match[3]), int(match[4])
    if len(match[1]) == 4:
        readings = {(first, second, last)}
    elif len(match[4]) == 4 or (len(match[4]) == 2 and match[2] != "."):
        year = last if len(match[4]) == 4 else last + (2000 if last < 50 else 1900)
        readings = {(year, second, first)} | (set() if match[2] == "." else {(year, first, second)})
    else:
        return None
    valid = [day for parts in readings if (day := _day(*parts))]
    if len(valid) == 2:  # 3/4/2021 is March in one country and April in the next
        return Candidate(at, stop, "date", Decimal(valid[0].year))
    return dated(at, stop, (valid[0], valid[0])) if valid else None


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _read_day(tokens: Tokens, at: int) -> tuple[int, int] | None:
    found = read_ordinal(tokens, at)
    if found is None and len(tokens[at]) <= 2 and tokens[at].isdecimal():
        counts = tokens[at + 1] in SCALES or tokens[at + 1] in ("%", "percent", "people")
        found = None if counts else (int(tokens[at]), at + 1)
    return found if found and 1 <= found[0] <= 31 else None


def _read_with_month(tokens: Tokens, first: int, today: date | None, looks_back: bool) -> Candidate | None:
    day = _read_day(tokens, first)
    last_day, month_at = None, first
    if day:
        last_day = _read_day(tokens, day[1] + 1) if tokens[day[1]] == "-" else None
        month_at = tokens.past((last_day or day)[1], "of", "-")
    name = tokens[month_at]
    if name not in MONTHS:
        return None
    stop = month_at + 1
    rest = tokens.past(stop, ".") if name not in _FULL_MONTHS else stop
    if day is None and not _read_year(tokens, rest) and (day := _read_day(tokens, tokens.past(rest, "the"))):
        last_day = _read_day(tokens, day[1] + 1) if tokens[day[1]] == "-" else None
        stop = rest = (last_day or day)[1]
    year = _read_year(tokens, tokens.past(rest, ",", "of", "-"))
    if year and (tokens[year[1]] in SCALES or (tokens[rest] == "," and tokens[year[1]] == "people")):
        year = None
    if year is None and not _is_month(tokens, first, month_at, day is not None):
        return None

    month = MONTHS[name]
    if year:
        number, stop = year
    elif today is None:
        return dated(first, stop, None)
    else:
        ahead = (month, day[0] if day else 1) > (today.month, today.day)
        if not looks_back and tokens.near(first, _OF_FUTURE, 10):
            number = today.year + ((month, day[0] if day else 31) < (today.month, today.day))
        else:
            number = today.year - ahead
    if day is None:
        return dated(first, stop, months(number, month, month))
    start, end = _day(number, month, day[0]), _day(number, month, (last_day or day)[0])
    return dated(first, stop, (start, end) if start and end and start <= end else None)


def _is_month(tokens: Tokens, first: int, at: int, has_day: bool) -> bool:
    """With no year, "may" and "march" are often verbs, and April and June people."""
    name, cued = tokens[at], tokens[first - 1] in _MONTH_CUES or tokens[first - 1] == "-"
    if name in ("may", "march", "mar") and not tokens.capitalised(at):
        return tokens[first - 1] in _YEAR_CUES | {"on", "of"} or (
            has_day and read_ordinal(tokens, first) is not None
        )
    if has_day:
        return True
    surname = tokens.capitalised(at + 1) and tokens[at + 1] not in ("i", *MONTHS)
    if name not in _FULL_MONTHS or name in ("may", "march", "april", "june", "august"):
        return cued and (not surname or tokens[first - 1] in _YEAR_CUES)
    return True


def _read_part_of_year(tokens: Tokens, at: int) -> Candidate | None:
    """Such as "Q3 2020", "first half of 2020", "first six months of 2020", "FY21"."""
    word = tokens[at]
    if word in ("fy", "fiscal", "financial"):
        year_at = tokens.past(tokens.past(at + 1, "year"), "'", "-")
        short = word == "fy" and len(tokens[year_at]) == 2 and tokens[year_at].isdecimal()
        year = (2000 + int(tokens[year_at]), year_at + 1) if short else _read_year(tokens, year_at)
        if year is None:
            return None
        spans_two = tokens.hyphen(year[1]) and tokens[year[1] + 1].isdecimal()
        # Fiscal years start in different months in different countries, so the days stay open.
        return Candidate(at, year[1] + 2 * spans_two, "date", Decimal(year[0]))
    if word == "q" and tokens[at + 1] in ("1", "2", "3", "4") and tokens.glued(at + 1):
        place, length, stop = int(tokens[at + 1]), 3, at + 2
    elif (rank := read_ordinal(tokens, at)) and tokens[rank[1]] in ("quarter", "half"):
        place, length, stop = rank[0], 3 if tokens[rank[1]] == "quarter" else 6, rank[1] + 1
    elif word == "first" and (count := read_number(tokens, at + 1)) and tokens[count.stop] == "months":
        place, length, stop = 1, int(count.value), count.stop + 1
    else:
        return None
    if not 0 < place * length <= 12:
        return None
    if year := _read_year(tokens, tokens.past(stop, "of", ",", "-")):
        return dated(at, year[1], months(year[0], (place - 1) * length + 1, place * length))
    return dated(at, stop, None) if tokens[stop - 1] != "months" else None


def _is_short_year(tokens: Tokens, at: int) -> bool:
    """Whether the mark before two digits is an apostrophe, and does not open a quotation."""
    after = tokens[at + 2]
    closed = is_content(after) or after in ("%", "'", "-") or tokens.glued(at)
    return tokens[at - 1] in _YEAR_CUES or not closed


def _read_era(tokens: Tokens, at: int) -> Candidate | None:
    """Such as "1990s", "'80s", "the nineties", "19th century"."""
    word = tokens[at]
    if (rank := read_ordinal(tokens, at)) and tokens[tokens.past_hyphen(rank[1])] == "century":
        days = years(rank[0] * 100 - 100, rank[0] * 100 - 1) if 1 < rank[0] < 30 else None
        return dated(at, tokens.past_hyphen(rank[1]) + 1, days)
    digits_at = at + (word == "'" and tokens.glued(at + 1))
    digits = tokens[digits_at]
    if re.fullmatch(r"(?:1\d|20)?\d0", digits) and tokens[digits_at + 1] in ("s", "'s"):
        start, stop = int(digits), digits_at + 2
    elif word == "'" and re.fullmatch(r"\d\d", digits) and digits_at > at and _is_short_year(tokens, at):
        year = int(digits) + (2000 if int(digits) < 40 else 1900)
        return dated(at, at + 2, years(year, year))
    elif tokens[at + (word == "nineteen")] in _DECADES:
        stop = at + 1 + (word == "nineteen")
        start = _DECADES[tokens[stop - 1]]
    else:
        return None
    if start < 100:
        if {tokens[at - 1], tokens[at - 2]} & {"his", "her", "their", "my", "your", "our", "over", "under"}:
            return None  # an age
        start += 1900
    return dated(at, stop, years(start, start + (99 if start % 100 == 0 and start < 2000 else 9)))
