"""The backlog, in the API and on the page. The trial of overload follows it while workers run."""

import time
from contextlib import closing

import pytest
from kafka import KafkaProducer
from playwright.sync_api import expect

from claimstream.schemas import Topic
from claimstream.streams import Monitor
from claimstream.streams.kafka.connection import client_options
from tests.support.processes import LOOPBACK, free_port


def test_without_kafka_there_is_no_queue(desk, page):
    assert desk.get("backlog")["runner"] == "local"
    page.goto(desk.url)
    page.get_by_role("link", name="No queue").click()
    expect(page.locator("main")).to_contain_text("only as fast as it verifies")


def test_a_broker_that_is_down_is_never_an_empty_backlog(serve):
    desk = serve(kafka_brokers=f"{LOOPBACK}:{free_port()}", kafka_connect_timeout=0.2)
    answer = desk.client.get("backlog")
    assert (answer.status_code, "Kafka at" in answer.json()["error"]) == (503, True)
    assert desk.get("status")["claims"] == 0


@pytest.mark.servers
def test_claims_wait_with_no_worker_running(deployment, serve, page):
    deployment.options["kafka_retention_hours"] = 1
    desk = serve(Monitor(**deployment.options))
    page.goto(f"{desk.url}#/backlog")
    expect(page.locator("#backlog")).to_have_text("No topics found")
    expect(page.locator(".problem")).to_contain_text(deployment.settings.kafka_prefix)
    deployment.put([])
    expect(page.locator("#backlog")).to_have_text("No backlog")

    deployment.put({"id": str(n), "text": "A post."} for n in range(7))
    with closing(KafkaProducer(**client_options(deployment.settings))) as producer:
        for topic, claims, minutes in [(Topic.QUALITATIVE, 30, 40), (Topic.URGENT_QUANTITATIVE, 2, 0)]:
            for _ in range(claims):
                sent_at = int(1000 * (time.time() - 60 * minutes))
                producer.send(deployment.topic(topic), b"{}", timestamp_ms=sent_at)
        producer.flush()

    expect(page.locator("tbody td:nth-child(3)")).to_have_text(["7", "2", "30"])
    expect(page.locator("#backlog")).to_have_text("37 waiting")
    assert desk.get("backlog")["normal"]["oldest_seconds"] == pytest.approx(40 * 60, rel=0.1)
    expect(page.locator(".problem")).to_contain_text("halfway to being deleted")
