"""Verdicts follow the evidence, and last as long as the settings say."""

import json
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.evidence.ingest import add_evidence
from claimstream.schemas import Evidence, Review, UnavailableError
from claimstream.schemas.base import now
from claimstream.store.search import Search
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.streams.upkeep import rechecking, revising
from claimstream.streams.upkeep.rechecking import Rechecking
from claimstream.streams.upkeep.retention import apply_retention
from tests.support.monitors import monitor_with
from tests.support.search_samples import letter, verdict

MYTH = "The city of Dunmore spent 40 million dollars on a golden statue of its mayor."
CHECK = Evidence(id="statue", title="Did Dunmore buy a golden statue?", text=MYTH, rating="False")
MORNING = {
    "says": MYTH,
    "debunks": f"{MYTH} That is a hoax, and it has been debunked.",
    "ruled": MYTH,
    "other": "Unemployment in Portugal fell to 6 percent in 2019.",
}


@pytest.fixture
def monitor(back_end, tmp_path):
    with monitor_with(tmp_path / "home", verdict_methods="fact-check", **back_end.settings()) as opened:
        list(Rechecking(opened.resources).run())
        yield opened


def add(resources, *evidence):
    add_evidence(resources.index, resources.encoder, evidence, "noon")


def held(resources, post_id):
    return next(each for each in resources.store.matching(Search(post_id=post_id)) if each.position == 0)


def test_a_fact_check_at_noon_catches_the_mornings_posts_and_its_removal_frees_them(monitor):
    resources = monitor.resources
    posts = [{"id": id_, "text": text} for id_, text in MORNING.items()]
    assert {each.verdict for each in monitor.watch(posts)} == {"unverified"}
    review = Review(verdict="disputed", reviewer="desk", reviewed_at=now())
    ruling = {"verdict": "disputed", "method": "review", "review": review, "decided_at": now()}
    (ruled,) = revising.revise(resources, [held(resources, "ruled").model_copy(update=ruling)])
    stale = verdict("stale", "stale", "unverified", text=MYTH, decided_at=now() - timedelta(days=3))
    resources.store.put_verdicts([stale])

    add(resources, CHECK)
    noon = Rechecking(resources)
    (revised,) = noon.run()
    assert (revised.post_id, revised.verdict, revised.revision) == ("says", "refuted", 2)
    assert (revised.evidence[0].id, revised.history[0].verdict) == ("statue", "unverified")
    assert held(resources, "debunks").verdict != "refuted"
    assert (held(resources, "ruled"), held(resources, "stale")) == (ruled, stale)
    about_it = sum(resources.store.count_verdicts(Search(post_id=id_)) for id_ in ("says", "debunks"))
    assert 2 <= noon.checked <= about_it

    add(resources, Evidence(id="far", text="The mayor of Lisbon opened a city library."))
    again = Rechecking(resources)
    assert (list(again.run()), held(resources, "says").revision) == ([], 2)

    resources.index.remove_collection("noon")
    (freed,) = Rechecking(resources).run()
    assert (freed.id, freed.verdict, freed.revision, freed.evidence) == (revised.id, "unverified", 3, ())


def test_each_step_may_be_taken_by_another_process_and_a_late_verdict_gets_a_second_look(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(rechecking, "_READ_IN_A_STEP", 2)
    with monitor_with(tmp_path, verdict_methods="fact-check") as monitor:
        resources, morning = monitor.resources, now()
        early = [verdict(str(n), str(n), "unverified", text=MYTH, decided_at=morning) for n in range(6)]
        resources.store.put_verdicts(early[1:])
        add(resources, CHECK)
        while Rechecking(resources).step():
            pass
        assert resources.store.count_verdicts(Search(labels=["refuted"])) == 5
        resources.store.put_verdicts(early[:1])  # judged before the change, and held up on a topic
        monkeypatch.setattr(rechecking, "now", lambda: now() + rechecking.SECOND_LOOK_AFTER)
        later = Rechecking(resources)
        assert ([each.id for each in later.run()], later.checked) == (["0"], 1)


def test_evidence_add_revises_with_no_watcher_running(tmp_path):
    with Resources(load_settings(home=tmp_path)) as resources:
        resources.store.put_verdicts([verdict("a", label="unverified", text=MYTH, decided_at=now())])
        (tmp_path / "checks.jsonl").write_text(json.dumps(CHECK.model_dump()))
        done = CliRunner().invoke(
            app, ["--home", str(tmp_path), "evidence", "add", str(tmp_path / "checks.jsonl")]
        )
        assert f"Now refuted, was unverified: {MYTH}" in done.stderr, done.output
        assert held(resources, "p").verdict == "refuted"


def test_a_new_table_reaches_the_claims_that_name_its_measure(tmp_path):
    claims = {"named": "The jobless rate in Portugal was 16 percent in 2019.", "other": MYTH}
    (tmp_path / "table.csv").write_text("Entity,Code,Year,Unemployment rate (%)\nPortugal,PRT,2019,6.5\n")
    with monitor_with(tmp_path / "home", verdict_methods="statistics") as monitor:
        resources = monitor.resources
        resources.store.put_verdicts([monitor.check(text, date="2021-01-01") for text in claims.values()])
        for command, news in (
            (["add", str(tmp_path / "table.csv"), "--name", "table"], "refuted"),
            (["remove", "table"], "unverified"),
        ):
            arguments = ["--home", str(tmp_path / "home"), "evidence", *command]
            done = CliRunner().invoke(app, arguments, env={"CLAIMSTREAM_VERDICT_METHODS": "statistics"})
            assert f"Now {news}" in done.stderr, done.output
            assert "Checked 1 recent claim again: 1 changed." in done.stderr


def test_a_revision_that_kafka_missed_is_sent_later(tmp_path, monkeypatch, caplog):
    def down(*_):
        raise UnavailableError("Kafka is down.")

    sent = []
    with monitor_with(tmp_path) as monitor:
        monkeypatch.setattr(revising, "_publish", down)
        (stored,) = revising.revise(monitor.resources, [verdict("a")])
        assert "Kafka is down" in caplog.text
        monkeypatch.setattr(revising, "_publish", lambda _, verdicts: sent.extend(verdicts))
        monkeypatch.setattr(revising, "_HELD_UP_AFTER", timedelta(0))
        for _ in range(2):
            revising.announce_held_up(monitor.resources)
    assert sent == [stored]


def test_retention_follows_the_settings(back_end, tmp_path):
    def kept(**days):
        with Resources(load_settings(home=tmp_path / "home", **back_end.settings(), **days)) as resources:
            resources.store.put_verdicts([verdict("automatic", decided_at=ago), ruled])
            resources.store.put_dead_letters([letter(b"1").model_copy(update={"at": ago})])
            apply_retention(resources)
            return [each.id for each in resources.store.verdicts()], len(list(resources.store.dead_letters()))

    ago = now() - timedelta(days=100)
    ruled = verdict(
        "ruled", decided_at=ago, review=Review(verdict="refuted", reviewer="desk", reviewed_at=ago)
    )
    assert kept() == (["ruled"], 0)
    assert kept(verdict_days=0, reviewed_days=99, dead_letter_days=101) == (["automatic"], 1)
