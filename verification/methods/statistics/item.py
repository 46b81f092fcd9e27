"""A place, a date, a figure or a word of a sentence. The roles are those of roles.toml, and a few more."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....schemas import Quantity


@dataclass(frozen=True)
class Item:
    at: int  # its first token
    text: str  # in lower case
    roles: frozenset[str] = frozenset()
    terms: frozenset[str] = frozenset()
    place: str | None = None
    quantity: Quantity | None = None
    is_name: bool = False  # written with a capital that may mark one

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def is_ordinal(self) -> bool:
        return self.quantity is not None and self.quantity.kind == "ordinal"

    @property
    def is_verb(self) -> bool:
        """Of a multiple: "doubled" and "threefold", but not "twice" or "three times"."""
        return self.text.endswith(("ed", "fold", "ing", "les", "ves", "in half"))

    def plus(self, *roles: str) -> "Item":
        return replace(self, roles=self.roles.union(roles))


Clause = list[Item]
NOTHING = Item(-1, "", frozenset({"BREAK"}))


def near(items: Sequence[Item], number: int) -> Item:
    return items[number] if 0 <= number < len(items) else NOTHING


def before(items: Sequence[Item], number: int) -> Item:
    """The item before, articles aside."""
    number -= 1
    while near(items, number).text in ("the", "a", "an", "its", "just", "only"):
        number -= 1
    return near(items, number)
