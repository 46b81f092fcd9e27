"""The dates of a statement: what it is about, and what it compares with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from .....claims.figures import meant, stretched
from .....schemas import Quantity
from .....text.quantities.dates import MONTHS
from .....text.quantities.days import containing, moved
from .items import Item, before, near

_PART = re.compile(
    r"\b(?:early|earlier|late|later|mid|start|beginning|middle|end|spring|summer|autumn|fall|winter|ago)"
)
_FROM = {"since", "from", "between", "over", "on"}
_YEARS_IN = {"year": 1.0, "decade": 10.0, "century": 100.0, "month": 1 / 12, "quarter": 0.25}


@dataclass(frozen=True)
class When:
    """With no days, the time of speaking."""

    start: date | None = None
    end: date | None = None
    is_loose: bool = False  # any part of it may be meant

    @property
    def is_year(self) -> bool:
        return bool(self.start and self.end and (self.end - self.start).days > 300)


NOW = When()


@dataclass(frozen=True)
class Times:
    at: When | None = None
    base: When | None = None
    years_back: float | None = None  # the base, counted from `at`
    whole: When | None = None  # a stretch of years, of which `base` and `at` are the ends
    is_unplaced: bool = False
    length: Quantity | None = None  # `years_back`, as it was said
    is_term: bool = False  # the stretch is a term of office

    @property
    def has_base(self) -> bool:
        return self.base is not None or self.years_back is not None


def is_window(items: Sequence[Item], number: int, counts_years: bool) -> bool:
    """Whether a length of time is "in 20 years" or "a 40-year high", and not the measure's own figure."""
    quantity = items[number].quantity
    if quantity is None or quantity.kind != "duration" or near(items, number + 1).has("MORE", "LESS"):
        return False
    if items[number].has("STREAK"):
        return True
    is_spell = near(items, number + 1).has("SPELL") or before(items, number).text in ("in", "within", "for")
    is_lived = (
        near(items, number - 2).text in ("live", "lives", "lived") and near(items, number - 1).text == "for"
    )
    return (is_spell and not is_lived) or not counts_years


def times_of(items: Sequence[Item], today: date | None) -> Times:
    times = Times(is_term=any(item.has("OFFICE") for item in items))
    for number, item in enumerate(items):
        quantity = item.quantity
        if item.has("YEAR_BACK", "MONTH_BACK"):
            times = replace(times, years_back=1.0 if item.has("YEAR_BACK") else 1 / 12)
        elif item.has("WINDOW") and quantity:
            is_habit = near(items, number - 1).text == "every"
            years = _YEARS_IN.get(quantity.unit or "", 0.0) * (quantity.value or 2)
            is_unplaced = times.is_unplaced or not years or is_habit
            times = replace(times, years_back=years, length=quantity, is_unplaced=is_unplaced)
        elif item.has("DATE"):
            times = _with_date(times, items, number, today)
    if times.years_back and not times.length:
        said = Quantity(
            text="", start=0, end=0, kind="duration", value=times.years_back, unit="year", precision=1
        )
        times = replace(times, length=said)
    return times


def years_said(length: Quantity) -> tuple[float, float]:
    """The fewest years that the words are true of, and the fewest that they are not false of."""
    years = _YEARS_IN.get(length.unit or "", 0.0)
    if length.value is None:  # "for decades"
        return 2 * years, years
    if length.bound in ("less_than", "at_most"):
        return length.value * years, 0.0
    return meant(length)[0] * years, stretched(length)[0] * years


def _with_date(times: Times, items: Sequence[Item], number: int, today: date | None) -> Times:
    item, preposition = items[number], before(items, number)
    period = item.quantity.period if item.quantity else None
    if item.text in ("today", "tonight", "this morning", "yesterday", "this week", "this month"):
        return replace(times, at=NOW, is_unplaced=times.is_unplaced or times.at not in (None, NOW))
    is_open_ended = preposition.text in ("before", "after", "until", "till")
    if not period or not period.start or not period.end or is_open_ended or (today and period.start > today):
        return replace(times, is_unplaced=True)
    start, end = period.start, period.end
    has_month = any(word in MONTHS for word in re.findall("[a-z]+", item.text))
    lead = " ".join(each.text for each in items[max(number - 3, 0) : number])
    is_loose = bool(_PART.search(f"{lead} {item.text}"))
    if end == today and (end - start).days > 20 and re.match("last|past", item.text):
        return replace(times, at=NOW, years_back=round((end - start).days / 365.25 * 12) / 12)
    if today and today - timedelta(days=8) <= start and (end - start).days < 8:
        return replace(times, at=times.at or NOW)
    when = When(start, end, is_loose)
    is_compared = _is_compared(items, number)
    if is_compared and item.quantity and item.text.endswith("ago") and item.quantity.unit in _YEARS_IN:
        return replace(times, years_back=_YEARS_IN[item.quantity.unit] * (item.quantity.value or 1))
    is_stretch = start.year != end.year or (has_month and start.month != end.month)
    if is_stretch and preposition.text != "since" and not is_compared:
        grain = "month" if has_month else "year"
        ends = When(*containing(start, grain)), When(*containing(end, grain))
        return replace(times, base=ends[0], at=ends[1], whole=when)
    is_base = preposition.text in _FROM and not (preposition.text == "on" and start == end)
    is_base = is_base or is_compared or "since" in lead.split()
    if (times.base if is_base else times.at) is not None:
        return replace(times, is_unplaced=True)  # two dates, and no telling which
    return replace(times, base=when) if is_base else replace(times, at=when)


def _is_compared(items: Sequence[Item], number: int) -> bool:
    """As in "than in 2010" and "twice its 2010 level", but not "than Spain in 2010"."""
    for item in reversed(items[:number]):
        if item.has("PLACE"):
            return False
        if item.has("THAN"):
            return not (
                item.has("MORE", "LESS")
                and any(each.has("FIGURE") for each in items[items.index(item) : number])
            )
        if item.quantity and item.quantity.kind == "multiple" and not item.is_verb:
            return not any(each.has("UP", "DOWN", "MORE", "LESS") for each in items[:number])
    return False


def earlier(when: When, years: float, today: date | None) -> When | None:
    """The same stretch, so many years before."""
    start, end = (when.start, when.end) if when.start and when.end else (today, today)
    if start is None or end is None or not 0 < years < start.year - 1:
        return None
    first, last = moved(start, -years, "year"), moved(end, -years, "year")
    return When(containing(first, "month")[0], containing(last, "month")[1], when.is_loose)
