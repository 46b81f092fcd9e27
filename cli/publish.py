"""`claimstream publish`."""

import typer

from .options import (
    Accounts,
    Columns,
    Date,
    Follow,
    FromNow,
    Home,
    InputNames,
    Keywords,
    Languages,
    MetricsPort,
    Place,
    Speaker,
    moment,
)
from .worker import Brokers


def publish(
    inputs: InputNames,
    brokers: Brokers = None,
    follow: Follow = False,
    keywords: Keywords = None,
    accounts: Accounts = None,
    languages: Languages = None,
    from_now: FromNow = False,
    date: Date = None,
    place: Place = None,
    speaker: Speaker = None,
    columns: Columns = None,
    metrics_port: MetricsPort = None,
    home: Home = None,
) -> None:
    """Put posts on Kafka for the workers. Reads whatever `watch` reads."""
    from ..inputs.readers import Defaults, parse_columns
    from ..inputs.sources.filters import Filters
    from ..inputs.sources.inputs import Inputs
    from ..streams.settings import load_settings
    from .logs import log_to_stderr
    from .publishing import publish_inputs
    from .reading import InputReader

    defaults = Defaults(moment(date, "--date"), place, speaker, parse_columns(columns or ()))
    filters = Filters(keywords or (), accounts or (), languages or ())
    settings = load_settings(home=home, kafka_brokers=brokers, source_metrics_port=metrics_port)
    log_to_stderr(settings)
    opener = Inputs(settings, f"publish {settings.kafka_prefix}", defaults, filters, follow, from_now)
    raise typer.Exit(publish_inputs(InputReader(inputs, opener), settings))
