"""The one analyser: every back end indexes and searches these terms, so BM25 agrees between them."""

import re
import threading
import unicodedata
from functools import lru_cache

import tantivy

from ..schemas import Evidence
from .normalise import with_few_marks

VERSION = 1  # of the terms that a text gives; stored terms of another version must be made again
MAX_QUERY_TERMS = 256
MAX_TERM_CHARS = 40
_LONGEST_REMEMBERED = 500

_STOP_WORDS = """
    a about after again all also am an and any are as at be because been before being between both but by
    can could did do does doing during each for from had has have having he her here hers herself him himself
    his how i if in into is it its itself just me my myself no nor not of off on once only or other our ours
    ourselves out own same she should so some such than that the their theirs them themselves then there these
    they this those through to too until very was we were what when where which while whom why will with would
    you your yours yourself
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_LINK = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)\S+", re.IGNORECASE)
_TAG = re.compile(r"[#@]\w+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
_ACCENT_OR_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]")
_INITIALS = re.compile(r"\b(?:[a-z]\.){2,}")
_DOTTED_LETTER = re.compile(r"\.[a-z]\.")
_CLITIC = re.compile(r"\b(?:ca|wo|ai)n['’]t\b|n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_WORD = re.compile(r"\d+\.\d+|[^\W_]+")

_thread = threading.local()  # an analyser keeps state between calls


def terms(text: str) -> list[str]:
    """The text's words, lower-cased and stemmed, without stop words. None holds a space or an operator."""
    return list(_recent_terms(text)) if len(text) <= _LONGEST_REMEMBERED else _terms(text)


@lru_cache(4_096)
def _recent_terms(text: str) -> tuple[str, ...]:
    """Verification asks for one sentence's many times."""
    return tuple(_terms(text))


def _terms(text: str) -> list[str]:
    if "/" in text or "www." in text.lower():  # these tests are far quicker than the patterns
        text = _LINK.sub(" ", text)
    if "#" in text or "@" in text:
        text = _TAG.sub(lambda tag: _HUMP.sub(" ", tag[0]), text)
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


def query_terms(text: str) -> list[str]:
    """Each term once, and no more of them than a search server takes in one query."""
    return list(dict.fromkeys(terms(text)))[:MAX_QUERY_TERMS]


def indexed_terms(evidence: Evidence) -> str:
    """What BM25 sees of a piece of evidence, separated by spaces."""
    fields = (evidence.title, evidence.text, evidence.summary, evidence.claimant)
    return " ".join(terms("\n".join(filter(None, fields))))


def _stemmer() -> tantivy.TextAnalyzer:
    if not hasattr(_thread, "stemmer"):
        builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
        _thread.stemmer = builder.filter(tantivy.Filter.stemmer("english")).build()
    stemmer: tantivy.TextAnalyzer = _thread.stemmer
    return stemmer
