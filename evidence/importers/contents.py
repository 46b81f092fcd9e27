"""Finds a file's format and reads it. Content outranks the name: Excel saves tables as `.txt`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ...files import Fault, Line, Row, day_comes_first
from ...files.json_values import JsonValue, json_values
from ...files.lines import Lines, whole_lines
from ...files.tables import HEADER_WITHIN_LINES, Header, find_header, table_rows
from ...schemas import BadRecordError
from ..statistics.series import Series
from . import wikipedia
from .documents import Document, plain_text_evidence
from .fields import MAX_DOCUMENT_CHARS
from .json_records import WRAPPERS, json_evidence
from .markdown import markdown_evidence
from .pages import page_evidence
from .rows import COLUMNS, DATE_COLUMNS, TEXT_COLUMNS, Finding, has_ratings, row_evidence
from .series.layout import find_top, looks_like_figures
from .series.publishers import Origin
from .series.tables import not_a_table, table_series
from .series.world_bank import Replies, is_world_bank

HTML = {".html", ".htm", ".xhtml"}
_JSON = {".json", ".jsonl", ".ndjson", ".jsonld"}
_TABLE = {".csv", ".tsv"}
_MARKDOWN = {".md", ".markdown"}
SUFFIXES = _JSON | _TABLE | _MARKDOWN | HTML | {".txt", ".text"}
_JSON_START = re.compile(r'^\s*(?:\[\s*)?\{\s*["}]', re.MULTILINE)
_HTML_START = re.compile(
    r"\s*<(?:!doctype html|!--|html|head|body|script|meta|div|article|p>)", re.IGNORECASE
)
_ROWS_THAT_PROVE_DATE_ORDER = 2_000

Located = Iterator[tuple[int | None, Finding | Series]]


@dataclass(frozen=True)
class Choices:
    place: str | None = None  # of tables that name none
    introductions: bool = False  # of Wikipedia's articles, and no more
    words_only: bool | None = None  # whether passages are left unencoded; None for those of Wikipedia dumps


def suffix_of(name: str) -> str:
    return Path(name.lower().removesuffix(".gz").removesuffix(".bz2")).suffix


def findings(lines: Lines, document: Document, origin: Origin, choices: Choices) -> Located:
    head, lines = _look_ahead(lines)
    start, suffix = "\n".join(line.text for line in head), suffix_of(origin.file_name)
    if not head:
        return ((fault.line, BadRecordError(fault.cause)) for fault in lines if isinstance(fault, Fault))
    if suffix in _MARKDOWN:
        return _whole(lines, markdown_evidence, document)
    if _JSON_START.match(start) or suffix in _JSON:
        return _json(lines, origin, choices)
    if wikipedia.XML_START.match(start):
        return wikipedia.xml_articles(lines, introduction=choices.introductions)
    if suffix in HTML or _HTML_START.match(start):
        return _whole(lines, page_evidence, document)
    header = find_header(head, COLUMNS)
    if header and TEXT_COLUMNS.intersection(header.columns):
        # A line of prose may hold a column's name between two commas.
        is_mostly_known = len(COLUMNS.intersection(header.columns)) > max(len(header.columns) / 2, 1)
        if suffix in _TABLE or is_mostly_known or has_ratings(header.columns):
            return _table(lines, header)
    elif (top := find_top(head)) and (suffix in _TABLE or looks_like_figures(top, head)):
        return table_series(lines, top, origin)
    elif suffix in _TABLE:
        raise not_a_table()
    if len(_JSON_START.findall(start)) * 2 > len(head):  # JSON lines, of which the first is broken
        return _json(lines, origin, choices)
    return _whole(lines, plain_text_evidence, document)


def _json(lines: Lines, origin: Origin, choices: Choices) -> Located:
    replies = None
    for item in json_values(lines, unwrap=WRAPPERS):
        if isinstance(item, Fault):
            yield item.line, BadRecordError(item.cause)
        elif isinstance(item, JsonValue):
            found: Iterator[Finding]
            if replies or is_world_bank(item.value):
                replies = replies or Replies()
                found = replies.add(item.value)
            elif wikipedia.is_search_dump(item.value):
                found = wikipedia.search_dump_article(
                    item.value, origin.file_name, introduction=choices.introductions
                )
            else:
                found = json_evidence(item.value)
            yield from ((item.line, finding) for finding in found)
    if replies:
        yield from ((None, each) for each in replies.series())
        yield from ((None, each) for each in replies.caveats())


def _look_ahead(lines: Lines) -> tuple[list[Line], Lines]:
    present = (line for line in lines if line is not None)
    taken: list[Line | Fault] = []
    head: list[Line] = []
    for line in present:
        if isinstance(line, Line) and line.text.strip():
            head.append(line)
        if head or isinstance(line, Fault):
            taken.append(line)
        if len(head) == HEADER_WITHIN_LINES or len(taken) == 100 * HEADER_WITHIN_LINES:
            break
    return head, chain(taken, present)


def _table(lines: Lines, header: Header) -> Located:
    rows = table_rows(whole_lines(lines), header)
    first = list(islice(rows, _ROWS_THAT_PROVE_DATE_ORDER))
    dates: Iterator[Any] = (
        row.cells.get(name) for row in first if isinstance(row, Row) for name in DATE_COLUMNS
    )
    day_first = day_comes_first(dates)
    for row in chain(first, rows):
        if isinstance(row, Fault):
            yield row.line, BadRecordError(row.cause)
        elif row is not None:
            yield from ((row.line, finding) for finding in row_evidence(row.cells, day_first=day_first))


def _whole(lines: Lines, read: Callable[[str, Document], Iterator[Finding]], document: Document) -> Located:
    parts, size = [], 0
    for line in lines:
        if isinstance(line, Fault):
            # Half a page may have lost the markup that makes it a fact-check.
            raise BadRecordError(line.cause)
        if line is not None:
            parts.append(line.text + "\n" * line.ended)
            size += len(parts[-1])
        if size > MAX_DOCUMENT_CHARS:
            raise BadRecordError(
                f"it is longer than the limit of {MAX_DOCUMENT_CHARS:,} characters; split it"
            )
    yield from ((None, finding) for finding in read("".join(parts), document))
