import csv
import io

import pytest

from claimstream.files import Fault, column_name
from claimstream.files.lines import read_lines
from claimstream.files.tables import find_header, table_rows

ROWS = [{"id": "007", "full_text": 'He said "no"; twice,\n\nor |so|'}, {"id": "2", "full_text": '5" of rain'}]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "table").write_bytes(text.encode())
        lines = list(read_lines(tmp_path / "table"))
        if (header := find_header(lines, {"id", "full_text", "text"})) is None:
            return None
        rows = table_rows(iter(lines), header)
        return [(row.line, row.cause) if isinstance(row, Fault) else row.cells for row in rows]

    return read


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("above", ["", "sep={0}\n", "Export of 3 May{0}\n{0}\n\nText{0}\n"])
def test_delimiters_titles_and_empty_rows_change_nothing(read, delimiter, above):
    body = io.StringIO()
    rows = [[" ID ", "Full Text"], ROWS[0].values(), ["", ""], [], ["id", "full_text"], ROWS[1].values()]
    csv.writer(body, delimiter=delimiter).writerows(rows)
    assert read(above.format(delimiter) + body.getvalue()) == ROWS


@pytest.mark.parametrize("later", ["3,plain", '3,"quoted, too"'])
def test_an_unclosed_quote_costs_only_its_row(read, later):
    fault, *rows = read(f'id,text\n1,"never closed\n2,fine\n{later}\n')
    assert fault == (2, "a quote opens a cell and is never closed")
    assert [row["id"] for row in rows] == ["2", "3"]


def test_tsv_without_quoting_keeps_its_quotes(read):
    rows = read('id\ttext\n1\t"Yes," she said\n2\t"cut off\n3\tend\n')
    assert [row["text"] for row in rows] == ['"Yes," she said', '"cut off', "end"]


def test_an_unquoted_comma_is_reported_not_cut(read):
    (fault,) = read("id,text\n1,one, two\n")
    assert "3 cells but the header has 2" in fault[1]


def test_one_column_keeps_its_commas(read):
    assert read('text\none, two\n"three, four"\n') == [{"text": "one, two"}, {"text": "three, four"}]


def test_unknown_columns_make_no_header(read):
    assert read("a,b\n1,2\n") is None


def test_column_names():
    assert [column_name(name) for name in ("fullText", " Full-Text ", "tweetID")] == [
        *["full_text"] * 2,
        "tweet_id",
    ]
