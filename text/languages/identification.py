"""Which language a text is in. In doubt it is English, since a post that is set aside is never checked."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from ..folding import LETTERS
from .registry import ENGLISH, available, language

_SAMPLE_CHARS = 600
_NOT_LANGUAGE = re.compile(r"https?://\S+|www\.\S+|pic\.twitter\.com/\S+|[@#]\w[\w.@]*|&\w+;|\bRT\b")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_WORD_OF_ANOTHER_SCRIPT = re.compile(rf"(?:(?![\d_\x00-\u024f])[{LETTERS}])+")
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

# The lead over English that another language needs, in log odds per square root of the text's length.
_LEAD = 5.0
_LEAD_IN_FEW_WORDS = 8.0
_LEAD_WITH_A_HINT = 2.5
_FEW_WORDS = 4
# A language that is turned on is likelier, so it needs less.
_LEAD_IF_ON = 3.0
_LEAD_IF_ON_WITH_A_HINT = 1.0
_LAG = 1.0  # how far it may be behind the likeliest of all, which is often a small neighbour of it
_LEAD_OVER_ITS_POST = 3.0


def language_of(text: str, declared: str | None = None, languages: Sequence[str] = (ENGLISH,)) -> str | None:
    """One of `languages`, or None if the text is in another.

    `declared` is often just the author's default, so it only tips a close case.
    """
    return _Sample(text, declared).language_among(languages)


def languages_of_sentences(
    sentences: Sequence[str], of_post: str | None, languages: Sequence[str]
) -> list[str | None]:
    """Each has its post's language, unless it is plainly in another. With English alone, always."""
    if len(sentences) == 1 or set(languages) == {ENGLISH}:
        return [of_post] * len(sentences)
    return [_Sample(sentence, of_post).language_within(of_post, languages) for sentence in sentences]


class _Sample:
    """The start of a text, without its links and tags."""

    def __init__(self, text: str, declared: str | None) -> None:
        self._declared = re.split("[-_]", (declared or "").lower())[0]
        start = _NOT_LANGUAGE.sub(" ", text[: 2 * _SAMPLE_CHARS])[:_SAMPLE_CHARS]
        self._as_written = unicodedata.normalize("NFKC", start)
        sample = self._as_written.lower().replace("’", "'")
        other_letters = (
            0
            if sample.isascii()
            else len(_OTHER_ALPHABET.findall(sample)) + _LETTERS_A_SYLLABLE * len(_SYLLABLE.findall(sample))
        )
        self._is_latin = other_letters <= 3 or other_letters <= len(_LATIN.findall(sample))
        self._words: list[str] = (_WORD if self._is_latin else _WORD_OF_ANOTHER_SCRIPT).findall(sample)
        self._long_words = sum(len(word) > 1 for word in self._words)
        self._english_words = sum(word in _ENGLISH_WORDS for word in self._words)

    def language_among(self, languages: Sequence[str]) -> str | None:
        others = [code for code in languages if code != ENGLISH]
        if others and not self._is_plainly_english:
            if romanised := next(filter(self._is_romanised, others), None):
                return romanised
            rival = max(others, key=self._score)
            if self._best - self._score(rival) < _LAG and self._beats_english(rival, ENGLISH in languages):
                return rival
        return ENGLISH if ENGLISH in languages and self._may_be_english else None

    def language_within(self, of_post: str | None, languages: Sequence[str]) -> str | None:
        if self._is_latin and self._long_words <= _FEW_WORDS:
            return of_post
        own = self.language_among(languages)
        if own == of_post or not self._is_latin:
            return own or (of_post if self._long_words <= _FEW_WORDS else None)
        if (own == ENGLISH and self._is_plainly_english) or (own and self._is_romanised(own)):
            return own
        if of_post is None:  # in doubt it is in the post's own language, whichever that is
            return (
                own if own and self._score(own) == self._best and self._long_words > 2 * _FEW_WORDS else None
            )
        lead = (self._score(own) if own else self._best) - self._score(of_post)
        is_in_latin_letters = of_post != ENGLISH and bool(language(of_post).words.romanised)
        return own if lead >= _LEAD_OVER_ITS_POST and (own or not is_in_latin_letters) else of_post

    @property
    def _is_plainly_english(self) -> bool:
        return self._is_latin and self._english_words >= max(2, self._long_words / 6)

    @property
    def _may_be_english(self) -> bool:
        if not self._is_latin:
            return False
        if self._long_words < 2 or self._is_plainly_english:
            return True
        looks_foreign = not self._english_words and any(
            word in _FOREIGN_WORDS or not word.isascii() for word in self._unnamed
        )
        if looks_foreign or self._declared == next(iter(self._scores)):
            needed = _LEAD_WITH_A_HINT
        else:
            needed = _LEAD_IN_FEW_WORDS if self._long_words <= _FEW_WORDS else _LEAD
        return self._best - self._score(ENGLISH) < needed

    def _beats_english(self, code: str, english_is_on: bool) -> bool:
        lead = self._score(code) - self._score(ENGLISH)
        if not (english_is_on and self._may_be_english):
            return lead > 0
        own_words = (
            language(code).words.stop - language(ENGLISH).words.stop if code in available() else frozenset()
        )
        is_hinted = code == self._declared or (
            not self._english_words
            and any((len(word) > 1 and word in own_words) or not word.isascii() for word in self._unnamed)
        )
        return self._long_words >= 2 and lead >= (_LEAD_IF_ON_WITH_A_HINT if is_hinted else _LEAD_IF_ON)

    def _is_romanised(self, code: str) -> bool:
        """The identifier knows each language in its own script only."""
        common = language(code).words.romanised if code in available() else frozenset()
        found = common.intersection(self._words)
        return len(found) >= max(2, self._long_words / 8) and self._best - self._score_of_an_owner(found) > 0

    def _score_of_an_owner(self, found: frozenset[str]) -> float:
        """Of the likeliest language that has any of these words too, as French has "se" and "ne"."""
        owners = (code for code in available() if found & language(code).words.stop)
        return max(map(self._score, owners), default=-math.inf)

    @cached_property
    def _unnamed(self) -> list[str]:
        """Names such as Las Vegas and São Paulo say nothing of the language around them."""
        return [word.lower() for word in _WORD.findall(_NAME.sub(" ", self._as_written))]

    @cached_property
    def _scores(self) -> dict[str, float]:
        """The likeliest first."""
        joined = " ".join(self._words)
        root = math.sqrt(len(joined) or 1)
        return {name: score / root for name, score in _identifier().rank(joined)}

    @property
    def _best(self) -> float:
        return next(iter(self._scores.values()))

    def _score(self, code: str) -> float:
        kin = language(code).kin if code in available() else ()
        return max(self._scores.get(name, -math.inf) for name in (code, *kin))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
