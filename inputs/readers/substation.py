"""ASS and SSA captions. pysubs2 needs a whole file, and gives all of it up for one broken line."""

import re

from ...files import Fault, Line
from ...files.lines import whole_lines
from .building import Input, Items, Skipped
from .cues import Cue, CueJoiner
from .labels import UNKNOWN
from .speech import parse_clock

_USUAL_FORMAT = "layer, start, end, style, name, marginl, marginr, marginv, effect, text"
_SECTION = re.compile(r"\s*\[(?:script info|v4\+? styles|events)\]\s*$", re.IGNORECASE)
_DRAWING = re.compile(r"\{[^{}]{0,500}\\p[1-9][^{}]{0,500}\}[^{]*")
_OVERRIDE = re.compile(r"\{[^{}]*\}")


def recognises(file: Input) -> bool:
    return any(_SECTION.match(line.text) for line in file.head[:10])


def read(file: Input) -> Items:
    joiner, names, is_named, shown = CueJoiner(), _USUAL_FORMAT, False, None
    for line in whole_lines(file.lines):
        if line is None:
            yield from joiner.idle()
        if not isinstance(line, Line):
            yield line
            continue
        kind, _, rest = (part.strip() for part in line.text.partition(":"))
        if kind.lower() == "format" and rest.lower().endswith("text"):
            names = rest.lower()
        elif kind.lower() == "comment":
            yield Skipped("comment")
        elif kind.lower() == "dialogue":
            event = dict(zip(re.split(r"\s*,\s*", names), rest.split(",", names.count(",")), strict=False))
            if "text" not in event:
                yield Fault(line.number, "the line has fewer fields than its Format line", line.original)
                continue
            text = re.sub(r"\\[nh]", " ", _OVERRIDE.sub("", _DRAWING.sub("", event["text"])))
            start, end = (parse_clock(event.get(side, "")) for side in ("start", "end"))
            if not text.strip() or shown == (start, text):  # a shadow or a glow is the same line again
                continue
            name = event.get("name", event.get("actor", "")).strip()
            speaker = name or (UNKNOWN if is_named else None)
            is_named, shown = bool(name), (start, text)
            yield from joiner.add(Cue(start, end, text.replace("\\N", "\n"), speaker))
    yield from joiner.finish()
