"""Timed segments in JSON, from Whisper and the tools built on it."""

from collections.abc import Iterator
from typing import Any

from ...schemas import BadRecordError, Post
from .building import Json, dig, first, objects
from .cues import Cue, CueJoiner
from .speech import parse_clock

LISTS = ("segments", "transcription", "chunks")


def is_transcript(record: Json) -> bool:
    return any(_text(segment) is not None for segment in objects(first(record, *LISTS))) or (
        record.get("segments") == [] and not record.get("text")
    )


def posts(record: Json) -> Iterator[Post]:
    language = record.get("language") or dig(record, "result", "language")
    joiner = CueJoiner(language[:35] if isinstance(language, str) else None)
    cues = [_cue(segment) for segment in objects(first(record, *LISTS))]
    for cue in cues:
        yield from joiner.add(cue)
    yield from joiner.finish()


def segment_alone(record: Json) -> Cue | None:
    """The cue in a record that is one segment of a list, unless it has a name of its own."""
    timed = "start" in record and ("end" in record or "duration" in record)
    if timed and _seconds(record["start"]) is not None and not isinstance(record.get("id"), str):
        return _cue(record) if "text" in record else None
    return None


def _text(segment: Json) -> Any:
    return segment.get("text", segment.get("body"))


def _cue(segment: Json) -> Cue:
    text = _text(segment) or ""
    if not isinstance(text, str):
        raise BadRecordError("the text of a segment must be a string")
    start, end = _seconds(first(segment, "start", "startTime")), _seconds(first(segment, "end", "endTime"))
    if isinstance(pair := segment.get("timestamp"), list) and len(pair) == 2:  # Transformers
        start, end = map(_seconds, pair)
    elif "timestamps" in segment:  # whisper.cpp
        start, end = (_seconds(dig(segment, "timestamps", side)) for side in ("from", "to"))
    elif start is not None and end is None:
        end = start + (_seconds(segment.get("duration")) or 0)
    speaker = segment.get("speaker")
    return Cue(start, end, text, None if speaker is None else str(speaker))


def _seconds(value: Any) -> float | None:
    return parse_clock(str(value))
