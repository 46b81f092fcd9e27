"""Sets an answer against the claim's own quantity, as numbers."""

import re
from datetime import date

from ....claims.figures import allows, are_comparable, could_both_hold, in_unit_of, is_placed
from ....schemas import Quantity
from ....schemas.questions import Outcome

_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?=[a-z]*\b)", re.IGNORECASE)
_DAY = re.compile(r"\b\d{1,2}(?=(?:st|nd|rd|th)?\b)")


def could_answer(stated: Quantity, other: Quantity) -> bool:
    if "date" in (stated.kind, other.kind):
        return stated.kind == other.kind
    return other.value is not None and are_comparable(stated, in_unit_of(stated, other))


def compare(stated: Quantity, answer: Quantity) -> Outcome:
    """`unanswered` where the numbers leave it open: "1935" neither confirms nor denies "April 1935"."""
    if stated.kind == "date":
        return _compare_dates(stated, answer)
    answer = in_unit_of(stated, answer)
    if allows(stated, answer):
        return "agrees"
    return "unanswered" if could_both_hold(stated, answer) else "differs"


def _compare_dates(stated: Quantity, answer: Quantity) -> Outcome:
    if not (is_placed(stated) and is_placed(answer)):
        return _compare_days(stated.text, answer.text)
    if (stated.bound, _days(stated)) == (answer.bound, _days(answer)):
        return "agrees"
    (start, end), (other_start, other_end) = _days(stated), _days(answer)
    if stated.bound in ("less_than", "more_than") and not answer.bound:  # before, after
        if end < other_start or other_end < start:
            return "agrees" if (other_end < start) == (stated.bound == "less_than") else "differs"
        return "unanswered"
    if stated.bound or answer.bound:
        return "unanswered"
    if end < other_start or other_end < start:
        return "differs"
    if is_a_range(stated) and is_a_range(answer):
        return "agrees" if (start.year, end.year) == (other_start.year, other_end.year) else "differs"
    return "agrees" if start <= other_start and other_end <= end else "unanswered"


def _compare_days(stated: str, answer: str) -> Outcome:
    """Dates with no year: "May 5"."""
    (months, others), (days, other_days) = (
        [{word.lower() for word in pattern.findall(text)} for text in (stated, answer)]
        for pattern in (_MONTH, _DAY)
    )
    if len(months) != 1 or len(others) != 1:
        return "unanswered"
    if months != others or (days and other_days and not days & other_days):
        return "differs"
    return "agrees" if days <= other_days and not re.search(r"\d{4}", stated) else "unanswered"


def _days(quantity: Quantity) -> tuple[date, date]:
    period = quantity.period
    return (period and period.start) or date.min, (period and period.end) or date.max


def is_a_range(quantity: Quantity) -> bool:
    return quantity.upper is not None and len(re.findall(r"\d{2,4}\b", quantity.text)) > 1
