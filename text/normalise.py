"""One spelling for every source, so that no model can judge a post by its links, handles or markup."""

import html
import re
import unicodedata
from functools import lru_cache

from .folding import LETTERS

HANDLE = "@user"

_ESCAPED = re.compile(r"\\u([0-9a-fA-F]{4})|\\n")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_LINK = re.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/|\b(?:t\.co|bit\.ly)/)\S*", re.IGNORECASE)
_HANDLES = re.compile(r"(?<!\w)@\w+(?:[.@-]\w+)*(?:[\s,]+@\w+(?:[.@-]\w+)*)*")
_REPOST = re.compile(rf"^(?:RT {HANDLE}:?|\.(?={HANDLE}))")
_HASHTAG = re.compile(rf"#([{LETTERS}]+)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")
_PICTURES_AND_CONTROLS = frozenset({"So", "Sk", "Cf", "Co", "Cs", "Cn", "Mn", "Me"})
_NOT_PLAIN = re.compile(rf"[^{LETTERS}\s.,'°]")
_LONGEST_REMEMBERED = 1_000
_MOST_MARKS = 30  # on one letter, as in Unicode's stream-safe format
_MARKS = frozenset({"Mn", "Mc", "Me", "Lm"})
_MAY_BE_MARKS = re.compile(rf"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){{{_MOST_MARKS + 1},}}")


def with_few_marks(text: str) -> str:
    """Call before `unicodedata.normalize`, which takes quadratic time over a pile of combining marks."""

    def thinned(run: re.Match[str]) -> str:
        rest = run[0][_MOST_MARKS:]
        return run[0][:_MOST_MARKS] + "".join(c for c in rest if unicodedata.category(c) not in _MARKS)

    return text if text.isascii() else _MAY_BE_MARKS.sub(thinned, text)


def normalise(text: str) -> str:
    """The words of a text. The closing full stop goes too: edited prose has one, and posts do not."""
    return _recently_normalised(text) if len(text) <= _LONGEST_REMEMBERED else _normalised(text)


def _normalised(text: str) -> str:
    text = _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", html.unescape(text))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", with_few_marks(text)).translate(_TYPOGRAPHY)
        text = _NOT_PLAIN.sub(_unless_a_picture, text)
    text = _HANDLES.sub(HANDLE, _LINK.sub(" ", _COLOUR_CODE.sub("", text)))
    text = _HASHTAG.sub(lambda tag: " " + _WORD_BREAK.sub(" ", tag[1]), text)
    return _REPOST.sub("", " ".join(text.split())).strip().rstrip(".:।॥۔ ")


def _unless_a_picture(found: re.Match[str]) -> str:
    return "" if unicodedata.category(found[0]) in _PICTURES_AND_CONTROLS else found[0]


_recently_normalised = lru_cache(8_192)(_normalised)  # each stage asks for the same sentences in turn
