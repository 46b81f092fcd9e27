"""Dates and times as people and programs write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from ..schemas import BadRecordError

_ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "est": -5, "edt": -4}
_ZONE_HOURS |= {"cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
# dateutil would read GMT+2 as two hours behind, as POSIX does.
_FILLER = re.compile(
    r"(?:GMT|UTC) ?(?=[+-]\d)|\b(?:THE|TUES|THURS?)\b|(?<=[AP])\.(?=M)|(?<=M)\.|(?<= )[-·](?= )"
)
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([./ -]) ?(\d\d?)[./ -] ?(?:\d\d){1,2}(?![\d:])")
_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[/-](\d\d?)[/-](?:\d\d){1,2}\b")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_NO_DATE = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "unknown"}


class AmbiguousDateError(BadRecordError):
    """Day and month could be either way round."""


def parse_date(value: object, *, day_first: bool | None = None) -> datetime | None:
    """The moment that `value` names, in UTC; None if it is empty. Raises BadRecordError.

    Takes ISO 8601, e-mail and X dates, month names, Unix times and spreadsheets' day numbers. A time
    with no zone is UTC, and a bare year or month is its first day. 03/04/2024 needs `day_first` (see
    `day_comes_first`) and without it raises AmbiguousDateError; 03.04.2024 is always day first.
    """
    if isinstance(value, date):
        value = value.isoformat()
    text = "" if value is None else " ".join(str(value)[:100].split())
    if text.lower() in _NO_DATE:
        return None
    try:
        moment = _from_number(text) or _from_iso(text) or _from_words(text, day_first)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except AmbiguousDateError:
        raise AmbiguousDateError(
            f"the date {text!r} could have the day or the month first; write it as YYYY-MM-DD"
        ) from None
    except (ValueError, ArithmeticError, OSError, KeyError):
        raise BadRecordError(f"cannot read the date {text!r}; write it as YYYY-MM-DD") from None


def day_comes_first(values: Iterable[object]) -> bool | None:
    """The order that the dates of one column prove, as 25/12/2024 does; None if they prove none or both."""
    pairs = [(int(m[1]), int(m[2])) for value in values if (m := _DAY_AND_MONTH.match(str(value)))]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def _from_number(text: str) -> datetime | None:
    if not re.fullmatch(r"\d+(\.\d+)?", text):
        return None
    number, digits = float(text), len(text.partition(".")[0])
    if digits == 4 and text.isdigit():
        return datetime(int(text), 1, 1, tzinfo=UTC)
    if digits == 5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if digits in (8, 14):
        return datetime.strptime(text.ljust(14, "0") + "Z", "%Y%m%d%H%M%S%z")
    if digits in (9, 10, 12, 13, 16, 19):  # seconds, or thousandths of the unit before
        return datetime.fromtimestamp(number / 1000 ** ((digits - 9) // 3), UTC)
    raise ValueError(text)


def _from_iso(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _from_words(text: str, day_first: bool | None) -> datetime:
    if not re.search(r"\d\d", text):
        raise ValueError(text)
    if not (numbers := _YEAR_LAST.search(text)):
        day_first = False
    elif numbers[2] == "." or numbers[1] == numbers[3] or max(int(numbers[1]), int(numbers[3])) > 12:
        day_first = int(numbers[3]) <= 12
    elif day_first is None:
        raise AmbiguousDateError
    # dateutil fills in what is missing, so a date that lacks its year or month comes out two ways.
    one, other = (
        parser.parse(
            _FILLER.sub("", text.upper()), default=default, dayfirst=day_first, tzinfos=_zone_seconds
        )
        for default in (datetime(4, 1, 1, tzinfo=UTC), datetime(8, 3, 1, tzinfo=UTC))
    )
    if one != other or one.year < 1000 or (numbers and one.day not in map(int, numbers.group(1, 3))):
        raise ValueError(text)
    return one if str(one.year) in text or one.year < 2069 else one.replace(year=one.year - 100)


def _zone_seconds(name: str | None, offset: int | None) -> int:
    return _ZONE_HOURS[(name or "z").lower()] * 3600 if offset is None else offset
