"""The bytes of a file, a pipe or a growing file, unpacked if they are gzip or bzip2."""

import bz2
import os
import re
import select
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..schemas import SetupError

STDIN = "-"
CHUNK_BYTES = 1 << 16
IDLE_SECONDS = 0.2

Chunks = Iterator[bytes | None]
"""None means that a pipe or a followed file has nothing more for now."""


class DamagedError(Exception):
    """The rest of a compressed file cannot be read. What came before is good."""


def display_name(name: str | Path) -> str:
    return "stdin" if str(name) == STDIN else str(name)


def check_readable(name: str | Path) -> None:
    """Raises SetupError if `name` is missing, a folder or forbidden. Reads nothing."""
    if str(name) == STDIN:
        return
    try:
        mode = Path(name).stat().st_mode
    except FileNotFoundError:
        raise SetupError(f"{name}: no such file") from None
    except (OSError, ValueError) as error:
        raise SetupError(f"{name}: cannot be read: {getattr(error, 'strerror', error)}") from None
    if stat.S_ISDIR(mode):
        raise SetupError(f"{name} is a folder. Name the files in it, as in {Path(name) / '*'}")
    if not os.access(name, os.R_OK):
        raise SetupError(f"{name}: cannot be read: permission denied")


def read_chunks(
    name: str | Path, *, follow: bool = False, on_progress: Callable[[int], None] | None = None
) -> Chunks:
    """The content of `name` ("-" is stdin), a bounded piece at a time.

    `on_progress` gets the total of bytes read so far, as stored (so before unpacking). With `follow`,
    a regular file is waited on at its end, and the chunks stop once it is truncated or replaced.
    """
    check_readable(name)
    try:
        with nullcontext(sys.stdin.buffer) if str(name) == STDIN else Path(name).open("rb") as file:
            followed = Path(name) if follow and str(name) != STDIN else None
            yield from _unpacked(_counted(_stored(file, followed), on_progress))
    except OSError as error:
        raise SetupError(f"{display_name(name)}: cannot be read: {error.strerror or error}") from None


def _stored(file: IO[bytes], followed: Path | None) -> Chunks:
    try:
        descriptor = file.fileno()
    except OSError:  # stdin was replaced by an object in memory
        return iter(lambda: file.read(CHUNK_BYTES), b"")
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        return _piped(descriptor)
    if followed:
        return _growing(descriptor, followed)
    return iter(lambda: os.read(descriptor, CHUNK_BYTES), b"")


def _piped(descriptor: int) -> Chunks:
    while True:
        # Windows can wait only on sockets, so there a pipe blocks.
        if sys.platform != "win32" and not select.select([descriptor], [], [], IDLE_SECONDS)[0]:
            yield None
        elif chunk := os.read(descriptor, CHUNK_BYTES):
            yield chunk
        else:
            return


def _growing(descriptor: int, path: Path) -> Chunks:
    position, tail = 0, b""
    while True:
        # A file that was rewritten may already be longer than it was, so its size proves nothing.
        os.lseek(descriptor, position - len(tail), os.SEEK_SET)
        if os.read(descriptor, len(tail)) != tail:
            return
        replaced = _is_replaced(descriptor, path)  # asked first, so that the old file is read to its end
        if chunk := os.read(descriptor, CHUNK_BYTES):
            position, tail = position + len(chunk), (tail + chunk)[-1024:]
            yield chunk
        elif replaced:
            return
        else:
            yield None
            time.sleep(IDLE_SECONDS)


def _is_replaced(descriptor: int, path: Path) -> bool:
    try:
        current = path.stat()
    except FileNotFoundError:
        return False
    # While the new file is empty, its writer may still be adding to the old one.
    return current.st_size > 0 and not os.path.samestat(current, os.fstat(descriptor))


def _counted(chunks: Chunks, on_progress: Callable[[int], None] | None) -> Chunks:
    total = 0
    for chunk in chunks:
        if chunk and on_progress:
            total += len(chunk)
            on_progress(total)
        yield chunk


def _unpacked(chunks: Chunks) -> Chunks:
    start = b""
    for chunk in chunks:
        if chunk is None:
            yield None
        elif len(start := start + chunk) >= 7 or start[:1] not in b"\x1fB" or b"\n" in start:
            break
    whole = chain([start], chunks)
    if start.startswith(b"\x1f\x8b"):
        yield from _decompressed(whole, "gzip", lambda: zlib.decompressobj(wbits=31))
    else:
        yield from (
            _decompressed(whole, "bzip2", bz2.BZ2Decompressor) if re.match(rb"BZh\d1AY", start) else whole
        )


def _decompressed(chunks: Chunks, kind: str, new_stream: Callable[[], Any]) -> Chunks:
    """`gzip.open` would block on a quiet pipe, where we must go on."""
    stream = new_stream()
    for chunk in chunks:
        if chunk is None:
            yield None
        while chunk is not None:
            if stream.eof:
                if not (chunk := chunk.lstrip(b"\0")):
                    break
                stream = new_stream()  # joined files are one file, as in Wikipedia's "multistream" dumps
            try:
                data = stream.decompress(chunk, CHUNK_BYTES)
            except (zlib.error, OSError) as error:
                raise DamagedError(f"the {kind} data is damaged from here on ({error})") from None
            chunk = stream.unused_data if stream.eof else getattr(stream, "unconsumed_tail", b"")
            if data:
                yield data
            elif not chunk:
                break
    if not stream.eof:
        raise DamagedError(f"the {kind} data ends too soon: the file was cut off")
