"""Amounts: a number or a range, with its currency or unit."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from .candidate import Candidate
from .names import is_label
from .numbers import NUMBER_WORDS, SCALES, Number, is_digits, read_number
from .tokens import Tokens, words
from .units import CURRENCY_SIGNS, OTHER_CODES, Unit, is_currency_code, read_unit

_VAGUE = words("dozens hundreds thousands lakhs millions crores billions trillions tens")
_VAGUE_TIMES = {"decades": "decade", "centuries": "century"}
_OF_RANGES = words("range ranges ranged ranging vary varies varied varying anywhere aged ages")
_BEFORE_TIME_UNIT = words("consecutive straight more full long whole additional extra short successive")
_BEFORE_ONE_UNIT = words("for than within almost nearly over about after in least just only under took")
_COUNT = Unit("count")
AMOUNT_WORDS = (
    NUMBER_WORDS
    | CURRENCY_SIGNS.first_words
    | _VAGUE
    | {*_VAGUE_TIMES}
    | words("minus negative - few several couple")
)


class _Amount(NamedTuple):
    first: int
    stop: int
    number: Number
    unit: Unit

    def reading(self) -> Candidate:
        kind, name, worth = self.unit
        precision = self.number.precision and self.number.precision * worth
        reading = Candidate(self.first, self.stop, kind, self.number.value * worth, precision=precision)
        reading.currency, reading.unit = (name, None) if kind == "money" else (None, name)
        return reading


def read_amount(tokens: Tokens, at: int) -> Candidate | None:
    low = _read_one(tokens, at)
    if low is None:
        return _read_unnumbered(tokens, at)
    if (tokens[at], tokens[at + 1]) == ("one", "day") and tokens[at - 1] not in _BEFORE_ONE_UNIT:
        return None  # some day
    reading = _read_pair(tokens, low) or low.reading()
    if reading.kind == "duration":
        old_at = tokens.past_hyphen(reading.stop)
        if tokens[old_at] in ("old", "olds"):
            reading.stop = old_at + 1
    return reading


def share_units(tokens: Tokens, readings: Sequence[Candidate]) -> None:
    """In "3, 4 and 5 percent", all three are percentages."""
    for later, earlier in pairwise(reversed(readings)):
        link = tokens.words[earlier.stop : min(later.first, earlier.stop + 3)]
        listed = link in ([","], ["and"], ["or"], [",", "and"], [",", "or"])
        named_last = later.kind in ("percent", "percentage_points", "duration", "measure")
        if listed and named_last and earlier.kind == "count" and earlier.value and later.value:
            alike = later.value / 4 <= earlier.value <= later.value * 4
            if alike and not is_label(tokens, earlier.first - 1):
                earlier.kind, earlier.unit = later.kind, later.unit


def _read_one(tokens: Tokens, first: int) -> _Amount | None:
    negative = _is_minus(tokens, first)
    at = first + negative
    sign = CURRENCY_SIGNS.starting(tokens, at)
    if (
        sign
        and tokens[at + 1] == "$"
        and not tokens.glued(at + 1)
        and tokens.written(at) in ("a", "A", "s", "us")
    ):
        return None  # "a $5 fee", "it costs us $5"
    number = read_number(tokens, sign[1], money=True) if sign else read_number(tokens, at)
    if number is None or (sign and tokens[at].isalpha() and not _letters_are_currency(tokens, at, number)):
        return None
    if negative:
        number = number._replace(value=-number.value)
    unit_at = tokens.past_hyphen(tokens.past(number.stop, "+") if tokens.glued(number.stop) else number.stop)
    unit_at = tokens.past_hyphen(tokens.past(unit_at, "plus", "odd"))
    if tokens[unit_at] == "." and tokens[unit_at - 1] in ("mio", "mrd", "mln", "cr"):
        unit_at += 1
    found = read_unit(tokens, unit_at)
    if sign:
        if found and found[0].kind == "money" and found[0].worth == 1:  # "$5 million Australian dollars"
            return _Amount(first, found[1], number, found[0] if sign[0] == "USD" else Unit("money", sign[0]))
        return _Amount(first, number.stop, number, Unit("money", sign[0]))
    if found is None and tokens[unit_at] in _BEFORE_TIME_UNIT:
        found = read_unit(tokens, unit_at + 1)
        found = found if found and found[0].kind == "duration" else None
    if found is None:
        return _Amount(first, number.stop, number, _COUNT)
    return _with_remainder(tokens, _Amount(first, found[1], number, found[0]))


def _with_remainder(tokens: Tokens, amount: _Amount) -> _Amount:
    """Takes in the rest of "two years and a half" and "seven dollars and fifty cents"."""
    at = tokens.past(amount.stop, "and")
    extra, stop = None, at
    if at > amount.stop and (tokens[at], tokens[at + 1]) == ("a", "half") and tokens[at + 2] != "of":
        extra, stop = Decimal("0.5"), at + 2
        precision = extra
    small = read_number(tokens, at) if amount.unit.kind == "money" and amount.unit.worth == 1 else None
    if small and tokens[small.stop] in ("cents", "pence", "paise") and small.value < 100:
        extra, stop, precision = small.value / 100, small.stop + 1, Decimal("0.01")
    if extra is None:
        return amount
    return amount._replace(stop=stop, number=Number(amount.number.value + extra, stop, precision))


def _is_minus(tokens: Tokens, at: int) -> bool:
    if tokens[at] == "-":
        opens = not tokens.glued(at) or tokens[at - 1] in ("(", "=", ":", "~")
        bullet = tokens.opens_line(at) and tokens[at + 2] not in ("%", "°")
        return opens and tokens.glued(at + 1) and not bullet and not is_digits(tokens[at - 1])
    if tokens[at] == "negative":  # not "tested negative 3 times"
        return not {"%", "percent", "per", "degrees", "$"}.isdisjoint(tokens.words[at : at + 6])
    return tokens[at] == "minus" and tokens[at - 1] != "or"


def _letters_are_currency(tokens: Tokens, at: int, number: Number) -> bool:
    """N5bn is naira and R350 rand, but N95 is a mask."""
    if tokens.glued(at) and tokens[at - 1].isalnum():
        return False
    if tokens[at] in OTHER_CODES and not is_currency_code(tokens, at, at + 1, number.stop):
        return False
    if len(tokens[at]) > 1 or tokens[at + 1] in ("$", "."):
        return is_digits(tokens[number.stop - 1]) or number.scale > 1
    is_rate = tokens[number.stop] == "per" or (
        tokens[number.stop] in ("a", "an") and read_unit(tokens, number.stop + 1) is not None
    )
    if not tokens.written(at).isupper() or not (tokens.glued(at + 1) or tokens.hyphen(at + 1)):
        return False
    return (
        is_rate
        or number.scale > 1
        or not tokens[at + 1].isdecimal()
        or (number.value >= 50 and number.value % 10 == 0)
    )


def _read_pair(tokens: Tokens, low: _Amount) -> Candidate | None:
    """A range; or the start of a move, "from 3 to 5 million", which borrows the end's scale and unit."""
    link_at = low.stop + (tokens.hyphen(low.stop) and tokens[low.stop + 1] == "to")
    link, before = tokens[link_at], tokens[low.first - 1]
    if link not in ("-", "to", "or") and (link, before) != ("and", "between"):
        return None
    high = _read_one(tokens, tokens.past_hyphen(link_at + 1))
    if high is None or (_COUNT not in (low.unit, high.unit) and low.unit != high.unit):
        return None
    if high.unit == _COUNT and low.unit != _COUNT and low.stop != low.number.stop:
        return None  # "5% to 300"
    move = link == "to" and before == "from" and not tokens.near(low.first, _OF_RANGES, 4)
    unit = high.unit if low.unit == _COUNT else low.unit
    number, scale = low.number, high.number.scale
    if number.scale == 1 < scale and number.value * scale < high.number.value * (20 if move else 1):
        number = Number(number.value * scale, number.stop, number.precision and number.precision * scale)
    elif not move and (step := _shared_thousands(tokens, low, high, link)):
        number = Number(number.value * step, number.stop, number.precision and number.precision * step)
    if move:
        return low._replace(number=number, unit=unit).reading()
    if number.value >= high.number.value or (link == "or" and high.number.value > 2 * number.value):
        return None
    if link != "-" and high.unit == _COUNT != low.unit and high.number.scale == 1:
        return None  # "gave $50 to 300 people"
    reading = _Amount(low.first - (before == "between"), high.stop, number, unit).reading()
    reading.upper = high.number.value * unit.worth
    return reading


def _shared_thousands(tokens: Tokens, low: _Amount, high: _Amount, link: str) -> int | None:
    """In "$2-3,000" the low end leaves out its thousands. In "$2-$3,000" and "1 to 10,000" it does not."""
    written = tokens[high.first]
    if (
        low.number.scale > 1
        or high.number.scale > 1
        or not re.fullmatch(r"\d{1,3}(?:,\d00)(?:,000)*", written)
    ):
        return None
    step: int = 1000 ** written.count(",")
    widest = 5 if link == "-" else 2
    return (
        step if 0 < low.number.value * step < high.number.value <= low.number.value * step * widest else None
    )


def _read_unnumbered(tokens: Tokens, at: int) -> Candidate | None:
    """Such as "tens of thousands", "decades", and the one year of "for a year"."""
    word = tokens[at]
    if word in ("a", "an"):
        found = read_unit(tokens, at + 1)
        if found is None or len(tokens[at + 1]) < 3 or tokens[at + 1].endswith("s"):
            return None
        unit, stop = found
        stated = tokens[at - 1] in _BEFORE_ONE_UNIT or tokens[stop] == "ago" or unit.name == "decade"
        amount = _with_remainder(tokens, _Amount(at, stop, Number(Decimal(1), stop), unit))
        return amount.reading() if stated or amount.stop > stop or unit.kind == "percentage_points" else None
    if word in _VAGUE_TIMES:
        return Candidate(at, at + 1, "duration", unit=_VAGUE_TIMES[word])
    if word in ("few", "several", "couple") and tokens[tokens.past(at + 1, "of")] in SCALES:
        stop = tokens.past(at + 1, "of") + 1
        stop += tokens[stop] in SCALES
    elif word in _VAGUE and (tokens.opens_sentence(at) or not tokens.capitalised(at)):
        stop = at + 1
    else:
        return None
    while stop < at + 5 and tokens[stop] in ("of", "and", "upon") and tokens[stop + 1] in _VAGUE:
        stop += 2
    unit, stop = read_unit(tokens, tokens.past(stop, "of")) or (_COUNT, stop)
    first = at - (tokens[at - 1] == "a" and word in ("few", "couple"))
    reading = _Amount(first, stop, Number(Decimal(1), stop, None), unit).reading()
    reading.value = None
    return reading
