"""Whether a post and a checked claim are about the same time."""

import re
from collections.abc import Iterator
from datetime import timedelta

from ..schemas import Quantity
from ..schemas.matches import Comparison
from .checked_wording import news_dates
from .figures import STALE_DAYS, is_placed, listed, overlaps
from .pair import Pair, agrees, differs
from .statements import words_of

CHANGES = re.compile(
    r"""\b(?:now|currently|today|rates?|record|highest|lowest|ranks?|unemploy\w+|inflation|debt|deficit|prices?
    |jobs|wages?|crime|econom\w+|budget|tax(?:es)?|just)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_COMES_TRUE = re.compile(
    r"\b(?:died|dead|passed away|arrested|resigned|divorc\w+|will|closing)\b", re.IGNORECASE
)
_RELATIVE_DATE = re.compile(
    r"\b(?:last|this|next|past|ago|yesterday|today|tonight|tomorrow)\b", re.IGNORECASE
)
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)
_YEAR = re.compile(r"\b\d{4}(?!\d)")
_DAY = re.compile(r"\b\d\d?(?!\d)")
_TIME_TO_CHECK = timedelta(days=30)


def compare_periods(pair: Pair) -> Iterator[Comparison]:
    checked = pair.checked
    dates = pair.said.dates or pair.post.dates
    for date in dates:
        if not is_placed(date) and _RELATIVE_DATE.search(date.text):
            if checked.dates or CHANGES.search(checked.text):
                yield differs("period", f'the post has no date to say when "{date.text}" was')
        elif any(_could_be_one(date, other) for other in checked.dates):
            yield agrees("period", f"both are about {date.text}")
        elif checked.dates and (is_placed(date) or date in pair.said.dates):
            yield differs(
                "period", f"the fact-check is about {listed(checked.dates)} and the post {date.text}"
            )
        elif is_placed(date) and date in pair.said.dates and not _includes_the_check(date, pair):
            yield differs("period", f"the fact-check is not about {date.text}")
    is_undated = not any(is_placed(date) and not _RELATIVE_DATE.search(date.text) for date in dates)
    then, now = checked.said_on, pair.said.said_on
    is_news = CHANGES.search(checked.text) or _COMES_TRUE.search(checked.text) or news_dates(checked)
    if is_undated and then and now and abs((now - then).days) > STALE_DAYS and is_news:
        yield differs("period", f"the fact-check describes how things stood in {then.year}")
    elif checked.dates and not dates:
        yield agrees("period", f"the fact-check is about {listed(checked.dates)}, and the post gives no date")


def _could_be_one(date: Quantity, other: Quantity) -> bool:
    """A date with no year, such as "March 20th", fits any other whose month and day do not differ."""
    years, other_years = (set(_YEAR.findall(each.text)) for each in (date, other))
    if other_years and years - other_years:  # a span that only overlaps is another span
        return False
    if is_placed(date) or not (own := _MONTH.search(date.text)):
        return overlaps(date, other)
    if not (month := _MONTH.search(other.text)):
        return is_placed(other)
    days = {int(day) for day in _DAY.findall(f"{date.text} {other.text}")}
    return own[0].lower() == month[0].lower() and len(days) < 2


def _includes_the_check(date: Quantity, pair: Pair) -> bool:
    period, day, check = date.period, pair.checked.said_on, pair.fact_check
    if words_of(date.text) <= words_of(f"{check.title} {check.summary or ''}"):
        return True
    return bool(
        period and day and (period.start or day) <= day and day - (period.end or day) <= _TIME_TO_CHECK
    )
