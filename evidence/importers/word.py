"""Word files, as they read with every tracked change accepted."""

from dataclasses import replace
from io import BytesIO
from typing import Any

from ...schemas import BadRecordError
from .documents import evidence_in
from .parts import Document, Found, Part, Table
from .table_text import is_layout

_BLOCKS = "(.//w:p | .//w:tbl)[not(ancestor::w:tbl or ancestor::w:p)]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"


def word_evidence(content: bytes, document: Document) -> Found:
    try:
        title, paragraphs, tables = _read(content)
    except Exception as error:  # a damaged file fails anywhere in zipfile, lxml or python-docx
        raise BadRecordError(f"it cannot be read as a Word file ({error}). Save it again as .docx") from None
    if not (paragraphs or tables):
        raise BadRecordError("it has no text. If it holds scanned pages, run them through OCR first")
    part = Part("\n\n".join(paragraphs), tables, document.origin.file_name)
    return evidence_in(replace(document, title=title), [part])


def _read(content: bytes) -> tuple[str, list[str], list[Table]]:
    import docx
    from docx.table import Table as WordTable
    from docx.text.paragraph import Paragraph

    file = docx.Document(BytesIO(content))
    title, caption, paragraphs, tables = "", "", list[str](), list[Table]()
    for block in file.element.body.xpath(_BLOCKS):
        if block.tag.endswith("}tbl"):
            rows = [
                [""] * row.grid_cols_before + [_cell_text(cell) for cell in row.cells]
                for row in WordTable(block, file).rows
            ]
            if is_layout(rows):
                paragraphs += dict.fromkeys(cell for row in rows for cell in row if cell)
            else:
                tables.append(Table(rows, caption))
        elif text := _text(block):
            style = Paragraph(block, file).style if block.style else None
            kind = (style.name or "").lower() if style else ""
            is_heading = kind.startswith(("title", "heading"))
            if is_heading and not (title or paragraphs):
                title = text
            elif not kind.startswith("toc"):
                paragraphs.append(text)
                caption = text if is_heading or kind == "caption" else caption
    return title or file.core_properties.title or "", paragraphs, tables


def _cell_text(cell: Any) -> str:
    return "\n\n".join(filter(None, map(_text, cell._tc.xpath(".//w:p"))))


def _text(paragraph: Any) -> str:
    from docx.text.run import Run

    runs = (Run(run, paragraph) for run in paragraph.xpath(_RUNS))
    shown = (run for run in runs if not (run.font.strike or run.font.double_strike or run.font.hidden))
    return "".join(run.text for run in shown).strip()
