"""Bare numbers that are ages."""

from .candidate import Candidate
from .grammar import is_content
from .tokens import Tokens, words

_AGE_WORDS = words("age aged ages")
_PEOPLE = words(
    "man woman boy girl children kids adults seniors teens teenagers men women anyone those people"
)
_SUBJECTS = words("i he she")
_VERBS = words("am 'm is 's was turned turns")
_OLDEST = 120


def mark_if_age(tokens: Tokens, count: Candidate) -> None:
    if count.kind == "count" and count.value and 0 < count.value <= _OLDEST and _is_age(tokens, count):
        count.kind, count.unit = "duration", "year"


def _is_age(tokens: Tokens, count: Candidate) -> bool:
    earlier, before, after = tokens[count.first - 2], tokens[count.first - 1], tokens[count.stop]
    if before in _AGE_WORDS or (earlier in _AGE_WORDS and before in ("of", "to", "from", "is", "at")):
        return True
    if tokens[count.stop - 1] in ("older", "younger") or tokens[count.first] in ("older", "younger"):
        return True
    if is_content(after):
        return False
    if before == "," and after == ",":  # "Ann Lee, 53, said"
        return earlier in _PEOPLE or tokens.capitalised(count.first - 2)
    if before in _PEOPLE:
        return count.bound not in (None, "about", "nearly") or tokens[count.first] == "between"
    return earlier in _SUBJECTS and before in _VERBS and after not in ("of", "in", "for")
