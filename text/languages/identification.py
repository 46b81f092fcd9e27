"""Which language a text is in. In doubt it is English, since a post that is set aside is never checked."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

from .registry import ENGLISH, available, language

_SAMPLE_CHARS = 600
_NOT_LANGUAGE = re.compile(r"https?://\S+|www\.\S+|pic\.twitter\.com/\S+|[@#]\w[\w.@]*|&\w+;|\bRT\b")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_NAME = re.compile(r"(?:\A\W*[A-Z]\w*)?(?: [A-Z]\w*)+")
_LATIN = re.compile("[a-z\u00c0-\u024f\u1e00-\u1eff]")
_OTHER_ALPHABET = re.compile("[\u0370-\u1cff\u1f00-\u1fff]")
_SYLLABLE = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_LETTERS_A_SYLLABLE = 3
# Common in English and rare in its neighbours: so not "was", "is", "of" or "will".
_ONLY_ENGLISH = """the and that this with you your from they their there what when which who why how were been
have would could should not but about after just more than only our out his she it it's i'm don't can't
you're my new says said get got love one up if"""
_ENGLISH_WORDS = frozenset(_ONLY_ENGLISH.split())
_NEVER_ENGLISH = """el la los las de del que por para una es está muy le les des du est une pas je il ich und
der das ist nicht ein eine sind wir auf mit für não uma os um di che per sono het een niet och att jag"""
_FOREIGN_WORDS = frozenset(_NEVER_ENGLISH.split())
_LIKE_ENGLISH = frozenset({"en", "pcm", "sco"})  # headlines and slang pass for Nigerian Pidgin or Scots

# The lead over English that another language needs, in log odds per square root of the text's length.
_LEAD = 5.0
_LEAD_IN_FEW_WORDS = 8.0
_LEAD_WITH_A_HINT = 2.5
_FEW_WORDS = 4


def language_of(text: str, declared: str | None = None, languages: Sequence[str] = (ENGLISH,)) -> str | None:
    """One of `languages`, or None if the text is in another."""
    if _is_english(text, declared):
        return ENGLISH if ENGLISH in languages else None
    others = [code for code in languages if code != ENGLISH]
    if not others:
        return None
    best = _identifier().classify(_NOT_LANGUAGE.sub(" ", text[: 2 * _SAMPLE_CHARS]).lower())[0]
    if best in others:
        return str(best)
    return next((code for code in others if code in available() and best in language(code).kin), None)


def languages_of_sentences(
    sentences: Sequence[str], of_post: str | None, languages: Sequence[str]
) -> list[str | None]:
    """A short sentence takes its post's language, and so does every one where English alone is in use."""
    if len(sentences) == 1 or set(languages) == {ENGLISH}:
        return [of_post] * len(sentences)
    return [
        of_post if len(sentence.split()) <= _FEW_WORDS else language_of(sentence, of_post, languages)
        for sentence in sentences
    ]


def _is_english(text: str, declared: str | None = None) -> bool:
    """`declared` is often just the author's default, so it only tips a close case."""
    sample = unicodedata.normalize("NFKC", _NOT_LANGUAGE.sub(" ", text[: 2 * _SAMPLE_CHARS])[:_SAMPLE_CHARS])
    # Names such as Las Vegas and São Paulo say nothing of the language around them.
    unnamed = _WORD.findall(_NAME.sub(" ", sample))
    sample = sample.lower().replace("’", "'")
    other_letters = len(_OTHER_ALPHABET.findall(sample)) + _LETTERS_A_SYLLABLE * len(
        _SYLLABLE.findall(sample)
    )
    if other_letters > max(3, len(_LATIN.findall(sample))):
        return False
    words = _WORD.findall(sample)
    long_words = sum(len(word) > 1 for word in words)
    english = sum(word in _ENGLISH_WORDS for word in words)
    if long_words < 2 or (english >= 2 and english >= long_words / 6):
        return True
    joined = " ".join(words)
    ranked = _identifier().rank(joined)
    likeliest, best = ranked[0]
    as_english = next(score for name, score in ranked if name in _LIKE_ENGLISH)
    looks_foreign = not english and any(
        word.lower() in _FOREIGN_WORDS or not word.isascii() for word in unnamed
    )
    if looks_foreign or likeliest == re.split("[-_]", (declared or "").lower())[0]:
        needed = _LEAD_WITH_A_HINT
    else:
        needed = _LEAD_IN_FEW_WORDS if long_words <= _FEW_WORDS else _LEAD
    return bool((best - as_english) / math.sqrt(len(joined)) < needed)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
