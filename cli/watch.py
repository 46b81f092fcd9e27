"""`claimstream watch`."""

from typing import Annotated

import typer

from .options import (
    Accounts,
    Columns,
    Date,
    Device,
    Follow,
    FromNow,
    Home,
    InputNames,
    Json,
    Keywords,
    Languages,
    MetricsPort,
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
    columns: Columns = None,
    metrics_port: MetricsPort = None,
    home: Home = None,
) -> None:
    """Flag and verify the claims in files or live sources."""
    from ..inputs.readers import Defaults, parse_columns
    from ..inputs.sources.filters import Filters
    from ..inputs.sources.inputs import Inputs
    from ..streams.monitor import Monitor
    from .reading import InputReader
    from .watching import watch_inputs

    defaults = Defaults(moment(date, "--date"), place, speaker, parse_columns(columns or ()))
    filters = Filters(keywords or (), accounts or (), languages or ())
    with Monitor(home, device=device, source_metrics_port=metrics_port) as monitor:
        opener = Inputs(monitor.resources.settings, "watch", defaults, filters, follow, from_now)
        reading = InputReader(inputs, opener, lambda keys: monitor.resources.store.verdicts_of(keys))
        code = watch_inputs(reading, monitor, as_json=as_json, with_dropped=with_dropped)
    raise typer.Exit(code)
