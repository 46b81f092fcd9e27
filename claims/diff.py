"""How a sentence and a checked claim agree and differ in figures, periods, places and names.

Only two stated things can differ. What one side leaves out is for the matcher to weigh. Names other than
those of countries are compared in English only, since each language spells them in its own way.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from ..schemas import Quantity
from ..schemas.matches import Aspect, Comparison
from ..text.folding import folded
from ..text.languages import ENGLISH
from ..text.names import Name
from .countries import countries_in, may_speak_of
from .figures import STALE_DAYS, allows, are_comparable, are_the_same, is_placed, listed, overlaps
from .naming import country_of, is_named_in
from .statements import Statement, words_of

_FIRST_PERSON = re.compile(r"(?<!War )\bI\b|\b[Mm]y\b")
# What fact-checkers write where a claim has no one author.
_NOBODY_IN_PARTICULAR = re.compile(
    r"viral|posts?\b|blog|e-?mail|social media|users|tweets|multiple|various", re.I
)
_PER = re.compile(
    r"\b(?:(?:per|each|every|an?) (minute|hour|day|week|month|year)|(hour|dai|week|month|year|annual)ly)\b",
    re.IGNORECASE,
)
_SPANS = frozenset({"minute", "hour", "day", "week", "month", "year"})
_SOMEONE = re.compile(r"\b(?:he|she|you)\b|@user", re.IGNORECASE)  # who may be the person that is not named
_NEAR_ITS_BOUND = 0.2
_YEAR = re.compile(r"\b\d{4}(?!\d)")


@dataclass(frozen=True)
class Sides:
    said: Statement
    post: Statement  # the sentence in its context
    checked: Statement
    is_passing: Callable[[], bool]  # whether the checked claim's truth can change; dear to ask
    speaker: str | None = None
    claimant: str | None = None
    post_words: frozenset[str] = frozenset()  # more that the post gives: its speaker, place and parent
    check_words: frozenset[str] = frozenset()  # more that the check gives: its title, summary and claimant

    @property
    def are_english(self) -> bool:
        return self.said.lang == self.checked.lang == ENGLISH

    @property
    def added_figures(self) -> list[Quantity]:
        return self.without(self.said.figures, self.checked.figures)

    def without(self, figures: Sequence[Quantity], others: Sequence[Quantity]) -> list[Quantity]:
        left = [figure for figure in figures if not any(_are_one(figure, other) for other in others)]
        if self.are_english:
            return left
        return [figure for figure in left if not any(_are_one_read_two_ways(figure, each) for each in others)]

    @property
    def adds_figures(self) -> bool:
        """Or a year that is neither the checked claim's nor that of its check."""
        known = f"{self.checked.text} {self.checked.said_on or ''}"
        years = {year for each in self.said.dates for year in _years(each.text)}
        return bool(self.added_figures or years - _years(known) - self.check_words)


def diff(sides: Sides) -> list[Comparison]:
    """One comparison for each aspect that either text has."""
    found: dict[Aspect, Comparison] = {}
    for compare in (_figures, _periods, _names if sides.are_english else _countries, _claimant):
        for comparison in compare(sides):
            earlier = found.get(comparison.aspect)
            if earlier is None or (earlier.agrees and not comparison.agrees):
                found[comparison.aspect] = comparison
    return list(found.values())


def agrees(aspect: Aspect, detail: str) -> Comparison:
    return Comparison(aspect=aspect, agrees=True, detail=detail)


def differs(aspect: Aspect, detail: str) -> Comparison:
    return Comparison(aspect=aspect, agrees=False, detail=detail)


def _figures(sides: Sides) -> Iterator[Comparison]:
    checked = sides.checked
    ours = sides.added_figures
    unsaid = sides.without(checked.figures, sides.said.figures)
    if rivals := [figure for figure in unsaid if any(are_comparable(figure, own) for own in ours)]:
        own = [each for each in ours if any(are_comparable(each, rival) for rival in rivals)]
        yield differs("figure", f"the checked claim has {listed(rivals)} where the post has {listed(own)}")
    elif (
        checked.figures
        and (per := _per(checked))
        and (own_per := _per(sides.said))
        and per.isdisjoint(own_per)
    ):
        yield differs(
            "figure", f"the checked claim counts by the {min(per)} and the post by the {min(own_per)}"
        )
    elif lacking := sides.without(unsaid, sides.post.figures):
        yield agrees("figure", f"the post leaves out {listed(lacking)}")
    elif checked.figures:
        yield agrees("figure", f"both have {listed(checked.figures)}")
    elif ours:
        yield agrees("figure", f"the post adds {listed(ours)}, where the checked claim has no figure")


def _are_one(first: Quantity, second: Quantity) -> bool:
    """Or one is the other, rounded. For inheriting a rating "over 40%" is not "90%", though it allows it."""
    is_near = all(each.bound in (None, "about", "nearly") for each in (first, second)) or math.isclose(
        first.value or 0, second.value or 0, rel_tol=_NEAR_ITS_BOUND
    )
    return are_the_same(first, second) or (is_near and (allows(first, second) or allows(second, first)))


def _are_one_read_two_ways(first: Quantity, second: Quantity) -> bool:
    """A glossary lacks some units, and cannot tell the range "3 to 5" from the move "from 3 to 5"."""
    read_alike = first.kind == second.kind and (first.upper is None) == (second.upper is None)
    return not read_alike and bool({first.value, first.upper} & {second.value, second.upper} - {None})


def _years(text: str) -> set[str]:
    return {folded(year) for year in _YEAR.findall(text)}  # in any script's digits


def _per(statement: Statement) -> set[str]:
    if statement.lang != ENGLISH:
        return {figure.per for figure in statement.figures if figure.per in _SPANS}
    spans = ["".join(found).lower() for found in _PER.findall(statement.text)]
    return {{"dai": "day", "annual": "year"}.get(span, span) for span in spans}


def _periods(sides: Sides) -> Iterator[Comparison]:
    said, checked = sides.said, sides.checked
    ours, theirs = ([each for each in side.dates if is_placed(each)] for side in (said, checked))
    if ours and theirs:
        unmatched = [each for each in ours if not any(_could_be_one(each, other) for other in theirs)]
        if unmatched and not all(any(_could_be_one(own, other) for own in ours) for other in theirs):
            yield differs(
                "period", f"the checked claim is about {listed(theirs)} and the post {listed(unmatched)}"
            )
        else:
            yield agrees("period", f"both are about {listed(theirs)}")
        return
    then = checked.said_on
    gaps = [_days_from(then, each) for each in ours] if then else []
    if then and not ours and said.said_on:
        gaps = [abs((said.said_on - then).days)]
    if then and gaps and min(gaps) > STALE_DAYS and sides.is_passing():
        yield differs("period", f"the checked claim is about how things stood in {then.year}")
    elif theirs:
        yield agrees("period", f"the checked claim is about {listed(theirs)}, and the post gives no date")


def _could_be_one(own: Quantity, other: Quantity) -> bool:
    years, other_years = (_years(each.text) for each in (own, other))
    return not (other_years and years - other_years) and overlaps(own, other)  # another span may overlap


def _days_from(day: date, stated: Quantity) -> int:
    start, end = (stated.period.start, stated.period.end) if stated.period else (None, None)
    return max(((start or day) - day).days, (day - (end or day)).days, 0)


def _names(sides: Sides) -> Iterator[Comparison]:
    absent = sides.checked.names_missing_from(sides.post, sides.post_words)
    added = sides.said.names_missing_from(sides.checked, sides.check_words)
    for theirs in absent:
        for ours in added:
            if _are_rivals(theirs, ours, sides):
                yield differs(
                    _aspect(theirs), f"the checked claim is about {theirs.text} and the post {ours.text}"
                )
    for name in sides.checked.names:
        if name not in absent:
            yield agrees(_aspect(name), f"both name {name.text}")


def _countries(sides: Sides) -> Iterator[Comparison]:
    theirs, ours = countries_in(sides.checked), countries_in(sides.said)
    absent = [name for code, name in theirs.items() if not may_speak_of(code, sides.post, sides.post_words)]
    added = [name for code, name in ours.items() if not may_speak_of(code, sides.checked, sides.check_words)]
    if absent and added:
        yield differs("place", f"the checked claim is about {absent[0]} and the post {added[0]}")
    elif shared := [name for code, name in theirs.items() if code in ours]:
        yield agrees("place", f"both name {shared[0]}")


def _are_rivals(theirs: Name, ours: Name, sides: Sides) -> bool:
    """One stands in the other's place. A town may lie in a country, so those two do not conflict."""
    if _neighbours(theirs, sides.checked) & _neighbours(ours, sides.said):
        return True
    if theirs.kind == ours.kind == "place":
        return bool(country_of(theirs)) == bool(country_of(ours))
    return theirs.kind == ours.kind == "person" and not _SOMEONE.search(sides.said.text[: ours.start])


def _neighbours(name: Name, statement: Statement) -> set[tuple[str, ...]]:
    """The two words on each side of a name."""
    before = re.findall(r"\w+", statement.text[: name.start].lower())[-2:]
    after = re.findall(r"\w+", statement.text[name.start + len(name.text) :].lower())[:2]
    return {(side, *words) for side, words in (("before", before), ("after", after)) if len(words) == 2}


def _aspect(name: Name) -> Aspect:
    return "place" if name.kind == "place" else "subject"


def _claimant(sides: Sides) -> Iterator[Comparison]:
    """The first person, or a changing figure with no place, means something else from another speaker."""
    claimant = sides.claimant
    if not claimant or _NOBODY_IN_PARTICULAR.search(claimant):
        return
    name = Name(claimant, "person", 0)
    if is_named_in(name, words_of(sides.speaker or "")):
        yield agrees("claimant", f"both were said by {claimant}")
    elif is_named_in(name, words_of(sides.said.text)):
        yield agrees("claimant", f"the post is about {claimant}, who made the checked claim")
    elif _depends_on_its_speaker(sides):
        yield differs("claimant", f"what the checked claim means depends on its speaker, {claimant}")
    else:
        yield agrees("claimant", f"the checked claim was {claimant}'s, and means the same from anyone")


def _depends_on_its_speaker(sides: Sides) -> bool:
    checked, post = sides.checked, sides.post
    if checked.lang == ENGLISH:
        is_personal = _FIRST_PERSON.search(checked.text) and (
            post.lang != ENGLISH or _FIRST_PERSON.search(post.text)
        )
        return bool(is_personal) or (not checked.names and sides.is_passing())
    # The claimant may be that language's "social media", so only a speaker who is plainly another counts.
    speaker, claimant = folded(sides.speaker or ""), folded(sides.claimant or "")
    is_another = bool(speaker) and speaker.isascii() == claimant.isascii()
    return is_another and not countries_in(checked) and sides.is_passing()
