"""Whether two figures that differ are of one place and one time."""

import re
from collections.abc import Sequence

from ....claims.figures import STALE_DAYS, are_comparable, is_placed
from ....claims.statements import Statement, words_of
from ....schemas import Quantity

_PRESENT = re.compile(r"\b(?:is|are|has|have|stands|now|currently|today)\b", re.IGNORECASE)
_PAST = re.compile(r"\b(?:was|were|had|did|won|lost|sold|[a-z]{3,}ed)\b")
_RATES = ("percent", "percentage_points", "fraction")
_TOTALS = ("count", "money")


def other_setting(said: Statement, passage: Statement, place: str | None) -> str | None:
    """A figure that names no place or time is not refuted by one that does."""
    places = [name for name in passage.names if name.kind == "place"]
    if place and not said.names and places and not words_of(place) <= passage.words:
        return f"it is not about {place}"
    if not place and not said.names and places:
        return f"it is about {places[0].text}, and the claim names no place"
    is_present = bool(_PRESENT.search(said.text)) or not _PAST.search(said.text)
    changing = (*_RATES, *_TOTALS) if is_present else _RATES
    if said.dates or not any(figure.kind in changing or figure.direction for figure in said.figures):
        return None
    ends = [date.period.end for date in passage.dates if date.period and date.period.end and is_placed(date)]
    as_of = max(ends, default=passage.said_on if is_present else None)
    if as_of and (not said.said_on or abs((said.said_on - as_of).days) > STALE_DAYS):
        return f"it is about {as_of.year}, and the claim may not be"
    return None


def other_span(said: Statement, passage: Statement, figures: Sequence[Quantity]) -> str | None:
    """A month's total does not refute a year's, nor a year's a month's."""
    totals = [figure for figure in figures if figure.kind in _TOTALS]
    if not any(are_comparable(total, other) for total in totals for other in passage.figures):
        return None
    claimed, given = (
        {(date.period.start, date.period.end): date.text for date in each.dates if date.period}
        for each in (said, passage)
    )
    if claimed and given and not claimed.keys() & given.keys():
        return f"it is about {next(iter(given.values()))}, not {next(iter(claimed.values()))}"
    return None
