"""Looks for loss and damage in what is stored, and mends what can be derived again."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..store.backends.integrity import damage_in, mend
from ..store.backends.inventory import HomeInventory
from ..store.backends.server.inventory import ServerInventory
from ..store.embedded import tables
from ..streams.resources import MULTILINGUAL_FOLDER, Resources


class Damage(NamedTuple):
    file: Path
    cause: str
    is_mended: bool


def lost_parts(resources: Resources) -> list[str]:
    """The paths, or the names of the indices, of what once existed and is gone."""
    if connection := resources.search_connection:
        lost = ServerInventory(connection, resources.settings.home).lost()
        return [f"{connection.prefix}-{name}" for name in lost]
    return [str(file) for file in HomeInventory(resources.settings.home).lost()]


def accept_loss(resources: Resources, lost: Sequence[str]) -> None:
    """These, of the `lost_parts`, may be made again, empty."""
    for place in lost:
        if (connection := resources.search_connection) and connection.inventory:
            connection.inventory.forget(place.removeprefix(f"{connection.prefix}-"))
        else:
            HomeInventory(resources.settings.home).forget(Path(place))


def check_files(folder: Path) -> Iterator[Damage]:
    """Of a home's `evidence` or `store`."""
    for file in HomeInventory(folder.parent).files():
        if file.parent == folder and (cause := damage_in(file)):
            yield Damage(file, cause, mend(file, tables.LAYOUT if file.name == "store.db" else None))


def discard_damaged_copy(home: Path) -> bool:
    """Of the fact-checks for other languages, which is made again when it is next needed."""
    folder = home / MULTILINGUAL_FOLDER
    if is_damaged := any(map(damage_in, folder.glob("*.db"))):
        shutil.rmtree(folder)
    return is_damaged
