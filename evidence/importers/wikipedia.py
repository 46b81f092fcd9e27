"""Wikipedia's dumps, an article at a time: the search index's plain text, or XML with wikitext."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from ...files import Fault
from ...files.lines import Lines
from ...schemas import BadRecordError, Evidence
from .fields import MAX_DOCUMENT_CHARS, host_of, link, passage, published

XML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<mediawiki\b")
_WIKI = re.compile(r"([a-z_]{2,12}?)wiki(?![a-z])")
_DISAMBIGUATION = re.compile(r"\b(?:may|can|might)(?: also)? (?:refer to|mean):")

Article = Iterator[Evidence | BadRecordError]


def is_search_dump(value: Any) -> bool:
    return _is_action(value) or (
        isinstance(value, dict) and value.keys() >= {"title", "namespace", "version"}
    )


def is_dump_article(evidence: Evidence) -> bool:
    url = evidence.url or ""
    return evidence.id == evidence.title and ".wikipedia.org/wiki/" in url and "?oldid=" in url


def _is_action(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"index"} and isinstance(value["index"], dict)


def search_dump_article(page: Mapping[str, Any], file_name: str, *, introduction: bool) -> Article:
    if _is_action(page) or str(page["namespace"]) != "0":
        return
    text = str(page.get("text") or "")
    wiki = _WIKI.match(str(page.get("wiki") or file_name))
    site = f"https://{wiki[1].replace('_', '-') if wiki else 'en'}.wikipedia.org"
    if introduction:
        text = str(page.get("opening_text") or text)  # an article with no headings is all introduction
    yield from _article(site, str(page["title"]), text, str(page["version"]), str(page.get("timestamp", "")))


def xml_articles(lines: Lines, *, introduction: bool) -> Iterator[tuple[int, Evidence | BadRecordError]]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    site, root, size, number = "https://en.wikipedia.org", None, 0, 0
    try:
        for line in filter(None, lines):
            if isinstance(line, Fault):
                yield line.line, BadRecordError(line.cause)
                return
            number, size = line.number, size + len(line.text)
            if size > MAX_DOCUMENT_CHARS:
                raise BadRecordError(
                    f"the page at line {number:,} is longer than {MAX_DOCUMENT_CHARS:,} characters; "
                    "use a dump of current articles, without their history"
                )
            parser.feed(line.text + "\n" * line.ended)
            events: Iterator[Any] = parser.read_events()
            for event, element in events:
                root = element if root is None else root
                name = element.tag.rpartition("}")[2] if event == "end" else None
                if name == "base" and link(element.text):
                    site = f"https://{host_of(element.text.strip())}"
                elif name == "page":
                    yield from ((number, item) for item in _xml_article(element, site, introduction))
                    root.clear()
                    size = 0
        parser.close()
    except ParseError as error:
        yield number, BadRecordError(f"the XML is broken or cut off here, so the rest was not read: {error}")


def _xml_article(page: Element, site: str, introduction: bool) -> Article:
    from .wikitext import plain_text

    revisions = page.findall("{*}revision")
    if revisions and page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None:
        text, revision, time = (
            revisions[-1].findtext(f"{{*}}{name}", "") for name in ("text", "id", "timestamp")
        )
        if not text.lstrip().upper().startswith("#REDIRECT"):
            title = page.findtext("{*}title", "")
            yield from _article(site, title, plain_text(text, introduction=introduction), revision, time)


def _article(site: str, title: str, text: str, revision: str, timestamp: str) -> Article:
    if not text.strip() or title.endswith("(disambiguation)") or _DISAMBIGUATION.search(text, 0, 200):
        return
    url = f"{site}/wiki/{quote(title.replace(' ', '_'), safe='/(),:', errors='replace')}"
    url += f"?oldid={revision}" if revision.isdecimal() else ""
    try:
        yield passage(id=title, title=title, text=text, url=url, date=published(timestamp))
    except BadRecordError as error:
        yield error
