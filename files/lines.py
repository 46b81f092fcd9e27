"""Numbered lines of text from any file, in flat memory."""

import codecs
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..schemas import DeadLetter
from .decoding import ENCODINGS, WIDE, decode, encoding_of, refuse_binary
from .source import Chunks, DamagedError, display_name, read_chunks

MAX_LINE_CHARS = 1_000_000
_PIECE_BYTES = 1 << 16
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class Line(NamedTuple):
    """A line without its ending. A very long one comes in pieces, of which only the last is `ended`."""

    number: int
    text: str
    ended: bool = True
    stored: bytes | None = None

    @property
    def original(self) -> bytes:
        return self.stored or self.text.encode()


class Fault(NamedTuple):
    """A part of a file that could not be read. Reading goes on after it."""

    line: int
    cause: str
    original: bytes

    def dead_letter(self, name: str | Path, stage: str = "read") -> DeadLetter:
        where = f"{display_name(name)}:{self.line}"
        return DeadLetter.of(self.original, stage=stage, where=where, cause=self.cause)


Lines = Iterator[Line | Fault | None]
"""None means that a pipe or a followed file has nothing more for now."""


def open_lines(
    name: str | Path, *, follow: bool = False, on_progress: Callable[[int], None] | None = None
) -> Lines:
    """The lines of a file ("-" is stdin), as the JSON and table parsers take them.

    Handles gzip, bzip2, the encodings of `decode` and every kind of line end. Raises SetupError
    for a missing file, a folder or a binary. See `read_chunks` for the options.
    """
    return split_lines(read_chunks(name, follow=follow, on_progress=on_progress), display_name(name))


def read_lines(name: str | Path) -> Iterator[Line | Fault]:
    """The whole lines of a file. One past MAX_LINE_CHARS is a Fault."""
    return (line for line in whole_lines(open_lines(name)) if line is not None)


def split_lines(chunks: Chunks, name: str) -> Lines:
    """Each line is decoded by itself, since files in different encodings get joined."""
    number, rest, after_return = 1, b"", False
    try:
        chunks, encoding = yield from _narrowed(chunks, name)
        # A short line is poor evidence, so one in a Western file is never offered as Cyrillic.
        among = ("utf-8", encoding) if encoding == "windows-1252" else ENCODINGS
        for chunk in chunks:
            if not chunk:
                if chunk is None:
                    yield None
                continue
            # A line that ends in CR is given at once, so its LF may open the next chunk.
            start = 1 if after_return and chunk.startswith(b"\n") else 0
            after_return = chunk.endswith(b"\r")
            # CR CR LF is what Python's csv module writes on Windows.
            *ended, last = (chunk[start:].replace(b"\r\r\n", b"\n") + b".").splitlines()
            for line in ended:
                yield _line(number, rest + line, among)
                number, rest = number + 1, b""
            rest += last[:-1]
            if len(rest) > _PIECE_BYTES:
                cut = max(len(rest.rstrip(_CONTINUATION_BYTES)) - 1, len(rest) - 4)  # between characters
                yield _line(number, rest[:cut], among, ended=False)
                rest = rest[cut:]
    except DamagedError as error:
        yield Fault(number, str(error), rest)
        return
    if rest := rest.removesuffix(b"\x1a"):  # the end-of-file mark of DOS
        yield _line(number, rest, among)


def _narrowed(chunks: Chunks, name: str) -> Generator[None, None, tuple[Chunks, str]]:
    """The chunks with one byte to a line end (UTF-16 and UTF-32 become UTF-8), and their encoding."""
    start = b""
    for chunk in chunks:
        if chunk is None:
            if b"\n" in start:
                break
            yield None
        elif len(start := start + chunk) >= 32:
            break
    refuse_binary(start, name)
    encoding = encoding_of(start)
    whole = chain([start], chunks)
    if encoding not in WIDE:
        return whole, encoding
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    return (chunk and decoder.decode(chunk).encode() for chunk in whole), encoding


def _line(number: int, raw: bytes, among: Sequence[str], ended: bool = True) -> Line:
    raw = raw.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8)
    return (
        Line(number, raw.decode(), ended) if raw.isascii() else Line(number, decode(raw, among), ended, raw)
    )


def whole_lines(lines: Iterable[Line | Fault | None]) -> Lines:
    """Joins the pieces of long lines. A line past MAX_LINE_CHARS becomes a Fault."""
    pieces: list[str] = []
    size = 0
    for line in lines:
        if not isinstance(line, Line) or (line.ended and not pieces):
            yield line
            continue
        if size <= MAX_LINE_CHARS:
            pieces.append(line.text)
        size += len(line.text)
        if line.ended:
            text = "".join(pieces)
            if size > MAX_LINE_CHARS:
                cause = f"the line has {size:,} characters; the limit is {MAX_LINE_CHARS:,}"
                yield Fault(line.number, cause, text.encode())
            else:
                yield Line(line.number, text)
            pieces, size = [], 0


def look_ahead(
    lines: Lines, count: int, settled: Callable[[list[Line]], bool] = bool
) -> Generator[None, None, tuple[list[Line], Lines]]:
    """Use as `head, lines = yield from look_ahead(lines, n)`: up to n non-empty lines, and all lines again.

    When the input goes idle, it stops early if `settled(head)`, so a slow pipe is not held up.
    """
    taken: list[Line | Fault | None] = []
    head: list[Line] = []
    size = 0
    for line in lines:
        if line is None:
            if settled(head):
                taken.append(None)
                break
            yield None
            continue
        if isinstance(line, Fault):
            size += len(line.original)
        elif line.text.strip() or not line.ended:
            head.append(line)
            size += len(line.text)
        elif not taken:
            continue
        taken.append(line)
        if len(head) >= count or size > MAX_LINE_CHARS or len(taken) > 100 * count:
            break
    return head, chain(taken, lines)
