"""Quantities in other languages than English.

The words that make up a quantity are put into English one by one, and every other word is blanked. So one
scanner reads the values of all languages: "más de 1,5 millones de euros" is "more than 1,5 million euros".
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from ...schemas import Quantity
from ..languages import available
from ..phrases import Token, tokens_of
from .glossary import MONTH_NAMES, Glossary, glossary_of
from .numbers import CARDINALS, SCALES, TENS
from .scanner import finish, scan
from .tokens import Tokens
from .units import UNITS

# The blanks. The scanner takes the 2000 of "2000 things" for a count, and that of "2000 that" for a year.
_CONTENT_WORD, _STOP_WORD = "things", "that"
_ONE_GROUP = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_YEAR = re.compile(r"1[89]\d\d|20\d\d")
_ENGLISH_MARKS = str.maketrans("٫٬/-", ".,..")  # with dots, a date has its day first


@dataclass(slots=True)
class _Piece:
    english: str
    start: int  # in the original
    end: int
    is_glued: bool = False  # to the piece before

    @property
    def is_number(self) -> bool:
        last = self.english.rpartition(" ")[2]
        return last[-1:].isdigit() or last in CARDINALS or last in SCALES or last in ("half", "quarter", "a")

    @property
    def is_scale(self) -> bool:
        return self.english.partition(" ")[0].removesuffix("s") in SCALES

    @property
    def is_unit(self) -> bool:
        return self.english.partition(" ")[0] in UNITS.first_words and not self.english.startswith("per ")


def read_glossed(text: str, day: date | None, lang: str) -> tuple[Quantity, ...]:
    if lang not in available():
        return ()
    glossary = glossary_of(lang)
    pieces = list(_word_by_word(text, tokens_of(text), glossary))
    pieces = _in_english_order(pieces, text, glossary)
    spaced = [piece.english if piece.is_glued else f" {piece.english}" for piece in pieces]
    ends = list(accumulate(map(len, spaced)))
    tokens = Tokens("".join(spaced))
    today = date(day.year, day.month, day.day) if day else None

    quantities: list[Quantity] = []
    for found in finish(tokens, scan(tokens, today), [""] * len(tokens)):
        start, end = (
            pieces[bisect_right(ends, found.start)].start,
            pieces[bisect_right(ends, found.end - 1)].end,
        )
        # The number of a label, or an article.
        counts_nothing = found.text.startswith("#") or (
            found.kind == "count" and found.value == 1 and found.text.endswith("one")
        )
        if not counts_nothing and not (quantities and start < quantities[-1].end):
            per = None if found.per == _CONTENT_WORD else found.per
            place = {"text": text[start:end], "start": start, "end": end, "counted": None, "per": per}
            quantities.append(found.model_copy(update=place))
    return _with_periods_as_written(quantities)


def _word_by_word(text: str, tokens: Sequence[Token], glossary: Glossary) -> Iterator[_Piece]:
    spelt = glossary.spelt_numbers(text, tokens)
    at = 0
    while at < len(tokens):
        word, start, end = tokens[at]
        before = tokens[at - 1] if at else Token("", -1, -1)
        is_glued = before.end == start and before.key not in glossary.prefixes
        ends_number = is_glued and before.key[-1:].isdigit()
        is_ordinal = word in glossary.ordinal_marks or (
            glossary.ordinal_dot and word == "." and len(before.key) <= 2 and at + 1 < len(tokens)
        )
        listed = glossary.phrases.starting(tokens, at)
        found = max(filter(None, (listed, spelt.get(at))), key=lambda each: each.stop, default=None)
        if ends_number and is_ordinal:
            found, english = None, "th"
        elif found:
            english, end = found.meaning, tokens[found.stop - 1].end
            if found.prefix and found.prefix.startswith(glossary.conjunctions):
                yield _Piece("and", start, start)
            is_glued = is_glued and not (english[0].isalnum() and before.key[-1:].isalnum())
        elif text[start].isdecimal():
            english = word.translate(_ENGLISH_MARKS)
        elif text[start].isnumeric():  # ½
            english = text[start]
        elif ends_number and word.isascii() and len(word) <= 2:  # 5G, 10k
            english = text[start:end]
        elif len(word) > 1 or word.isalpha():
            english = _STOP_WORD if word in glossary.stop_words else _CONTENT_WORD
        else:
            english = {"،": ",", "।": "."}.get(word, word) or _STOP_WORD
        yield _Piece(english, start, end, is_glued)
        at = found.stop if found else at + 1


def _in_english_order(pieces: list[_Piece], text: str, glossary: Glossary) -> list[_Piece]:
    """Settles what a word means by its neighbours, and mends the grammar that the scanner relies on."""
    nothing = _Piece("", 0, 0)
    kept: list[_Piece] = []
    for at, piece in enumerate(pieces):
        earlier, before = ([nothing, nothing, *kept[-2:]])[-2:]
        ahead = [*pieces[at + 1 : at + 5], nothing, nothing]
        after, english = ahead[0], piece.english
        if piece.is_scale:
            piece.english = english.removesuffix("s") if before.is_number else english
            if not before.is_number and not english.endswith("s"):
                piece.english = f"one {english}"
        elif english == "of" and before.english.rpartition(" ")[2] in (*SCALES, "half") and after.is_unit:
            after.is_glued = False
            continue  # "millones de euros"
        elif english == "of" and after.is_number and any(each.english == "to" for each in ahead[1:]):
            piece.english = "from"
        elif english in MONTH_NAMES:  # with no day or year, Julio and Mars are names
            if not any(each.is_number for each in (earlier, before, *ahead[:2])):
                piece.english = _CONTENT_WORD
        elif english == "years" and not before.is_number and _YEAR.fullmatch(after.english):
            piece.english = "in"  # "عام 2000"
        elif english == "half a" and not (after.is_scale or after.is_unit):
            piece.english = _CONTENT_WORD  # "medio ambiente"
        elif english in TENS and before.english == "and" and 0 < CARDINALS.get(earlier.english, 0) < 10:
            piece = _Piece(f"{english} {earlier.english}", earlier.start, piece.end)  # "five and twenty"
            del kept[-2:]
        elif before.english == "half past" and piece.is_number:  # "साढ़े तीन"
            piece = _Piece(f"{english} and a half", kept.pop().start, piece.end)
        elif text[piece.start : piece.end].lower() in glossary.also_words:
            piece.english = english if after.is_scale or after.is_unit else _CONTENT_WORD
        elif group := _ONE_GROUP.fullmatch(english):
            piece.english = _unambiguous(english, group[1], after, glossary)
        kept.append(piece)
    return kept


def _unambiguous(digits: str, mark: str, after: _Piece, glossary: Glossary) -> str:
    """Of 1.500 or 1,500. Three decimals are rare, and people borrow each other's marks for thousands."""
    is_measured = after.is_scale or after.is_unit
    is_decimal = after.english in ("%", "percent") or (
        glossary.decimal_marks == {mark} and is_measured and not digits.endswith("00")
    )
    return digits.replace(mark, "." if is_decimal else ",")


def _with_periods_as_written(quantities: Sequence[Quantity]) -> tuple[Quantity, ...]:
    written = {each.period.text: each.text for each in quantities if each.kind == "date" and each.period}

    def mended(quantity: Quantity) -> Quantity:
        if quantity.period is None:
            return quantity
        english = quantity.period.text
        text = written.get(english) or written.get(english.partition(" ")[2], english)  # past its "since"
        return quantity.model_copy(update={"period": quantity.period.model_copy(update={"text": text})})

    return tuple(map(mended, quantities))
