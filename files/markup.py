"""HTML to text."""

import html
import re
from html.parser import HTMLParser

from .decoding import safe_text

_BLOCK_TAGS = """address article aside blockquote caption dd details div dl dt figcaption figure footer
h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul"""
_BLOCKS = frozenset(_BLOCK_TAGS.split())
_UNSEEN = frozenset({"script", "style", "template", "noscript", "svg", "title", "rt"})
_VOID = frozenset({"br", "hr", "img", "input", "link", "meta", "source", "wbr"})
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")


def html_to_text(markup: str, *, skip_classes: frozenset[str] = frozenset()) -> str:
    """What a reader would see: an empty line between blocks, a line break for <br>, no scripts."""
    parser = _TextParser(skip_classes)
    parser.feed(_parsable(markup))
    parser.close()
    lines = (" ".join(line.split()) for line in "".join(parser.parts).split("\n"))
    return safe_text(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())


def unescape(text: str) -> str:
    """Replaces whole entities only: `html.unescape` would also spoil `?a=1&copy=2` in a link."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _parsable(markup: str) -> str:
    """The parser takes quadratic time over what never closes, and asserts on an unknown `<![`."""
    for opener, closer in (("<!--", "-->"), ("<", ">")):
        closed, mark, rest = markup.rpartition(closer)
        markup = closed + mark + rest.replace(opener, html.escape(opener))
    return markup.replace("<![", "<!-[")


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return entity[0] if len(character) > 1 and character.endswith(";") else character


class _TextParser(HTMLParser):
    def __init__(self, skip_classes: frozenset[str]) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._skip_classes = skip_classes
        self._skipped_tag, self._skipped_depth = "", 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._skipped_depth:
            self._skipped_depth += tag == self._skipped_tag
            return
        classes = (dict(attrs).get("class") or "").split()
        if tag not in _VOID and (tag in _UNSEEN or self._skip_classes.intersection(classes)):
            self._skipped_tag, self._skipped_depth = tag, 1
        elif tag == "br":
            self.parts.append("\n")
        else:
            self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= tag == self._skipped_tag
        else:
            self._separate(tag)

    def handle_data(self, data: str) -> None:
        if not self._skipped_depth:
            self.parts.append(data.replace("\n", " "))

    def _separate(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.parts.append("\n\n")
        elif tag in ("td", "th"):
            self.parts.append(" ")
