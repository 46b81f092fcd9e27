"""The sheets of Excel (.xlsx, .xlsb, .xls) and OpenDocument (.ods) workbooks, as the lines of a TSV file."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from ..schemas import SetupError
from .lines import Line

MAX_WORKBOOK_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_SHEET_CELLS = 20_000_000  # counting the empty ones between, since a sheet is held whole
_WORKBOOK = re.compile(rb"(?s)PK\x03\x04.*?(?:xl/|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')


class Sheet(NamedTuple):
    name: str
    lines: Iterator[Line]  # one a row, numbered as the spreadsheet does; for `find_header` and `table_rows`
    hidden: bool = False


def is_workbook(start: bytes) -> bool:
    """Judged by a file's first bytes; give it a few thousand."""
    return bool(_WORKBOOK.match(start))


def read_sheets(chunks: Iterable[bytes | None], name: str) -> Iterator[Sheet]:
    """Each sheet of the workbook in these bytes, such as `read_chunks(path)`. Raises SetupError.

    A formula gives its saved value, a date is in ISO 8601, and a cell shown as 5% is 0.05.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    file = io.BytesIO()
    for chunk in filter(None, chunks):
        if file.tell() + len(chunk) > MAX_WORKBOOK_BYTES:
            raise SetupError(f"{name}: a workbook may have {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
        file.write(chunk)
    try:
        _check_size(file, name)
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                lines = (Line(number, _row(row)) for number, row in enumerate(rows, 1))
                yield Sheet(sheet.name, lines, sheet.visible != SheetVisibleEnum.Visible)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        cause = f"cannot be read as a workbook ({error})"
        raise SetupError(f"{name} {cause}. Save it as CSV or plain text, with no password.") from None


def _check_size(file: io.BytesIO, name: str) -> None:
    if not zipfile.is_zipfile(file):
        return
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise SetupError(
                f"{name}: a workbook may unpack to {MAX_UNPACKED_BYTES:,} bytes. Save it as CSV."
            )
        for member in archive.namelist():
            if "worksheets/" in member and _cells_spanned(archive.read(member)) > MAX_SHEET_CELLS:
                raise SetupError(f"{name}: a sheet may span {MAX_SHEET_CELLS:,} cells. Save it as CSV.")


def _cells_spanned(sheet: bytes) -> int:
    columns, rows = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    widths = (sum((letter - 64) * 26**at for at, letter in enumerate(each[::-1])) for each in columns)
    return rows * max(widths, default=0)


def _row(cells: Iterable[object]) -> str:
    texts = [_cell(value) for value in cells]
    quoted = (
        '"' + text.replace('"', '""') + '"' if re.search('["\t\n,;|]', text) else text for text in texts
    )
    return "\t".join(quoted) if any(texts) else ""


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15G}"  # all the digits that a spreadsheet keeps; more come as 1.23E+18
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return str(value).replace("\r\n", "\n").replace("\r", "\n")
