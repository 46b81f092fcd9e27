"""What a statement asserts of its measure."""

from dataclasses import dataclass

from ....schemas import Quantity
from .times import When


@dataclass(frozen=True)
class Level:
    place: str
    when: When
    figure: Quantity
    sense: int = 0  # 1 if it rose to the figure or peaked at it, -1 if it fell to it
    is_average: bool = False
    is_headcount: bool = False  # said only of "people", who may be just some of them
    since: When | None = None  # from when it has been so


@dataclass(frozen=True)
class Gap:
    """A change if the places are the same, and otherwise a comparison."""

    place: str
    when: When
    other_place: str
    base: When | None  # with none, `years_back` from each figure, or else the period before it
    years_back: float | None
    sense: int  # 1 for more, -1 for less; 0 if the figure is the one as a share of the other
    figure: Quantity | None
    is_nominal: bool = False
    is_overtaking: bool = False

    @property
    def is_change(self) -> bool:
        return self.place == self.other_place


@dataclass(frozen=True)
class Rank:
    place: str
    when: When
    group: str | None
    sense: int  # 1 from the top
    position: int | None  # none for "one of the highest"
    is_within: bool = False  # "in the top ten"


@dataclass(frozen=True)
class Record:
    place: str
    when: When
    sense: int
    since: When | None
    years: float | None  # with neither, ever
    is_moment: bool = False


Assertion = Level | Gap | Rank | Record


@dataclass(frozen=True)
class Proposition:
    """One thing that a sentence says, with each way to take it. None of them, if it was not understood."""

    at: int  # the token that says it
    ways: tuple[Assertion, ...]
    is_doubtful: bool = False  # then it cannot be refuted
    is_incidental: bool = False  # then it need not be supported
