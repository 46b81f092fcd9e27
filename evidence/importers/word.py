"""Word files, as they read with every tracked change accepted."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any, NamedTuple

from ...schemas import BadRecordError
from .documents import evidence_in
from .parts import Document, Found, Part, Table
from .table_text import is_layout

NO_TEXT = "it has no text. If it holds scanned pages, run them through OCR first"
_BLOCKS = "(.//w:p | .//w:tbl)[not(ancestor::w:tbl or ancestor::w:p)]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"


class Block(NamedTuple):
    """A paragraph or a table."""

    text: str = ""
    style: str = ""  # in lower case
    rows: Sequence[Sequence[str]] = ()


def word_evidence(content: bytes, document: Document) -> Found:
    stated_title, blocks = read_word(content)
    title, caption, paragraphs, tables = "", "", list[str](), list[Table]()
    for text, style, rows in blocks:
        is_heading = style.startswith(("title", "heading"))
        if rows and is_layout(rows):
            paragraphs += dict.fromkeys(cell for row in rows for cell in row if cell)
        elif rows:
            tables.append(Table(rows, caption))
        elif is_heading and not (title or paragraphs):
            title = text
        else:
            paragraphs.append(text)
            caption = text if is_heading or style == "caption" else caption
    if not (paragraphs or tables):
        raise BadRecordError(NO_TEXT)
    part = Part("\n\n".join(paragraphs), tables, document.origin.file_name)
    return evidence_in(replace(document, title=title or stated_title), [part])


def read_word(content: bytes) -> tuple[str, list[Block]]:
    """The title in its properties, and its blocks in order, without a table of contents."""
    import docx

    try:
        file = docx.Document(BytesIO(content))
        blocks = [_block(element, file) for element in file.element.body.xpath(_BLOCKS)]
        title = file.core_properties.title or ""
    except Exception as error:  # a damaged file fails anywhere in zipfile, lxml or python-docx
        raise BadRecordError(f"it cannot be read as a Word file ({error}). Save it again as .docx") from None
    return title, [each for each in blocks if (each.text or each.rows) and not each.style.startswith("toc")]


def _block(element: Any, file: Any) -> Block:
    from docx.table import Table as WordTable
    from docx.text.paragraph import Paragraph

    if element.tag.endswith("}tbl"):
        rows = WordTable(element, file).rows
        return Block(rows=[[""] * row.grid_cols_before + [*map(_cell_text, row.cells)] for row in rows])
    text = _text(element)
    style = Paragraph(element, file).style if text and element.style else None
    return Block(text, (style.name or "").lower() if style else "")


def _cell_text(cell: Any) -> str:
    return "\n\n".join(filter(None, map(_text, cell._tc.xpath(".//w:p"))))


def _text(paragraph: Any) -> str:
    from docx.text.run import Run

    runs = (Run(run, paragraph) for run in paragraph.xpath(_RUNS))
    shown = (run for run in runs if not (run.font.strike or run.font.double_strike or run.font.hidden))
    return "".join(run.text for run in shown).strip()
