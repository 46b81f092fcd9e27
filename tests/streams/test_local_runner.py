"""The local runner's batches, and its threads."""

import threading

import pytest

from claimstream.schemas import Evidence, Post, UnavailableError, Verdict
from claimstream.streams import batching
from tests.support.monitors import monitor_with

FALSE_CLAIM = "Drinking bleach cures the measles."
EVIDENCE = [Evidence(id="bleach", text=FALSE_CLAIM, rating="False")]
TEXTS = ["omg I love this song", FALSE_CLAIM, "The tax on fuel rose by {}% in 2021."]
POSTS = [Post(id=str(number), text=TEXTS[number % 3].format(number)) for number in range(30)]
CLAIMS = [post.id for number, post in enumerate(POSTS) if number % 3]


@pytest.fixture
def monitor(tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "_MOST_POSTS", 4)
    monkeypatch.setattr(batching, "_LARGE", 4)
    with monitor_with(tmp_path / "two", EVIDENCE, threads=2) as opened:
        yield opened


def outcome(monitor):
    return [
        (event.id, event.verdict, event.confidence) if isinstance(event, Verdict) else (event.id, event.score)
        for event in monitor.events(POSTS)
    ]


def watching(monitor, name, on_batch):
    stage = monitor.runner._stages[name]
    process = stage.process
    stage.process = lambda records: on_batch() or process(records)


def test_working_ahead_changes_neither_the_events_nor_their_order(monitor, tmp_path):
    threads = set()
    for name in ("checkworthiness", "verify-text", "store"):
        watching(monitor, name, lambda: threads.add(threading.current_thread()))
    with monitor_with(tmp_path / "one", EVIDENCE, threads=1) as alone:
        assert outcome(monitor) == outcome(alone)
        assert monitor.funnel == alone.funnel
    assert len(threads) == 3


def test_all_before_an_idle_moment_is_stored_before_more_is_asked_for(monitor):
    stored_at_the_pause = []

    def source():
        yield from POSTS[:21]  # ends on a full batch
        yield None
        stored_at_the_pause.extend(each.post_id for each in monitor.resources.store.verdicts())

    list(monitor.watch(source()))
    assert sorted(stored_at_the_pause, key=int) == CLAIMS[:14]


def test_a_failing_input_loses_no_batch_that_was_begun(monitor):
    def source():
        yield from POSTS[:21]
        raise ConnectionError

    seen = []
    with pytest.raises(ConnectionError):
        seen.extend(each.post_id for each in monitor.watch(source()))
    assert seen == CLAIMS[:14]


@pytest.mark.parametrize("stage", ["checkworthiness", "verify-text"])
def test_a_batch_that_meets_an_outage_in_another_thread_is_done_again(monitor, stage):
    caller = threading.current_thread()

    def fail_there():
        if threading.current_thread() is not caller:
            raise UnavailableError("The search server is down")

    watching(monitor, stage, fail_there)
    assert [each.post_id for each in monitor.watch(POSTS)] == CLAIMS
    assert monitor.funnel.sentences == len(POSTS)


def test_a_steady_source_does_not_wait_for_a_full_batch(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(batching, "monotonic", lambda: clock[0])

    def source(gap):
        for _ in range(2_000):
            clock[0] += gap
            yield POSTS[0]

    assert max(len(batch.items) for batch in batching.batches(source(gap=0.03))) == 7
    assert any(batch.is_ahead for batch in batching.batches(source(gap=0)))
