"""Two workers, a broker and a search server: narratives, a deletion, a re-check and its alert."""

import json
from contextlib import closing

import pytest

from claimstream.schemas import Topic
from claimstream.schemas.alerts import Rule, Terms
from claimstream.store.narratives import Narratives
from claimstream.store.narratives.records import WORDINGS
from claimstream.streams.alerting import alerts_of
from claimstream.streams.resources import Resources
from tests.alerts.receivers import Receiver
from tests.support.processes import wait_until

pytestmark = [pytest.mark.servers, pytest.mark.trial]

CLAIM = "The Danube flows through eleven capital cities."
WORDINGS_OF_CLAIM = [
    CLAIM,
    "BREAKING: the Danube flows through eleven capital cities #rivers",
    "The Danube runs through 11 capital cities.",
    "The Danube flows thruogh eleven capital cities.",
]
OTHER_NUMBER = "The Danube flows through four capital cities."
REGRETTED = "Quentin Zabriskie took $40 million from the city's pension fund in 2021."


def test_narratives_a_deletion_a_revision_and_an_alert(on_elasticsearch):
    deployment = on_elasticsearch
    resources = deployment.enter_context(Resources(deployment.settings))
    receiver = deployment.enter_context(closing(Receiver()))
    alerts_of(resources).subscribe(Terms(name="desk", rule=Rule()), receiver.url, from_http=False)
    narratives = Narratives(resources.repository)

    def rows():
        return [(row.count, row.authors, row.verdict) for row in narratives.top()]

    workers = [deployment.worker(), deployment.worker()]
    wait_until(lambda: all(len(each.partitions("store")) == 2 for each in workers), "both to store", 200)
    texts = [*WORDINGS_OF_CLAIM * 10, *[OTHER_NUMBER] * 5, REGRETTED]
    posts = [{"id": str(n), "text": text, "author": f"author {n % 20}"} for n, text in enumerate(texts)]
    deployment.put(posts + posts)
    deployment.drain()
    assert all(each.total("records_in_total", stage="store") for each in workers)
    assert rows() == [(40, 20, "unverified"), (5, 5, "unverified"), (1, 1, "unverified")]

    deployment.put({"id": id_, "event": "delete"} for id_ in ("0", "20", "45"))
    deployment.drain()
    assert rows() == [(38, 19, "unverified"), (5, 5, "unverified")]
    assert not [each for each in resources.repository(WORDINGS).find() if "Zabriskie" in each.text]
    assert not receiver.requests

    fact_check = deployment.folder / "noon.jsonl"
    fact_check.write_text(json.dumps({"id": "danube", "title": "Capitals", "text": CLAIM, "rating": "False"}))
    assert (
        deployment.run("evidence", "add", fact_check, recheck_hours=0).returncode == 0
    )  # left to the workers
    wait_until(lambda: narratives.top()[0].labels == {"refuted": 38}, "the re-check", 120)
    wait_until(lambda: receiver.requests, "the alert", 60)
    deployment.drain()

    assert rows() == [(38, 19, "refuted"), (5, 5, "unverified")]
    revised = {each["id"] for each in deployment.read(Topic.STORED) if each["revision"] == 2}
    assert len(revised) == 38
    (alert,) = receiver.requests
    assert alert.json["data"]["claim"]["narrative_id"] == narratives.top()[0].id
    assert sum(each.total("alerts_total", outcome="delivered") for each in workers) == 1
    assert sum(each.total("revisions_total", label="refuted", by="re-check") for each in workers) >= 38
    assert not any("unexpected" in each.output() for each in workers), deployment.logs()
    assert [each.stop() for each in workers] == [0, 0]
