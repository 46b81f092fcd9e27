"""`claimstream backup` and `claimstream restore`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .options import Home
from .terminal import note, safe


class Only(StrEnum):
    EVIDENCE = "evidence"
    STORE = "store"


def backup(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The archive to write, such as desk.backup.gz.")
    ],
    home: Home = None,
) -> None:
    """Save the evidence and the store in one archive. Nothing need be stopped."""
    from ..services.backup import back_up
    from ..streams.resources import Resources
    from ..streams.settings import load_settings
    from .progress import progress_bar

    with Resources(load_settings(home=home)) as resources, progress_bar([], endless=True) as bar:
        counts = back_up(resources, file, lambda done: bar.say(f"{done:,} records"))
    note(f"Saved {safe(file)} ({file.stat().st_size / 1e6:,.1f} MB): {_summary(counts)}.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An archive that `backup` wrote.")],
    only: Annotated[Only | None, typer.Option("--only", help="Leave the other half as it is.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Lose what is stored there now.")] = False,
    home: Home = None,
) -> None:
    """Load an archive into the home, or into the search server if one is set. Stop the workers first."""
    from ..services import backup as archives
    from ..streams.settings import load_settings
    from .progress import progress_bar

    both: list[archives.Half] = ["evidence", "store"]
    with progress_bar([], endless=True) as bar:
        counts = archives.restore(
            load_settings(home=home),
            file,
            halves=[half for half in both if only in (None, half)],
            replace=replace,
            on_progress=lambda done: bar.say(f"{done:,} records"),
        )
    note(f"Restored {safe(file)}: {_summary(counts)}.")


def _summary(counts: Counter[str]) -> str:
    names = {"floors": "tombstones"}
    return (
        ", ".join(f"{names.get(part, part)} {count:,}" for part, count in sorted(counts.items())) or "nothing"
    )
