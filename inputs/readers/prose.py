"""Plain text: one post a line, or one a paragraph where the lines are hard-wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...files import Fault, Line
from ...files.lines import Lines, whole_lines
from ...text.quantities.grammar import DETERMINERS, PREPOSITIONS
from .building import Input, Items, unescaped
from .cues import PATIENCE_IDLES
from .speech import MAX_PASSAGE_CHARS, SENTENCE_END, Passages

_WRAP_WIDTHS = range(36, 161)
_SOCIAL = re.compile(r"https?://|(?<!\w)[@#][^\W\d]")
_LIST_ITEM = re.compile(r"\s*[-*•] ")


def read(file: Input) -> Items:
    passages = Passages("text")
    for paragraph in paragraphs(whole_lines(file.lines), wrap_width(file.head)):
        if isinstance(paragraph, str):
            yield from passages.posts(unescaped(paragraph))
        else:
            yield paragraph


def looks_social(head: Sequence[Line]) -> bool:
    return sum(bool(_SOCIAL.search(line.text)) for line in head) > len(head) / 4


def wrap_width(head: Sequence[Line]) -> int | None:
    """The width at which the text was wrapped, if its full lines keep stopping in mid-sentence."""
    lengths = sorted(len(line.text.rstrip()) for line in head)
    width = lengths[len(lengths) * 19 // 20]
    if width not in _WRAP_WIDTHS or looks_social(head) or not any(_ends_sentence(line.text) for line in head):
        return None
    pairs = [(a.text.rstrip(), b.text.strip()) for a, b in pairwise(head) if b.number == a.number + 1]
    wrapped = sum(
        is_full(line, following, width) and not _ends_sentence(line) and following[:1].islower()
        for line, following in pairs
    )
    return width if wrapped and wrapped >= len(pairs) / 4 else None


def paragraphs(lines: Lines, width: int | None) -> Iterator[str | Fault | None]:
    """Each line, or with a `width`, each run of wrapped lines, which keeps its line breaks."""
    held: list[str] = []
    size = idles = 0
    for line in lines:
        idles = idles + 1 if line is None else 0
        text = line.text.strip() if isinstance(line, Line) else ""
        if held and width:
            finished = _ends_sentence(held[-1])
            if line is None:
                over = finished or idles >= PATIENCE_IDLES
            else:
                runs_on = is_full(held[-1], text, width) or (not finished and text[:1].islower())
                too_long = size > MAX_PASSAGE_CHARS * (0.5 if finished else 1)
                in_mid_sentence = held[-1][-1].islower() or held[-1][-1] == ","
                over = (
                    not text
                    or not runs_on
                    or too_long
                    or (bool(_LIST_ITEM.match(text)) and not in_mid_sentence)
                )
            if over:
                yield "\n".join(held)
                held, size = [], 0
        if not isinstance(line, Line):
            yield line
        elif text and width:
            held.append(text)
            size += len(text)
        elif text:
            yield text
    if held:
        yield "\n".join(held)


def _ends_sentence(line: str) -> bool:
    return bool(SENTENCE_END.search(line.rstrip()[-8:]))


def needs_more(line: str) -> bool:
    """Whether it stops at a comma, or at a word such as "of"."""
    return line.endswith(",") or line.rpartition(" ")[2] in DETERMINERS | PREPOSITIONS


def is_full(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.partition(" ")[0]) >= 0.8 * width
