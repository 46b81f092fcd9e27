"""A transcript that comes as a Word or PDF file, as the plain text that the readers take."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ...evidence.importers.office import is_office_file, kind_of, whole
from ...evidence.importers.pdf import read_pdf
from ...evidence.importers.word import NO_TEXT, read_word
from ...files import column_name
from ...files.source import read_chunks
from ...inputs.readers.generic import HEADINGS
from ...schemas import BadRecordError
from ...text.bidi import RIGHT_TO_LEFT

_FEWEST_WORDS_A_TURN = 4  # on average, in a table's last column
_MOST_REVERSED = 0.05  # of a PDF's characters


class Converted(NamedTuple):
    format: str
    scanned_pages: Sequence[int] = ()


def convert_to_text(path: Path) -> Converted | None:
    """Replaces a Word or PDF file with its text. Any other file is left as it is."""
    with path.open("rb") as file:
        if not is_office_file(file.read(1_024)):
            return None
    try:
        content = whole(read_chunks(path))
        if (kind := kind_of(content, path.name)) == "workbook":
            return None
        paragraphs, scanned = _from_pdf(content) if kind == "PDF" else (_from_word(content), [])
        if not any(paragraphs):
            raise BadRecordError(NO_TEXT)
    except BadRecordError as error:
        raise BadRecordError(f"{path.name}: {error}.") from None
    path.write_text("\n\n".join(filter(None, paragraphs)) + "\n", "utf-8", "replace")
    return Converted(kind, scanned)


def _from_word(content: bytes) -> list[str]:
    _, blocks = read_word(content)
    if blocks and blocks[0].style.startswith(("title", "heading 1")):
        del blocks[0]  # nobody said the title
    return [line for block in blocks for line in (block.text, *_lines(block.rows))]


def _from_pdf(content: bytes) -> tuple[list[str], list[int]]:
    _, pages, scanned = read_pdf(content)
    paragraphs = []
    for page in pages:
        paragraphs += [page.text, *(line for table in page.tables for line in _lines(table.rows))]
    text = "".join(paragraphs)
    if len(RIGHT_TO_LEFT.findall(text)) > _MOST_REVERSED * len(text):
        raise BadRecordError(
            "a PDF does not keep the order of right-to-left text. Upload the Word file, or paste the text"
        )
    return paragraphs, scanned


def _lines(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """In a table of turns, the cells before the last are a label: a speaker, perhaps with a time."""
    filled = [cells for row in rows if (cells := list(dict.fromkeys(filter(None, row))))]
    if filled and all(column_name(cell) in HEADINGS for cell in filled[0]):
        del filled[0]
    has_turns = filled and fmean(len(cells[-1].split()) for cells in filled) >= _FEWEST_WORDS_A_TURN
    for *label, last in filled:
        if has_turns and label:
            yield f"{' '.join(' '.join(label).split()).rstrip(':')}: {last}"
        else:
            yield " · ".join([*label, last])
