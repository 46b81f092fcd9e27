"""How verdicts are found by their words. A word matches by its stem, or by its letters.

The letters are indexed as overlapping n-grams, so a part of a word is a phrase of them, which both back ends
look up with no scan and no wildcard. A change to what is indexed needs a migration of the verdicts.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..schemas import Verdict
from ..text.folding import LETTERS, UNSPACED, folded
from ..text.languages import ENGLISH, available
from ..text.words import MAX_TERM_CHARS, terms

_MAX_QUERY_WORDS = 64  # each makes several clauses, and a search server limits those
_MAX_QUERY_WORD_CHARS = 200
_MAX_QUERY_CLAUSES = 768
_START = "^"
_ANY_WORD = ""  # a stem that every verdict of a language has, and that its stop words stand for
_WORD = re.compile(
    rf"(?P<number>[0-9]+(?:[.,][0-9]+)*(?![a-z0-9]))|(?P<latin>[a-z0-9]+)|(?P<unspaced>[{UNSPACED}]+)"
    rf"|(?P<other>(?:(?![a-z0-9_{UNSPACED}])[{LETTERS}])+)"
)
# The shortest part that is found inside a word. With 3 in Latin script, "war" would find "software".
_GRAM_LETTERS = {"latin": 4, "other": 3, "unspaced": 1}
_ARABIC_ARTICLE = re.compile(r"^(?:[وفبك]?ال|لل)(?=...)")
_ARABIC_MARKS = re.compile("[\u0640\u064b-\u0652]")  # tatweel and vowels
_SHORT_ARABIC_WORD = re.compile(r"(?P<article>ال)?(?P<word>[ء-ي]{2})")


class Indexed(NamedTuple):
    stems: list[str]
    grams: list[str]  # in the text's order


class Way(NamedTuple):
    """One way to have a word: by all of these stems, and all of these phrases of n-grams."""

    stems: Sequence[str] = ()
    phrases: Sequence[Sequence[str]] = ()


Wanted = list[Way]  # for one word of a query; any of them will do


def searched(verdict: Verdict) -> tuple[str, str]:
    """The text that a verdict is found by, and its language."""
    return "\n".join(searched_parts(verdict)), verdict.lang


def searched_parts(verdict: Verdict) -> list[str]:
    """What was said, and by whom: the copies of a post share the first."""
    pairs = ((verdict.text, verdict.resolved), (verdict.author, verdict.speaker))
    return ["\n".join(filter(None, pair)) for pair in pairs if any(pair)]


def plain_spellings(text: str) -> list[str]:
    """Its words as people type them, for Kibana's search bar, which looks a word up as it stands."""
    if text.isascii() and "'" not in text:
        return []
    words = re.findall(f"[{LETTERS}]+", f"{folded(text)} {_ARABIC_MARKS.sub('', text).lower()}")
    return list(dict.fromkeys([*words, *(_ARABIC_ARTICLE.sub("", word) for word in words)]))


def indexed(text: str, lang: str) -> Indexed:
    words = dict.fromkeys((word[0], word.lastgroup) for word in _WORD.finditer(folded(text)))
    grams = [gram for word, kind in words for gram in _grams(_START + word, kind)]
    stems = [stem for stem in terms(text) if stem.isascii()]
    if lang != ENGLISH:
        stems += _of_language(lang, [_ANY_WORD, *terms(text, lang)])
    return Indexed(list(dict.fromkeys(stems)), grams)


def wanted(query: str) -> list[Wanted]:
    """Stop words and links are passed over, unless the query has nothing else.

    Nobody says what language a query is in, so it is read in each, for the verdicts in that language.
    """
    typed_words = [each[:_MAX_QUERY_WORD_CHARS] for each in dict.fromkeys(query.split())][:_MAX_QUERY_WORDS]
    languages = [
        lang for lang in available() if lang != ENGLISH and any(terms(each, lang) for each in typed_words)
    ]
    telling, others, clauses = list[Wanted](), list[Wanted](), 0
    for typed in typed_words:
        words = list(_WORD.finditer(folded(typed)))
        is_latin = all(word[0].isascii() for word in words)
        stems = terms(typed) if is_latin else []
        ways = [Way(stems)] if stems else []
        if words:
            ways += [*_by_letters(words), *filter(None, (_by_stems(typed, lang) for lang in languages))]
        clauses += sum(len(way.stems) + len(way.phrases) for way in ways)
        if clauses > _MAX_QUERY_CLAUSES:
            break
        if stems or (words and (typed[0] in "#@" or not is_latin)):
            telling.append(ways)
        elif words:
            others.append(ways)
    return telling or others


def _of_language(lang: str, stems: Sequence[str]) -> list[str]:
    return [f"{lang}:{stem}" for stem in stems]


def _by_stems(typed: str, lang: str) -> Way | None:
    if stems := terms(typed, lang):
        return Way(_of_language(lang, stems))
    is_stop_word = typed[0] not in "#@" and len(typed) <= MAX_TERM_CHARS
    return Way(_of_language(lang, [_ANY_WORD])) if is_stop_word else None


def _by_letters(words: Sequence[re.Match[str]]) -> list[Way]:
    ways = [Way(phrases=[_phrase(_ARABIC_ARTICLE.sub("", word[0]), word.lastgroup) for word in words])]
    # Two letters are not looked for inside a word, so they would be missed behind the article.
    if len(words) == 1 and (short := _SHORT_ARABIC_WORD.fullmatch(words[0][0])):
        other = short["word"] if short["article"] else f"ال{short['word']}"
        ways.append(Way(phrases=[_phrase(other, words[0].lastgroup)]))
    return ways


def _phrase(word: str, kind: str | None) -> list[str]:
    """Too short a part is looked for at a word's start, and a still shorter one as a whole word."""
    is_long_enough = kind in _GRAM_LETTERS and len(word) >= _GRAM_LETTERS[kind]
    return _grams(word if is_long_enough else _START + word, kind)


def _grams(letters: str, kind: str | None) -> list[str]:
    if kind not in _GRAM_LETTERS:
        return [f"{letters[:40]}$"]  # a number is found only whole
    size = _GRAM_LETTERS[kind]
    return [letters[start : start + size] for start in range(max(1, len(letters) - size + 1))]
