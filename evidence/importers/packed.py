"""The lines of the files in a ZIP."""

import zipfile
import zlib

from ...files.lines import Lines, split_lines
from ...files.source import CHUNK_BYTES, Chunks, DamagedError

MAX_UNZIPPED_BYTES = 1 << 30


def zipped_lines(archive: zipfile.ZipFile, member: str) -> Lines:
    def chunks() -> Chunks:
        try:
            with archive.open(member) as file:
                yield from iter(lambda: file.read(CHUNK_BYTES), b"")
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            raise DamagedError(f"it cannot be unpacked ({error})") from None

    return split_lines(chunks(), member)
