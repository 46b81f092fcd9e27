"""An outage is never an empty result, and a partial failure never loses a record."""

from contextlib import closing

import numpy as np
import pytest

from claimstream.evidence.index import Entry
from claimstream.evidence.server import ServerIndex
from claimstream.schemas import BadRecordError, SetupError, UnavailableError
from claimstream.store.server import ServerStore
from tests.support.search_fixtures import ServerBackEnd
from tests.support.search_relay import Relay
from tests.support.search_samples import WordEncoder, entry, find, keys, receipt, retraction, verdict

pytestmark = pytest.mark.servers
AT_ONCE = (0, 0)
BUSY = {"status": 429, "error": {"type": "es_rejected_execution_exception", "reason": "queue full"}}


@pytest.fixture(scope="module")
def shared(search_server):
    with ServerBackEnd(search_server.start().url, retry_seconds=AT_ONCE) as back_end:
        back_end.index().put([entry("a", "apples")])
        yield back_end


@pytest.fixture
def relay(shared):
    with closing(Relay(shared.url)) as relay:
        connection = shared.connect(relay.url)
        relay.index, relay.store = ServerIndex(connection), ServerStore(connection)
        relay.index.revision()
        relay.paths.clear()
        yield relay


def every_use(index):
    return [
        lambda: find(index, "apples"),
        lambda: index.put([entry("b", "pears")]),
        lambda: index.with_ids(["a"]),
        lambda: list(index.checked_claims()),
        lambda: index.remove(["b"]),
        lambda: index.remove_collection("second"),
        index.collections,
        index.revision,
    ]


def assert_unavailable(uses):
    for use in uses:
        with pytest.raises(UnavailableError):
            use()


def test_a_batch_of_queries_is_one_request(relay):
    queries = ["apples"] * 30
    found = relay.index.search(queries, WordEncoder().encode(queries), 5, fact_checks=False)
    assert [keys(each.by_words) for each in found] == [["a"]] * 30
    assert len(relay.paths) == 1


def test_hot_writes_force_no_refresh(relay):
    relay.store.put_receipts([receipt("a")])
    relay.store.put_verdicts([verdict("a", post="hot")])
    assert sum("_bulk" in path for path in relay.paths) == 2
    assert not [path for path in relay.paths if "refresh" in path]


def test_only_the_items_that_got_429_are_sent_again(relay):
    sent = []

    def take_only_the_first(path, body, forward):
        if "_bulk" not in path:
            return forward(body)
        lines = body.splitlines(keepends=True)
        sent.append(len(lines) // 2)
        status, reply = forward(b"".join(lines[:2]))
        return status, {"items": reply["items"] + [{"index": BUSY}] * (sent[-1] - 1)}

    relay.tamper = take_only_the_first
    relay.store.put_receipts([receipt(id_, post="busy") for id_ in "abc"])
    assert sent == [3, 2, 1]
    assert [each.id for each in relay.store.receipts("busy")] == ["a", "b", "c"]
    with pytest.raises(UnavailableError, match="429"):
        relay.store.put_receipts([receipt(id_, post="busier") for id_ in "abcd"])


@pytest.mark.parametrize(
    "hiccup", [(429, BUSY), (502, "<h1>Bad Gateway</h1>"), (200, {"responses": [BUSY] * 2})]
)
def test_a_hiccup_is_ridden_out_and_a_lasting_one_is_an_outage(relay, hiccup):
    relay.tamper = lambda path, body, forward: hiccup if len(relay.paths) == 1 else forward(body)
    assert keys(find(relay.index, "apples").by_words) == ["a"]
    relay.tamper = lambda *_: hiccup
    assert_unavailable([lambda: find(relay.index, "apples")])


@pytest.mark.parametrize(
    "partial",
    [
        {"timed_out": True},
        {"_shards": {"total": 2, "successful": 1, "failed": 1}},
        {"_shards": {"total": 2, "successful": 1, "failed": 0}},
        {"_shards": {"total": 0, "successful": 0, "failed": 0}},
    ],
)
def test_a_partial_answer_is_an_outage(relay, partial):
    def spoil(path, body, forward):
        status, reply = forward(body)
        reply.get("responses", [reply])[-1].update(partial)
        return status, reply

    relay.tamper = spoil
    assert_unavailable([lambda: find(relay.index, "apples"), lambda: relay.index.with_ids(["a"])])


def test_a_retraction_that_was_cut_short_is_finished_by_its_repeat(relay):
    relay.store.put_verdicts([verdict("cut", post="cut")])
    relay.tamper = lambda path, body, forward: (503, {}) if "verdicts/_bulk" in path else forward(body)
    assert_unavailable([lambda: relay.store.put_verdicts([retraction("cut")])])
    relay.tamper = None
    relay.store.put_verdicts([retraction("cut")])
    assert "cut" not in [each.id for each in relay.store.verdicts()]


def test_a_deletion_that_overtakes_a_verdict_still_removes_it(relay, shared):
    def delete_first(path, body, forward):
        if "verdicts/_bulk" in path:
            shared.store().put_verdicts([retraction("raced", deleted=True)])
        return forward(body)

    relay.tamper = delete_first
    assert relay.store.put_verdicts([verdict("raced", post="raced")]) == []
    assert "raced" not in [each.id for each in relay.store.verdicts()]


def test_one_refused_record_does_not_hold_back_the_rest(shared):
    index = shared.index()
    bad = Entry("bad", "first", entry("bad", "plums").evidence, np.zeros(384, np.float32))
    with pytest.raises(BadRecordError, match="1 of 2"):
        index.put([bad, entry("good", "plums")])
    assert keys(find(index, "plums").by_words) == ["good"]


def test_a_blocked_closed_or_missing_index_is_an_outage(server_back_end):
    request, name = server_back_end.connection.request, f"{server_back_end.prefix}-evidence-v1"
    index = ServerIndex(server_back_end.connect(retry_seconds=()))
    index.put([entry("a", "apples")])
    request("PUT", f"/{name}/_settings", {"index.blocks.write": True})
    assert_unavailable([lambda: index.put([entry("b", "pears")])])
    request("POST", f"/{name}/_close")
    assert_unavailable(every_use(index))
    request("DELETE", f"/{name}")
    assert_unavailable(every_use(index))
    assert request("GET", f"/{server_back_end.prefix}-evidence-v*") == {}


def test_a_red_index_is_an_outage(server_back_end):
    prefix = server_back_end.prefix
    nowhere = {
        "settings": {"index.routing.allocation.require._name": "no-such-node"},
        "mappings": {"_meta": {"claimstream_format": 1}},
    }
    for name in ("evidence", "floors"):
        body = nowhere | {"aliases": {f"{prefix}-{name}": {}}}
        server_back_end.connection.request("PUT", f"/{prefix}-{name}-v1?wait_for_active_shards=0", body)
    connection = server_back_end.connect(retry_seconds=())
    index, store = ServerIndex(connection), ServerStore(connection)
    assert_unavailable(
        [lambda: find(index, "apples"), index.revision, lambda: store.put_verdicts([verdict("a")])]
    )


def test_a_newer_format_or_a_strangers_index_is_left_alone(search_server):
    with ServerBackEnd(search_server.url) as back_end:
        alias = f"{back_end.prefix}-evidence"
        back_end.connection.request("PUT", f"/{alias}-v1", {"aliases": {alias: {}}})
        with pytest.raises(SetupError, match="not made by claimstream"):
            back_end.index().revision()
        back_end.connection.request("PUT", f"/{alias}/_mapping", {"_meta": {"claimstream_format": 2}})
        with pytest.raises(SetupError, match=r"format 2.*Upgrade"):
            back_end.index().revision()


def test_verdicts_can_be_charted(shared):
    store = shared.store()
    store.put_verdicts([verdict("chart", post="chart", label="disputed", speaker="Chair")])
    store.count_verdicts()
    charts = {
        "speakers": {"terms": {"field": "speaker"}},
        "days": {"date_histogram": {"field": "decided_at", "calendar_interval": "day"}},
    }
    body = {"query": {"term": {"verdict": "disputed"}}, "aggs": charts}
    found = shared.connection.request("POST", f"/{shared.prefix}-verdicts/_search", body)["aggregations"]
    assert found["speakers"]["buckets"] == [{"key": "Chair", "doc_count": 1}]
    assert found["days"]["buckets"][0]["key_as_string"].startswith("2024-05-01")
