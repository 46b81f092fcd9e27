"""Sets a claim's figures and dates against a passage's, as numbers."""

from typing import NamedTuple

from ....claims.figures import (
    STALE_DAYS,
    allows,
    are_comparable,
    could_both_hold,
    in_unit_of,
    listed,
    overlaps,
)
from ....claims.statements import Statement, words_of
from ....schemas import Quantity
from ....text.clauses import parse
from ....text.sentences import split_sentences

_CHANGING = ("percent", "percentage_points", "fraction", "count", "money", "ordinal")


class Counterpart(NamedTuple):
    """A quantity of the passage that may be of the same thing as one of the claim."""

    stated: Quantity
    given: Quantity

    @property
    def agrees(self) -> bool:
        if self.stated.kind == "date":
            return overlaps(self.stated, self.given)
        return allows(self.stated, in_unit_of(self.stated, self.given))

    @property
    def differs(self) -> bool:
        """Between agreeing and differing lies a loose rounding, which is neither true nor false."""
        if self.stated.kind == "date":
            return not self.agrees
        return not could_both_hold(self.stated, in_unit_of(self.stated, self.given))

    @property
    def is_repeated(self) -> bool:
        """The very same number, so that there is nothing to work out."""
        stated, given = ((each.value, each.upper, each.unit, each.period) for each in self)
        return stated == given if self.stated.kind == "date" else stated[:3] == given[:3]

    def put_in(self, claim: str) -> str:
        return claim[: self.stated.start] + self.given.text + claim[self.stated.end :]


def counterparts(stated: Quantity, said: Statement, passage: Statement) -> list[Counterpart]:
    """Those whose surroundings are most like the claim come first."""
    if stated.kind == "date":
        others = passage.dates
    else:
        others = [each for each in passage.figures if are_comparable(stated, in_unit_of(stated, each))]
    others.sort(key=lambda each: -len(words_of(_sentence_of(each, passage)) & said.words))
    return [Counterpart(stated, each) for each in others]


def agreeing(said: Statement, passage: Statement) -> list[Counterpart]:
    """One for each of the claim's figures that the passage has."""
    found = (next((c for c in counterparts(f, said, passage) if c.agrees), None) for f in said.figures)
    return [each for each in found if each]


def against_support(said: Statement, passage: Statement) -> str | None:
    """A conflict that the judge has overlooked, if there is one."""
    if said.is_negated:
        return None
    for stated in (*said.figures, *said.dates):
        others = counterparts(stated, said, passage)
        if others and not any(each.agrees for each in others):
            return f"it gives {listed([each.given for each in others])}, not {stated.text}"
        if not others and stated.kind in ("percent", "money") and not _is_written_in(stated, passage):
            return f"it has no figure to set against {stated.text}"
        if said.said_on and others and stated.kind != "date" and not parse(said.text).is_past:
            reasons = [other_time(each, said, passage) for each in others if each.agrees]
            if all(reasons):
                return reasons[0]
    theirs = {name.kind for name in passage.names_missing_from(said)} - {"other"}
    ours = (name for name in said.names_missing_from(passage) if name.kind in theirs)
    return next((f"it does not mention {name.text}" for name in ours), None)


def other_time(counterpart: Counterpart, said: Statement, passage: Statement) -> str | None:
    """A figure that changes says nothing of an undated claim, unless it is recent."""
    stated, given = counterpart
    if said.dates or (stated.kind not in _CHANGING and not stated.direction):
        return None
    sentence = _sentence_of(given, passage)
    periods = [given.period] if given.period else [d.period for d in passage.dates if d.text in sentence]
    ends = [day for period in periods if period and (day := period.end or period.start)]
    as_of = max(ends, default=None if parse(said.text).is_past else passage.said_on)
    if as_of and (not said.said_on or abs((said.said_on - as_of).days) > STALE_DAYS):
        return f"it is about {as_of.year}, and the claim may not be"
    return None


def other_place(given: Quantity, said: Statement, passage: Statement, place: str | None) -> str | None:
    """A figure that names no place is not refuted by one that does, unless the post is from there."""
    if said.names or len(passage.names_missing_from(said, words_of(place or ""))) < len(passage.names):
        return None
    sentence = _sentence_of(given, passage)
    places = (name.text for name in passage.names if name.kind == "place" and name.text in sentence)
    return next((f"it is about {name}, and the claim may not be" for name in places), None)


def _is_written_in(stated: Quantity, passage: Statement) -> bool:
    """A table may give the unit in a heading, and the bare number in the cell."""
    bare = (each.model_copy(update={"kind": stated.kind, "unit": None}) for each in passage.figures)
    return any(allows(stated, each) for each in bare)


def _sentence_of(quantity: Quantity, passage: Statement) -> str:
    spans = split_sentences(passage.text)
    return next((passage.text[start:end] for start, end in spans if quantity.start < end), passage.text)
