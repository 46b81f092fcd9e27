"""Sentence boundaries in posts and speech, by rule and in linear time."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from .folding import LETTERS
from .languages import ENGLISH, available, language
from .languages.registry import SentenceRules

MAX_SENTENCE_CHARS = 500
MAX_SENTENCE_FIGURES = 25

Span = tuple[int, int]

_FIGURE = re.compile(r"(?<![\w/])\d+(?:\.\d+|,\d{3})*")
_LAST_WORD = re.compile(rf"[{LETTERS}'’.&$@#]*\Z")
_NEXT_WORD = re.compile(r"(?P<space>\s*)[\"“‘'(\[]?(?P<word>[^\W_]*)(?P<dot>\.?)")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]|[a-z]|\d+[ap]\.m")
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?")
_RUN_ON_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (
        r";\s",
        r",\s(?=(?:and|but|so|because)\b)",
        r"\s[—–-]+\s|:\s",
        r"[,،؛]\s",
        r"\s(?=and |but )",
        r"\s",
    )
)


def split_sentences(text: str, lang: str = ENGLISH, others: Sequence[str] = ()) -> list[Span]:
    """The start and end of each sentence. Together they cover all of `text` but white space.

    None is longer than MAX_SENTENCE_CHARS: a run-on is cut at its best pause. The text is mostly in
    `lang`, and may have sentences in `others`.
    """
    spans: list[Span] = []
    start = 0
    rules, candidates = _rules(lang if lang in available() else ENGLISH, tuple(others))
    for candidate in candidates.finditer(text):
        if _is_boundary(text, start, candidate, rules):
            spans.extend(_bounded(text, start, candidate.end()))
            start = candidate.end()
    spans.extend(_bounded(text, start, len(text)))
    return spans


def is_a_list_of_figures(sentence: str) -> bool:
    """Such a run states no one claim, and costs the models many times what a sentence does."""
    return len(_FIGURE.findall(sentence)) > MAX_SENTENCE_FIGURES


@cache
def _rules(lang: str, others: tuple[str, ...]) -> tuple[SentenceRules, re.Pattern[str]]:
    """And the pattern of all that may end a sentence."""
    rules = language(lang).sentences
    # An ASCII mark, such as the bar that is typed for a danda, means something else in other languages.
    borrowed = (stop for code in others for stop in language(code).sentences.stops if not stop.isascii())
    stops = re.escape("".join((*rules.stops, *borrowed)))
    own_end = rf"""[{stops}][{stops}!?.]*+(?:["”’'»)\]](?!\w))*+|""" if stops else ""
    closing = r"""["”’'»)\]]""" if lang == ENGLISH else r"""(?:["”“’'»«)\]]|[ \xa0\u202f]»(?!\w))"""
    candidates = re.compile(
        rf"""(?P<link>(?:https?://|www\.)[^\s<>"]*[\w/=])
          | (?P<stop>[.!?…‼⁉]++)(?P<quote>{closing}*+)
          | (?P<always>{own_end}[。！？]++[」』）]*+|\n\s*\n|\u2029)
          | (?P<newline>[\n\u2028])""",
        re.VERBOSE,
    )
    titles = rules.before_a_name | language(ENGLISH).sentences.before_a_name  # posts mix English in
    starters = rules.starters or language(lang).words.stop
    return rules.model_copy(update={"before_a_name": titles, "starters": starters}), candidates


def _is_boundary(text: str, start: int, candidate: re.Match[str], rules: SentenceRules) -> bool:
    if candidate["link"] or candidate["always"]:
        return not candidate["link"]
    before = text[max(start, candidate.start() - 60) : candidate.start()]
    after = _NEXT_WORD.match(text, candidate.end(), candidate.end() + 60)
    assert after  # every part of the pattern is optional
    word = after["word"]
    if candidate["newline"]:
        return not _line_runs_on(before, word, rules)
    last = _last_word(before)
    opens = text.startswith(tuple(rules.opening_marks), after.start("word")) or (
        word[:1].isupper() and word.lower() in rules.starters and not (len(word) == 1 and after["dot"])
    )
    if not after["space"]:  # a forgotten space, unless it is 3.5, U.S.A or example.com
        return (
            opens and word.istitle() and len(word) > 1 and len(last) > 2 and not _is_abbreviation(last, rules)
        )
    stop = candidate["stop"]
    if candidate["quote"] and word[:1].islower():  # "Is it true?" she asked
        return False
    if stop.endswith(("..", "…")) or (stop == "." and before.endswith(". ")):
        return opens and word != "I"
    if stop != ".":
        return True
    if not last and text.startswith(" .", candidate.end()):  # the start of . . .
        return False
    return _full_stop_ends(last, word, opens, rules, alone=before.strip() == last)


def _full_stop_ends(last: str, word: str, opens: bool, rules: SentenceRules, alone: bool) -> bool:
    lowered = last.lower()
    if lowered in rules.before_a_name:
        return False
    if word[:1].isdigit() and lowered in rules.before_a_number:
        return False
    if alone and last.isdigit() and len(last) <= 2:  # an item of a list
        return False
    is_ordinal = rules.ordinal_dot and bool(_ORDINAL.fullmatch(last))
    return opens if is_ordinal or _is_abbreviation(last, rules) else True


def _is_abbreviation(word: str, rules: SentenceRules) -> bool:
    lowered = word.lower()
    return (
        lowered in rules.may_end
        or lowered in rules.before_a_name
        or (lowered in rules.may_end_if_capitalised and word.istitle())
        or bool(_DOTTED.fullmatch(lowered))
    )


def _last_word(before: str) -> str:
    found = _LAST_WORD.search(before, max(0, before.rfind(" ")))
    return found[0].lstrip("'’.") if found else ""


def _line_runs_on(before: str, next_word: str, rules: SentenceRules) -> bool:
    """Whether a line break is only wrapping."""
    line = before.rpartition("\n")[2].rstrip()
    if next_word in ("http", "https", "www"):
        return False
    if _last_word(line) in rules.joins_lines and next_word:
        return True
    return next_word[:1].islower() and (line.endswith(",") or (len(line) >= 50 and line[-1].isalnum()))


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    while end > start and text[end - 1].isspace():
        end -= 1
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        cut = end if end - start <= MAX_SENTENCE_CHARS else _best_pause(text, start, end)
        yield start, start + len(text[start:cut].rstrip())
        start = cut


def _best_pause(text: str, start: int, end: int) -> int:
    shortest = MAX_SENTENCE_CHARS // 4
    earliest, latest = start + shortest, min(start + MAX_SENTENCE_CHARS, end - shortest)
    for pattern in _RUN_ON_BREAKS:
        if pauses := [pause.end() for pause in pattern.finditer(text, earliest, latest)]:
            return pauses[-1]
    return latest
