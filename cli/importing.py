"""An import's progress, problems and summary in the terminal. `add`, `fetch` and `demo` share them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from ..evidence.adding import Observer, Tally, add_path
from ..evidence.importers import Choices, Problem, files_under
from ..files.source import display_name
from ..streams.resources import Resources
from .options import EXIT_COULD_NOT_RUN, EXIT_REJECTED
from .progress import Bar, progress_bar
from .terminal import counted, note, safe

_CAVEATS_SHOWN = 10


class Shown(Observer):
    def __init__(self, bar: Bar) -> None:
        self._bar = bar

    def status(self, text: str) -> None:
        self._bar.say(safe(text))

    def problem(self, problem: Problem, tally: Tally) -> None:
        if problem.rejected or tally.caveats <= _CAVEATS_SHOWN:
            note(f"{'Rejected' if problem.rejected else 'Note'} {safe(problem.where)}: {safe(problem.cause)}")

    def reader(self) -> Callable[[int], None]:
        return self._bar.reader()

    def loading_models(self) -> AbstractContextManager[None]:
        return self._bar.paused()


def import_paths(
    resources: Resources, paths: Sequence[Path], name: str | None = None, choices: Choices | None = None
) -> int:
    """Each path becomes a collection or, with `name`, all of them become one. Returns the exit code."""
    tallies = []
    for group in [paths] if name else [[path] for path in paths]:
        with progress_bar([file for path in group for file in files_under(path)[0]]) as bar:
            tallies.append(add_path(resources, group, name=name, choices=choices, observer=Shown(bar)))
        summarise(tallies[-1], name or display_name(group[0]))
    return exit_code(tallies)


def exit_code(tallies: Sequence[Tally]) -> int:
    if not any(tally.rejected for tally in tallies):
        return 0
    return EXIT_REJECTED if any(tally.read for tally in tallies) else EXIT_COULD_NOT_RUN


def summarise(tally: Tally, shown_name: str) -> None:
    if not tally.read:
        return
    read = [f"{tally.series:,} series of {counted(tally.figures, 'figure')}"] if tally.series else []
    if tally.passages or tally.fact_checks:
        read.append(f"{counted(tally.passages, 'document')} and {counted(tally.fact_checks, 'fact-check')}")
    note(
        f"{safe(shown_name)}: {', '.join(read)}"
        f" ({tally.added:,} new, {tally.replaced:,} updated, {tally.unchanged:,} already there"
        + (f"; {tally.rejected:,} rejected)" if tally.rejected else ")")
    )
    if tally.caveats > _CAVEATS_SHOWN:
        note(f"  Only the first {_CAVEATS_SHOWN} of {tally.caveats:,} notes are shown.")
    if tally.undecided:
        common = tally.undecided_ratings.most_common(5)
        examples = ", ".join(f"“{safe(rating)[:40]}” {count:,}" for rating, count in common)
        note(f"  Ratings that decide nothing: {tally.undecided:,} ({examples}).")
        note("  They are still shown as evidence. To map a rating, use [ratings] in claimstream.toml.")
