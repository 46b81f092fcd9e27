"""Whether a text has a subscription's keyword: as a whole word, however the word is spelt."""

import re
from functools import lru_cache

from ..text.folding import LETTERS, UNSPACED, folded
from ..text.languages import ENGLISH
from ..text.words import terms

_SIGNS = str.maketrans("٫٬٪ʼ", ".,%'")
_ARABIC_LETTER = "[ء-ي]"
_ARABIC_UNDERSCORE = re.compile(f"(?<={_ARABIC_LETTER})_|_(?={_ARABIC_LETTER})")  # a hashtag's space
# Arabic joins "and", "so", "with", "for", "like" and "the" to the next word.
_ARTICLE = "[وف]?(?:[بك]?ال|لل)"
_PARTICLES = "[وف]?[بكل]?"
_FEWEST_LETTERS_WITHOUT_ARTICLE = 3  # الله is not له with an article
_FEWEST_LETTERS_AFTER_PARTICLE = 4  # كذب, "a lie", is not ذب with a particle
_ELIDED = re.compile(r"(\w{1,2})'(?=\w)")


def has_keyword(keywords: tuple[str, ...], text: str, lang: str) -> bool:
    return _pattern(keywords, lang).search(_comparable(text)) is not None


def _comparable(text: str) -> str:
    text = folded(text)
    return text if text.isascii() else _ARABIC_UNDERSCORE.sub(" ", text.translate(_SIGNS))


@lru_cache(maxsize=2_048)
def _pattern(keywords: tuple[str, ...], lang: str) -> re.Pattern[str]:
    def one(keyword: str) -> str:
        phrase = _without_elision(_comparable(keyword.rstrip("*")).strip(), lang)
        if re.search(f"[{UNSPACED}]", keyword):
            return re.escape(phrase)
        words = " ".join(map(_word, phrase.split()))
        return f"(?<![{LETTERS}]){words}" + ("" if keyword.endswith("*") else f"(?![{LETTERS}])")

    return re.compile("|".join(map(one, keywords)))


def _without_elision(phrase: str, lang: str) -> str:
    """So that l'élection finds d'élection."""
    elided = _ELIDED.match(phrase)
    is_stop_word = elided and lang != ENGLISH and not terms(elided[1], lang)
    return phrase[elided.end() :] if elided and is_stop_word else phrase


def _word(word: str) -> str:
    if not re.match(_ARABIC_LETTER, word):
        return re.escape(word)
    bare = word.removeprefix("ال")
    if bare != word and len(bare) < _FEWEST_LETTERS_WITHOUT_ARTICLE:
        return _ARTICLE + re.escape(bare)
    particles = _PARTICLES if len(bare) >= _FEWEST_LETTERS_AFTER_PARTICLE else "و?"
    return f"(?:{_ARTICLE}|{particles}){re.escape(bare)}"
