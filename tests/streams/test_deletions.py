"""Edits and deletions, from the posts to the files."""

from contextlib import closing

import pytest
from kafka import KafkaConsumer

from claimstream.inputs.readers import read_posts
from claimstream.schemas import Evidence, Topic, Verdict
from claimstream.streams.upkeep.revising import revise
from tests.support.monitors import monitor_with
from tests.support.search_samples import verdict

MYTH = "The city of Dunmore spent 40 million dollars on a golden statue of its mayor."
CHECK = Evidence(id="statue", title="Did Dunmore buy a golden statue?", text=MYTH, rating="False")
DID = "did:plc:zebulon"


def commit(rkey, text=None, operation="create", did=DID):
    fields = {
        "operation": operation,
        "collection": "app.bsky.feed.post",
        "rkey": rkey,
        "record": {"text": text},
    }
    return {"did": did, "kind": "commit", "time_us": 1783175888112407, "commit": fields}


def test_nothing_in_the_home_recalls_a_deleted_post_or_account(tmp_path):
    def traces():
        held = b"".join(path.read_bytes().lower() for path in tmp_path.rglob("*") if path.is_file())
        return [word for word in (b"quokka", b"wombat", b"numbat", b"zebulon") if word in held]

    posts = {
        word: commit(str(n), f"The government paid {n + 2}0 million dollars for {word} farms in 2021.")
        for n, word in enumerate(("quokka", "wombat", "numbat"))
    }
    gone = {"did": DID, "kind": "account", "account": {"active": False, "status": "deleted"}}
    with monitor_with(tmp_path) as monitor:
        assert len(list(monitor.watch([posts["quokka"], posts["wombat"], commit("9", 5)]))) == 2
        assert traces() == [b"quokka", b"wombat", b"zebulon"]
        assert list(monitor.watch([commit("0", operation="delete")])) == []
        assert traces() == [b"wombat", b"zebulon"]
        assert list(monitor.watch([gone, None, posts["numbat"]])) == []
        assert (traces(), list(monitor.resources.store.dead_letters())) == ([], [])


def test_an_edit_is_checked_again(tmp_path):
    with monitor_with(tmp_path, [CHECK], verdict_methods="fact-check") as monitor:
        assert [each.verdict for each in monitor.watch([commit("1", MYTH)])] == ["refuted"]
        list(monitor.watch([commit("1", f"{MYTH} That is a hoax, and it has been debunked.", "update")]))
        (stored,) = (each for each in monitor.resources.store.verdicts() if each.text == MYTH)
        assert stored.verdict != "refuted"


def test_the_turns_of_a_transcript_know_their_recording(tmp_path):
    (tmp_path / "debate.txt").write_text("ROE: Taxes rose.\nDOE: They fell.\nROE: They did not.\n")
    turns = list(read_posts(tmp_path / "debate.txt"))
    assert [turn.turn for turn in turns] == [0, 1, 2]
    (name,) = {turn.recording for turn in turns}
    assert name.startswith("debate.txt (")


@pytest.mark.servers
def test_a_revision_is_published(tmp_path, kafka_broker):
    with monitor_with(
        tmp_path, kafka_brokers=kafka_broker.address, kafka_prefix="revised-", kafka_partitions=1
    ) as monitor:
        monitor.resources.store.put_verdicts([verdict("a", label="unverified")])
        (stored,) = revise(monitor.resources, [verdict("a", second=1)])
    options = {
        "bootstrap_servers": kafka_broker.address,
        "auto_offset_reset": "earliest",
        "consumer_timeout_ms": 30_000,
    }
    with closing(KafkaConsumer(f"revised-{Topic.VERDICTS}", **options)) as consumer:
        assert Verdict.model_validate_json(next(consumer).value) == stored
    assert (stored.revision, stored.history[0].verdict) == (2, "unverified")
