"""An upload of evidence, or a fetch of the public sources, beside a desk that goes on working."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...evidence.adding import Observer, Tally, add_path
from ...evidence.fetching.sources import fetch_sources
from ...evidence.importers import Choices
from ...evidence.importers.columns import parse_columns
from ...evidence.index import TextEncoder, Vectors
from ...schemas import BadRecordError
from ...streams.resources import Resources
from .cascade import Cascade
from .records import MAX_PROBLEMS, ImportProblem
from .uploads import Upload

_TEXTS_A_TURN = 32
_SECONDS_BETWEEN_REPORTS = 1.0


def add_upload(upload: Upload, cascade: Cascade, progress: Callable[..., None]) -> None:
    told, size = upload.instructions, upload.path.stat().st_size
    choices = Choices(place=told.place, columns=parse_columns(list(told.columns)))
    progress(total=size, done=0)
    with _importing(cascade, progress) as (resources, observer):
        tally = add_path(resources, upload.path, name=told.collection, choices=choices, observer=observer)
    progress(done=size, **_summed([tally], upload))
    _require_some([tally])


def fetch(upload: Upload, cascade: Cascade, progress: Callable[..., None]) -> None:
    tallies = []
    with _importing(cascade, progress) as (resources, observer):
        for _, tally in fetch_sources(resources, upload.instructions.sources, observer):
            tallies.append(tally)
            progress(**_summed(tallies, upload))
    if any(tally.rejected for tally in tallies):
        _require_some(tallies)


class _Reporting(Observer):
    def __init__(self, progress: Callable[..., None]) -> None:
        self._progress = progress
        self._unreported: dict[str, Any] = {}
        self._due = 0.0

    def status(self, text: str) -> None:
        self.report(status=text)

    def reader(self) -> Callable[[int], None]:
        return lambda done: self.report(done=done)

    def report(self, **changes: Any) -> None:
        self._unreported |= changes
        if time.monotonic() >= self._due:
            self._progress(**self._unreported)
            self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS


class _EncoderInTurns:
    """The desk's own encoder, used in the models' thread a few texts at a time."""

    def __init__(self, encoder: Callable[[], TextEncoder], cascade: Cascade, observer: _Reporting) -> None:
        self._encoder, self._models, self._observer = encoder, cascade.models, observer

    @property
    def name(self) -> str:
        return self._models.submit(lambda: self._encoder().name).result()

    @property
    def dimensions(self) -> int:
        return self._models.submit(lambda: self._encoder().dimensions).result()

    def encode(self, texts: Sequence[str], /) -> Vectors:
        parts = []
        for start in range(0, max(len(texts), 1), _TEXTS_A_TURN):
            self._observer.report()  # which is where a stop is noticed
            parts.append(self._models.submit(self._encode, texts[start : start + _TEXTS_A_TURN]).result())
        return np.concatenate(parts)

    def _encode(self, texts: Sequence[str]) -> Vectors:
        return self._encoder().encode(texts)


@contextmanager
def _importing(cascade: Cascade, progress: Callable[..., None]) -> Iterator[tuple[Resources, Observer]]:
    """With connections of its own, so that nobody waits for its writes."""
    observer, shared = _Reporting(progress), cascade.monitor.resources

    def in_turns(encoder: Callable[[], TextEncoder]) -> Any:
        return _EncoderInTurns(encoder, cascade, observer)

    with Resources(cascade.settings) as resources:
        resources.encoder = in_turns(lambda: shared.encoder)
        resources.multilingual_encoder = in_turns(lambda: shared.multilingual_encoder)
        yield resources, observer
        if index := resources.multilingual_index:  # or the next check would do it, with no progress to show
            index.catch_up(
                lambda done, total: observer.status(f"Indexing for other languages: {done:,} of {total:,}")
            )


def _summed(tallies: Sequence[Tally], upload: Upload) -> dict[str, Any]:
    shown = upload.without_folder
    problems = [
        ImportProblem(where=shown(each.where), cause=shown(each.cause), rejected=each.rejected)
        for tally in tallies
        for each in tally.problems
    ]
    problems.sort(key=lambda each: not each.rejected)
    for tally in (tally for tally in tallies if tally.undecided):
        examples = ", ".join(f"“{rating[:40]}”" for rating, _ in tally.undecided_ratings.most_common(5))
        cause = f"{tally.undecided:,} with a rating that decides no verdict, such as {examples}"
        problems.insert(0, ImportProblem(where=tally.collection, cause=cause, rejected=False))
    counts = ("added", "replaced", "unchanged", "rejected")
    summed = {name: sum(getattr(tally, name) for tally in tallies) for name in counts}
    return summed | {"problems": tuple(problems[:MAX_PROBLEMS])}


def _require_some(tallies: Sequence[Tally]) -> None:
    if not any(tally.read for tally in tallies):
        raise BadRecordError("No evidence could be read.")
