import bz2
import gzip
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimstream.files import Fault, read_lines, safe_text
from claimstream.files.lines import MAX_LINE_CHARS, split_lines
from claimstream.schemas import SetupError

LINES = ["Café “prices” rose", "", "by €5 – É”"]


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "input").write_bytes(data)
        return list(read_lines(tmp_path / "input"))

    return read


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends_change_nothing(read, encoding, ending):
    data = ending.join(LINES).encode(encoding)
    assert [(line.number, line.text) for line in read(data)] == list(enumerate(LINES, 1))
    assert read(gzip.compress(data)) == read(bz2.compress(data)) == read(data)


@pytest.mark.parametrize(
    ("line", "encoding"), [("Цены выросли на 40%", "cp1251"), ("José paid £5", "cp1252")]
)
@pytest.mark.parametrize("before", ["", "id,text\n", "plain\n" * 30_000], ids=["alone", "below", "late"])
def test_windows_code_pages_read_right(read, line, encoding, before):
    assert read(f"{before}{line}".encode(encoding))[-1].text == line


def test_a_stray_line_does_not_spoil_a_utf_8_file(read):
    found = read("It’s é, ü\n".encode() + b"It cost \xa35\n" + "Цены 😀".encode())
    assert [line.text for line in found] == ["It’s é, ü", "It cost £5", "Цены 😀"]


def test_a_long_line_is_cut_between_characters(read):
    assert read(("é😀" * 50_000).encode())[0].text == "é😀" * 50_000


@given(st.integers(1, 9), st.sampled_from(["utf-8", "utf-16"]))
def test_chunk_boundaries_change_nothing(size, encoding):
    data = "\r\n".join(LINES).encode(encoding)
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    assert [line.text for line in split_lines(chunks, "pipe")] == LINES


def test_joined_gzip_files_are_read_to_the_end(read):
    assert [line.text for line in read(gzip.compress(b"a\n") + gzip.compress(b"b\n"))] == ["a", "b"]


def test_a_cut_gzip_file_gives_its_start_and_a_fault(read):
    data = gzip.compress("".join(f"line {n}\n" for n in range(5000)).encode())
    *good, fault = read(data[: len(data) // 2])
    assert [line.text for line in good] == [f"line {n}" for n in range(len(good))]
    assert len(good) > 1000
    assert "cut off" in fault.cause


@pytest.mark.parametrize("length", [65_536, 65_537, 131_072, 300_000])
@pytest.mark.parametrize("ending", [b"", b"\n"])
def test_a_long_line_comes_whole(read, length, ending):
    assert [len(line.text) for line in read(b"x" * length + ending)] == [length]


def test_a_line_past_the_limit_is_a_fault_and_the_rest_goes_on(read):
    fault, line = read(b"x" * (MAX_LINE_CHARS + 1) + b"\nnext")
    assert isinstance(fault, Fault)
    assert "limit is 1,000,000" in fault.cause
    assert (line.number, line.text) == (2, "next")


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"PK\x03\x04....xl/workbook.xml", "spreadsheet"),
        (b"PK\x03\x04....data.csv", "zip"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (bytes(range(256)) * 4, "binary"),
    ],
)
def test_binaries_are_refused_by_kind(read, data, named):
    with pytest.raises(SetupError, match=named):
        read(data)


def test_folders_and_missing_files_are_refused(tmp_path):
    with pytest.raises(SetupError, match="is a folder"):
        list(read_lines(tmp_path))
    with pytest.raises(SetupError, match="no such file"):
        list(read_lines(tmp_path / "absent"))


def test_a_named_pipe_is_read_like_a_file():
    reader, writer = os.pipe()
    os.write(writer, gzip.compress(b"piped\n"))
    os.close(writer)
    assert [line.text for line in read_lines(f"/dev/fd/{reader}")] == ["piped"]
    os.close(reader)


def test_safe_text_can_be_encoded():
    assert safe_text("a\0b \ud83d c \ud83d\ude00") == "ab \ufffd c 😀"
