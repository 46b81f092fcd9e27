"""A stream of JSON values from JSON lines, pretty-printed or joined documents, and arrays of any size.

ijson stops for good at the first broken record, and gives neither a record's line nor its text.
"""

import json
import re
from collections import deque
from collections.abc import Collection, Generator, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .json_text import DECODER, MAX_DEPTH, MAX_VALUE_CHARS, TOO_DEEP, checked, explain, too_long
from .lines import Fault, Line, Lines, open_lines

SCRIPT_PREFIX = re.compile(r"\s*(?:(?:var|let|const) +\w+|window\.[\w.]+) *= *(?=[\[{]|$)")
REMARK = re.compile(r"\s*(?://|```\w*\s*$)")  # a comment, or the code fence of something pasted
_BETWEEN = re.compile(r"[\s,;\x1e]*")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+(?P<close>"|\\?$)|[{}\[\]]')
_ARRAY_OF_RECORDS = re.compile(r"\[\s*(?:[{\]]|$)")
_AFTER_SCALAR = re.compile(r"\s*(?:[,\]]|$)")
_FIRST_KEY = re.compile(r'\{\s*("[^"\\]{1,80}")')
_OPENER = {"}": "{", "]": "["}


class JsonValue(NamedTuple):
    line: int
    value: Any
    text: str  # as it was written

    def fault(self, cause: str) -> Fault:
        return Fault(self.line, cause, self.text.encode())


_Values = Generator[JsonValue | Fault | None, None, None]


def read_json(name: str | Path, *, unwrap: Collection[str] = ()) -> Iterator[JsonValue | Fault]:
    """Each JSON value of a file, with its line. An outermost array gives its elements one by one.

    A broken value is a Fault, and reading goes on with the next. Integers are exact, NaN is None, and
    strings hold no NUL or lone surrogate. An object past MAX_VALUE_CHARS is a Fault too, unless it has
    an array under one of the `unwrap` keys: then that array's elements come in its place.
    """
    return (item for item in json_values(open_lines(name), unwrap=unwrap) if item is not None)


def json_values(lines: Lines, *, unwrap: Collection[str] = ()) -> Iterator[JsonValue | Fault | None]:
    """`read_json` for lines that are already open. Passes on None, for an idle input."""
    return _Scanner(lines, unwrap).values()


class _Extent:
    """Follows brackets and strings to where a value ends, without parsing it."""

    def __init__(self) -> None:
        self.open: list[str] = []
        self.too_deep = False
        self._cut_string = ""

    def end_in(self, line: Line) -> int | None:
        resumed, self._cut_string = self._cut_string, ""
        for token in _TOKEN.finditer(resumed + line.text):
            mark = token[0][0]
            if mark in "{[":
                self.open.append(mark)
                if len(self.open) > MAX_DEPTH:
                    self.too_deep = True
                    return len(line.text)
            elif mark in _OPENER:
                while self.open and self.open.pop() != _OPENER[mark]:
                    pass
            elif token["close"] != '"':
                self._cut_string = "" if line.ended else '"' + token["close"]
                continue
            if not self.open:
                return token.end() - len(resumed)
        return len(line.text) if line.ended and not self.open else None


class _Scanner:
    def __init__(self, lines: Lines, unwrap: Collection[str]) -> None:
        self._lines = lines
        self._again: deque[Line | Fault] = deque()
        self._wrapped = re.compile(rf'"(?:{"|".join(map(re.escape, unwrap))})"\s*:\s*(?=\[)')
        self._array_line: int | None = None
        self._in_wrapper = self._started = self._after_fault = False
        self._line_number = self._indent = 0

    def _remaining(self) -> Lines:
        while True:
            if self._again:
                yield self._again.popleft()
                continue
            try:
                yield next(self._lines)
            except StopIteration:
                return

    def values(self) -> _Values:
        for line in self._remaining():
            for item in self._values_in(line) if isinstance(line, Line) else [line]:
                if item is not None:
                    self._after_fault = isinstance(item, Fault)
                yield item
        if self._array_line and not self._after_fault:
            cause = f"the array that opens on line {self._array_line} never closes: the file may be cut off"
            yield Fault(self._line_number, cause, b"")

    def _values_in(self, line: Line) -> _Values:
        text, position = line.text, 0
        if line.number != self._line_number:
            self._line_number, self._indent = line.number, len(text) - len(text.lstrip())
            if prefix := SCRIPT_PREFIX.match(text):
                position = prefix.end()
            elif line.ended and REMARK.match(text):
                return
        while (position := _skip(text, position)) < len(text):
            mark, first, self._started = text[position], not self._started, True
            if mark == "[" and not self._array_line and (first or _ARRAY_OF_RECORDS.match(text, position)):
                self._array_line, position = line.number, position + 1
            elif mark == "]" and self._array_line:
                self._array_line, position = None, position + 1
                if self._in_wrapper:
                    self._in_wrapper = False
                    rest = self._gather(Line(line.number, '{"":0' + text[position:], line.ended))
                    yield from (item for item in rest if not isinstance(item, JsonValue))
                    return
            elif found := self._within_line(line, position):
                item, position = found
                yield item
            else:
                yield from self._gather(line._replace(text=text[position:]) if position else line)
                return

    def _within_line(self, line: Line, start: int) -> tuple[JsonValue | Fault, int] | None:
        """The value at `start` and its end, if this line is enough to tell."""
        text = line.text
        try:
            value, end = DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A lost quote hides every bracket after it, so look for the next record that begins alike.
            if self._array_line and (key := _FIRST_KEY.match(text, start)):
                alike = re.compile(rf",\s*\{{\s*{re.escape(key[1])}\s*:")
                cut_short = not line.ended and error.msg.startswith("Unterminated")
                if not cut_short and (after := alike.search(text, error.pos)):
                    original = text[start : after.start()].encode()
                    return Fault(line.number, explain(error, line.number), original), after.start()
            return None
        except (ValueError, RecursionError):
            return None
        if not isinstance(value, dict | list) and not (line.ended and _AFTER_SCALAR.match(text, end)):
            return None
        return _value(line.number, value, text[start:end]), end

    def _gather(self, first: Line) -> _Values:
        """Reads one value that is broken, or that goes on past this line."""
        if first.text[0] not in '{["':
            yield from self._stray_text(first)
            return
        extent, parts, size, last = _Extent(), list[Line](), 0, ""
        self._again.appendleft(first)
        for line in self._remaining():
            if line is None:
                yield None
                continue
            if isinstance(line, Fault) or (last not in "[,:" and self._begins_record(line, first)):
                self._again.appendleft(line)
                break
            end = extent.end_in(line)
            if end is not None and end < len(line.text):
                self._again.appendleft(Line(line.number, line.text[end:], line.ended))
                line = Line(line.number, line.text[:end], ended=False)
            last = (line.text.rstrip()[-1:] or last) if line.ended else ""
            kept, size = size <= MAX_VALUE_CHARS, size + len(line.text) + line.ended
            if kept:
                parts.append(line)
                if size > MAX_VALUE_CHARS and self._unwrap(parts):
                    return
            if extent.too_deep and not line.ended:
                yield from self._skip_line()
            if end is not None:
                break
        if size > MAX_VALUE_CHARS:
            yield Fault(first.number, too_long(), _joined(parts).encode())
        else:
            yield self._parsed(parts, extent.too_deep)

    def _parsed(self, parts: list[Line], too_deep: bool) -> JsonValue | Fault:
        first, text = parts[0], _joined(parts)
        try:
            if not too_deep:
                return _value(first.number, DECODER.decode(text), text)
            cause = TOO_DEEP
        except (ValueError, RecursionError) as error:
            cause = explain(error, first.number)
        # Lines that were taken for the rest of a cut-off value may be good records.
        for index, part in enumerate(parts):
            if index and parts[index - 1].ended and self._begins_record(part, first):
                self._again.extendleft(reversed(parts[index:]))
                return self._parsed(parts[:index], too_deep=False)
        return Fault(first.number, cause, first.original if len(parts) == 1 else text.encode())

    def _begins_record(self, line: Line, first: Line) -> bool:
        content = line.text.lstrip()
        indent = len(line.text) - len(content)
        return line.number != first.number and content[:1] not in '}]",' and indent <= self._indent

    def _stray_text(self, first: Line) -> _Values:
        if self._array_line and (scalar := re.match(r"[^,{]*(?=,)", first.text)):
            self._again.appendleft(Line(first.number, first.text[scalar.end() :], first.ended))
            first = Line(first.number, scalar[0])
        yield self._parsed([first], too_deep=False)
        if not first.ended:
            yield from self._skip_line()

    def _skip_line(self) -> _Values:
        for line in self._remaining():
            if not isinstance(line, Line):
                yield line
            elif line.ended:
                return

    def _unwrap(self, parts: list[Line]) -> bool:
        for index, part in enumerate([] if self._array_line else parts):
            if found := self._wrapped.search(part.text):
                array = Line(part.number, part.text[found.end() :], part.ended)
                self._again.extendleft(reversed([array, *parts[index + 1 :]]))
                self._in_wrapper, self._started = True, False
                return True
        return False


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _joined(parts: list[Line]) -> str:
    return "".join(part.text + "\n" * part.ended for part in parts).rstrip()


def _value(line: int, value: Any, text: str) -> JsonValue | Fault:
    try:
        return JsonValue(line, checked(value, text), text)
    except ValueError as error:
        return Fault(line, str(error), text.encode())
