"""Cuts a statement into parts that each say one thing, and finds each part's place and time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ....evidence.statistics.places import WORLD, is_group
from .clauses import PREDICATES, Statement
from .item import Clause, Item, near
from .measures import Measure
from .setting import Setting, is_past, is_present, unsaid_place, unsaid_time
from .times import NOW, Times, is_window, times_of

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


def parts_of(statement: Statement, measure: Measure, setting: Setting) -> list[Part]:
    runs = _runs([_with_windows(clause, measure) for clause in statement.core])
    places = list(map(_places, runs))
    named = next((subjects for subjects, _, _ in places if subjects), [])
    common, is_place_doubtful = (_only(named), False) if named else unsaid_place(statement, setting)
    parts = []
    for run, (subjects, others, group) in zip(runs, places, strict=True):
        own = times_of(run, setting.today)
        times, is_time_doubtful = _completed(own, run, runs, statement, setting)
        is_doubtful = statement.is_doubtful or is_time_doubtful or (is_place_doubtful and not subjects)
        place = _only(subjects) if subjects else common
        parts.append(Part(run, place, others, group, times, own.at is not None, is_doubtful))
    return parts


def _only(places: Sequence[str]) -> str | None:
    return places[0] if len(places) == 1 else None


def _completed(
    own: Times, run: Clause, runs: Sequence[Clause], statement: Statement, setting: Setting
) -> tuple[Times, bool]:
    """A part's times, with the date that it shares with others; and whether that is a guess."""
    if own.at:
        is_long_ago = own.at.end and setting.today and own.at.end.year < setting.today.year - 1
        return own, bool(is_long_ago and any(item.has("NOW") for item in run) and not own.has_base)
    for other in runs:
        shared = None if _is_baseline(other) else times_of(other, setting.today).at
        # In "it was 6% in 2021 and is now 4%", the tenses part the two.
        if shared and not (is_past(run) if shared == NOW else is_present(run) and is_past(other)):
            return replace(own, at=shared), False
    has_tense = is_present(run) or is_past(run)
    said = run if has_tense else [item for each in runs for item in each]
    unsaid, is_guess = unsaid_time(said, statement, setting)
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
        replace(item, roles=frozenset({"WINDOW"})) if is_window(clause, number, counts_years) else item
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


def _places(run: Clause) -> tuple[list[str], list[str], str | None]:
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
    is_share = near(run, number + 1).text == "of" or item.text.endswith("half")
    return has_subject and is_share and item.quantity.kind in ("fraction", "percent")
