"""Sentence boundaries in posts and speech, by rule and in linear time."""

import re
from collections.abc import Iterator

MAX_SENTENCE_CHARS = 500
MAX_SENTENCE_FIGURES = 25

Span = tuple[int, int]


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_BEFORE_A_NAME = _words(
    """mr mrs ms mx messrs dr prof sen sens rep reps gov govs pres gen lt col maj sgt capt cmdr adm cpl pvt
    rev hon supt insp det atty amb fr mt vs v e.g i.e cf viz approx incl feat"""
)
_BEFORE_A_NUMBER = _words(
    """no nos vol fig art sec ch p pp ca c est rs ext prop op ver ep pt max min
    jan feb mar apr jun jul aug sep sept oct nov dec"""
)
_MAY_END_A_SENTENCE = _words(
    """etc al inc ltd co corp bros jr sr st ave blvd rd ft dept govt gov't univ assn admin secy intl natl
    dist avg mln bln bn mil lb lbs oz sq yr yrs hr hrs mins pct dem dems repub sec
    jan feb apr jun jul aug sep sept oct nov dec tues thurs fri
    ala ariz calif colo conn fla ga kan ky md mich minn neb nev okla tenn va vt wis wyo"""
)
_ALSO_A_WORD = _words("mass ill miss ore pa la mo wash del ind mon tue wed thu")  # unless capitalised
_SENTENCE_STARTERS = _words(
    """a an the this that these those there here it he she we they i you his her our their my your its
    and but so yet now then however meanwhile also still if when while after before because since as
    what why how who where which in on at for with by no not yes well let please thank thanks
    do does did is are was were can will just many most some all every everyone nobody people"""
)
_JOINS_LINES = _words(
    "a an the of to in on at by for from with and or but that than is are was were has have"
)

_CANDIDATE = re.compile(
    r"""(?P<link>(?:https?://|www\.)[^\s<>"]*[\w/=])
      | (?P<stop>[.!?…‼⁉]++)(?P<quote>["”’'»)\]]*+)
      | (?P<always>[。！？]++[」』）]*+|\n\s*\n|\u2029)
      | (?P<newline>[\n\u2028])""",
    re.VERBOSE,
)
_FIGURE = re.compile(r"(?<![\w/])\d+(?:\.\d+|,\d{3})*")
_LAST_WORD = re.compile(r"[\w'’.&$@#]*\Z")
_NEXT_WORD = re.compile(r"(?P<space>\s*)[\"“‘'(\[]?(?P<word>[^\W_]*)(?P<dot>\.?)")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]|[a-z]|\d+[ap]\.m")
_RUN_ON_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (
        r";\s",
        r",\s(?=(?:and|but|so|because)\b)",
        r"\s[—–-]+\s|:\s",
        r",\s",
        r"\s(?=and |but )",
        r"\s",
    )
)


def split_sentences(text: str) -> list[Span]:
    """The start and end of each sentence. Together they cover all of `text` but white space.

    None is longer than MAX_SENTENCE_CHARS: a run-on is cut at its best pause.
    """
    spans: list[Span] = []
    start = 0
    for candidate in _CANDIDATE.finditer(text):
        if _is_boundary(text, start, candidate):
            spans.extend(_bounded(text, start, candidate.end()))
            start = candidate.end()
    spans.extend(_bounded(text, start, len(text)))
    return spans


def is_a_list_of_figures(sentence: str) -> bool:
    """Such a run states no one claim, and costs the models many times what a sentence does."""
    return len(_FIGURE.findall(sentence)) > MAX_SENTENCE_FIGURES


def _is_boundary(text: str, start: int, candidate: re.Match[str]) -> bool:
    if candidate["link"] or candidate["always"]:
        return not candidate["link"]
    before = text[max(start, candidate.start() - 60) : candidate.start()]
    after = _NEXT_WORD.match(text, candidate.end(), candidate.end() + 60)
    assert after  # every part of the pattern is optional
    word = after["word"]
    if candidate["newline"]:
        return not _line_runs_on(before, word)
    last = _last_word(before)
    opens = (
        word[:1].isupper() and word.lower() in _SENTENCE_STARTERS and not (len(word) == 1 and after["dot"])
    )
    if not after["space"]:  # a forgotten space, unless it is 3.5, U.S.A or example.com
        return opens and word.istitle() and len(word) > 1 and len(last) > 2 and not _is_abbreviation(last)
    stop = candidate["stop"]
    if candidate["quote"] and word[:1].islower():  # "Is it true?" she asked
        return False
    if stop.endswith(("..", "…")) or (stop == "." and before.endswith(". ")):
        return opens and word != "I"
    if stop != ".":
        return True
    if not last and text.startswith(" .", candidate.end()):  # the start of . . .
        return False
    return _full_stop_ends(last, word, opens, alone=before.strip() == last)


def _full_stop_ends(last: str, word: str, opens: bool, alone: bool) -> bool:
    lowered = last.lower()
    if lowered in _BEFORE_A_NAME:
        return False
    if word[:1].isdigit() and lowered in _BEFORE_A_NUMBER:
        return False
    if alone and last.isdigit() and len(last) <= 2:  # an item of a list
        return False
    return opens if _is_abbreviation(last) else True


def _is_abbreviation(word: str) -> bool:
    lowered = word.lower()
    return (
        lowered in _MAY_END_A_SENTENCE
        or lowered in _BEFORE_A_NAME
        or (lowered in _ALSO_A_WORD and word.istitle())
        or bool(_DOTTED.fullmatch(lowered))
    )


def _last_word(before: str) -> str:
    found = _LAST_WORD.search(before, max(0, before.rfind(" ")))
    return found[0].lstrip("'’.") if found else ""


def _line_runs_on(before: str, next_word: str) -> bool:
    """Whether a line break is only wrapping."""
    line = before.rpartition("\n")[2].rstrip()
    if next_word in ("http", "https", "www"):
        return False
    if _last_word(line) in _JOINS_LINES and next_word:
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
