"""Kafka gives what the local runner gives, and the metrics account for all of it."""

from collections import Counter

import pytest

from claimstream.schemas import Topic
from tests.support.fetch import skip_if_missing
from tests.support.prometheus import Prometheus
from tests.support.schemas import check_against_published_schema
from tests.trials import stream
from tests.trials.forms import forms

pytestmark = pytest.mark.servers


@forms("total", short=400, long=5_000)
def test_the_same_posts_locally_and_through_kafka(embedded, reference, total):
    posts, (verdicts, receipts) = reference(total)
    worker = embedded.worker(threads=2)  # the other trials have one
    with skip_if_missing():
        prometheus = Prometheus(embedded.folder / "prometheus", [worker.address])
    embedded.callback(prometheus.stop)
    prometheus.start()
    embedded.put(posts)
    embedded.drain()

    assert stream.outcome(embedded.store, posts) == (verdicts, receipts)
    print(f"{total} posts: the same {len(verdicts)} verdicts and {len(receipts)} receipts")

    for topic in set(Topic) - {Topic.POSTS, Topic.TURNS, Topic.DEAD_LETTERS}:
        check_against_published_schema(topic, embedded.read(topic))

    labels = Counter(verdict["verdict"] for verdict in verdicts.values())
    expected = {
        'claimstream_records_in_total{stage="segment"}': total,
        "sum(claimstream_receipts_total)": len(receipts),
        'sum(claimstream_records_out_total{outcome="judged"})': len(verdicts),
        'claimstream_records_out_total{stage="store", outcome="stored"}': len(verdicts),
        'sum(claimstream_verdicts_total{label="refuted"})': labels["refuted"],
        "claimstream_verdict_latency_seconds_count": len(verdicts),
        "sum(claimstream_dead_letters_total)": 0,
        "sum(claimstream_cache_hits_total) > bool 0": 1,
        "count(claimstream_batch_duration_seconds_sum > 0)": 10,
        'sum(claimstream_records_out_total{stage="segment", outcome="passed"})'
        ' - sum(claimstream_records_out_total{stage!="segment", outcome=~"judged|filtered"})': 0,
        "claimstream:sentences_in_flight": 0,
        "sum(stage:claimstream_consumer_lag_records:sum)": 0,
        "claimstream_kafka_reachable": 1,
        'count(ALERTS{alertname="ClaimstreamStageUnattended"})': None,
    }
    prometheus.wait_for(expected)
    assert worker.stop() == 0


@forms("total", short=400, long=5_000)
def test_the_two_back_ends_agree(on_elasticsearch, reference, total):
    posts, (local, receipts) = reference(total)
    on_elasticsearch.worker()
    on_elasticsearch.put(posts)
    on_elasticsearch.drain()

    served = stream.verdicts_in(on_elasticsearch.store)
    same = sum(served[id_]["verdict"] == local[id_]["verdict"] for id_ in local.keys() & served.keys())
    claims = len(local.keys() | served.keys())
    print(f"{total} posts: {same} of {claims} claims have the same verdict")
    assert same >= 0.99 * claims
    assert on_elasticsearch.store.count_receipts() == len(receipts)
