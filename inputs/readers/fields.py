"""Finds a record's fields by path, and the text in it that no reader takes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ...files import column_name
from ...schemas import SetupError

Fields = Mapping[str, Sequence[str]]
"""The paths, such as `user.name`, where each part of a post may be found. The first with a value counts."""

COLUMNS = (
    *("text", "id", "author", "author_id", "date", "url", "speaker", "place", "lang", "offset"),
    *("parent", "reply_to", "image_text", "link_text", "quoted_text", "quoted_author"),
)
JOINED = "+"  # between paths whose texts are all read

# These describe an account, a client or a file, and are no part of what was posted.
_NOT_POSTED = """user account author core entities source application user_agent http_headers formats
requested_formats requested_downloads automatic_captions subtitles music"""
_NOT_POSTED_NAMES = frozenset(_NOT_POSTED.split())
_PROSE = re.compile(r"(?:[^\W\d_]{2}\S* (?:\S+ ){0,3}?){2}\S*[^\W\d_]{2}")
_DEEPEST_LISTED = 4

field_name = lru_cache(maxsize=4096)(column_name)


def paths(**listed: str) -> Fields:
    return {part: tuple(alternatives.split()) for part, alternatives in listed.items()}


def parse_columns(choices: Iterable[str]) -> Fields:
    """From `text=data.body` and the like. The texts of a part that is named twice are joined."""
    chosen: dict[str, list[str]] = {}
    for choice in choices:
        part, _, path = (side.strip() for side in choice.partition("="))
        if part.lower() not in COLUMNS or not (path := re.sub(r"\[\*?\]|\]|^\$\.", "", path)):
            raise SetupError(f"--column {choice!r}: write PART=FIELD, where PART is {', '.join(COLUMNS)}.")
        chosen.setdefault(part.lower(), []).append(path.replace("[", ".").replace(JOINED, " "))
    return {part: (JOINED.join(named),) for part, named in chosen.items()}


def steps(record: Mapping[str, Any], path: str) -> Iterator[tuple[str, str]]:
    """Each key that the path may begin with, and the rest of the path. A heading may itself hold dots."""
    parts = path.split(".")
    for cut in range(len(parts), 0, -1):
        wanted = ".".join(parts[:cut])
        if wanted not in record:
            plain = field_name(wanted)
            wanted = next((key for key in record if field_name(str(key)[:100]) == plain), "\0")
        if wanted in record:
            yield wanted, ".".join(parts[cut:])


def values_at(value: Any, path: str) -> list[Any]:
    """All that is at this path and not empty. A list on the way gives each element, unless one is named."""
    if isinstance(value, list):
        index, _, rest = path.partition(".")
        if index.isdecimal() and len(index) < 10:
            return values_at(value[int(index) : int(index) + 1], rest)
        return [found for item in value for found in values_at(item, path)]
    if not path:
        return [] if value in (None, "") else [value]
    if not isinstance(value, dict):
        return []
    return next(filter(None, (values_at(value[key], rest) for key, rest in steps(value, path))), [])


def picked(record: Mapping[str, Any], fields: Fields) -> dict[str, Any]:
    """The value of each part that has one. Several texts become paragraphs."""
    values = {}
    for part, alternatives in fields.items():
        for alternative in alternatives:
            if found := [value for path in alternative.split(JOINED) for value in values_at(record, path)]:
                is_text = part.endswith("text") and all(isinstance(value, str) for value in found)
                values[part] = "\n\n".join(dict.fromkeys(found)) if is_text else found[0]
                break
    return values


def paths_used(record: Mapping[str, Any], fields: Fields) -> dict[str, list[str]]:
    used = {}
    for part, alternatives in fields.items():
        present = ([path for path in each.split(JOINED) if values_at(record, path)] for each in alternatives)
        if found := next(filter(None, present), None):
            used[part] = found
    return used


def unused(record: Mapping[str, Any], used: Iterable[str], *, whole: bool) -> Iterator[tuple[str, Any]]:
    """The path and value of everything else; unless `whole`, only of what may have been posted."""
    taken = {field_name(re.sub(r"\.\d+(?=\.|$)", "", path)) for path in used}
    pending: list[tuple[str, Any, int]] = [(str(key)[:100], value, 1) for key, value in record.items()]
    for path, value, depth in pending:
        is_added = path.startswith("\0")  # by a reader, from the page around the record
        is_posted = whole or path.rpartition(".")[2] not in _NOT_POSTED_NAMES
        if is_added or not is_posted or (taken and field_name(path) in taken):
            continue
        if isinstance(value, list):
            pending += ((path, item, depth) for item in value)
        elif isinstance(value, dict):
            for key, item in value.items():
                pending.append(
                    (f"{path}.{str(key)[:100]}" if depth < _DEEPEST_LISTED else path, item, depth + 1)
                )
        else:
            yield path, value


def is_prose(value: Any) -> bool:
    return isinstance(value, str) and value.count(" ", 0, 300) >= 3 and bool(_PROSE.search(value[:300]))
