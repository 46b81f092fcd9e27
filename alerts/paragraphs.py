"""A paragraph of a message, as plain text and as HTML. Our words run left to right, whatever they quote."""

from html import escape
from typing import NamedTuple

from ..text.bidi import LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT, RIGHT_TO_LEFT_MARK
from ..text.languages.display import is_right_to_left
from .escaping import escaped, inline


class Quotation(NamedTuple):
    words: str  # as they were written
    limit: int
    lang: str | None

    @property
    def stands_apart(self) -> bool:
        return is_right_to_left(self.lang) and RIGHT_TO_LEFT.search(self.words) is not None

    def text(self) -> str:
        """A chat gives a line the direction of its first letter or mark."""
        if self.stands_apart:
            return f"{RIGHT_TO_LEFT_MARK}«{inline(self.words, self.limit, self.lang)}»{RIGHT_TO_LEFT_MARK}"
        return f"“{inline(self.words, self.limit)}”"

    def html(self) -> str:
        words, lang = escape(escaped(self.words, self.limit)), escape(self.lang or "")
        if self.stands_apart:
            return f'<div lang="{lang}" dir="rtl">«{words}»</div>'
        return f'“<span lang="{lang}" dir="auto">{words}</span>”'


class Paragraph(NamedTuple):
    """What `lead` and `tail` hold of other people's text is already escaped."""

    lead: str = ""
    quotation: Quotation | None = None
    tail: str = ""
    link: str | None = None  # our own

    def text(self) -> str:
        rest = " ".join(filter(None, (self.tail, self.link)))
        gap = "\n" if self.quotation and self.quotation.stands_apart else " "
        if gap == "\n" and RIGHT_TO_LEFT.search(rest):
            rest = LEFT_TO_RIGHT_MARK + rest
        return gap.join(filter(None, (self.lead, self.quotation and self.quotation.text(), rest)))

    def html(self) -> str:
        link = self.link and f'<a href="{escape(self.link)}">{escape(self.link)}</a>'
        parts = (escape(self.lead), self.quotation and self.quotation.html(), escape(self.tail), link)
        return f'<div style="margin-bottom: 1em">{" ".join(filter(None, parts))}</div>'
