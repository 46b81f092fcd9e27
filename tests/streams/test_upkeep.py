"""The jobs beside the cascade."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from claimstream.evidence.ingest import add_evidence
from claimstream.schemas import Evidence, UnavailableError
from claimstream.store.narratives import Narratives
from claimstream.streams.upkeep import jobs as upkeep
from claimstream.streams.upkeep import retention
from tests.support.monitors import monitor_with
from tests.support.processes import wait_until

CLAIM = "The Danube flows through eleven capital cities."
FACT_CHECK = Evidence(id="danube", title="Capitals", text=CLAIM, rating="False")


@pytest.fixture
def monitor(tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "_FIRST_AFTER_SECONDS", 0)
    monkeypatch.setattr(upkeep, "_OFTEN_SECONDS", 0)
    monkeypatch.setattr(upkeep, "TICK_SECONDS", 0.01)
    with monitor_with(tmp_path) as monitor:
        yield monitor


def add_fact_check(resources):
    add_evidence(resources.index, resources.encoder, [FACT_CHECK], "noon")


def test_an_idle_watch_yields_the_revisions_that_new_evidence_makes(monitor):
    seen = []

    def source():
        yield from (CLAIM, None)
        add_fact_check(monitor.resources)
        for _ in range(10_000):
            if len(seen) < 2:
                yield None

    for verdict in monitor.watch(source()):
        seen.append((verdict.verdict, verdict.revision, verdict.narrative_id))
    (row,) = Narratives(monitor.resources.repository).top(labels=["refuted"])
    assert seen == [("unverified", 1, row.id), ("refuted", 2, row.id)]


def test_in_the_background_a_failing_job_stops_no_other(monitor, monkeypatch, caplog):
    def fail(*_):
        raise UnavailableError("the test's outage")

    list(monitor.watch([CLAIM]))
    add_fact_check(monitor.resources)
    monkeypatch.setattr(retention, "apply_retention", fail)
    narratives = Narratives(monitor.resources.repository)
    with ThreadPoolExecutor(1) as models, upkeep.running(monitor.resources, models):
        wait_until(lambda: narratives.top(labels=["refuted"]), "the re-check", 120)
    assert "Upkeep (retention) will be tried again: the test's outage" in caplog.text
