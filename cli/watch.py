"""`claimstream watch`."""

from typing import Annotated

import typer

from .options import (
    Accounts,
    Date,
    Device,
    Follow,
    FromNow,
    Home,
    InputNames,
    Json,
    Keywords,
    Languages,
    Place,
    Speaker,
    moment,
)


def watch(
    inputs: InputNames,
    as_json: Json = False,
    with_dropped: Annotated[
        bool, typer.Option("--all", help="Also print dropped sentences, with the stage and the reason.")
    ] = False,
    follow: Follow = False,
    keywords: Keywords = None,
    accounts: Accounts = None,
    languages: Languages = None,
    from_now: FromNow = False,
    date: Date = None,
    place: Place = None,
    speaker: Speaker = None,
    device: Device = None,
    home: Home = None,
) -> None:
    """Flag and verify the claims in files or live sources."""
    from ..inputs.readers import Defaults
    from ..inputs.sources.filters import Filters
    from ..inputs.sources.inputs import Inputs
    from ..streams.monitor import Monitor
    from .reading import InputReader
    from .watching import watch_inputs

    defaults = Defaults(date=moment(date, "--date"), place=place, speaker=speaker)
    filters = Filters(keywords or (), accounts or (), languages or ())
    with Monitor(home, device=device) as monitor:
        opener = Inputs(monitor.resources.settings, "watch", defaults, filters, follow, from_now)
        code = watch_inputs(InputReader(inputs, opener), monitor, as_json=as_json, with_dropped=with_dropped)
    raise typer.Exit(code)
