"""HTML to text."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

from .decoding import safe_text

_BLOCKS = """address, article, aside, blockquote, caption, dd, details, div, dl, dt, figcaption, figure,
footer, h1, h2, h3, h4, h5, h6, header, hr, li, main, nav, ol, p, pre, section, summary, table, tr, ul"""
_UNSEEN = "script, style, template, noscript, svg, title, rt"
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")


def html_to_text(markup: str, *, skip_classes: frozenset[str] = frozenset()) -> str:
    """What a reader would see: an empty line between blocks, a line break for <br>, no scripts."""
    for opener, closer in (("<!--", "-->"), ("<", ">")):  # what never closes was meant as text
        closed, mark, rest = markup.rpartition(closer)
        markup = closed + mark + rest.replace(opener, html.escape(opener))
    page = LexborHTMLParser("<body>" + safe_text(markup).replace("\n", " ").replace("\r", " "))
    for element in reversed(page.css(", .".join([_UNSEEN, *skip_classes]))):
        element.decompose()
    for selector, before, after in ((_BLOCKS, "\n\n", "\n\n"), ("br", " ", "\n"), ("td, th", " ", " ")):
        for element in page.css(selector):
            element.insert_before(before)
            element.insert_after(after)
    lines = (" ".join(line.split()) for line in page.text().split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def unescape(text: str) -> str:
    """Replaces whole entities only: `html.unescape` would also spoil `?a=1&copy=2` in a link."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return entity[0] if len(character) > 1 and character.endswith(";") else character
