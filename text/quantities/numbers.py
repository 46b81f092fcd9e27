"""Numbers in digits or in words, with their scale: "1,5 Mio", "two and a half lakh"."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from .grammar import looks_plural
from .tokens import Tokens, words
from .units import read_unit

_BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIRST_TO_NINETEENTH = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"""
TENS = {word: 10 * place for place, word in enumerate(_TENS.split(), 2)}
CARDINALS = {word: place for place, word in enumerate(_BELOW_TWENTY.split())} | TENS
ORDINALS = (
    {word: place for place, word in enumerate(_FIRST_TO_NINETEENTH.split(), 1)}
    | {f"{word[:-1]}ieth": value for word, value in TENS.items()}
    | {"hundredth": 100, "thousandth": 1000}
)
_PARTS = {word: value for word, value in ORDINALS.items() if value > 2} | {"half": 2, "quarter": 4}
_GLYPHS = frozenset("¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞")
SCALES = {
    word: scale
    for scale, listed in {
        12: "dozen",
        100: "hundred",
        10**3: "thousand",
        10**5: "lakh lakhs lac lacs",
        10**6: "million millions mn mln mil mio millionen",
        10**7: "crore crores cr",
        10**9: "billion billions bn bln bil mrd milliard milliarden",
        10**12: "trillion trillions tn trn tril",
        10**15: "quadrillion",
    }.items()
    for word in listed.split()
}
_LETTER_SCALES = {"k": 10**3, "l": 10**5, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12, "tr": 10**12}
_OF_LENGTH = words(
    """tall high long deep wide away height length depth distance distancing apart sea waves altitude sprint
    race freestyle relay hurdles metres meters"""
)
NUMBER_WORDS = frozenset({*CARDINALS, *_PARTS, *SCALES, *_GLYPHS, "a", "an", "point"})

_MOST_CHARACTERS = 27  # longer runs of digits are identifiers, and could overflow a float
_POINT_DECIMAL = re.compile(r"(?:\d*|[1-9]\d{0,3}(?:(?:,\d{2,3})*,\d{3}|(?:['’]\d{3})+))(?:\.\d+)?")
_COMMA_DECIMAL = re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?")
_ONE_DOT_GROUP = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_ONE = Decimal(1)


class Number(NamedTuple):
    value: Decimal
    stop: int
    precision: Decimal | None = _ONE
    scale: int = 1


def is_digits(word: str) -> bool:
    return word[-1:].isdecimal()


def read_number(tokens: Tokens, at: int, money: bool = False) -> Number | None:
    """The longest number that starts here. After a currency sign, a single letter can be a scale."""
    total = _read_scaled(tokens, at, money)
    while total and total.scale >= 100:
        rest_at = tokens.past(total.stop, "and")
        spoken = tokens[rest_at] in CARDINALS
        indian = rest_at == total.stop and total.scale in (10**5, 10**7) and is_digits(tokens[rest_at])
        rest = _read_scaled(tokens, rest_at, money) if spoken or indian else None
        if rest is None or rest.value >= total.scale:
            break
        if rest.scale == 1 and (indian or total.scale > 1000):
            break
        total = Number(total.value + rest.value, rest.stop, rest.precision, rest.scale)
    return total


def read_whole(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """A whole number below a hundred, in words."""
    value = CARDINALS.get(tokens[at])
    if value is None:
        return None
    ones_at = tokens.past_hyphen(at + 1)
    if value >= 20 and 0 < CARDINALS.get(tokens[ones_at], 0) < 10:
        return value + CARDINALS[tokens[ones_at]], ones_at + 1
    return value, at + 1


def read_ordinal(tokens: Tokens, at: int) -> tuple[int, int] | None:
    word = tokens[at]
    if word.isdecimal() and len(word) < 7 and tokens[at + 1] in ("st", "nd", "rd", "th"):
        return (int(word), at + 2) if tokens.glued(at + 1) or tokens[at + 1] == "th" else None
    ones_at = tokens.past_hyphen(at + 1)
    if word in TENS and ORDINALS.get(tokens[ones_at], 10) < 10:
        return TENS[word] + ORDINALS[tokens[ones_at]], ones_at + 1
    return (ORDINALS[word], at + 1) if word in ORDINALS else None


def read_part(tokens: Tokens, at: int) -> Number | None:
    """A part of a whole: "half", "two thirds", "3/4", "½"."""
    word = tokens[at]
    if word == "half" or (word == "quarter" and tokens[at + 1] in ("of", "million", "century")):
        return Number(_ONE / _PARTS[word], at + 1, None)
    if word in _GLYPHS:
        return Number(Decimal(str(unicodedata.numeric(word))), at + 1, None)
    if word.isdecimal() and tokens[at + 1] in ("/", "⁄") and tokens[at + 2].isdecimal():
        if len(word) > 2 or len(tokens[at + 2]) > 3 or not 0 < int(word) < int(tokens[at + 2]):
            return None
        stop = tokens.past(at + 3, "rd", "rds", "th", "ths")
        return Number(Decimal(word) / int(tokens[at + 2]), stop, None)
    count = 1 if word in ("a", "an") else CARDINALS.get(word, 0)
    part_at = tokens.past_hyphen(at + 1)
    plural = tokens[part_at].endswith("s")
    parts = _PARTS.get(tokens[part_at].removesuffix("s"), 0)
    if 0 < count < parts and (count == 1 or plural or tokens.hyphen(at + 1)):
        return Number(Decimal(count) / parts, part_at + 1, None)
    return None


def _read_scaled(tokens: Tokens, at: int, money: bool) -> Number | None:
    number = _read_plain(tokens, at)
    if number is None:
        return None
    value, stop, precision, _ = number
    scale, last = 1, 1
    while True:
        word_at = tokens.past_hyphen(stop)
        inserted = tokens[stop] in ("(", "[") and tokens[stop + 2] in (")", "]")  # an editor's "$5 (million)"
        word_at += inserted
        step = SCALES.get(tokens[word_at]) or (_letter_scale(tokens, stop, money) if last == 1 else None)
        if step is None or step <= last:  # scales only grow: "two lakh crore"
            break
        value, scale, last, stop = value * step, scale * step, step, word_at + 1 + inserted
        precision = precision and precision * step
        if step == 100 and (rest := _after_hundred(tokens, stop)):
            value, stop, precision, scale = value + rest[0], rest[1], _ONE, 1
    if scale > 1 and (part := _and_a_part(tokens, stop)) and tokens[part.stop] not in SCALES:
        return Number(value + part.value * scale, part.stop, part.value * scale, 1)
    return Number(value, stop, precision, scale)


def _after_hundred(tokens: Tokens, at: int) -> tuple[int, int] | None:
    rest = read_whole(tokens, tokens.past(tokens.past_hyphen(at), "and"))
    return rest if rest and tokens[rest[1]] != "hundred" else None


def _letter_scale(tokens: Tokens, at: int, money: bool) -> int | None:
    letter = tokens[at]
    if letter not in _LETTER_SCALES or not is_digits(tokens[at - 1]):
        return None
    counts_things = looks_plural(tokens[at + 1]) or read_unit(tokens, at + 1) is not None
    if money:
        fits = tokens.glued(at) or tokens[at + 1] not in (".", "-")
    elif letter == "m":
        lengths = tokens[at + 1] in _OF_LENGTH or (tokens.near(at, _OF_LENGTH, 6) and not counts_things)
        fits = not lengths and (tokens.glued(at) or counts_things)
    else:
        fits = tokens.glued(at) and (letter == "k" or (letter == "b" and counts_things))
    return _LETTER_SCALES[letter] if fits else None


def _read_plain(tokens: Tokens, at: int) -> Number | None:
    """A number without its scale."""
    word = tokens[at]
    if word not in NUMBER_WORDS and not is_digits(word):
        return None
    if part := read_part(tokens, at):
        whole_at = tokens.past(tokens.past_hyphen(part.stop), "of")
        if tokens[whole_at] in ("a", "an") or (tokens[whole_at] == "one" and tokens[whole_at + 1] != "of"):
            whole_at = tokens.past_hyphen(whole_at + 1)
        elif tokens[part.stop] == "of" or (word == "a" and tokens[part.stop - 1] in ORDINALS):
            return None  # "half of dollars", "a third year"
        if tokens[whole_at] in SCALES or read_unit(tokens, whole_at):
            return Number(part.value, whole_at, part.value)
        return None
    if word in ("a", "an"):
        return Number(_ONE, at + 1) if tokens[at + 1] in SCALES and tokens[at + 1][-1] != "s" else None
    if word in ("hundred", "thousand"):
        return Number(_ONE, at)
    number = _read_digits(tokens, at) if is_digits(word) else _read_words(tokens, at)
    if number and (part := _and_a_part(tokens, number.stop)):
        return Number(number.value + part.value, part.stop, part.value)
    return number


def _and_a_part(tokens: Tokens, at: int) -> Number | None:
    at = tokens.past_hyphen(at)
    if tokens[at] in _GLYPHS or (len(tokens[at]) == 1 and tokens[at + 1] == "/" and len(tokens[at + 2]) == 1):
        return read_part(tokens, at)
    part = read_part(tokens, tokens.past_hyphen(at + 1)) if tokens[at] == "and" else None
    return (
        part if part and tokens[part.stop - 1] in ("half", "quarter") and tokens[part.stop] != "of" else None
    )


def _read_words(tokens: Tokens, at: int) -> Number | None:
    whole, stop = read_whole(tokens, at) or (0, at)
    digits = ""
    if tokens[stop] == "point" and (stop > at or tokens[at - 1] not in ("the", "this", "that", "one", "a")):
        end = stop + 1
        while len(digits) < 8 and (more := (0, end + 1) if tokens[end] == "oh" else read_whole(tokens, end)):
            digits, end = digits + str(more[0]), more[1]
        if digits:
            return Number(Decimal(f"{whole}.{digits}"), end, _ONE.scaleb(-len(digits)))
    return Number(Decimal(whole), stop) if stop > at else None


def _read_digits(tokens: Tokens, at: int) -> Number | None:
    written, stop = tokens[at], at + 1
    if len(written) <= 3 and written.isdecimal():
        while stop < at + 5 and _is_spaced_group(tokens, stop) and written.isdecimal():
            written, stop = written + tokens[stop], stop + 1
    if len(written) > _MOST_CHARACTERS:
        return None
    if _POINT_DECIMAL.fullmatch(written) and not _dot_marks_thousands(tokens, written, stop):
        plain = re.sub("[,'’]", "", written)
    elif _COMMA_DECIMAL.fullmatch(written):
        plain = written.replace(".", "").replace(",", ".")
    else:
        return None
    return Number(Decimal(plain), stop, _ONE.scaleb(-len(plain.partition(".")[2])))


def _is_spaced_group(tokens: Tokens, at: int) -> bool:
    """Whether these digits go on from those before, as in "10 000"."""
    if not re.fullmatch(r"\d{3}(?:[.,]\d{1,2})?", tokens[at]):
        return False
    return tokens.text[tokens.spans[at - 1][1] : tokens.spans[at][0]] in (" ", "\xa0", "\u2009", "\u202f")


def _dot_marks_thousands(tokens: Tokens, written: str, stop: int) -> bool:
    """Nobody counts 12.345 people, or writes 80.000 for eighty."""
    if not _ONE_DOT_GROUP.fullmatch(written) or tokens[stop] in SCALES or tokens[stop] in _LETTER_SCALES:
        return False
    if unit := read_unit(tokens, stop):
        return written.endswith("00") and unit[0].kind not in ("percent", "percentage_points")
    return written.endswith("00") or looks_plural(tokens[stop])
