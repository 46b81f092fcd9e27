"""WebVTT, SRT and YouTube's SBV, as loosely as they are really written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...files import Fault, Line, unescape
from ...files.lines import Lines, whole_lines
from .building import Input, Items
from .caseless import with_a_plain_label
from .cues import PATIENCE_IDLES, WORD_TIME, Cue, CueJoiner
from .labels import UNKNOWN, may_be_a_speaker, name_in
from .speech import ends_sentence, parse_clock

_TIME = r"\d{1,4}:\d\d?(?::\d\d?)?(?:[.,]\d{1,7})?"
_SBV_TIME = r"\d:\d\d:\d\d\.\d{3}"
_TIMING = re.compile(rf"\s*({_TIME})\s*(?:--?>|[–—]>)\s*({_TIME})|({_SBV_TIME}),({_SBV_TIME})\s*$")
_BROKEN_TIMING = re.compile(r"\s*\S{0,20}\d:\S{1,20}\s*-->|\s*\S{1,20}\s*-->\s*\d+:")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b|Region:")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?((?:\s[^>]{0,200})?)>")
_PREFIX = re.compile(r"([^:<>]{1,120}):(?:\s+|$)")
_MARKUP = re.compile(r"<rt>[^<]*|</?[a-zA-Z][^<>]{0,200}>|\{\\[^{}]{0,200}\}")
_CUE_ID = re.compile(r"\s*(?:\d+|[\da-f-]{36}\S*)\s*")
_MAX_CUE_LINES = 100
_ROLLING_GAP_SECONDS = 0.25


@dataclass
class _Block:
    start: float | None
    end: float | None
    lines: list[str] = field(default_factory=list)


def recognises(file: Input) -> bool:
    head = file.head
    return head[0].text.lstrip().startswith("WEBVTT") or any(_TIMING.match(line.text) for line in head[:6])


def read(file: Input) -> Items:
    declared = (re.fullmatch(r"Language: *([\w-]{2,35})", line.text.strip()) for line in file.head[:5])
    joiner = CueJoiner(next((found[1] for found in declared if found), None))
    voices = _Voices([block for block in _blocks(_with_gaps(file.head)) if isinstance(block, _Block)])
    shown = _Block(None, None)
    for block in _blocks(whole_lines(file.lines)):
        if block is None:
            yield from joiner.idle()
        if not isinstance(block, _Block):
            yield block
            continue
        speaker, block = voices.named(block, shown)
        for index, piece in enumerate(_VOICE.split("\n".join(_new_lines(block, shown)))):
            if index % 2:
                speaker = unescape(piece).strip()
            elif (text := unescape(_MARKUP.sub("", piece)).replace("\\N", "\n")).strip():
                yield from joiner.add(Cue(block.start, block.end, text, speaker))
        shown = block
    yield from joiner.finish()


def _with_gaps(head: Sequence[Line]) -> Lines:
    for before, line in zip([head[0], *head], head, strict=False):
        yield from [Line(line.number - 1, ""), line] if line.number > before.number + 1 else [line]


class _Voices:
    """Meeting tools name the speaker of every cue, in whatever way people have typed their names."""

    def __init__(self, sample: Sequence[_Block]) -> None:
        prefixes = [_PREFIX.match(with_a_plain_label(block.lines[0])) for block in sample]
        labels = sum(bool(each and (name_in(each[1]) or may_be_a_speaker(each[1], ""))) for each in prefixes)
        self._before_a_colon = labels >= max(2, 0.7 * len(sample))
        firsts = [block.lines[0] for block in sample if len(block.lines) > 1]
        names = [line for line in firsts if ":" not in line and line[-1] not in ".,?!" and name_in(line)]
        is_shouted = all(line.isupper() for block in sample for line in block.lines)
        self._on_a_line = len(names) >= max(2, 0.6 * len(sample)) and not is_shouted

    def named(self, block: _Block, before: _Block) -> tuple[str | None, _Block]:
        """The cue's speaker, if its tags do not tell, and the cue without the name."""
        opening, *others = block.lines
        if self._on_a_line and others:
            return name_in(opening) or opening.strip(), _Block(block.start, block.end, others)
        opening = with_a_plain_label(opening)
        if self._before_a_colon and (prefix := _PREFIX.match(opening)):
            written, rest = unescape(prefix[1]).strip(), opening[prefix.end() :]
            if name := name_in(written) or (may_be_a_speaker(written, "") and written.partition(" | ")[0]):
                return name, _Block(block.start, block.end, [rest, *others])
        last = before.lines[-1].strip() if before.lines else ""
        is_expected = self._on_a_line or (self._before_a_colon and (ends_sentence(last) or ":" in opening))
        is_new_cue = (block.start, block.end) != (before.start, before.end)
        return UNKNOWN if (is_expected and is_new_cue) or last.endswith("</v>") else None, block


def _blocks(lines: Lines) -> Iterator[_Block | Fault | None]:
    block = _Block(None, None)
    in_cue = in_comment = has_text = False
    held: str | None = None  # the next cue's id if a timing follows, and otherwise text
    idles = 0
    for line in lines:
        idles = idles + 1 if line is None else 0
        text = line.text if isinstance(line, Line) else None
        timing = _TIMING.match(text or "")
        broken = not timing and _BROKEN_TIMING.match(text or "")
        ends = timing or broken or text == "" or idles == PATIENCE_IDLES or len(block.lines) >= _MAX_CUE_LINES
        if held is not None and text is not None:
            opens_a_cue = (timing or broken) and not ends_sentence(held)
            if not (opens_a_cue or (_CUE_ID.fullmatch(held) and not (text or in_cue))):
                block.lines.append(held)
                held = None
        if ends and block.lines:
            yield block
            block = _Block(block.start, block.end)
        if not isinstance(line, Line):
            yield line
        elif timing or broken:
            if timing:
                start, end = (parse_clock(time) for time in timing.groups() if time)
                block = _Block(start, end)
            else:
                yield Fault(
                    line.number, "cannot read these times; the cue takes the last ones", line.original
                )
            in_cue, in_comment, held, has_text = True, False, None, False
        elif not line.text:
            in_cue = in_cue and not has_text  # Teams leaves an empty line between a cue's times and its text
        elif not in_cue and _NOT_A_CUE.match(line.text):
            in_comment = True
        elif line.text.strip() and not in_comment and block.start is not None:
            is_apart, has_text = not in_cue or _CUE_ID.fullmatch(line.text), True
            if is_apart:
                held = line.text
            else:
                block.lines.append(line.text)
    if held is not None and (in_cue or not held.strip().isdigit()):
        block.lines.append(held)
    if block.lines:
        yield block


def _new_lines(block: _Block, shown: _Block) -> list[str]:
    """Rolling captions show each line again in the next cue, or let it grow. Leaves out what was shown."""
    if block.start is None or shown.end is None or block.start - shown.end > _ROLLING_GAP_SECONDS:
        return block.lines
    old, new = [_words(line) for line in shown.lines], [_words(line) for line in block.lines]
    for count in range(min(len(old), len(new)), 0, -1):
        if old[-count:] == new[:count]:
            return block.lines[count:]
        grown, stem = new[count - 1], old[-1]
        if old[-count:-1] == new[: count - 1] and grown[: len(stem)] == stem and (count > 1 or len(old) == 1):
            return [" ".join(grown[len(stem) :]), *block.lines[count:]]
    return block.lines


def _words(line: str) -> list[str]:
    return _MARKUP.sub("", WORD_TIME.sub("", line)).split()
