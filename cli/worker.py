"""`claimstream worker`."""

from typing import Annotated

import typer

from .options import Device, Home

Brokers = Annotated[
    str | None,
    typer.Option(
        "--brokers",
        metavar="HOST:PORT,...",
        help="Kafka. Default: CLAIMSTREAM_KAFKA_BROKERS, or localhost:9092.",
    ),
]


def worker(
    stages: Annotated[
        list[str] | None,
        typer.Option("--stage", metavar="NAME", help="Run only this stage. May be repeated. Default: all."),
    ] = None,
    brokers: Brokers = None,
    metrics_port: Annotated[
        int | None,
        typer.Option(
            metavar="PORT", help="For /metrics, /health and /ready. Default: the first free from 9464."
        ),
    ] = None,
    device: Device = None,
    home: Home = None,
) -> None:
    """Run the stages as Faust agents between Kafka topics, until SIGTERM or Ctrl-C.

    The stages are segment, checkworthiness, subjectivity, quantities, verify-numbers, verify-text,
    alerts, store-transcripts, store-receipts and store-dead-letters. Each must run in at least one worker.
    """
    from ..streams.kafka.worker import rows_named, run_worker
    from ..streams.settings import load_settings
    from .logs import log_to_stderr

    settings = load_settings(home=home, device=device, kafka_brokers=brokers, metrics_port=metrics_port)
    rows = rows_named(stages or ())
    log_to_stderr(settings)
    run_worker(settings, rows)
