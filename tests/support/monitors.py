"""Monitors for tests. They share the loaded models, which take seconds to load and hold no state."""

from functools import cache

from claimstream.evidence.ingest import add_evidence
from claimstream.streams import Monitor
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings


@cache
def _shared_resources(languages="en"):
    return Resources(load_settings(languages=languages))


def monitor_with(home, evidence=(), **settings):
    monitor = Monitor(home, **settings)
    for model in ("encoder", "reranker", "entailment", "quantity_finder", "statement_reader", "matcher"):
        setattr(monitor.resources, model, getattr(_shared_resources(), model))
    if monitor.resources.settings.is_multilingual:
        for model in ("multilingual_encoder", "matcher"):
            setattr(monitor.resources, model, getattr(_shared_resources("en,es"), model))
    if not settings.keys() & {"entailment", "judge"}:
        monitor.resources.judge = _shared_resources().judge
    add_evidence(monitor.resources.index, monitor.resources.encoder, evidence, "test")
    return monitor
