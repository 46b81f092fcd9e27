"""The sheets of Excel (.xlsx, .xlsb, .xls) and OpenDocument (.ods) workbooks, as the lines of a TSV file."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple
from xml.etree import ElementTree

from ..schemas import SetupError
from .lines import Line

MAX_WORKBOOK_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_SHEET_CELLS = 20_000_000  # counting the empty ones between, since a sheet is held whole
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    RuntimeError,
    OSError,
    ValueError,
)
_WORKBOOK = re.compile(rb"(?s)PK\x03\x04.*?(?:xl/|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
_STYLED_NUMBER = re.compile(
    rb'(<c\b(?![^>]* t="[^n])[^>]*? s="(\d{1,9})"[^>/]*>)'
    rb"(?:<f\b[^>]*(?:/>|>[^<]*</f>))?<v>([-+.\dEe]{1,40})</v>"
)
_ODS_PERCENTAGE = re.compile(
    rb'office:value-type="percentage"([^<>]{0,200}?) office:value="([-+.\dEe]{1,40})"'
)


class Sheet(NamedTuple):
    name: str
    lines: Iterator[Line]  # one a row, numbered as the spreadsheet does; for `find_header` and `table_rows`
    hidden: bool = False


def is_workbook(start: bytes) -> bool:
    """Judged by a file's first bytes; give it a few thousand."""
    return bool(_WORKBOOK.match(start))


def read_sheets(chunks: Iterable[bytes | None], name: str) -> Iterator[Sheet]:
    """Each sheet of the workbook in these bytes, such as `read_chunks(path)`. Raises SetupError.

    A formula gives its saved value, a date is in ISO 8601, and a cell shown as 5% is 5% (but 0.05
    in .xls and .xlsb).
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    file = io.BytesIO()
    for chunk in filter(None, chunks):
        if file.tell() + len(chunk) > MAX_WORKBOOK_BYTES:
            raise SetupError(f"{name}: a workbook may have {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
        file.write(chunk)
    try:
        _check_size(file, name)
        file = _with_percentages_as_text(file)
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                lines = (Line(number, _row(row)) for number, row in enumerate(rows, 1))
                yield Sheet(sheet.name, lines, sheet.visible != SheetVisibleEnum.Visible)
    except SetupError:
        raise
    except (CalamineError, *_DAMAGE) as error:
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


def _with_percentages_as_text(file: io.BytesIO) -> io.BytesIO:
    """calamine gives no number formats, and a rate of 0.05 would contradict a true "5%"."""
    if not zipfile.is_zipfile(file):
        return file
    rewritten = io.BytesIO()
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(rewritten, "w") as target:
        styles = (
            _percent_styles(source.read("xl/styles.xml")) if "xl/styles.xml" in source.namelist() else set()
        )
        if not styles and "content.xml" not in source.namelist():
            return file

        def excel_cell(cell: re.Match[bytes]) -> bytes:
            opening = cell[1].replace(b' t="n"', b"")[:-1]
            return (
                b'%s t="str"><v>%s</v>' % (opening, _percent(cell[3])) if int(cell[2]) in styles else cell[0]
            )

        def ods_cell(cell: re.Match[bytes]) -> bytes:
            return b'office:value-type="string"%s office:string-value="%s"' % (cell[1], _percent(cell[2]))

        for member in dict.fromkeys(source.namelist()):
            content = source.read(member)
            if member == "content.xml":
                content = _ODS_PERCENTAGE.sub(ods_cell, content)
            elif "worksheets/" in member:
                content = _STYLED_NUMBER.sub(excel_cell, content)
            target.writestr(member, content)
    return rewritten


def _percent_styles(styles: bytes) -> set[int]:
    root = ElementTree.fromstring(styles)
    formats = {"9", "10"} | {  # the two that are built in
        each.get("numFmtId")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|[\\_].', "", each.get("formatCode", ""))
    }
    return {
        at for at, each in enumerate(root.iterfind("{*}cellXfs/{*}xf")) if each.get("numFmtId") in formats
    }


def _percent(share: bytes) -> bytes:
    return b"%.13g%%" % (float(share) * 100)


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
