"""Files that are not text: PDF, Word, and the sheets of a workbook."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import chain, islice
from typing import Literal

from ...files.sheets import Sheet, read_sheets
from ...files.source import Chunks
from ...files.tables import HEADER_WITHIN_LINES
from ...schemas import BadRecordError
from .parts import Document, Located
from .pdf import pdf_evidence
from .rows import Caveat
from .tables import file_table
from .word import word_evidence

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
SUFFIXES = WORKBOOKS | {".pdf", ".docx"}
MAX_BYTES = 100_000_000
_MAX_UNPACKED_BYTES = 400_000_000
_PDF, _ZIP, _OLD_OFFICE = b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_office_file(start: bytes) -> bool:
    return start.lstrip().startswith((_PDF, _ZIP, _OLD_OFFICE))


def office_findings(chunks: Chunks, document: Document) -> Iterator[tuple[str, Located]]:
    """The findings of each sheet, with its name, or of the whole of a document."""
    content = whole(chunks)
    kind = kind_of(content, document.origin.file_name)
    if kind == "PDF":
        yield "", ((None, each) for each in pdf_evidence(content, document))
    elif kind == "Word":
        yield "", ((None, each) for each in word_evidence(content, document))
    else:
        yield from _sheets(content, document)


def kind_of(content: bytes, file_name: str) -> Literal["PDF", "Word", "workbook"]:
    if content.lstrip().startswith(_PDF):
        return "PDF"
    if _is_word(content):
        return "Word"
    if file_name.lower().endswith((".doc", ".docx", ".odt", ".rtf", ".pptx", ".ppt")):
        raise BadRecordError("it cannot be read as it is. Save it as .docx or PDF, with no password")
    return "workbook"


def whole(chunks: Chunks) -> bytes:
    file = BytesIO()
    for chunk in filter(None, chunks):
        if file.tell() + file.write(chunk) > MAX_BYTES:
            raise BadRecordError(f"it is larger than the limit of {MAX_BYTES:,} bytes; split it")
    return file.getvalue()


def _is_word(content: bytes) -> bool:
    members = []
    with (
        suppress(zipfile.BadZipFile, NotImplementedError, ValueError),
        zipfile.ZipFile(BytesIO(content)) as file,
    ):
        members = file.infolist()
    if sum(member.file_size for member in members) > _MAX_UNPACKED_BYTES:
        raise BadRecordError(f"it unpacks to more than {_MAX_UNPACKED_BYTES:,} bytes; split it")
    return any(member.filename.startswith("word/") for member in members)


def _sheets(content: bytes, document: Document) -> Iterator[tuple[str, Located]]:
    """A cover or a page of notes is passed over, but a sheet of claims that cannot be read is rejected."""
    for sheet in read_sheets([content], "it"):
        yield sheet.name, _sheet(sheet, document)


def _sheet(sheet: Sheet, document: Document) -> Located:
    lines = (line for line in sheet.lines if line.text)
    head = list(islice(lines, HEADER_WITHIN_LINES))
    if head and sheet.hidden:
        yield None, Caveat("passed over, since it is hidden")
    elif head:
        named = replace(document, sheet=sheet.name)
        location = document.at(f"sheet {sheet.name}")
        try:
            yield from file_table(head, chain(head, lines), named, is_certain=True, location=location) or ()
        except BadRecordError as error:
            is_one_column = not any("\t" in line.text.strip("\t") for line in head)
            yield None, Caveat("passed over, since it holds no table") if is_one_column else error
