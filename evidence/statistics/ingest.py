"""Adding series. A later release's figures replace the earlier ones; figures that it lacks stay."""

from collections.abc import Iterable

from ...schemas.base import digest
from ..ingest import Counts
from .series import Series, SeriesStore


def add_series(store: SeriesStore, imported: Iterable[Series], collection: str) -> Counts:
    fingerprints = {heading.key: heading.fingerprint for heading in store.headings()}
    added = replaced = unchanged = 0
    for series in imported:
        # A publisher's id means the same in any file. A column's heading means it only in its own.
        key = digest(series.heading.publisher or collection, series.heading.id)
        old = store.get(key) if key in fingerprints else None
        series = _merged(old, series) if old else series
        fingerprint = _fingerprint(series)
        if fingerprint == fingerprints.get(key) or (not old and fingerprint in fingerprints.values()):
            unchanged += 1
            continue
        stamp = {"key": key, "collection": collection, "fingerprint": fingerprint}
        store.put(Series(heading=series.heading.model_copy(update=stamp), figures=series.figures))
        fingerprints[key] = fingerprint
        added, replaced = added + (not old), replaced + bool(old)
    return Counts(added, replaced, unchanged)


def _merged(stored: Series, fresh: Series) -> Series:
    is_outdated = stored.heading.date and fresh.heading.date and fresh.heading.date < stored.heading.date
    earlier, later = (fresh, stored) if is_outdated else (stored, fresh)
    if earlier.heading.name != later.heading.name:  # rebased, so the two cannot be mixed
        return later
    if len({earlier.heading.unit, later.heading.unit} - {""}) > 1:  # rescaled
        return later
    kept = {
        name: getattr(later.heading, name) or getattr(earlier.heading, name)
        for name in ("unit", "definition")
    }
    heading = later.heading.model_copy(update=kept)
    figures = {
        place: earlier.figures.get(place, {}) | later.figures.get(place, {})
        for place in earlier.figures | later.figures
    }
    return Series(heading=heading, figures=figures)


def _fingerprint(series: Series) -> str:
    places = (f"{place}{sorted(figures.items())}" for place, figures in sorted(series.figures.items()))
    return digest(series.heading.name, series.heading.unit + series.heading.definition, *places)
