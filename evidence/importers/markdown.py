"""Markdown notes, with or without front matter."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt

from ...schemas import Evidence
from .pages import page_evidence
from .parts import Document, Found
from .rows import Finding, row_evidence

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?P<fields>.*?)\n\1 *(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^([\w-]+) *[:=](.*)", re.MULTILINE)
_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown_evidence(source: str, document: Document) -> Found:
    if (front := _FRONT_MATTER.match(source)) and (fields := _FIELD.findall(front["fields"])):
        source = source[front.end() :]
        row = {"id": document.id} | {name.lower(): _unquoted(value.strip()) for name, value in fields}
        # The front matter is read as a row. If it makes a fact-check, the body is that fact-check's article.
        described, *caveats = row_evidence(row | {"text": row.get("title") or document.id})
        if not isinstance(described, Evidence) or described.is_fact_check:
            yield from _front_fact_check(row)
            return
        yield from caveats
        document = replace(
            document, **described.model_dump(include={"id", "title", "url", "publisher", "date"})
        )
    yield from page_evidence(_RENDERER.render(source), document)


def _unquoted(value: str) -> str:
    """Empty for `>` and `|`, which in YAML announce a value on the lines below."""
    if value.rstrip("+-") in (">", "|"):
        return ""
    return value[1:-1] if value[:1] in "\"'" and value[:1] == value[-1:] else value


def _front_fact_check(row: dict[str, str]) -> Iterator[Finding]:
    """A title may state the claim or deny it, so it never stands in for a missing `claim`."""
    return row_evidence({"claim": ""} | row, is_claim=True)
