"""How a language is shown. A record may name one that has no file here, such as a fact-check's."""

from ...schemas import Verdict
from .registry import ENGLISH, available, language


def name_of(code: str) -> str:
    return language(code).name if code in available() else code


def is_right_to_left(code: str | None) -> bool:
    return code is not None and code in available() and language(code).direction == "rtl"


def is_multilingual(verdict: Verdict) -> bool:
    """Whether a language besides English is involved, so that a reader is told each text's."""
    return verdict.lang != ENGLISH or any(each.lang not in (None, ENGLISH) for each in verdict.evidence)
