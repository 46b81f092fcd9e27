"""What the words around a figure add: its bound, its rate, what it counts and when."""

from bisect import bisect_left
from collections.abc import Sequence

from ...schemas.quantities import Bound, Period
from .candidate import Candidate
from .grammar import DETERMINERS, is_content, looks_plural
from .movement import COMPARATIVES
from .numbers import read_number
from .tokens import OPAQUE, Phrases, Tokens, words
from .units import read_unit

_BOUNDS_BEFORE: Phrases[Bound] = Phrases(
    {
        "more_than": """more than, more then, more than the, over, above, greater than, higher than, >,
            in excess of, well over, just over, a little over, slightly more than, north of, older than""",
        "at_least": """at least, atleast, no less than, no fewer than, not less than, a minimum of, ≥, >=,
            upwards of, upward of, as little as, as few as, as low as, as young as""",
        "less_than": "less than, fewer than, under, below, lower than, well under, younger than, <",
        "at_most": """at most, up to, upto, no more than, not more than, a maximum of, as many as, as much as,
            as high as, as long as, ≤, <=""",
        "nearly": "nearly, almost, close to, just under, just shy of, just short of, approaching",
        "about": """about, around, approximately, approx, approx., roughly, some, an estimated, estimated,
            circa, ~, ≈, something like, somewhere around""",
    }
)
_BOUNDS_AFTER: Phrases[Bound] = Phrases(
    {
        "at_least": """+, -plus, or more, or higher, or above, or older, or over, and over, and older,
            and above""",
        "at_most": "or less, or fewer, or lower, or below, or under, or younger, and under, and younger",
        "about": "or so, -odd, -ish",
    }
)
_BOUNDS_OF_DATES: dict[str, Bound] = {
    "since": "at_least",
    "after": "more_than",
    "before": "less_than",
    "until": "at_most",
    "till": "at_most",
    "by": "at_most",
}
# After these, the bounding word belongs to the verb: "talked about 3 things", "went up to 5%".
_NOT_BOUND_AFTER = {
    "about": words("talk talks talked talking think thinking lied lying worried complained story care"),
    "over": words("took take takes taken handed hand turned ran pulled"),
    "up": words("go goes went gone going shot moved add adds added"),
}
_BEFORE_LONGER_THAN = words("for in of after took spent been lasted is are was were people those adults at")
_PER_THINGS = words(
    "person head capita share family household child student worker dose vote unit night pack"
)
_PER_ADVERBS = {"annually": "year", "yearly": "year", "monthly": "month", "weekly": "week", "daily": "day"}
_LONGEST_PHRASE = 6
_PERIOD_REACH = 25


def add_bound(tokens: Tokens, reading: Candidate, floor: int) -> None:
    """Widens the span over its bounding words, but not before `floor`."""
    if reading.kind == "date" and reading.unit is None:
        reading.bound = _BOUNDS_OF_DATES.get(tokens[_preposition_at(tokens, reading)])
        return
    if reading.kind in ("ordinal", "time") or (reading.kind == "date" and tokens[reading.stop - 1] != "ago"):
        return
    if found := _BOUNDS_BEFORE.ending(tokens, reading.first, floor):
        bound, first = found
        word, before = tokens[first], tokens[first - 1]
        lasting = word == "over" and reading.kind == "duration" and before not in _BEFORE_LONGER_THAN
        # "6% higher than a year ago" compares with that date.
        compares = reading.kind == "date" and word in COMPARATIVES
        compares &= word not in ("more", "less") or (0 < floor == first)
        if not lasting and not compares and before not in _NOT_BOUND_AFTER.get(word, ()):
            reading.bound, reading.first = bound, first
    if found := _BOUNDS_AFTER.starting(tokens, reading.stop):
        if tokens[reading.stop] != "+" or tokens.glued(reading.stop):
            reading.bound, reading.stop = found
    elif reading.bound is None and {"+", "plus"} & {*tokens.words[reading.first : reading.stop]}:
        reading.bound = "at_least"


def add_counted(tokens: Tokens, reading: Candidate, tags: Sequence[str]) -> int:
    """Names what is counted or measured, and returns where those words stop."""
    at = reading.stop
    if reading.counted or not wants_counted(tokens, reading):
        return at
    if tokens.hyphen(at):  # "a two-bedroom flat"
        reading.counted = tokens.written(at + 1) if is_content(tokens[at + 1]) else None
        return at
    if tokens[at] in COMPARATIVES:
        at += 1
    elif reading.kind == "multiple" and tokens[at] == "as":
        at += 2
    elif tokens[at] in ("of", "in"):
        at = tokens.past(at + 1, "all") if tokens[at] == "of" or reading.kind == "money" else at
        at += tokens[at] in DETERMINERS
    stop = _noun_phrase_stop(tokens, at, tags)
    if stop == at:
        return reading.stop
    reading.counted = tokens.written(at, stop)
    return stop


def _noun_phrase_stop(tokens: Tokens, first: int, tags: Sequence[str]) -> int:
    stop = first
    for at in range(first, min(first + _LONGEST_PHRASE, len(tokens))):
        word, tag = tokens[at], tags[at]
        joins = tokens.hyphen(at) or word == "'s" or (word == "." and len(tokens[at - 1]) == 1)
        named = tokens.written(at) == "US" or (word == OPAQUE and tokens.written(at)[:2].isalpha())
        if (joins and at > first) or tokens.hyphen(at + 1) or (named and "/" not in tokens.written(at)):
            continue
        if not is_content(word) or word in _PER_ADVERBS or word in ("last", "next", "today", "yesterday"):
            break
        plural = looks_plural(word) and (tag != "VBZ" or at == first)
        if tag.startswith("NN") or plural:
            stop = at + 1
            if plural and tokens[stop] not in ("'", "'s") and tags[stop : stop + 1] != ["NNS"]:
                break
        elif not tag.startswith("JJ") and not (tag in ("VBN", "VBG", "VBD", "RB") and stop == first):
            break
    return stop


def wants_counted(tokens: Tokens, reading: Candidate) -> bool:
    after = tokens[reading.stop]
    if reading.kind == "count":
        return True
    if reading.kind == "multiple" and after == "as":
        return tokens[reading.stop + 1] in ("many", "much")
    if reading.kind == "money":
        return after in ("of", "in") and is_content(tokens[reading.stop + 1])
    return reading.kind in ("percent", "fraction", "measure", "multiple") and (
        after == "of" or after in ("more", "fewer") or (reading.kind == "fraction" and is_content(after))
    )


def add_rate(tokens: Tokens, reading: Candidate, at: int) -> int:
    """Reads "a day" or "per 100,000" at `at`, and returns where it stops."""
    at = tokens.past_hyphen(at)
    word, thing_at = tokens[at], tokens.past_hyphen(at + 1)
    if word in _PER_ADVERBS:
        reading.per = _PER_ADVERBS[word]
        return at + 1
    if word not in ("per", "a", "an", "each", "every", "/"):
        return reading.stop
    thing_at = tokens.past(thing_at, "single")
    thing = tokens[thing_at]
    if word == "per" and (number := read_number(tokens, thing_at)) and not read_unit(tokens, number.stop):
        reading.per = f"{number.value:f}"
        return number.stop
    if (unit := read_unit(tokens, thing_at)) and unit[0].kind in ("duration", "measure"):
        if tokens[unit[1]] in ("ago", "earlier", "later", "before", "after"):
            return reading.stop
        reading.per = unit[0].name
        return unit[1]
    if thing in _PER_THINGS or (word == "per" and is_content(thing)):
        reading.per = {"capita": "person", "head": "person", "annum": "year"}.get(thing, thing)
        return thing_at + 1
    return reading.stop


def add_periods(tokens: Tokens, readings: Sequence[Candidate]) -> None:
    """Gives each date its own days, and each figure those of the date that it is about."""
    dates = [reading for reading in readings if reading.kind == "date"]
    for reading in dates:
        start, end = reading.days or (None, None)
        reading.period = Period(text=tokens.written(reading.first, reading.stop), start=start, end=end)
    starts = [reading.first for reading in dates]
    figures = [reading for reading in readings if reading.kind not in ("date", "time")]
    if not dates or not figures:
        return
    # A speaker puts every date before its figure ("in 2010 it was 3%, in 2020 5%"), or every one after.
    dates_lead = dates[0].first < figures[0].first
    for figure in figures:
        place = bisect_left(starts, figure.first)
        sides = [dates[i] for i in (place - 1, place) if 0 <= i < len(dates)]
        sides = [
            date for date in sides if _same_sentence(tokens, figure, date) and _can_date(tokens, figure, date)
        ]
        if sides:
            figure.period = _period_of(
                tokens, sides[0] if dates_lead and not _adjoins(figure, sides[-1]) else sides[-1]
            )


def _adjoins(figure: Candidate, date: Candidate) -> bool:
    return 0 <= date.first - figure.stop <= 1


def _can_date(tokens: Tokens, figure: Candidate, date: Candidate) -> bool:
    """In "5%, the highest since 2008", the figure is not about 2008."""
    at = _preposition_at(tokens, date)
    if tokens[at] == "since":
        return not any(tokens[at - back].endswith("est") or tokens[at - back] == "most" for back in (1, 2, 3))
    return "than" not in (tokens[at], tokens[at - 1]) or figure.role == "change"


def _same_sentence(tokens: Tokens, one: Candidate, other: Candidate) -> bool:
    between = range(min(one.stop, other.stop), max(one.first, other.first))
    if len(between) > _PERIOD_REACH:
        return False
    return not any(tokens[at] in (".", "!", "?", ";") and len(tokens[at - 1]) != 1 for at in between)


def _preposition_at(tokens: Tokens, date: Candidate) -> int:
    return date.first - 1 - (tokens[date.first - 1] == "the")


def _period_of(tokens: Tokens, date: Candidate) -> Period:
    at = _preposition_at(tokens, date)
    start, end = date.days or (None, None)
    if tokens[at] in ("since", "after"):
        return Period(text=tokens.written(at, date.stop), start=start)
    if tokens[at] in ("until", "till", "before", "by"):
        return Period(text=tokens.written(at, date.stop), end=end)
    return Period(text=tokens.written(date.first, date.stop), start=start, end=end)
