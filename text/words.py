"""The one analyser: every back end indexes and searches these terms, so BM25 agrees between them."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any

import tantivy

from ..schemas import Evidence
from .folding import LETTERS, folded
from .languages import ENGLISH, available, language
from .normalise import with_few_marks

VERSION = 1  # of the terms that a text gives; stored terms of another version must be made again
MAX_QUERY_TERMS = 256
MAX_TERM_CHARS = 40
_LONGEST_REMEMBERED = 500

STOP_WORDS = language(ENGLISH).words.stop

_LINK = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+", re.IGNORECASE)
_TAG = re.compile(r"[#@]\w+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
_ACCENT_OR_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]")
_INITIALS = re.compile(r"\b(?:[a-z]\.){2,}")
_DOTTED_LETTER = re.compile(r"\.[a-z]\.")
_CLITIC = re.compile(r"\b(?:ca|wo|ai)n['’]t\b|n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_WORD = re.compile(r"\d+\.\d+|[^\W_]+")
_WORD_OF_ANY_SCRIPT = re.compile(rf"\d+(?:[.,٫٬]\d+)+|[{LETTERS}]+")
_GROUPING = re.compile(r"[.,٬](?=\d{3}(?!\d)|\d\d,\d{3})")

_thread = threading.local()  # an analyser keeps state between calls


def terms(text: str, lang: str = ENGLISH) -> list[str]:
    """The text's words, lower-cased and stemmed, without stop words. None holds a space or an operator."""
    return list(_recent_terms(text, lang)) if len(text) <= _LONGEST_REMEMBERED else _terms(text, lang)


@lru_cache(4_096)
def _recent_terms(text: str, lang: str) -> tuple[str, ...]:
    """Verification asks for one sentence's many times."""
    return tuple(_terms(text, lang))


def _terms(text: str, lang: str) -> list[str]:
    if "/" in text or "www." in text.lower():  # these tests are far quicker than the patterns
        text = _LINK.sub(" ", text)
    if "#" in text or "@" in text:
        text = _TAG.sub(lambda tag: _HUMP.sub(" ", tag[0]), text)
    return _english_terms(text) if lang == ENGLISH else _other_terms(text, lang)


def _other_terms(text: str, lang: str) -> list[str]:
    """Folded before they are stemmed, since posts leave accents out. A language with no file has no stems."""
    text = folded(with_few_marks(text)).replace("_", " ").replace("%", " percent ").replace("٪", " percent ")
    words = [
        _GROUPING.sub("", word).replace(",", ".").replace("٫", ".") if word[0].isdigit() else word
        for word in _WORD_OF_ANY_SCRIPT.findall(text)
        if len(word) <= MAX_TERM_CHARS
    ]
    if lang not in available():
        return words
    stop = _stop_words(lang)
    return [stem for stem in _snowball(lang).stemWords([word for word in words if word not in stop]) if stem]


@cache
def _stop_words(lang: str) -> frozenset[str]:
    return frozenset(map(folded, language(lang).words.stop))


def _snowball(lang: str) -> Any:
    """Tantivy's stemmers, which made the English terms that are stored, lack Hindi."""
    import Stemmer

    stemmers = vars(_thread).setdefault("snowball", {})
    if lang not in stemmers:
        stemmers[lang] = Stemmer.Stemmer(language(lang).words.stemmer)
    return stemmers[lang]


def _english_terms(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENT_OR_INVISIBLE.sub("", unicodedata.normalize("NFKD", with_few_marks(text)))
    text = text.casefold()
    if _DOTTED_LETTER.search(text):
        text = _INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", text)
    if "'" in text or "’" in text:
        text = _CLITIC.sub("", text)
    text = (_THOUSANDS.sub("", text) if "," in text else text).replace("%", " percent ")
    words = [word for word in _WORD.findall(text) if word not in STOP_WORDS and len(word) <= MAX_TERM_CHARS]
    return _stemmer().analyze(" ".join(words))


def query_terms(text: str, lang: str = ENGLISH) -> list[str]:
    """Each term once, and no more of them than a search server takes in one query."""
    return list(dict.fromkeys(terms(text, lang)))[:MAX_QUERY_TERMS]


def indexed_terms(evidence: Evidence, lang: str = ENGLISH) -> str:
    """What BM25 sees of a piece of evidence, separated by spaces."""
    fields = (evidence.title, evidence.text, evidence.summary, evidence.claimant)
    return " ".join(terms("\n".join(filter(None, fields)), lang))


def _stemmer() -> tantivy.TextAnalyzer:
    if not hasattr(_thread, "stemmer"):
        builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
        _thread.stemmer = builder.filter(tantivy.Filter.stemmer("english")).build()
    stemmer: tantivy.TextAnalyzer = _thread.stemmer
    return stemmer
