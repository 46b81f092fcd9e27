"""How stored records get from an older format to the current one, whichever back end holds them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...schemas import SetupError

Json = dict[str, Any]
Rewrite = Callable[[str, Json], Mapping[str, Json]]


@dataclass(frozen=True)
class Migration:
    """The step from format `to - 1`. With neither option, only what is indexed changes."""

    to: int
    # From a key and its record as JSON, to the records that take its place, by key: one, several or none.
    rewrite: Rewrite | None = None
    sql: Sequence[str] = ()  # for a SQLite file that is altered, and not filled again from its records


def steps(migrations: Sequence[Migration], found: int, wanted: int, place: str) -> list[Migration]:
    """Those between two formats, in order."""
    by_format = {migration.to: migration for migration in migrations}
    if missing := [to for to in range(found + 1, wanted + 1) if to not in by_format]:
        raise SetupError(f"{place} has format {found}, and there is no migration to format {missing[0]}.")
    return [by_format[to] for to in range(found + 1, wanted + 1)]


def migrated(migrations: Sequence[Migration], key: str, record: Json) -> dict[str, Json]:
    """What a stored record has become after these steps."""
    records = {key: record}
    for migration in migrations:
        if rewrite := migration.rewrite:
            records = {key: new for old in records.items() for key, new in rewrite(*old).items()}
    return records


def failed(place: str, wanted: int, error: Exception) -> SetupError:
    return SetupError(
        f"{place} could not be migrated to format {wanted}, and its records are as they were: "
        f"{type(error).__name__}: {str(error)[:300]}"
    )
