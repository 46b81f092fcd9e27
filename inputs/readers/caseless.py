"""Labels in scripts that have no capitals to mark a name, such as Arabic and Devanagari."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from ...text.languages import available, language

_NAME_WORDS = 3
_VISARGA = "\u0903"  # it looks like a colon, and each is often typed for the other
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_ORNAMENTS = re.compile("[\u0640\u064b-\u0652,،]")  # tatweel, vowel marks and commas
_JOINED_AND = ("و", "ف")
_LOOSE_LABEL = re.compile(
    rf"(?P<name>[^:]{{1,120}}?)(?: ?:[-–—]\s*|{_VISARGA}[-–—]?(?:\s+|$)| ?:(?:\s+|$|(?=[^\W\d])))"
)


def is_caseless(text: str) -> bool:
    """Whether it opens with a letter of such a script."""
    first = _DIRECTION_MARKS.sub("", text[:8]).lstrip()[:1]
    return bool(first) and unicodedata.category(first) == "Lo"


def is_a_name(words: Sequence[str]) -> bool:
    """A longer one, or one with a stop word, may still be a label."""
    return len(words) <= _NAME_WORDS and not is_speech(words) and _stop_words().isdisjoint(words)


def is_speech(words: Sequence[str]) -> bool:
    """Whether these words before a colon are a clause or a tag, and so cannot be a label."""
    plain = [_ORNAMENTS.sub("", word) for word in words]
    forms = {*plain, *(word[1:] for word in plain if word.startswith(_JOINED_AND))}
    forms.update(word + _VISARGA for word in plain[-1:])
    return not _listed("clauses").isdisjoint(forms) or _listed("tags").issuperset(plain)


def is_a_sound(words: Sequence[str]) -> bool:
    return not _listed("sounds").isdisjoint(words)


def with_a_plain_label(line: str) -> str:
    """Writes "Name:Words", "Name :- Words" and a visarga for the colon as "Name: Words"."""
    if not is_caseless(line) or not (found := _LOOSE_LABEL.match(line)):
        return line
    name = _DIRECTION_MARKS.sub("", found["name"]).strip()
    if is_speech(name.split()) or re.search("[!?؟।]", name):
        return line
    return f"{name}: {line[found.end() :]}".rstrip()


@cache
def _listed(kind: str) -> frozenset[str]:
    """A reader does not know which languages are turned on, so the words of all of them count."""
    return frozenset().union(*(getattr(language(code).labels, kind) for code in available()))


@cache
def _stop_words() -> frozenset[str]:
    return frozenset().union(*(language(code).words.stop for code in available()))
