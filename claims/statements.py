"""A sentence taken apart: its words, names, figures and dates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ..schemas import Quantity
from ..text.names import Name, NameFinder
from ..text.quantities import QuantityFinder
from ..text.words import terms

_NEGATION = re.compile(
    r"n['’]t\b|\b(?:not|no(?!\.? ?\d)|never|none|nobody|nothing|neither|cannot)\b", re.IGNORECASE
)
_CLAUSE_BREAK = re.compile(r",? (?:and|so) |[.!] ", re.IGNORECASE)
# Countries that go by initials as often as by name. "US" and "us" differ only in case.
_SHORT_NAMES = {
    r"\bU\.?S\.?A?\b\.?|\b(?i:United States(?: of America)?|America(?:ns?)?)\b": "Usamerica",
    r"\bU\.?K\b\.?|\b(?i:United Kingdom|(?:Great )?Britain|British)\b": "Ukbritain",
    r"\bE\.?U\b\.?|\b(?i:European Union)\b": "Eunion",
    r"\bU\.?N\b\.?|\b(?i:United Nations)\b": "Unations",
    r"\bWHO\b|\b(?i:World Health Organi[sz]ation)\b": "Whorg",
}
_ALIASES = [(re.compile(pattern), word) for pattern, word in _SHORT_NAMES.items()]
_SHARED_PREFIX = 5  # "Canada" and "Canadian", but not "Austria" and "Australia"
_NAME_ENDINGS = ("n", "an", "ian", "ese", "es", "i", "ish")
_TITLES = frozenset(
    terms("president senator sen rep governor gov mr mrs ms dr minister prime sir st mount user")
)


def words_of(text: str) -> frozenset[str]:
    return frozenset(_terms(text))


def _terms(text: str) -> list[str]:
    for pattern, word in _ALIASES:
        text = pattern.sub(f" {word} ", text)
    return terms(text)


def is_named_in(name: Name, words: frozenset[str], names: Sequence[Name] = ()) -> bool:
    """A name must be there whole. A person may go by a surname, unless one of `names` is a relative."""
    parts = _parts(name)
    if all(_among(part, words) for part in parts):
        return True
    if name.kind != "person" or not _among(parts[-1], words):
        return False
    namesakes = [others for others in map(_parts, names) if others[-1:] == parts[-1:]]
    given = {part[:3] for part in parts[:-1]} or {parts[0][:3]}
    return not any(len(others) > 1 and given.isdisjoint(o[:3] for o in others[:-1]) for others in namesakes)


def goes_by_first_name(name: Name, other: "Statement") -> bool:
    """As "Hillary" does for "Hillary Clinton", and "Hillary Duff" does not."""
    parts = _parts(name)
    if name.kind != "person" or len(parts) < 2 or parts[0] not in other.words:
        return False
    first = next(word for word in name.text.split() if parts[0] in _terms(word))
    return not re.search(rf"\b{re.escape(first)} [A-Z][a-z]", other.text)


def _parts(name: Name) -> list[str]:
    return [part for part in _terms(name.text) if part not in _TITLES]


def _among(part: str, words: frozenset[str]) -> bool:
    return part in words or any(
        _is_adjective_of(word, part) or _is_adjective_of(part, word) for word in words
    )


def _is_adjective_of(adjective: str, place: str) -> bool:
    roots = {place, place.rstrip("aeiy")}
    return len(place) >= _SHARED_PREFIX and any(
        adjective == root + end for root in roots for end in _NAME_ENDINGS
    )


@dataclass(frozen=True)
class Statement:
    text: str
    said_on: date | None
    words: frozenset[str]
    names: tuple[Name, ...]
    quantities: tuple[Quantity, ...]

    @property
    def dates(self) -> list[Quantity]:
        return [quantity for quantity in self.quantities if quantity.kind == "date"]

    @property
    def figures(self) -> list[Quantity]:
        numbers = [q for q in self.quantities if q.kind not in ("date", "time") and q.value is not None]
        return [number for number in numbers if number.text.lower() != "one"]  # as often an article

    @property
    def is_negated(self) -> bool:
        return bool(_NEGATION.search(self.text))

    def negates(self, other: "Statement") -> bool:
        """Whether one is negated and the other is not, leaving aside clauses about something else."""
        clauses = [clause for clause in _CLAUSE_BREAK.split(self.text) if words_of(clause) & other.words]
        return any(map(_NEGATION.search, clauses)) != other.is_negated

    def names_missing_from(self, other: "Statement", around: frozenset[str] = frozenset()) -> list[Name]:
        return [name for name in self.names if not is_named_in(name, other.words | around, other.names)]


class StatementReader:
    def __init__(self, quantities: QuantityFinder, names: NameFinder) -> None:
        self._quantities = quantities
        self._names = names

    def read(
        self, dated_texts: Sequence[tuple[str, date | None]], *, with_names: bool = True
    ) -> list[Statement]:
        distinct = list(dict.fromkeys(dated_texts))
        texts = [text for text, _ in distinct]
        quantities = self._quantities.find(texts, [day for _, day in distinct])
        all_names = self._names.find(texts) if with_names else [()] * len(texts)
        statements = {
            (text, day): Statement(text, day, words_of(text), names, found)
            for (text, day), names, found in zip(distinct, all_names, quantities, strict=True)
        }
        return [statements[dated_text] for dated_text in dated_texts]


def day_of(iso_date: str | None) -> date | None:
    """An evidence date, which may give only a year or a month, as a day within it."""
    if not iso_date:
        return None
    try:
        return date.fromisoformat(iso_date[:10] + "-07-15"[len(iso_date[:10]) - 4 :])
    except ValueError:
        return None
