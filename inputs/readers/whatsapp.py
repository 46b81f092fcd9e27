"""WhatsApp's exported chats, from Android (`date, time - Name: …`) and iPhone (`[date, time] Name: …`)."""

import re

from ...files import AmbiguousDateError, Fault, Line
from ...files.lines import whole_lines
from ...schemas import BadRecordError
from ...schemas.posts import MAX_POST_CHARS
from .building import Input, Items, Skipped, clean_text, content_id, make_post
from .generic import Dates

_START = re.compile(
    r"[\u200e\u200f\s]*(?P<iphone>\[)?(?P<day>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?,?\s(?:à |at |klo )?"
    r"(?P<clock>\d\d?[:.]\d\d(?:[:.]\d\d)?)\s?(?P<half>[ap]\.?\s?m\.?)?(?(iphone)\]\s|\s[-–]\s)",
    re.IGNORECASE,
)
_AUTHOR = re.compile(r'([^:"“”\n]{1,100}):(?:\s|$)')
# An iPhone opens its own remarks with a left-to-right mark, in any language. Android has no such sign.
_REMARK = re.compile(
    r"\u200e(?!\W*[@+\d]).*|<[^<>\n]{3,60}>$|^\S.{0,100}\.\w{3,4} \([^()\n]{5,30}\)$"
    r"|^(?:null|This message was deleted\.?|You deleted this message\.?)$",
    re.MULTILINE,
)
_IDLES_TO_END_A_MESSAGE = 2


def recognises(file: Input) -> bool:
    """A copied part of a chat may begin in the middle of a message."""
    starts = [_START.match(line.text) for line in file.head]
    named = any(start and _AUTHOR.match(start.string, start.end()) for start in starts)
    return bool(starts[0] and (named or file.slow)) or (named and sum(map(bool, starts)) > len(starts) / 2)


def read(file: Input) -> Items:
    dates = Dates(start["day"] for line in file.head if (start := _START.match(line.text)))
    held: list[Line] = []
    size = idles = 0
    for line in whole_lines(file.lines):
        idles = idles + 1 if line is None else 0
        starts = isinstance(line, Line) and _START.match(line.text)
        if held and (starts or idles == _IDLES_TO_END_A_MESSAGE or size > MAX_POST_CHARS):
            yield from _message(held, dates)
            held, size = [], 0
        if isinstance(line, Line):
            held.append(line)
            size += len(line.text) + 1
        else:
            yield line
    if held:
        yield from _message(held, dates)


def _message(lines: list[Line], dates: Dates) -> Items:
    whole = "\n".join(line.text.rstrip(" ") for line in lines)
    start = _START.match(whole)
    author = start and _AUTHOR.match(whole, start.end())
    if start and not author:
        yield Skipped("notice")
        return
    text = _REMARK.sub("", whole[author.end() if author else 0 :].strip())
    if not text.strip():
        yield Skipped("without text")
        return
    name = clean_text(re.sub("[\u200e\u200f]", "", author[1])).lstrip("~ ") if author else None
    half = start and re.sub(r"\W", "", start["half"] or "")
    written = start and f"{start['day']} {start['clock'].replace('.', ':')} {half}"
    try:
        try:
            posted_at = dates.parse(written)
        except AmbiguousDateError:
            posted_at = None
            yield Skipped("date that could be day or month first")
        post = make_post(
            source="whatsapp", id=content_id(written, name, text), text=text, author=name, posted_at=posted_at
        )
    except BadRecordError as error:
        yield Fault(lines[0].number, str(error), whole.encode())
    else:
        yield post
