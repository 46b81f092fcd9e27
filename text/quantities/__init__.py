"""Finds the quantities in a text, and reads their values."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol

from ...schemas import Quantity, SetupError
from ..languages import ENGLISH

METHODS = ("default", "q2fc")


class QuantityFinder(Protocol):
    def find(
        self, texts: Sequence[str], dates: Sequence[date | None] | None = None
    ) -> list[tuple[Quantity, ...]]:
        """Each text's quantities, in order and without overlap. `dates` says when each text was written."""
        ...


def quantities_in(
    texts: Sequence[str], dates: Sequence[date | None], languages: Sequence[str], english: QuantityFinder
) -> list[tuple[Quantity, ...]]:
    """As `QuantityFinder.find`, for texts that are each in their own language."""
    places = [place for place, lang in enumerate(languages) if lang == ENGLISH]
    in_english = english.find([texts[n] for n in places], [dates[n] for n in places]) if places else []
    if len(places) == len(texts):
        return in_english
    from .glossed import read_glossed  # loads CLDR

    found = iter(in_english)
    return [
        next(found) if lang == ENGLISH else read_glossed(text, day, lang)
        for text, day, lang in zip(texts, dates, languages, strict=True)
    ]


def load_quantity_finder(method: str = "default") -> QuantityFinder:
    if method == "default":
        from .default import DefaultFinder

        return DefaultFinder()
    if method == "q2fc":
        from .q2fc import Q2FCFinder

        return Q2FCFinder()
    raise SetupError(f"Unknown quantities method {method!r}. Choose from: {', '.join(METHODS)}.")
