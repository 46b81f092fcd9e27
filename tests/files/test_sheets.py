import io
import zipfile
from datetime import UTC, datetime

import pytest

from claimstream.files.sheets import is_workbook, read_sheets
from claimstream.files.tables import find_header, table_rows
from claimstream.schemas import SetupError
from tests.support.workbooks import ods, xlsx, zipped


def tables(data):
    assert is_workbook(data)
    found = {}
    for sheet in read_sheets([data], "book"):
        lines = list(sheet.lines)
        header = find_header(lines, {"id", "text"})
        found[sheet.name] = header and [(row.line, row.cells) for row in table_rows(iter(lines), header)]
    return found


@pytest.mark.parametrize("write", [xlsx, ods])
def test_each_sheet_is_a_table_with_its_own_row_numbers(write):
    rows = [["Export of May"], ["ID", "Text"], ["a", '"Rents", he said; rose']]
    assert tables(write({"Notes": [["Read me"]], "Posts": rows})) == {
        "Notes": None,
        "Posts": [(3, {"id": "a", "text": '"Rents", he said; rose'})],
    }


def test_cells_come_as_a_csv_would_have_them():
    row = [7, "two\nlines", datetime(2024, 5, 4, 12, 30, tzinfo=UTC), 0.1 + 0.2, 1790000000000000001]
    ((_, cells),) = tables(xlsx({"A": [["id", "text", "date", "share", "long"], row]}))["A"]
    assert list(cells.values()) == ["7", "two\nlines", "2024-05-04 12:30:00", "0.3", "1.79E+18"]


@pytest.mark.parametrize(
    ("book", "changes"),
    [
        (xlsx({"A": [["text"], [0.057]]}), {b'"A2"': b'"A2" s="1" t="n"', b'"22"': b'"10"'}),
        (
            xlsx({"A": [["text"], [0.057]]}),
            {
                b'"A2">': b'"A2" s="1"><f>B1/2</f>',
                b"<cellXfs>": b'<numFmts><numFmt numFmtId="22" formatCode="0.0%"/></numFmts><cellXfs>',
            },
        ),
        (
            ods({"A": [["text"], ["6%"]]}),
            {b'"string"><text:p>6': b'"percentage" office:value="0.057"><text:p>6'},
        ),
    ],
    ids=["built in", "custom", "ods"],
)
def test_a_cell_shown_as_a_percentage_is_one(book, changes):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes.items():
        members = {name: content.replace(old, new) for name, content in members.items()}
    assert tables(zipped(members)) == {"A": [(2, {"text": "5.7%"})]}


def test_a_cut_workbook_is_refused_by_name():
    with pytest.raises(SetupError, match="book cannot be read as a workbook"):
        tables(xlsx({"A": [["id", "text"]]})[:-200])


def test_a_stray_far_cell_is_refused_before_the_sheet_is_laid_out():
    with zipfile.ZipFile(io.BytesIO(xlsx({"A": [["id", "text"]]}))) as archive:
        members = {name: archive.read(name).replace(b'"B1"', b'"XFD1048576"') for name in archive.namelist()}
    with pytest.raises(SetupError, match="may span"):
        tables(zipped(members))
