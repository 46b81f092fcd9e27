"""Cuts a statement into parts that each say one thing, and finds each part's place and time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from .....evidence.statistics.places import WORLD, is_group, known_places
from ..measures import Measure
from .clauses import Statement
from .context import Context, is_past, is_present, unsaid_place, unsaid_time
from .items import PREDICATES, Clause, Item, near
from .times import NOW, Times, When, is_window, times_of

_AT_HOME = ("we", "us", "ours", "our", "here")
_CONTRASTS = ("but", "while", "whereas", "yet", ";", ".", "!")
_BEFORE_A_FIGURE = ("PLAIN", "NEUTRAL", "RHETORIC", "MOMENT", "SPELL")


@dataclass(frozen=True)
class Part:
    items: list[Item]
    place: str | None  # none if there are several
    others: list[str]  # the places that it is compared with
    group: str | None  # that it is ranked in
    times: Times
    is_dated: bool  # in its own words
    is_doubtful: bool

    def having(self, *roles: str) -> list[Item]:
        return [item for item in self.items if item.has(*roles)]

    @property
    def has_amount(self) -> bool:
        return any(map(is_amount, self.items))

    @property
    def is_baseline(self) -> bool:
        return _is_baseline(self.items)


def is_amount(item: Item) -> bool:
    return item.has("FIGURE") and not item.is_ordinal


def parts_of(statement: Statement, measure: Measure, context: Context) -> list[Part]:
    runs = _runs([_with_windows(clause, measure) for clause in statement.core])
    places = [_places(run, context.place) for run in runs]
    named = next((subjects for subjects, _, _ in places if subjects), [])
    common, is_place_doubtful = (_only(named), False) if named else unsaid_place(statement, context)
    parts = []
    for run, (subjects, others, group) in zip(runs, places, strict=True):
        own = times_of(run, context.today)
        times, is_time_doubtful = _completed(own, run, runs, statement, context)
        is_doubtful = statement.is_doubtful or is_time_doubtful or (is_place_doubtful and not subjects)
        place = _only(subjects) if subjects else common
        parts.append(Part(run, place, others, group, times, own.at is not None, is_doubtful))
    return parts


def _only(places: Sequence[str]) -> str | None:
    return places[0] if len(places) == 1 else None


def _completed(
    own: Times, run: Clause, runs: Sequence[Clause], statement: Statement, context: Context
) -> tuple[Times, bool]:
    """A part's times, with the date that it shares with others; and whether that is a guess."""
    if own.at:
        is_long_ago = own.at.end and context.today and own.at.end.year < context.today.year - 1
        return own, bool(is_long_ago and any(item.has("NOW") for item in run) and not own.has_base)
    for other in runs:
        shared = None if _is_baseline(other) else times_of(other, context.today).at
        # In "it was 6% in 2021 and is now 4%", the tenses part the two.
        if shared and not (is_past(run) if shared == NOW else is_present(run) and is_past(other)):
            return replace(own, at=shared), False
    has_tense = is_present(run) or is_past(run)
    said = run if has_tense else [item for each in runs for item in each]
    unsaid, is_guess = unsaid_time(said, statement, context)
    return replace(own, at=unsaid.at, is_unplaced=own.is_unplaced or unsaid.is_unplaced), is_guess


def _is_baseline(run: Sequence[Item]) -> bool:
    """As in "from 5%" and "compared with 5%"."""
    at = next((number for number, item in enumerate(run) if item.has("FIGURE")), 0)
    leads = (item for item in reversed(run[:at]) if item.text == "from" or not item.has(*_BEFORE_A_FIGURE))
    lead = next(leads, None)
    return lead is not None and (lead.text == "from" or lead.roles == {"THAN"})


def _with_windows(clause: Clause, measure: Measure) -> Clause:
    counts_years = measure.unit.kind == "duration"
    return [
        replace(item, roles=item.roles & {"STREAK"} | {"WINDOW"})
        if is_window(clause, number, counts_years)
        else item
        for number, item in enumerate(clause)
    ]


def _runs(clauses: Sequence[Clause]) -> list[Clause]:
    """A clause that asserts nothing joins its neighbour."""
    runs: list[Clause] = []
    waiting: Clause = []
    for piece in (piece for clause in clauses for piece in _by_figure(clause)):
        is_bracketed = piece[0].text == "(" and bool(runs) and any(item.has("THAN") for item in runs[-1])
        if is_bracketed and not any(map(is_amount, runs[-1])):  # "higher than in Germany (3%)"
            runs[-1] += piece
        elif any(item.has(*PREDICATES) for item in piece):
            runs.append(waiting + piece)
            waiting = []
        elif runs and not waiting and not _opens_anew(piece):
            runs[-1] += piece
        else:
            waiting += piece
    if runs:
        runs[-1] += waiting
    return runs


def _opens_anew(piece: Clause) -> bool:
    return piece[0].text in _CONTRASTS or (
        piece[0].text == "and" and any(item.has("DATE", "NOW") for item in piece)
    )


def _by_figure(clause: Clause) -> Iterator[Clause]:
    start = last = 0
    for count, number in enumerate(n for n, item in enumerate(clause) if is_amount(item)):
        if count:
            between = range(last + 1, number)
            links = [n for n in between if clause[n].text in ("from", "to") or clause[n].has("THAN")]
            cut = links[-1] if links else number
            yield clause[start:cut]
            start = cut
        last = number
    yield clause[start:]


def _places(run: Clause, home: str) -> tuple[list[str], list[str], str | None]:
    """The subjects, the places that they are compared with, and the group that they are ranked in."""
    ranks = any(item.has("MOST", "LEAST", "RANKS", "ANY", "ANYWHERE") or item.is_ordinal for item in run)
    ranks = ranks and not any(item.has("EVER", "SPELL", "WINDOW") or item.text == "since" for item in run)
    subjects: list[str] = []
    others: list[str] = []
    groups: list[str] = []
    is_past_than = False
    for number, item in enumerate(run):
        if item.has("THAN"):
            following = (each for each in run[number + 1 :] if not each.has(*_BEFORE_A_FIGURE))
            is_past_than = not next(following, item).has("FIGURE")
        elif _is_factor(run, number, has_subject=bool(subjects)):
            is_past_than = True
        elif item.text == "," and others and not subjects:
            is_past_than = False  # "Compared with Spain, France has..."
        elif is_past_than and item.text in _AT_HOME and home and not ranks:
            others.append(home)
        elif item.place and ranks and is_group(item.place):
            groups.append(item.place)
        elif item.place:
            (others if is_past_than else subjects).append(item.place)
    narrower = [group for group in groups if group != WORLD]
    if len(set(groups)) > 1:  # "Europe has the highest in the world"
        subjects += narrower
    return list(dict.fromkeys(subjects)), list(dict.fromkeys(others)), next(iter(narrower or groups), None)


def _is_factor(run: Clause, number: int, *, has_subject: bool) -> bool:
    """As in "twice Spain's" and "a sixth of the US level", but not "doubled in Spain"."""
    item = run[number]
    if item.quantity is None or item.is_verb:
        return False
    if item.quantity.kind == "multiple":
        return not any(each.has("UP", "DOWN") for each in run[:number])
    is_share = (
        near(run, number + 1).text == "of"
        or near(run, number + 2).text == "size"
        or item.text.endswith("half")
    )
    has_subject |= run[-1].text in ("'s", "'")
    is_share &= not any("ofgdp" in each.terms for each in run)
    return has_subject and is_share and item.quantity.kind in ("fraction", "percent")


_WHEN_HIGH = {"unemployment": -1, "inflation": -1, "carbon": -1, "life expectancy": 1}  # better or worse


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
        return _WHEN_HIGH.get(self.measure.topic or "", 0) < 0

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
        return sense * _WHEN_HIGH.get(self.measure.topic or "", int(self.measure.is_growth))
