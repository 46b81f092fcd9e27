"""Finds a file's format and reads it. Content outranks the name: Excel saves tables as `.txt`."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from ...files import Fault, Line
from ...files.json_values import JsonValue, json_values
from ...files.lines import Lines
from ...files.tables import HEADER_WITHIN_LINES
from ...schemas import BadRecordError
from . import office, wikipedia
from .documents import plain_text_evidence
from .fields import MAX_DOCUMENT_CHARS
from .json_records import WRAPPERS, json_evidence
from .markdown import markdown_evidence
from .pages import page_evidence
from .parts import Document, Found, Located
from .rows import Finding
from .series.world_bank import Replies, is_world_bank
from .tables import file_table

HTML = {".html", ".htm", ".xhtml"}
_JSON = {".json", ".jsonl", ".ndjson", ".jsonld"}
_TABLE = {".csv", ".tsv", ".xls"}  # some offices' ".xls" is really text
_MARKDOWN = {".md", ".markdown"}
SUFFIXES = _JSON | _TABLE | _MARKDOWN | HTML | office.SUFFIXES | {".txt", ".text"}
_JSON_START = re.compile(r'^\s*(?:\[\s*)?\{\s*["}]', re.MULTILINE)
_HTML_START = re.compile(
    r"\s*<(?:!doctype html|!--|html|head|body|script|meta|div|article|table|p>)", re.IGNORECASE
)


def suffix_of(name: str) -> str:
    return Path(name.lower().removesuffix(".gz").removesuffix(".bz2")).suffix


def findings(lines: Lines, document: Document) -> Located:
    head, lines = _look_ahead(lines)
    start, suffix = "\n".join(line.text for line in head), suffix_of(document.origin.file_name)
    if not head:
        return ((fault.line, BadRecordError(fault.cause)) for fault in lines if isinstance(fault, Fault))
    if suffix in _MARKDOWN:
        return _whole(lines, markdown_evidence, document)
    if _JSON_START.match(start) or suffix in _JSON:
        return _json(lines, document)
    if wikipedia.XML_START.match(start):
        return wikipedia.xml_articles(lines, introduction=document.choices.introductions)
    if suffix in HTML or _HTML_START.match(start):
        return _whole(lines, page_evidence, document)
    if table := file_table(head, lines, document, is_certain=suffix in _TABLE):
        return table
    if len(_JSON_START.findall(start)) * 2 > len(head):  # JSON lines, of which the first is broken
        return _json(lines, document)
    if suffix in office.SUFFIXES:  # such as a sign-in page, saved in place of the download
        raise BadRecordError(f"it is text, and not what its ending {suffix} says")
    return _whole(lines, plain_text_evidence, document)


def _json(lines: Lines, document: Document) -> Located:
    origin, choices = document.origin, document.choices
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
                found = json_evidence(item.value, choices.columns)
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


def _whole(lines: Lines, read: Callable[[str, Document], Found], document: Document) -> Located:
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
