"""The cascade from Python, on the real models."""

import logging
from pathlib import Path

import pytest

from claimstream.agents.stage import process_isolating
from claimstream.schemas import (
    BadRecordError,
    DeadLetter,
    Evidence,
    Post,
    Receipt,
    SetupError,
    Topic,
    UnavailableError,
    Verdict,
)
from claimstream.streams import Monitor
from claimstream.streams.topology import TOPOLOGY
from tests.support.monitors import monitor_with

FALSE_CLAIM = "Drinking bleach cures the measles."
FIGURE = "The government raised the tax on fuel by 40% in 2021."
EVIDENCE = [
    Evidence(id="bleach", text=FALSE_CLAIM, rating="False"),
    Evidence(id="mood", text="Mondays are the saddest day of the week.", rating="False"),
]
POSTS = [
    {"id": "1", "text": f"Good morning everyone! {FALSE_CLAIM}", "author": "example"},
    {"id": "2", "text": "omg I love this song so much"},
    {"id": "3", "text": FIGURE},
    {"id": "4", "text": "El gobierno subió el impuesto sobre la gasolina un cuarenta por ciento este año."},
]


@pytest.fixture
def monitor(tmp_path):
    with monitor_with(tmp_path, EVIDENCE) as opened:
        yield opened


def stored(monitor):
    return sorted(verdict.text for verdict in monitor.resources.store.verdicts())


def test_claims_come_out_in_order_and_chatter_does_not(monitor):
    refuted, open_claim = monitor.watch(POSTS)
    assert (refuted.post_id, refuted.text, refuted.verdict) == ("1", FALSE_CLAIM, "refuted")
    assert (refuted.author, refuted.revision, refuted.review) == ("example", 1, None)
    assert (open_claim.verdict, open_claim.method, open_claim.evidence) == ("unverified", "none", ())
    assert ("percent", 40.0) in [(quantity.kind, quantity.value) for quantity in open_claim.quantities]


def test_the_counts_add_up_and_every_post_leaves_a_receipt_without_its_text(monitor):
    list(monitor.watch(POSTS))
    funnel, store = monitor.funnel, monitor.resources.store
    assert (funnel.posts, funnel.sentences, funnel.judged) == (4, 4, 2)
    assert funnel.sentences == funnel.judged + funnel.dropped.total()
    assert funnel.set_aside == {"not-english": 1}
    (chatter,) = store.receipts("2")
    assert (chatter.stage, chatter.text) == ("checkworthiness", "")
    assert chatter.score < chatter.threshold
    assert [receipt.reason for receipt in store.receipts("4")] == ["not-english"]


def test_a_second_run_stores_nothing_twice_and_verifies_nothing_twice(monitor):
    first, second = list(monitor.watch(POSTS)), list(monitor.watch(POSTS))
    assert [(v.id, v.revision) for v in first] == [(v.id, v.revision) for v in second]
    assert stored(monitor) == [FALSE_CLAIM, FIGURE]


def test_verdicts_do_not_depend_on_the_batch(monitor, tmp_path):
    together = [
        (v.id, v.confidence, v.checkworthiness) for v in monitor.watch([*["hello there"] * 7, *POSTS])
    ]
    with monitor_with(tmp_path / "other", EVIDENCE) as other:
        alone = [(v.id, v.confidence, v.checkworthiness) for post in POSTS for v in other.watch([post])]
    assert together == alone


def test_new_evidence_revises_the_verdict(monitor):
    assert [verdict.verdict for verdict in monitor.watch([POSTS[2]])] == ["unverified"]
    with monitor_with(monitor.resources.settings.home, [Evidence(id="fuel", text=FIGURE, rating="True")]):
        (verdict,) = monitor.watch([POSTS[2]])
    assert (verdict.verdict, verdict.revision) == ("supported", 2)


def test_an_edit_replaces_the_verdicts_and_a_deletion_removes_them(monitor):
    list(monitor.watch([Post(id="1", text=FALSE_CLAIM)]))
    list(monitor.watch([Post(id="1", text=FIGURE, event="edit", version=2)]))
    assert stored(monitor) == [FIGURE]
    late_copy = Post(id="1", text=FALSE_CLAIM)
    assert list(monitor.watch([Post(id="1", event="delete"), late_copy])) == []
    assert stored(monitor) == []


def test_what_resembles_a_fact_check_passes_every_filter(tmp_path):
    strict = {"gate_threshold": 1, "checkworthy_threshold": 1, "subjectivity_threshold": 0}
    with monitor_with(tmp_path, EVIDENCE, **strict) as monitor:
        flagged = [
            verdict.text for verdict in monitor.watch(["Monday is the saddest day of the week", FIGURE])
        ]
    assert flagged == ["Monday is the saddest day of the week"]


def test_a_question_or_a_speech_that_only_shares_a_topic_is_not_flagged(tmp_path):
    topical = "Mondays at work make me a little sad"
    posts = [
        Post(id="1", text=topical),
        Post(id="2", text=f"{topical}?"),
        Post(id="3", text=topical, source="transcript"),
    ]
    with monitor_with(tmp_path, EVIDENCE, gate_threshold=1) as monitor:
        assert [verdict.post_id for verdict in monitor.watch(posts)] == ["1"]


def test_subjectivity_keeps_a_loaded_sentence_with_a_figure(tmp_path):
    lenient = {"gate_threshold": 0, "checkworthy_threshold": 0, "subjectivity_threshold": 0}
    texts = ["This crook raised taxes by 40%.", "This crook is a disgrace."]
    with monitor_with(tmp_path, **lenient) as monitor:
        events = list(monitor.events(Post(id=text, text=text) for text in texts))
    assert [event.text for event in events if isinstance(event, Verdict)] == texts[:1]
    assert [e.text for e in events if isinstance(e, Receipt) and e.reason == "opinion"] == texts[1:]


def test_a_bad_post_is_kept_and_the_rest_goes_on(monitor, caplog):
    with caplog.at_level(logging.WARNING):
        verdicts = list(monitor.watch([{"id": "x", "text": ["not", "text"]}, FALSE_CLAIM]))
    (letter,) = monitor.resources.store.dead_letters()
    assert [verdict.verdict for verdict in verdicts] == ["refuted"]
    assert (letter.where, b'"not"' in letter.original) == ("post 1", True)
    assert "post 1" in caplog.text


def test_what_was_read_before_the_input_failed_is_not_lost(monitor):
    def source():
        yield from ["hello there", FALSE_CLAIM]
        raise ConnectionError

    with pytest.raises(ConnectionError):
        list(monitor.watch(source()))
    assert stored(monitor) == [FALSE_CLAIM]


@pytest.mark.parametrize(
    ("text", "context", "cause"),
    [(" ", {}, "empty"), ("word " * 500, {}, "2,000 characters"), (FIGURE, {"date": "soon"}, "date")],
)
def test_check_refuses_clearly(monitor, text, context, cause):
    with pytest.raises(BadRecordError, match=cause):
        monitor.check(text, **context)


def test_a_misspelt_setting_is_named(tmp_path):
    with pytest.raises(SetupError, match="treads"):
        Monitor(tmp_path, treads=2)


class Fragile:
    def __init__(self, error):
        self.error = error

    def process(self, records):
        if any("poison" in record.text for record in records):
            raise self.error
        return [record.id for record in records]


def test_a_record_that_crashes_a_stage_is_isolated_but_an_outage_is_not_blamed_on_it():
    posts = [Post(id="1", text="fine"), Post(id="2", text="poison"), Post(id="3", text="fine")]
    first, (topic, letter), last = process_isolating("segment", Fragile(RuntimeError("boom")), posts)
    assert (first, topic, last) == ("1", Topic.DEAD_LETTERS, "3")
    assert isinstance(letter, DeadLetter)
    assert (Post.model_validate_json(letter.original), letter.cause) == (posts[1], "RuntimeError: boom")
    with pytest.raises(UnavailableError):
        process_isolating("segment", Fragile(UnavailableError()), posts)


def test_the_local_runner_meets_every_topic_after_its_writers():
    read_at = {row.reads: number for number, row in enumerate(TOPOLOGY)}
    for number, row in enumerate(TOPOLOGY):
        assert all(read_at.get(topic, len(TOPOLOGY)) > number for topic in row.writes)
    assert set(Topic) - set(read_at) == {Topic.URGENT_QUANTITATIVE, Topic.URGENT_QUALITATIVE}  # Kafka's alone


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CLAIMSTREAM_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    Path("fact-checks.csv").write_text("claim,rating\nThe Moon is hollow.,False\n")
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert capsys.readouterr().out.splitlines()[1:] == ["1 unverified []", "[]"]
