"""PDF files, a page at a time, so that a citation can name the page."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from itertools import pairwise

from ...schemas import BadRecordError
from .documents import evidence_in
from .parts import Document, Found, Part
from .pdf_layout import Page, TextLine, body_size, paragraphs_and_tables, read_page
from .rows import Caveat

MAX_PAGES = 1_000
_OCR = "Run it through OCR, such as ocrmypdf, and add it again"
_MARGIN = 0.1  # of a page's height, where running heads and page numbers stand
_SENTENCE_END = re.compile(r"[.!?][\"”’)]*(?=\s|$)")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)-\0([a-z]+)")

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every oddity in a font


def pdf_evidence(content: bytes, document: Document) -> Found:
    title, parts, scanned = read_pdf(content)
    cited = [part._replace(location=document.at(f"page {number}")) for number, part in enumerate(parts, 1)]
    yield from evidence_in(replace(document, title=title), cited)
    if scanned:
        shown = ", ".join(map(str, scanned[:10])) + ", …" * (len(scanned) > 10)
        yield Caveat(f"found no text on page {shown}, which may be a scan. {_OCR}")


def read_pdf(content: bytes) -> tuple[str, list[Part], list[int]]:
    """Its title, its pages, and the numbers of those that have only pictures."""
    pages = _without_running_lines(_pages(content))
    blank = [number for number, page in enumerate(pages, 1) if not (page.lines or page.tables)]
    if len(blank) == len(pages):
        raise BadRecordError(f"it has no text, so it is probably a scan. {_OCR}")
    title = _take_title(pages)
    read = [paragraphs_and_tables(page) for page in pages]
    texts = _with_whole_words(_with_whole_sentences([text for text, _ in read]))
    parts = [Part(text, tables) for text, (_, tables) in zip(texts, read, strict=True)]
    return title, parts, [number for number in blank if pages[number - 1].has_images]


def _pages(content: bytes) -> list[Page]:
    import pdfplumber

    try:
        with pdfplumber.open(BytesIO(content)) as file:
            if len(file.pages) > MAX_PAGES:
                raise BadRecordError(
                    f"it has {len(file.pages):,} pages; the limit is {MAX_PAGES:,}. Split it"
                )
            return [read_page(page) for page in file.pages]
    except BadRecordError:
        raise
    except Exception as error:  # pdfminer lets out errors of every kind on a damaged file
        cause = "it needs a password" if "Password" in repr(error) else str(error) or type(error).__name__
        raise BadRecordError(f"it cannot be read as a PDF: {cause}") from None


def _without_running_lines(pages: Sequence[Page]) -> list[Page]:
    """A head or foot that most pages repeat would land in the middle of a sentence."""

    def mark(line: TextLine, page: Page) -> str | None:
        is_in_margin = not _MARGIN * page.height < line.top < (1 - _MARGIN) * page.height
        return f"{round(line.size)} {re.sub(r'[0-9]+', '0', line.text)}" if is_in_margin else None

    seen = Counter(each for page in pages for each in {mark(line, page) for line in page.lines} if each)
    running = {each for each, count in seen.items() if count > max(1, len(pages) / 3)}
    return [
        page._replace(
            lines=[
                line
                for line in page.lines
                if mark(line, page) not in running or (len(line.text) > 40 and line.text.endswith("."))
            ]
        )
        for page in pages
    ]


def _take_title(pages: Sequence[Page]) -> str:
    """The largest type of the first page, if it stands out, which is then no part of the text."""
    lines = pages[0].lines
    largest = max((line.size for line in lines), default=0)
    if largest <= 1.1 * body_size([line for page in pages[:3] for line in page.lines]):
        return ""
    start = end = next(number for number, line in enumerate(lines) if line.size == largest)
    while end < len(lines) and lines[end].size == largest:
        end += 1
    title = " ".join(line.text for line in lines[start:end])
    if len(title) > 200 or start > 3 or title.endswith((":", ".")):
        return ""
    del lines[start:end]
    return title


def _with_whole_sentences(texts: list[str]) -> list[str]:
    """A sentence that runs over a page belongs to the page on which it starts."""
    for this, following in pairwise(range(len(texts))):
        last = texts[this].rpartition("\n\n")[2]
        first = texts[following].partition("\n\n")[0]
        is_open = last and not _SENTENCE_END.search(last[-3:])
        if is_open and (len(last) > 60 or first[:1].islower()) and (end := _SENTENCE_END.search(first)):
            texts[this] += ("\0" if last.endswith("-") else " ") + first[: end.end()]
            texts[following] = texts[following][end.end() :].lstrip()
    return texts


def _with_whole_words(texts: Sequence[str]) -> list[str]:
    """A hyphen at a line's end goes, unless the document has the word with one elsewhere."""
    compounds = {word for text in texts for word in re.findall(r"\w+-\w+", text.lower())}

    def joined(parts: re.Match[str]) -> str:
        return parts.expand(r"\1-\2" if f"{parts[1]}-{parts[2]}".lower() in compounds else r"\1\2")

    return [_BROKEN_WORD.sub(joined, text).replace("\0", "") for text in texts]
