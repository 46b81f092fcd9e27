"""The worker on a real broker, with the stages that need no model."""

import asyncio
import json
import sys
from datetime import UTC, datetime

import psutil
import pytest
from aiokafka import AIOKafkaProducer
from kafka import KafkaProducer
from kafka.admin import ConfigResource, ConfigResourceType

from claimstream.schemas import SetupError, Topic
from claimstream.streams.kafka.admin import ensure_topics
from claimstream.streams.kafka.connection import client_options
from claimstream.streams.kafka.worker import rows_named, run_worker
from claimstream.streams.topology import TOPOLOGY
from tests.support.deployment import Deployment

pytestmark = pytest.mark.servers

FAULTY = (sys.executable, "-m", "tests.support.faulty_worker")
SEGMENT = TOPOLOGY[0]
TEXT = "The bridge over the river was opened in the spring."

X = {"data": {"id": "1900000000000000001", "author_id": "7", "text": TEXT, "lang": "en"}}
BLUESKY = {
    "did": "did:plc:example",
    "time_us": 1741593600000000,
    "kind": "commit",
    "commit": {
        "operation": "create",
        "collection": "app.bsky.feed.post",
        "rkey": "3k",
        "record": {"$type": "app.bsky.feed.post", "text": TEXT, "createdAt": "2025-03-10T08:00:00Z"},
    },
}
LIKE = BLUESKY | {"commit": BLUESKY["commit"] | {"collection": "app.bsky.feed.like", "record": {}}}
MASTODON = {
    "id": "11",
    "uri": "https://social.example/users/example/statuses/11",
    "created_at": "2025-03-10T08:00:00Z",
    "account": {"id": "5", "acct": "example"},
    "content": f"<p>{TEXT}</p>",
    "visibility": "public",
}


def posts(count, text=TEXT, name="post"):
    return [{"id": f"{name}-{number}", "text": text} for number in range(count)]


def segmented(deployment):
    return {sentence["post_id"] for sentence in deployment.read(Topic.SENTENCES)}


def test_topics_get_their_partitions_and_retention_and_are_then_left_alone(kafka_broker, tmp_path):
    with Deployment(
        kafka_broker.address, tmp_path, kafka_partitions=2, kafka_retention_hours=5
    ) as deployment:
        ensure_topics(deployment.settings)
        ensure_topics(
            deployment.settings.model_copy(update={"kafka_partitions": 3, "kafka_retention_hours": 1})
        )

        names = [deployment.topic(topic) for topic in Topic]
        assert [len(topic["partitions"]) for topic in deployment.admin.describe_topics(names)] == [2] * len(
            names
        )
        configs = deployment.admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, names[0])])
        assert configs["topic"][names[0]]["retention.ms"]["value"] == "18000000"


def test_an_urgent_topic_that_cannot_be_created_stops_only_those_who_need_it(deployment):
    name = deployment.topic(Topic.URGENT_QUALITATIVE)
    colliding = name.replace(".", "_")  # Kafka refuses names that differ only in this
    deployment.admin.create_topics({colliding: {"num_partitions": 1, "replication_factor": 1}})

    deployment.put(posts(1))
    assert len(deployment.read(Topic.POSTS)) == 1
    with pytest.raises(SetupError, match=f"would not create the topic {name}"):
        run_worker(deployment.settings, rows_named(["quantities"]))


def test_what_other_producers_send_is_understood(deployment):
    worker = deployment.worker("segment").ready()
    topic, options = deployment.topic(Topic.POSTS), client_options(deployment.settings)
    sent_at = datetime.now(UTC).replace(microsecond=0)

    async def send(raw, codec):
        async with AIOKafkaProducer(**options, compression_type=codec) as producer:
            milliseconds = int(sent_at.timestamp() * 1000)
            await producer.send_and_wait(topic, json.dumps(raw).encode(), timestamp_ms=milliseconds)

    for raw, codec in [(X, "lz4"), (BLUESKY, "zstd"), (LIKE, "gzip"), (MASTODON, "snappy")]:
        asyncio.run(send(raw, codec))

    # Transactions leave gaps in the offsets, and a marker at the end that no record follows.
    producer = KafkaProducer(**options, transactional_id=topic)
    producer.init_transactions()
    for number, post in enumerate(posts(6)):
        producer.begin_transaction()
        producer.send(topic, json.dumps(post).encode(), b"one key").get()
        producer.abort_transaction() if number % 2 else producer.commit_transaction()
    producer.close()
    deployment.drain("segment")

    sentences = deployment.read(Topic.SENTENCES)
    raw = [each for each in sentences if each["source"] != "post"]
    assert sorted(each["source"] for each in raw) == ["bluesky", "mastodon", "x"]
    assert {(each["text"], datetime.fromisoformat(each["received_at"])) for each in raw} == {(TEXT, sent_at)}
    assert sorted(each["post_id"] for each in sentences if each not in raw) == ["post-0", "post-2", "post-4"]
    assert worker.total("records_out_total", outcome="ignored") == 1
    assert deployment.read(Topic.DEAD_LETTERS) == []

    libraries = " ".join(each.path for each in psutil.Process(worker.pid).memory_maps())
    assert "/aiokafka/" in libraries
    assert "/spacy/" not in libraries, "this stage needs no model"
    assert worker.stop() == 0


def test_a_record_that_crashes_a_stage_is_isolated_and_can_be_replayed(deployment):
    poison = b'{"id": "bad",   "text": "This POISON is what the stage cannot take.", "extra": 1}'
    (deployment.folder / "poison").touch()
    deployment.put([*posts(20), poison, b"not JSON", *posts(20, name="later")])
    deployment.worker("segment", "store-dead-letters", program=FAULTY)
    deployment.drain("segment", "store-dead-letters")

    assert len(segmented(deployment)) == 40
    (crashed,) = [letter for letter in deployment.store.dead_letters() if letter.original == poison]
    assert (crashed.stage, crashed.cause) == ("segment", "ZeroDivisionError: the test's crash")
    assert crashed.where.startswith(deployment.topic(Topic.POSTS))

    def replay():
        done = deployment.run("dead-letters", "replay")
        assert (done.returncode, done.stderr.splitlines()[-1]) == (
            1,
            "Replayed 1 dead letter to Kafka; kept 1.",
        )
        deployment.drain("segment", "store-dead-letters")
        return sorted(letter.original for letter in deployment.store.dead_letters())

    assert replay() == [b"not JSON", poison], "it failed again, and came back once"
    (deployment.folder / "poison").unlink()
    assert replay() == [b"not JSON"]
    assert "bad" in segmented(deployment)


def test_a_fault_that_hits_every_record_stops_the_worker_and_diverts_nothing(deployment):
    (deployment.folder / "poison").touch()
    deployment.put(posts(300, "Every post has POISON in it now."))
    worker = deployment.worker("segment", program=FAULTY, max_consecutive_failures=1)

    assert worker.wait() == 2
    assert "records in a row" in worker.output()
    assert "the test's crash" in worker.output()
    assert deployment.read(Topic.DEAD_LETTERS) == []
    assert deployment.uncommitted(SEGMENT) == 300


def test_an_outage_and_a_stall_show_in_the_routes_and_lose_nothing(deployment):
    worker = deployment.worker("segment", program=FAULTY, stall_seconds=2).ready()
    assert worker.get("/health")[0] == 200

    (deployment.folder / "hang").touch()
    deployment.put(posts(50))
    worker.wait_until(lambda: worker.get("/health")[0] == 503, "the stall to show")
    assert "stalled" in worker.get("/health")[1]
    worker.wait_until(lambda: worker.total("consumer_lag_records") == 50, "the lag to show")
    (deployment.folder / "hang").unlink()
    worker.wait_until(lambda: worker.get("/health")[0] == 200, "the stall to end")
    deployment.drain("segment")

    (deployment.folder / "outage").touch()
    deployment.put(posts(50, name="later"))
    worker.wait_until(lambda: "waiting out an outage" in worker.get("/ready")[1], "the outage to show")
    assert worker.total("stage_waiting") == 1

    # A rebalance does not wait for the outage to end, and commits nothing that the outage held up.
    second = deployment.worker("segment", program=FAULTY)
    worker.wait_until(lambda: len(worker.partitions("segment")) == 2, "the partitions to be shared")
    assert worker.stop() == 0
    assert deployment.uncommitted(SEGMENT) == 50

    (deployment.folder / "outage").unlink()
    deployment.drain("segment")
    assert len(segmented(deployment)) == 100
    assert second.total("dead_letters_total") == 0


def test_a_spare_worker_takes_over(kafka_broker, tmp_path):
    with Deployment(kafka_broker.address, tmp_path, kafka_partitions=1) as deployment:
        workers = [deployment.worker("segment"), deployment.worker("segment")]
        for worker in workers:
            worker.ready()
        workers[0].wait_until(lambda: any(each.partitions("segment") for each in workers), "an owner")
        spare, owner = sorted(workers, key=lambda each: len(each.partitions("segment")))

        assert owner.stop() == 0
        deployment.put(posts(10))
        deployment.drain("segment")
        assert spare.total("records_in_total") == 10


def test_publish_sends_posts_and_sets_bad_lines_aside(deployment):
    lines = [json.dumps(post) for post in posts(3)]
    path = deployment.folder / "posts.jsonl"
    path.write_text("\n".join([lines[0], '{"id": "broken", "text": ', *lines[1:]]))

    done = deployment.run("publish", path, "--place", "Ruritania")

    assert (done.returncode, done.stdout) == (1, "")
    assert "Published 3 posts" in done.stderr
    assert sorted((post["id"], post["place"]) for post in deployment.read(Topic.POSTS)) == [
        (f"post-{number}", "Ruritania") for number in range(3)
    ]
    (letter,) = deployment.read(Topic.DEAD_LETTERS)
    assert letter["stage"] == "read"
    assert "posts.jsonl" in letter["where"]
