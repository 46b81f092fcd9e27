"""Saved web pages: their ClaimReview markup if they have any, or else their text."""

import json
import re
from dataclasses import replace
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...files import html_to_text
from ...schemas import BadRecordError, Evidence
from .claim_review import reviews_in
from .documents import evidence_in
from .fields import link, published
from .page_tables import take_tables
from .parts import Document, Found, Part

_NOT_CONTENT = (
    "script, style, noscript, template, svg, iframe, nav, aside, footer, button, select, dialog, del, s, "
    "body > header, [hidden], [role=navigation], [role=banner], [role=contentinfo], sup.reference, "
    "#comments, .comments"
)
_MARKUP_WRAPPER = re.compile(r"^\s*(?:<!--|(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?)")
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")


def page_evidence(source: str, document: Document) -> Found:
    """`document` brings the id, and whatever else is known from outside the page."""
    page = LexborHTMLParser(source)
    saved_from = _SAVED_FROM.search(source[:2000])
    url = document.url or link(
        _attribute(page, "link[rel=canonical]", "href")
        or _meta(page, "og:url")
        or (saved_from and saved_from[1])
    )
    if reviews := page_reviews(page, url):
        # The body of a fact-check quotes the falsehood, so none of it may become a passage.
        yield from reviews
        return
    tab_title, heading = _words(page.css_first("title")), page.css_first("h1")
    document = replace(
        document,
        title=document.title or _meta(page, "og:title") or _words(heading) or tab_title,
        url=url,
        publisher=document.publisher or _meta(page, "og:site_name"),
        date=document.date or published(_meta(page, "article:published_time") or _meta(page, "date")),
        tab_title=tab_title,
    )
    content = _content(page)
    tables = take_tables(content) if content else []
    text = html_to_text(content.html or "") if content else ""
    is_only_title = tables and text == document.title
    yield from evidence_in(
        document, [Part("" if is_only_title else text.removeprefix(f"{document.title}\n\n"), tables)]
    )


def page_reviews(page: LexborHTMLParser, url: str | None) -> list[Evidence | BadRecordError]:
    """Its ClaimReview markup. `url` is for a review that gives none."""
    values, faults = _json_ld(page)
    headlines = (_meta(page, "og:title"), _words(page.css_first("h1")))
    return [*(reviews_in(values, url, headlines) or reviews_in(_microdata(page), url, headlines)), *faults]


def _json_ld(page: LexborHTMLParser) -> tuple[list[Any], list[BadRecordError]]:
    values, faults = [], []
    for script in page.css('script[type*="ld+json" i]'):
        source = _MARKUP_WRAPPER.sub("", script.text()).strip()
        try:
            # Pages put raw line breaks in strings, and a semicolon or the end of a comment after the value.
            values.append(json.JSONDecoder(strict=False).raw_decode(source)[0])
        except (ValueError, RecursionError) as error:
            if "claimreview" in source.lower():
                faults.append(BadRecordError(f"its ClaimReview markup is not valid JSON: {error}"))
    return values, faults


def _microdata(page: LexborHTMLParser) -> list[dict[str, Any]]:
    """Older fact-checks carry ClaimReview in `itemprop` attributes. This gives it JSON-LD's shape."""
    reviews = []
    for root in page.css('[itemtype*="ClaimReview"], [typeof*="ClaimReview"]'):
        reviews.append(review := {"@type": "ClaimReview"})
        pending: list[tuple[LexborNode, dict[str, Any]]] = [(root, review)]
        for element, owner in pending:
            for child in element.iter():
                attributes = child.attributes
                kind = attributes.get("itemtype") or attributes.get("typeof")
                inner = {"@type": kind} if kind or "itemscope" in attributes else None
                for name in (attributes.get("itemprop") or attributes.get("property") or "").split():
                    stated = attributes.get("content") or attributes.get("datetime")
                    address = attributes.get("href") if name == "url" else None
                    owner.setdefault(name, inner or stated or address or _words(child))
                pending.append((child, inner or owner))
    return reviews


def _content(page: LexborHTMLParser) -> LexborNode | None:
    for element in reversed(page.css(_NOT_CONTENT)):
        element.decompose()
    articles = page.css("article")
    return articles[0] if len(articles) == 1 else page.css_first("main, [role=main]") or page.body


def _meta(page: LexborHTMLParser, name: str) -> str:
    return _attribute(page, f'meta[property="{name}"], meta[name="{name}"]', "content")


def _attribute(page: LexborHTMLParser, selector: str, name: str) -> str:
    element = page.css_first(selector)
    return (element.attributes.get(name) or "").strip() if element else ""


def _words(element: LexborNode | None) -> str:
    return " ".join(element.text().split()) if element else ""
