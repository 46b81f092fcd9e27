"""Sees through case, punctuation and slips of the hand, without a model."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ...models.lexicon import Lexicon

_WORD = re.compile(r"(?<![\w-])-?\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+|[$€£¥₹<>+]|\?$")
FILLERS = frozenset(
    "a an the that actually really literally just totally definitely officially indeed".split()  # noqa: SIM905
)
# One letter turns each of these into another of them, or into its opposite.
EXACT_WORDS = frozenset(
    """no not nor none never ever now he she his her him they one two three four five six seven eight nine ten
    eighty eighth tenth million billion trillion""".split()  # noqa: SIM905
)
_COMMON = 40_000  # the rank up to which a word may be what a misspelling meant
_RARE, _RARER = 10_000, 8  # the rank, and the ratio of ranks, at which a real word is taken for a slip


def words_in(text: str) -> list[str]:
    return [
        word.replace(",", "")
        for word in _WORD.findall(text.lower().replace("'", "").replace("%", " percent "))
    ]


def misspelt(text: str, lexicon: Lexicon) -> set[str]:
    """Or too rare to be known."""
    return {word for word in words_in(text) if word.isalpha() and word not in lexicon}


def respelt(text: str, like: str, lexicon: Lexicon) -> str:
    """With each misspelling that is a slip for a word of `like` put right."""
    meant = sorted(set(words_in(like)) - misspelt(like, lexicon))
    fixes = {slip: word for slip in misspelt(text, lexicon) for word in meant if is_slip(slip, word, lexicon)}
    return _WORD.sub(lambda word: fixes.get(word[0].lower(), word[0]), text)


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
