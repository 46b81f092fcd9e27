"""What a language's file holds. A file is read when its language is first needed."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict

from ...schemas.errors import SetupError

ENGLISH = "en"
_FOLDER = Path(__file__).parent

Words = Annotated[frozenset[str], BeforeValidator(str.split)]  # written with spaces between
Phrases = Annotated[  # with commas between
    tuple[str, ...], BeforeValidator(lambda listed: [" ".join(each.split()) for each in listed.split(",")])
]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class WordRules(_Section):
    stemmer: str  # Snowball's name
    stop: Words
    romanised: Words = frozenset()  # common words, where people also write it in Latin letters
    prefixes: Words = frozenset()  # articles and prepositions that are written as part of the next word


class SentenceRules(_Section):
    """Abbreviations are in lower case, without their last dot."""

    stops: str = ""  # marks that end a sentence, besides . ! and ?
    opening_marks: str = ""
    before_a_name: Words = frozenset()  # abbreviations that never end one
    before_a_number: Words = frozenset()
    may_end: Words = frozenset()  # those that end one only before a starter
    may_end_if_capitalised: Words = frozenset()
    starters: Words = frozenset()  # left out, the stop words serve
    joins_lines: Words = frozenset()  # after these, a line break is only wrapping
    ordinal_dot: bool = False  # "3. Oktober"


class LabelWords(_Section):
    """In a script with no capitals, only words can tell a speaker's name from what else opens a line."""

    clauses: Words = frozenset()  # they are in no name or title: "said", "is", "therefore"
    tags: Words = frozenset()  # a label of nothing else names nobody: "breaking", "note"
    sounds: Words = frozenset()  # what captions put in brackets: "applause"


class RatingWords(_Section):
    """Only ratings that take a side. "Misleading" and "missing context" decide nothing in any language."""

    refuted: Phrases
    supported: Phrases
    disputed: Phrases
    fillers: Words  # they add force or grammar to a rating, and never change its side


class QuantityWords(_Section):
    text2num: bool = False  # whether that library reads its numbers in words
    also_words: Words = frozenset()  # numbers only before a scale or a unit: "neuf" is also "new"
    ordinal_marks: Words = frozenset()
    glossary: dict[str, Phrases] = {}  # under the English for them; CLDR gives the months and units


class CountryWords(_Section):
    """What CLDR lacks, by ISO 3166-1 alpha-3 code."""

    names: dict[str, Phrases] = {}
    adjectives: dict[str, Phrases] = {}  # how they begin, where that is not as the name does
    ambiguous: Phrases = ()  # CLDR's names that as often mean something else


class Language(_Section):
    code: str
    name: str
    direction: Literal["ltr", "rtl"] = "ltr"
    kin: Words = frozenset()  # what the identifier takes it for, and is read as this language
    methods: Words | None = None  # those that may give a verdict in it; left out, all may
    locales: Words = frozenset()  # of CLDR
    words: WordRules
    sentences: SentenceRules
    labels: LabelWords = LabelWords()
    ratings: RatingWords
    quantities: QuantityWords = QuantityWords()
    countries: CountryWords = CountryWords()


@cache
def available() -> tuple[str, ...]:
    return tuple(sorted(file.stem for file in _FOLDER.glob("*.toml")))


@cache
def language(code: str) -> Language:
    require([code])
    return Language(code=code, **tomllib.loads((_FOLDER / f"{code}.toml").read_text(encoding="utf-8")))


def require(codes: Sequence[str]) -> None:
    if missing := [code for code in codes if code not in available()]:
        raise SetupError(
            f"Posts in {', '.join(map(repr, missing))} cannot be checked. "
            f"The setting languages (CLAIMSTREAM_LANGUAGES) may name {', '.join(available())}."
        )


def may_decide(method: str, code: str) -> bool:
    """A method that has not been measured in a language gives leads there, and no verdict."""
    if code not in available():
        return False
    methods = language(code).methods
    return methods is None or method in methods
