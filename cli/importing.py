"""An import of evidence, with its progress, problems and summary. `add`, `fetch` and `demo` share it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ..evidence.importers import Choices, Problem, files_under, read_evidence
from ..evidence.importers.wikipedia import is_dump_article
from ..evidence.ingest import Counts, add_evidence
from ..evidence.ratings import Ratings
from ..evidence.statistics.ingest import add_series
from ..evidence.statistics.series import Series
from ..files import safe_text
from ..files.source import display_name
from ..schemas import Evidence
from ..streams.resources import Resources
from .options import EXIT_COULD_NOT_RUN, EXIT_REJECTED
from .progress import Bar, progress_bar
from .terminal import counted, note, safe

_CAVEATS_SHOWN = 10
_RATINGS_COUNTED = 1_000  # some publishers write a new sentence for every rating

Item = Evidence | Series | Problem


@dataclass
class Tally:
    passages: int = 0
    fact_checks: int = 0
    series: int = 0
    figures: int = 0
    rejected: int = 0
    caveats: int = 0
    undecided: int = 0
    undecided_ratings: Counter[str] = field(default_factory=Counter)

    def report(self, problem: Problem) -> None:
        self.rejected += problem.rejected
        self.caveats += not problem.rejected
        if problem.rejected or self.caveats <= _CAVEATS_SHOWN:
            note(f"{'Rejected' if problem.rejected else 'Note'} {safe(problem.where)}: {safe(problem.cause)}")

    def count(self, evidence: Evidence, ratings: Ratings) -> None:
        self.passages += evidence.rating is None
        self.fact_checks += evidence.rating is not None
        if evidence.rating is not None and ratings.label(evidence.rating) == "unverified":
            self.undecided += 1
            if evidence.rating in self.undecided_ratings or len(self.undecided_ratings) < _RATINGS_COUNTED:
                self.undecided_ratings[evidence.rating] += 1


def collection_name(path: Path) -> str:
    """The whole path: two files called `checks.csv` must not replace each other's rows."""
    return "stdin" if str(path) == "-" else safe_text(str(path.resolve()))


def import_paths(
    resources: Resources, paths: Sequence[Path], name: str | None = None, choices: Choices | None = None
) -> int:
    """Each path becomes a collection or, with `name`, all of them become one. Returns the exit code."""
    groups = [(name, paths)] if name else [(collection_name(path), [path]) for path in paths]
    return exit_code(
        [
            _import(resources, group, collection, name or display_name(group[0]), choices or Choices())
            for collection, group in groups
        ]
    )


def exit_code(tallies: Sequence[Tally]) -> int:
    if not any(tally.rejected for tally in tallies):
        return 0
    return EXIT_REJECTED if any(map(_could_read, tallies)) else EXIT_COULD_NOT_RUN


def _could_read(tally: Tally) -> bool:
    return bool(tally.passages or tally.fact_checks or tally.series)


def _import(
    resources: Resources, paths: Sequence[Path], collection: str, shown_name: str, choices: Choices
) -> Tally:
    files: list[tuple[Path, Path]] = []
    problems: list[Problem] = []
    for path in paths:
        found, passed_over = files_under(path)
        files += [(path, file) for file in found]
        problems += passed_over

    def items(bar: Bar) -> Iterator[Item]:
        yield from problems
        for root, file in files:
            yield from read_evidence(file, root=root, on_progress=bar.reader(), choices=choices)

    return import_items(
        resources, items, [file for _, file in files], collection, shown_name, choices.words_only
    )


def import_items(
    resources: Resources,
    items: Callable[[Bar], Iterable[Item]],
    files: Sequence[Path],
    collection: str,
    shown_name: str,
    words_only: bool | None = None,
) -> Tally:
    """The bar follows the reading of `files`. By default, only Wikipedia's dumps are left unencoded."""
    tally = Tally()
    counts = [Counts(0, 0, 0)]

    def documents(bar: Bar) -> Iterator[Evidence]:
        for item in items(bar):
            if isinstance(item, Problem):
                tally.report(item)
            elif isinstance(item, Series):
                tally.series, tally.figures = tally.series + 1, tally.figures + item.size
                counts.append(add_series(resources.index.series, [item], collection))
            else:
                tally.count(item, resources.ratings)
                bar.say(f"{tally.passages + tally.fact_checks:,} read")
                yield item

    with progress_bar(files) as bar:
        pending = documents(bar)
        if first := next(pending, None):  # neither tables nor a mistyped path should wait for a model
            with bar.paused():
                index, encoder = resources.index, resources.encoder
            choice = is_dump_article if words_only is None else words_only
            counts.append(
                add_evidence(index, encoder, chain([first], pending), collection, words_only=choice)
            )
    if _could_read(tally):
        _summarise(tally, Counts(*map(sum, zip(*counts, strict=True))), shown_name)
    return tally


def _summarise(tally: Tally, counts: Counts, shown_name: str) -> None:
    read = [f"{tally.series:,} series of {counted(tally.figures, 'figure')}"] if tally.series else []
    if tally.passages or tally.fact_checks:
        read.append(f"{counted(tally.passages, 'document')} and {counted(tally.fact_checks, 'fact-check')}")
    note(
        f"{safe(shown_name)}: {', '.join(read)}"
        f" ({counts.added:,} new, {counts.replaced:,} updated, {counts.unchanged:,} already there"
        + (f"; {tally.rejected:,} rejected)" if tally.rejected else ")")
    )
    if tally.caveats > _CAVEATS_SHOWN:
        note(f"  Only the first {_CAVEATS_SHOWN} of {tally.caveats:,} notes are shown.")
    if tally.undecided:
        common = tally.undecided_ratings.most_common(5)
        examples = ", ".join(f"“{safe(rating)[:40]}” {count:,}" for rating, count in common)
        note(f"  Ratings that decide nothing: {tally.undecided:,} ({examples}).")
        note("  They are still shown as evidence. To map a rating, use [ratings] in claimstream.toml.")
