"""A sentence parsed once: its words, names, figures and dates."""

import re
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ..schemas import Quantity
from ..text.languages import ENGLISH
from ..text.names import Name, NameFinder
from ..text.quantities import QuantityFinder, quantities_in
from ..text.words import terms
from .naming import is_named_in

_REMEMBERED = 2_048
_NEGATION = re.compile(r"n['’]t\b|\b(?:not|no(?!\.? ?\d)|never|none|nobody|nothing|neither|cannot)\b", re.I)

DatedText = tuple[str, date | None]


def words_of(text: str, lang: str = ENGLISH) -> frozenset[str]:
    return frozenset(terms(text, lang))


@dataclass(frozen=True)
class Statement:
    text: str
    said_on: date | None
    words: frozenset[str]
    names: tuple[Name, ...]  # found in English only
    quantities: tuple[Quantity, ...]
    lang: str = ENGLISH

    @property
    def dates(self) -> list[Quantity]:
        return [quantity for quantity in self.quantities if quantity.kind == "date"]

    @property
    def figures(self) -> list[Quantity]:
        numbers = [q for q in self.quantities if q.kind not in ("date", "time") and q.value is not None]
        return [number for number in numbers if number.text.lower() != "one"]  # as often an article

    @property
    def is_negated(self) -> bool:
        """Arithmetic leaves such a sentence to the models: "not 40%" states no figure."""
        return bool(_NEGATION.search(self.text))

    def names_missing_from(self, other: "Statement", around: frozenset[str] = frozenset()) -> list[Name]:
        return [name for name in self.names if not is_named_in(name, other.words | around, other.names)]


class StatementReader:
    """Every method asks for the same claims, so the latest are remembered."""

    def __init__(self, quantities: QuantityFinder, names: NameFinder) -> None:
        self._quantities = quantities
        self._names = names
        self._recent: OrderedDict[tuple[DatedText, str], Statement] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, dated_texts: Sequence[DatedText], lang: str = ENGLISH) -> list[Statement]:
        with self._lock:
            known = {each: self._recent[each, lang] for each in dated_texts if (each, lang) in self._recent}
        if fresh := [each for each in dict.fromkeys(dated_texts) if each not in known]:
            texts = [text for text, _ in fresh]
            quantities = quantities_in(
                texts, [day for _, day in fresh], [lang] * len(fresh), self._quantities
            )
            named = self._names.find(texts) if lang == ENGLISH else [() for _ in texts]
            for (text, day), names, found in zip(fresh, named, quantities, strict=True):
                known[text, day] = Statement(text, day, words_of(text, lang), names, found, lang)
            with self._lock:
                self._recent.update({(each, lang): statement for each, statement in known.items()})
                while len(self._recent) > _REMEMBERED:
                    self._recent.popitem(last=False)
        return [known[each] for each in dated_texts]


def day_of(iso_date: str | None) -> date | None:
    """An evidence date, which may give only a year or a month, as a day within it."""
    if not iso_date:
        return None
    try:
        return date.fromisoformat(iso_date[:10] + "-07-15"[len(iso_date[:10]) - 4 :])
    except ValueError:
        return None
