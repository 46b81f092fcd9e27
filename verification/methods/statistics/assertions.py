"""What a statement asserts of its measure."""

from dataclasses import dataclass

from ....evidence.statistics.places import WORLD, place_name
from ....schemas import Quantity
from .measures import Measure
from .parsing.times import When


@dataclass(frozen=True)
class Level:
    place: str
    when: When
    figure: Quantity
    sense: int = 0  # 1 if it rose to the figure or peaked at it, -1 if it fell to it
    is_average: bool = False
    is_headcount: bool = False  # said only of "people", who may be just some of them


@dataclass(frozen=True)
class Comparison:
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
    is_from_peak: bool = False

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
    length: Quantity | None  # with neither, ever
    is_moment: bool = False


@dataclass(frozen=True)
class Streak:
    place: str
    when: When
    figure: Quantity | None  # that it stayed at, above or below; with none, it moved by `sense` each time
    sense: int
    since: When | None
    length: Quantity | None
    is_over: bool = False  # said in the past tense, with no date


Assertion = Level | Comparison | Rank | Record | Streak


@dataclass(frozen=True)
class Proposition:
    """One thing that a sentence says, with each way to read it. None of them, if it was not understood."""

    at: int  # the token that says it
    readings: tuple[Assertion, ...]
    is_doubtful: bool = False  # then it cannot be refuted
    is_incidental: bool = False  # then it need not be supported


def restated(assertion: Assertion, measure: Measure, *, names_place: bool) -> str:
    """It holds none of the table's figures, and no date: those are not in question."""
    name, place = measure.name.in_full, place_name(assertion.place)
    subject = f"{name} in {place}" if names_place and place else name
    subject = subject[0].upper() + subject[1:]
    verb = "is" if assertion.when.start is None else "was"
    if isinstance(assertion, Level):
        return f"{subject} {verb} {assertion.figure.text}."
    if isinstance(assertion, Comparison):
        return f"{subject} {_comparison(assertion, verb)}."
    if isinstance(assertion, Streak):
        said = (
            f"was {assertion.figure.text}" if assertion.figure else "rose" if assertion.sense > 0 else "fell"
        )
        return f"{subject} {said}."
    extreme = "highest" if assertion.sense > 0 else "lowest"
    if not isinstance(assertion, Rank):
        return f"{subject} {verb} the {extreme} for some time."
    among = "" if assertion.position == 1 else "among "
    return f"{subject} {verb} {among}the {extreme} in {place_name(assertion.group or WORLD)}."


def _comparison(comparison: Comparison, verb: str) -> str:
    size = f"{comparison.figure.text} " if comparison.figure else ""
    if comparison.is_change:
        moved = "rose" if comparison.sense > 0 else "fell"
        return (
            moved
            if not comparison.figure or comparison.figure.kind == "multiple"
            else f"{moved} by {size.strip()}"
        )
    relation = {1: "higher than", -1: "lower than", 0: "that"}[comparison.sense]
    return f"{verb} {size}{relation} in {place_name(comparison.other_place)}"
