"""One part of a statement, with what it needs to know of the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ....evidence.statistics.places import known_places
from .item import Item
from .measures import Measure
from .parts import Part
from .times import NOW, When

_BAD_WHEN_HIGH = {"unemployment", "inflation", "carbon", "death", "homicide", "poverty", "debt", "crime"}
_GOOD_WHEN_HIGH = {"lifespan", "literacy", "wage", "growth"}


@dataclass(frozen=True)
class Scope:
    part: Part
    parts: Sequence[Part]
    measure: Measure
    today: date | None

    @property
    def place(self) -> str:
        return self.part.place or ""

    @property
    def is_local(self) -> bool:
        return self.place not in known_places()

    @property
    def when(self) -> When:
        return self.part.times.at or NOW

    @property
    def end(self) -> When:
        """When the statement's change ends."""
        return next(
            (each.times.at for each in self.parts if each.times.at and not each.is_baseline), self.when
        )

    @property
    def earlier_parts(self) -> Sequence[Part]:
        return self.parts[: self.parts.index(self.part)]

    @property
    def is_bad_when_high(self) -> bool:
        return bool(self.measure.naming.required & _BAD_WHEN_HIGH)

    @property
    def moves(self) -> list[Item]:
        return self.part.having("UP", "DOWN")

    @property
    def move(self) -> int:
        """0 if it is not said to move, or in two ways, as when growth slows."""
        senses = {self.sense(item) for item in self.moves}
        is_of_growth = len(self.moves) > 1 and bool(self.part.having("GROWTH"))
        return senses.pop() if len(senses) == 1 and not is_of_growth else 0

    def sense(self, item: Item) -> int:
        """1 for higher, -1 for lower, and 0 for "better" if there is no telling which that is."""
        sense = 1 if item.has("UP", "MORE", "MOST") else -1
        if not item.has("BETTER"):
            return sense
        return (
            -sense if self.is_bad_when_high else sense * bool(self.measure.naming.required & _GOOD_WHEN_HIGH)
        )
