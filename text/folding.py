"""Text as it is compared with what a person types: whatever its case, accents and optional marks."""

import unicodedata
from functools import lru_cache

# For a regular expression's class. `\w` leaves out the vowel signs of the scripts of India and Thailand.
LETTERS = r"\w\u0900-\u0963\u0966-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e"
UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts with no gaps between words

# Letters that are typed for one another, and that Unicode does not take apart.
_VARIANTS = {
    **dict(zip("’ıøłđٱىیةکँ", "'ioldاييهكं", strict=True)),
    **{"œ": "oe", "æ": "ae", "\N{ARABIC TATWEEL}": ""},
}
# Unicode's combining classes of the Indic nukta, of Hebrew and Arabic vowel marks, and of accents.
_OPTIONAL_MARKS = {7, *range(10, 36), *range(200, 241)}


def folded(text: str) -> str:
    """On one line. Stored verdicts are indexed by it, so a change needs a migration of theirs."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).casefold()
        text = unicodedata.normalize("NFC", "".join(map(_plain, letters)))
    return " ".join(text.lower().split())


@lru_cache(maxsize=8_192)
def _plain(character: str) -> str:
    is_invisible = unicodedata.category(character) in ("Cf", "Cs") or "\ufe00" <= character <= "\ufe0f"
    if is_invisible or unicodedata.combining(character) in _OPTIONAL_MARKS:
        return ""
    return str(int(character)) if character.isdecimal() else _VARIANTS.get(character, character)
