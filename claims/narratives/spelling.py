"""Sees through case, punctuation and slips of the hand, without a model."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from ...models.lexicon import Lexicon
from .word_lists import EXACT_WORDS, FILLERS, FUNCTION_WORDS

_WORD = re.compile(r"(?<![\w-])-?\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+|[$€£¥₹<>+]|\?$")
_LETTERS = re.compile(r"(?<![\w'])[^\W\d_]+(?!\w)")
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in {
        r"\b(?:can'?t|cannot)\b": "can not",
        r"\bwon'?t\b": "will not",
        r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should)n'?t\b": r"\1 not",
        r"\b(it|that|there|here|he|she|what|who)'s\b": r"\1 is",
        r"\b(that)s\b": r"\1 is",
        r"\b(let)'s\b": r"\1 us",
        r"'re\b": " are",
        r"'ve\b": " have",
        r"'ll\b": " will",
        r"'m\b": " am",
        r"\bper cent\b": "percent",
        r"\s&\s": " and ",
        r"\bU\.([SKN])\b\.?": r"U\1",
    }.items()
]
_COMMON = 40_000  # the rank up to which a word may be what a misspelling meant
_EVERYDAY = 3_000
_RARE, _RARER = 10_000, 8  # the rank, and the ratio of ranks, at which a real word is taken for a slip


def expanded(text: str) -> str:
    for pattern, full in _CONTRACTIONS:
        text = pattern.sub(full, text)
    return text


def words_in(text: str) -> list[str]:
    return [
        word.replace(",", "")
        for word in _WORD.findall(text.lower().replace("'", "").replace("%", " percent "))
    ]


def misspelt(text: str, lexicon: Lexicon) -> set[str]:
    """Or too rare to be known."""
    return {word for word in words_in(text) if word.isalpha() and word not in lexicon}


def needs_a_guess(text: str, like: str, lexicon: Lexicon) -> bool:
    """Whether it has a word that is neither known nor a spelling of one in `like`."""
    models = words_in(like)
    return any(not any(is_slip(word, model, lexicon) for model in models) for word in misspelt(text, lexicon))


def are_the_same_words(first: str, second: str, lexicon: Lexicon) -> bool:
    """In the same order, but for articles, spaces and typing errors."""
    ours, theirs = words_in(first), words_in(second)
    return all(
        kind == "equal" or _are_alike(ours[start:end], theirs[other_start:other_end], lexicon)
        for kind, start, end, other_start, other_end in SequenceMatcher(None, ours, theirs).get_opcodes()
    )


def _are_alike(ours: Sequence[str], theirs: Sequence[str], lexicon: Lexicon) -> bool:
    if (joined := "".join(ours)) == "".join(theirs) and not any(map(str.isdigit, joined)):
        return True
    options = [(ours, theirs), tuple([w for w in words if w not in FILLERS] for words in (ours, theirs))]
    return any(
        len(left) == len(right) and all(is_slip(a, b, lexicon) for a, b in zip(left, right, strict=True))
        for left, right in options
    )


def is_slip(first: str, second: str, lexicon: Lexicon) -> bool:
    """Whether they are one word. "Iceland" is not "Ireland", as both exist and a letter is replaced."""
    if first == second:
        return True
    if not (first + second).isalpha() or abs(len(first) - len(second)) > 2:
        return False
    known = [word for word in (first, second) if word in lexicon and lexicon.rank(word) < _COMMON]
    if not (edit := _edit_between(first, second)):
        # Two different misspellings of one word.
        is_unknown = first not in lexicon and second not in lexicon
        return is_unknown and bool(set(lexicon.corrections(first)[:2]) & set(lexicon.corrections(second)[:2]))
    if edit == "swap":
        return not (lexicon.name(first) and lexicon.name(second) and len(known) == 2)
    if first not in lexicon or second not in lexicon:
        return first[0] == second[0] or (edit == "drop" and "a" not in (first[0], second[0]))
    common, rare = sorted((first, second), key=lexicon.rank)
    if first[0] != second[0] or rare in EXACT_WORDS or (len(known) == 2 and common in EXACT_WORDS):
        return False
    if lexicon.name(common) and lexicon.name(rare) and len(known) == 2:
        return False
    return edit == "drop" or lexicon.rank(rare) > max(_RARE, _RARER * lexicon.rank(common))


def _edit_between(first: str, second: str) -> str | None:
    short, long = sorted((first, second), key=len)
    at = next((n for n, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    if len(long) > len(short):
        return "drop" if short[at:] == long[at + 1 :] else None
    if short[at + 1 :] == long[at + 1 :]:
        return "replace"
    is_swap = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return "swap" if is_swap else None


def with_cues_mended(text: str, cues: frozenset[str], lexicon: Lexicon) -> str:
    def mended(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in lexicon or _is_plural(word, lexicon) or (found[0].istitle() and found.start() > 0):
            return found[0]
        meant, *others = lexicon.corrections(word) or [word]
        if meant not in cues or any(
            lexicon.rank(other) < _EVERYDAY and other not in cues for other in others
        ):
            return found[0]
        return meant.upper() if found[0].isupper() else meant

    return _LETTERS.sub(mended, text)


def respelt(text: str, lexicon: Lexicon, like: str = "") -> str:
    """The sentence as a careful writer would have it, preferring the words of `like`."""
    models = [word for word in dict.fromkeys(words_in(like)) if word.isalpha()]
    written = [word for word in _LETTERS.findall(text) if len(word) > 3]
    is_cased = 4 * sum(word.islower() for word in written) > len(written) and not text.islower()

    def mended(found: re.Match[str]) -> str:
        word = found[0].lower()
        keeps_case = is_cased and not found[0].islower()
        if word not in lexicon:
            word = next(_meant(word, models, lexicon, is_name=keeps_case and found.start() > 0), word)
        if keeps_case and word == found[0].lower() and not (found[0].isupper() and len(word) > 4):
            return found[0]
        return word if word in FUNCTION_WORDS and word != "i" else lexicon.name(word) or word

    text = _LETTERS.sub(mended, text if is_cased else text.lower())
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith('?') else '.'}"


def _is_plural(word: str, lexicon: Lexicon) -> bool:
    one = word[:-1]
    return word.endswith("s") and not one.endswith("s") and one in lexicon and lexicon.rank(one) < _COMMON


def _meant(word: str, models: Sequence[str], lexicon: Lexicon, *, is_name: bool) -> Iterator[str]:
    if word in models:
        return
    yield from (model for model in models if model in lexicon and is_slip(word, model, lexicon))
    if _is_plural(word, lexicon):
        return
    for other in lexicon.corrections(word):
        is_likely = other[0] == word[0] or (len(other) >= len(word) and not is_name)
        if is_likely and lexicon.rank(other) < _COMMON and (not is_name or lexicon.name(other)):
            yield other
