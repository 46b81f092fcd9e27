"""The evidence is deleted under a worker. No verdict changes, and a restore puts it right."""

import shutil

import pytest

from tests.trials import stream
from tests.trials.forms import in_parts

pytestmark = [pytest.mark.servers, pytest.mark.trial]


def test_deleting_the_evidence_under_a_worker(embedded, reference):
    posts, expected = reference(400)
    before, during = in_parts(posts, 2)
    worker = embedded.worker().ready()
    embedded.put(before)
    worker.wait_for_records("checkworthiness")
    assert embedded.run("backup", "desk.gz").returncode == 0
    embedded.drain()

    shutil.rmtree(embedded.settings.home / "evidence")
    embedded.put(during)
    worker.wait_until(lambda: worker.get("/ready")[0] == 503, "the outage to show")
    assert "gone or empty" in worker.output()
    assert worker.stop() == 0
    restarted = embedded.worker()
    restarted.wait_until(lambda: "gone or empty" in restarted.output(), "the restart to notice the loss")
    assert not (embedded.settings.home / "evidence").exists()
    assert restarted.stop() == 0

    assert embedded.run("restore", "desk.gz", "--only", "evidence").returncode == 0
    embedded.worker().ready()
    embedded.drain()
    assert stream.outcome(embedded.store, posts) == expected
