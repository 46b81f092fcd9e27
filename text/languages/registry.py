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


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class WordRules(_Section):
    stemmer: str  # Snowball's name
    analyzer: str  # the search server's name
    stop: Words


class Language(_Section):
    code: str
    name: str
    direction: Literal["ltr", "rtl"] = "ltr"
    kin: Words = frozenset()  # what the identifier takes it for, and is read as this language
    methods: Words | None = None  # those that may give a verdict in it; left out, all may
    words: WordRules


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
