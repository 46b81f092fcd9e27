"""Finds the quantities in a text, and reads their values."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol

from ...schemas import Quantity, SetupError

METHODS = ("default", "q2fc")


class QuantityFinder(Protocol):
    def find(
        self, texts: Sequence[str], dates: Sequence[date | None] | None = None
    ) -> list[tuple[Quantity, ...]]:
        """Each text's quantities, in order and without overlap. `dates` says when each text was written."""
        ...


def load_quantity_finder(method: str = "default") -> QuantityFinder:
    if method == "default":
        from .default import DefaultFinder

        return DefaultFinder()
    if method == "q2fc":
        from .q2fc import Q2FCFinder

        return Q2FCFinder()
    raise SetupError(f"Unknown quantities method {method!r}. Choose from: {', '.join(METHODS)}.")
