"""`claimstream doctor`: what is wrong with a set-up, and how to put it right."""

from typing import Annotated

import typer

from .options import EXIT_COULD_NOT_RUN, Home, Json
from .terminal import console, counted, note, print_json, safe

_STYLES = {"ok": "green", "note": "yellow", "fault": "bold red"}


def doctor(
    as_json: Json = False,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Go on without an index or store that is gone.")
    ] = False,
    home: Home = None,
) -> None:
    """Check the settings, home, models, data and servers, and rebuild what it can. Downloads nothing."""
    from rich.text import Text

    from .diagnosis import diagnose

    out, faults = console(), 0
    for check in diagnose(home, accept_loss=accept_loss):
        faults += check.status == "fault"
        if as_json:
            print_json(check._asdict())
            continue
        status = (f"{check.status:<7}", _STYLES[check.status])
        out.print(Text.assemble(status, (f"{check.name:<16}", "bold"), safe(check.detail)), soft_wrap=True)
        if check.fix:
            out.print(Text.assemble(" " * 23, ("→ ", "dim"), safe(check.fix)), soft_wrap=True)
    note(f"\n{counted(faults, 'fault')} to put right." if faults else "\nNo faults.")
    raise typer.Exit(EXIT_COULD_NOT_RUN if faults else 0)
