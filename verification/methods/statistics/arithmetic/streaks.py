"""Checks that a measure stayed on one side of a figure, or kept moving one way, for some time."""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise

from .....evidence.statistics.periods import spoken
from .....evidence.statistics.places import place_name
from ..assertions import Level, Streak
from ..measures import Measure
from ..parsing.times import years_said
from .levels import level_fit
from .timeline import Row, Timeline
from .tolerance import Fit, Outcome, settled, spread

_CELLS_SHOWN = 24


def check_streak(streak: Streak, measure: Measure, today: date | None) -> Outcome | None:
    timeline = Timeline(measure, streak.place)
    ends = [each for each in timeline.at(streak.when, today) if len(each.rows) == 1]
    if streak.is_over and today:
        ends = [timeline.exact(row) for row in timeline.rows if row.end < today]
    if not ends or (streak.figure and measure.derivation == "compounded"):
        return None
    rows = [row for row in timeline.like(ends[0].rows[0]) if row.end <= max(each.end for each in ends)]
    in_months = streak.length is not None and streak.length.unit in ("month", "quarter")
    fits = _fits(streak, timeline, rows)
    if None in fits or (in_months and rows[-1].days > 300):
        return None
    numbers = {row: number for number, row in enumerate(rows)}
    stops = [(numbers[each.rows[0]] + 1, each) for each in ends if each.rows[0] in numbers]
    if streak.is_over:  # at its longest, and of equals the latest
        lengths = [0]
        for found in fits:
            lengths.append(lengths[-1] + 1 if found == "agrees" else 0)
        stops = [max(stops, key=lambda stop: (lengths[stop[0]], stop[0]))]
    outcomes = []
    for stop, end in stops:
        run = _run(rows[:stop], fits, lambda found: found == "agrees")
        longest = _run(rows[:stop], fits, lambda found: found != "far")
        needed, refuting = _years_claimed(streak, rows[stop - 1])
        found = "close"
        if run and _years(run) >= needed and end.can_support:
            found = "agrees"
        elif _years(longest) < refuting and _is_broken(rows[:stop], longest) and end.is_bounded:
            found = "far"
        if end.can_support or found == "close":
            outcomes.append(_outcome(found, streak, timeline, rows[:stop], run))
    return settled(outcomes)


def _fits(streak: Streak, timeline: Timeline, rows: Sequence[Row]) -> list[Fit | None]:
    measure = timeline.measure
    if streak.figure:
        level = Level(streak.place, streak.when, streak.figure)
        return [level_fit(level, measure, timeline.exact(row)) for row in rows]
    fits: list[Fit | None] = ["close"]
    for last, row in pairwise(rows):
        move = streak.sense * (row.value - last.value)
        revision = spread(measure, row.value) * (0.3 if measure.unit.kind == "percent" else 0.03)
        fits.append("agrees" if move > 0 else "far" if move < -revision else "close")
    return fits


def _run(
    rows: Sequence[Row], fits: Sequence[Fit | None], holds: Callable[[Fit | None], bool]
) -> Sequence[Row]:
    """The unbroken run that ends with the last row."""
    first = len(rows)
    while first and holds(fits[first - 1]):
        if first < len(rows) and (rows[first].start - rows[first - 1].end).days > 7:
            break
        first -= 1
    return rows[first:]


def _is_broken(rows: Sequence[Row], run: Sequence[Row]) -> bool:
    """By a figure, and not by the table's start or a gap in it."""
    return len(run) < len(rows) and (not run or (run[0].start - rows[-len(run) - 1].end).days <= 7)


def _years(run: Sequence[Row]) -> float:
    return ((run[-1].end - run[0].start).days + 1) / 365.25 if run else 0.0


def _years_claimed(streak: Streak, last: Row) -> tuple[float, float]:
    """How long the run must be to agree, and how short to refute."""
    if streak.length:
        needed, least = years_said(streak.length)
    else:
        needed = least = (last.end - (streak.since.end or last.end)).days / 365.25 if streak.since else 0.0
    return needed - 0.02, 0.9 * least - 0.1


def _outcome(
    found: Fit, streak: Streak, timeline: Timeline, rows: Sequence[Row], run: Sequence[Row]
) -> Outcome:
    show = timeline.measure.unit.show
    what = streak.figure.text if streak.figure else "rising" if streak.sense > 0 else "falling"
    steps = []
    if run:
        unit = (
            "year" if run[0].days > 300 else {1: "month", 3: "quarter"}.get(round(run[0].days / 30), "figure")
        )
        span = f"{spoken(run[0].period)} to {spoken(run[-1].period)}"
        steps.append(f"{what} from {span}, {len(run)} {unit}{'s' * (len(run) > 1)} in a row")
    if len(run) < len(rows):
        breaking = rows[-len(run) - 1]
        figure = "" if timeline.measure.derivation == "compounded" else f" ({show(breaking.value)})"
        steps.append(f"not {what} in {spoken(breaking.period)}{figure}")
    shown = rows[-len(run) - 1 :][-_CELLS_SHOWN:]
    cells = tuple(dict.fromkeys(cell for row in shown for cell in timeline.cells(timeline.exact(row))))
    working = ": ".join(filter(None, (place_name(streak.place), ", and ".join(steps))))
    return Outcome(found, working, cells, is_rough=rows[-1].days > 300)
