"""A language's words for quantities, each with its English: from its own file, CLDR and text2num."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import text_to_num
from babel import Locale
from babel.dates import get_month_names
from babel.numbers import get_decimal_symbol
from babel.units import format_unit

from ..folding import folded
from ..languages import language
from ..phrases import Found, PhraseTable, Token
from .numbers import CARDINALS

MONTH_NAMES = tuple(get_month_names("wide", locale="en").values())
_UNITS = {
    **{f"duration-{unit}": f"{unit}s" for unit in ("minute", "hour", "day", "week", "month", "year")},
    **{f"length-{unit}": f"{unit}s" for unit in ("millimeter", "centimeter", "meter", "kilometer", "mile")},
    **{f"mass-{unit}": f"{unit}s" for unit in ("milligram", "gram", "kilogram", "tonne")},
    "area-hectare": "hectares",
    "area-square-meter": "square meters",
    "area-square-kilometer": "square kilometers",
    "volume-liter": "liters",
    "speed-kilometer-per-hour": "kph",
    "temperature-celsius": "degrees celsius",
}
_EVERY_PLURAL_FORM = (1, 2, 3, 11, 100)
_SYMBOLS = "km km/h kg mg cm ml kwh mw gw °c usd eur gbp inr brl chf rs rs. r$ us$ covid"  # in any language
_NUMERALS = {value: word for word, value in CARDINALS.items()}


class Glossary:
    def __init__(self, lang: str) -> None:
        rules = language(lang)
        self._lang, self._has_text2num = lang, rules.quantities.text2num
        locales = [Locale.parse(name) for name in sorted(rules.locales)]
        self.decimal_marks = {get_decimal_symbol(locale) for locale in locales}
        self.ordinal_dot = rules.sentences.ordinal_dot
        self.ordinal_marks = frozenset(map(folded, rules.quantities.ordinal_marks))
        self.also_words = frozenset(map(folded, rules.quantities.also_words))
        self.prefixes = frozenset(map(folded, rules.words.prefixes))
        self.stop_words = frozenset(map(folded, rules.words.stop)) | self.prefixes
        self.conjunctions = tuple(map(folded, rules.quantities.glossary.get("and", ())))
        own = [
            (phrase, _in_english(int(english)) if english.isdigit() else english)
            for english, phrases in rules.quantities.glossary.items()
            for phrase in phrases
        ]
        from_cldr = [entry for locale in locales for entry in _from_cldr(locale)]
        self.phrases = PhraseTable(
            [*((each, each) for each in _SYMBOLS.split()), *from_cldr, *own], self.prefixes
        )

    def spelt_numbers(self, text: str, tokens: Sequence[Token]) -> dict[int, Found[str]]:
        """The numbers that are written in words, by their first token."""
        if not self._has_text2num:
            return {}
        words = [_Word(text[token.start : token.end].lower()) for token in tokens]
        return {
            found.start: Found(_in_english(found.value), found.end)
            for found in text_to_num.find_numbers(words, self._lang, threshold=0)
            if not found.is_ordinal
        }


glossary_of = cache(Glossary)


class _Word(text_to_num.Token):
    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word


def _in_english(number: float) -> str:
    if number != int(number):
        return str(number)
    whole = int(number)
    if whole < 100:
        return _NUMERALS.get(whole) or f"{_NUMERALS[whole - whole % 10]} {_NUMERALS[whole % 10]}"
    if whole % 10**6 == 0:  # so that "and a half" is half a million
        return f"{whole // 10**9:,} billion" if whole % 10**9 == 0 else f"{whole // 10**6:,} million"
    return f"{whole:,}" if whole % 100 == 0 else str(whole)  # without its comma, it may be a year


def _from_cldr(locale: Locale) -> Iterator[tuple[str, str]]:
    for number, name in get_month_names("wide", locale=locale).items():
        yield name, MONTH_NAMES[number - 1]
    for unit, english in _UNITS.items():
        for count in reversed(_EVERY_PLURAL_FORM):
            name, has_number = re.subn(r"\d+", "", format_unit(count, unit, "long", locale=locale))
            yield name, english if has_number or count != 2 else f"two {english}"  # the Arabic dual
