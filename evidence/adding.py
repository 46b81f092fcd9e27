"""From paths, or from anything else that gives evidence, into the index, with a tally of what came of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Protocol

from ..files import safe_text
from ..schemas import Evidence
from .importers import Choices, Problem, files_under, read_evidence
from .importers.wikipedia import is_dump_article
from .index import EvidenceIndex, TextEncoder
from .ingest import Counts, add_evidence
from .ratings import Ratings
from .statistics.ingest import add_series
from .statistics.series import Series

MAX_PROBLEMS_KEPT = 1_000
_RATINGS_COUNTED = 1_000  # some publishers write a new sentence for every rating

Item = Evidence | Series | Problem


class Destination(Protocol):
    """`Resources` is one."""

    @property
    def index(self) -> EvidenceIndex: ...

    @property
    def encoder(self) -> TextEncoder: ...

    @property
    def ratings(self) -> Ratings: ...


@dataclass
class Tally:
    collection: str
    passages: int = 0  # documents, before they are split
    fact_checks: int = 0
    series: int = 0
    figures: int = 0
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    rejected: int = 0
    caveats: int = 0
    problems: list[Problem] = field(default_factory=list)  # the first of both kinds
    undecided: int = 0  # fact-checks whose rating decides nothing
    undecided_ratings: Counter[str] = field(default_factory=Counter)

    @property
    def read(self) -> int:
        return self.passages + self.fact_checks + self.series

    def note(self, problem: Problem) -> None:
        self.rejected += problem.rejected
        self.caveats += not problem.rejected
        if len(self.problems) < MAX_PROBLEMS_KEPT:
            self.problems.append(problem)

    def count(self, evidence: Evidence, ratings: Ratings) -> None:
        self.passages += evidence.rating is None
        self.fact_checks += evidence.rating is not None
        if evidence.rating is not None and ratings.label(evidence.rating) == "unverified":
            self.undecided += 1
            if evidence.rating in self.undecided_ratings or len(self.undecided_ratings) < _RATINGS_COUNTED:
                self.undecided_ratings[evidence.rating] += 1

    def stored(self, counts: Counts) -> None:
        self.added += counts.added
        self.replaced += counts.replaced
        self.unchanged += counts.unchanged


class Observer:
    """Hears how an import goes, and does nothing. One that raises stops the import, which is safe."""

    def status(self, text: str) -> None:
        """In a few words, and often."""

    def problem(self, problem: Problem, tally: Tally) -> None:
        """The tally already counts it."""

    def reader(self) -> Callable[[int], None] | None:
        """For the next file: what takes the number of bytes read from it so far."""
        return None

    def loading_models(self) -> AbstractContextManager[None]:
        return nullcontext()


UNOBSERVED = Observer()


def collection_name(path: Path) -> str:
    """The whole path: two files called `checks.csv` must not replace each other's rows."""
    return "stdin" if str(path) == "-" else safe_text(str(path.resolve()))


def add_path(
    destination: Destination,
    path: Path | Sequence[Path],
    *,
    name: str | None = None,
    choices: Choices | None = None,
    observer: Observer = UNOBSERVED,
) -> Tally:
    """Import a file, folder or ZIP, or several, as one collection. A file's faults are in the tally."""
    paths, chosen = [path] if isinstance(path, Path) else path, choices or Choices()

    def items() -> Iterator[Item]:
        for root in paths:
            files, passed_over = files_under(root)
            yield from passed_over
            for file in files:
                yield from read_evidence(file, root=root, on_progress=observer.reader(), choices=chosen)

    tally = Tally(name or collection_name(paths[0]))
    return add_items(destination, items(), tally, words_only=chosen.words_only, observer=observer)


def add_items(
    destination: Destination,
    items: Iterable[Item],
    tally: Tally,
    *,
    words_only: bool | None = None,
    observer: Observer = UNOBSERVED,
) -> Tally:
    """Into the tally's collection. By default, only Wikipedia's dumps are left unencoded."""

    def documents() -> Iterator[Evidence]:
        for item in items:
            if isinstance(item, Problem):
                tally.note(item)
                observer.problem(item, tally)
            elif isinstance(item, Series):
                tally.series, tally.figures = tally.series + 1, tally.figures + item.size
                tally.stored(add_series(destination.index.series, [item], tally.collection))
            else:
                tally.count(item, destination.ratings)
                observer.status(f"{tally.passages + tally.fact_checks:,} read")
                yield item

    pending = documents()
    if first := next(pending, None):  # neither tables nor a mistyped path should wait for a model
        with observer.loading_models():
            index, encoder = destination.index, destination.encoder
        choice = is_dump_article if words_only is None else words_only
        tally.stored(
            add_evidence(index, encoder, chain([first], pending), tally.collection, words_only=choice)
        )
    return tally
