"""Takes a claim apart: each quantity with the clause that it stands in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....claims.statements import Statement, words_of
from ....schemas import Quantity
from ....text.names import Name

MOST_PARTS = 6
_BREAK = re.compile(
    r";|,? (?:and|but|while|whereas|then|before|after|although|though|which|who|where)(?= )"
    r"|,(?= (?:the|it|he|she) )"
)
_NEW_TIME = re.compile(r";|\b(?:but|then|later|before|after|which|who)\b")
_SUBORDINATE = re.compile(r"\b(?:that|which|who|whose|where|when|if|while|before|after)\b")
_MAIN_CLAUSE = re.compile(r"(?:;|, but) $")
_REST_OF_NAME = re.compile(r"(?: [A-Z][\w'’-]*)+")
_SHORT_CLAIM = 9  # content words; such a claim is one clause
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class Part:
    """`clause` can be read alone, and `quantity` has its place there."""

    quantity: Quantity
    clause: Statement
    is_ambiguous: bool = False  # the clause was cut from words that may change what it is about

    def with_answer(self, words: str) -> str:
        return self.clause.text[: self.quantity.start] + words + self.clause.text[self.quantity.end :]


def askable(said: Statement, titles: Sequence[str] = ()) -> list[Quantity]:
    """Those with a value to ask for. The 2 of "Despicable Me 2" is a part of a name."""
    return [
        quantity
        for quantity in said.quantities
        if (quantity in said.figures or quantity.kind == "date")
        and not _is_in_a_title(quantity, said, titles)
    ]


def parts_of(said: Statement, quantities: Sequence[Quantity]) -> list[Part]:
    return [_part(said, quantity) for quantity in quantities[:MOST_PARTS]]


def _is_in_a_title(quantity: Quantity, said: Statement, titles: Sequence[str]) -> bool:
    before = re.search(r"(?:[A-Z]\S* \(?|\()$", said.text[: quantity.start])
    after = re.match(r" [A-Z]\w+", said.text[quantity.end :])
    phrases = [before and before[0] + quantity.text, after and quantity.text + after[0]]
    return any(phrase and phrase in title for phrase in phrases for title in titles if title[-1:] != "?")


def _part(said: Statement, quantity: Quantity) -> Part:
    start, end = _clause_around(said, quantity)
    if (start, end) == (0, len(said.text)):
        return Part(quantity, said)
    subject = said.names[0] if said.names and said.names[0].start < start else None
    if subject and (rest := _REST_OF_NAME.match(said.text, subject.start + len(subject.text), start)):
        subject = subject._replace(text=subject.text + rest[0])
    lead = f"{subject.text}: " if subject else ""
    shift = len(lead) - start
    text = f"{lead}{said.text[start:end].rstrip(' ,.')}."

    def moved(each: Quantity) -> Quantity:
        return each.model_copy(update={"start": each.start + shift, "end": each.end + shift})

    names = [name._replace(start=name.start + shift) for name in said.names if start <= name.start < end]
    clause = replace(
        said,
        text=text,
        words=words_of(text),
        names=(subject._replace(start=0), *names) if subject else tuple(names),
        quantities=tuple(moved(each) for each in said.quantities if start <= each.start < end),
    )
    return Part(moved(quantity), clause, start > 0 and not _keeps_its_subject(said, subject, start))


def _keeps_its_subject(said: Statement, subject: Name | None, start: int) -> bool:
    """In "Acme was bought by Zenith, which was founded in 1916", the date is not Acme's."""
    if not subject or said.text[: subject.start] not in ("", "The ") or subject.text.endswith(("'s", "'")):
        return False
    end = subject.start + len(subject.text)
    others = [name for name in said.names if end <= name.start < start and name.kind != "place"]
    before = said.text[end:start]
    is_own_clause = bool(_MAIN_CLAUSE.search(before)) or not _SUBORDINATE.search(before)
    return is_own_clause and not others and not before.startswith("'") and not said.is_negated


def _clause_around(said: Statement, quantity: Quantity) -> tuple[int, int]:
    """It keeps the date that a figure is about: without it, any year's figure would answer."""
    text = said.text
    if len(said.words) <= _SHORT_CLAIM:
        return 0, len(text)
    period = quantity.period and quantity.kind != "date" and quantity.period.text
    dates = [date for date in said.dates if date.text == period]
    kept = [quantity, *(date for date in dates if not _NEW_TIME.search(text, quantity.end, date.start))]
    first, last = min(each.start for each in kept), max(each.end for each in kept)
    whole = [(q.start, q.end) for q in said.quantities] + [
        (n.start, n.start + len(n.text)) for n in said.names
    ]
    breaks = [cut for cut in _BREAK.finditer(text) if not any(a <= cut.start() < b for a, b in whole)]
    starts = [0, *(cut.end() + 1 for cut in breaks if cut.end() < first)]
    ends = [len(text), *(cut.start() for cut in reversed(breaks) if cut.start() >= last)]
    own = words_of(quantity.text)
    while len(words_of(text[starts[-1] : ends[-1]]) - own) < _FEWEST_WORDS and len(starts) + len(ends) > 2:
        (starts if len(starts) > 1 else ends).pop()
    return starts[-1], ends[-1]
