"""A reviewer's verdict, from the command to the repeats that it holds for."""

import json

import pytest
from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.schemas import BadRecordError, Post
from claimstream.services.rulings import record_feedback
from claimstream.verification.methods.rulings import RULINGS
from tests.support.monitors import monitor_with

CLAIM = "The city council spent 4 million euros on the new bridge in Porto."
OPEN_FILTERS = {"gate_threshold": 0, "checkworthy_threshold": 0, "subjectivity_threshold": 1}


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    with monitor_with(tmp_path_factory.mktemp("home"), **OPEN_FILTERS) as monitor:
        monitor.check(CLAIM)  # now in the cache, which the ruling must get past
        record_feedback(monitor.resources, text=CLAIM, label="refuted", reviewer="night desk")
        yield monitor


@pytest.mark.parametrize("text", [CLAIM, f"BREAKING: {CLAIM.upper()} #porto #waste"])
def test_the_same_words_are_reviewed(ruled, text):
    verdict = ruled.check(text)
    assert (verdict.verdict, verdict.method, verdict.review.reviewer) == ("refuted", "review", "night desk")


def test_other_words_take_the_verdict_but_stay_automatic(ruled):
    verdict = ruled.check("4 million euros were spent by the city council on the new bridge in Porto.")
    assert (verdict.verdict, verdict.method, verdict.review) == ("refuted", "feedback", None)


@pytest.mark.parametrize(
    "text",
    [
        CLAIM.replace("4 million", "2 million"),
        CLAIM.replace("4 million", "4.5 million"),
        CLAIM.replace("Porto", "Braga"),
        CLAIM.replace("spent", "never spent"),
        CLAIM.replace(".", "?"),
        CLAIM.replace(".", " in 2009."),
        f"It is a myth that {CLAIM[0].lower()}{CLAIM[1:]}",
    ],
)
def test_another_claim_is_not_a_repeat(ruled, text):
    assert ruled.check(text).verdict == "unverified"


def test_a_post_that_takes_the_words_back_is_not_a_repeat(ruled):
    verdicts = list(ruled.watch([f"{CLAIM} That is completely false."]))
    assert {verdict.verdict for verdict in verdicts} == {"unverified"}


def test_who_said_it_and_when_can_make_it_another_claim(ruled):
    turn = {"id": "turn", "text": "We cut unemployment to 4%.", "speaker": "Mayor", "date": "2020-03-01"}
    (verdict,) = ruled.watch([turn])
    record_feedback(ruled.resources, verdict_id=verdict.id, label="refuted", reviewer="night desk")
    assert [
        ruled.check(turn["text"], speaker=speaker, date=day).verdict
        for speaker, day in [("Mayor", "2020-04-01"), ("Governor", "2020-04-01"), ("Mayor", "2024-04-01")]
    ] == ["refuted", "unverified", "unverified"]


def test_stored_repeats_change_at_once_and_a_deleted_post_leaves_no_words(tmp_path, back_end):
    texts = [CLAIM, f"Wow, {CLAIM.lower()}", CLAIM.replace("4 million", "9 million")]
    with monitor_with(tmp_path, **OPEN_FILTERS, **back_end.settings()) as monitor:
        first, repeat, other = monitor.watch({"id": str(n), "text": text} for n, text in enumerate(texts))
        resources = monitor.resources
        changed = record_feedback(
            resources, verdict_id=first.id, label="refuted", reviewer="a", note="Porto!"
        )
        assert [(v.id, v.verdict, v.revision) for v in changed] == [
            (v.id, "refuted", 2) for v in (first, repeat)
        ]
        assert resources.store.get_verdicts([other.id])[other.id].verdict == "unverified"

        changed = record_feedback(
            resources, verdict_id=first.id, label="disputed", reviewer="b", note="Porto!"
        )
        assert [(v.verdict, v.review.reviewer) for v in changed] == [("disputed", "b")] * 2

        list(monitor.watch([Post(id="0", event="delete")]))
        (ruling,) = resources.repository(RULINGS).find()
        assert "Porto" not in ruling.model_dump_json()
        assert monitor.check(CLAIM).verdict == "disputed"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"verdict_id": "0" * 24}, "No stored verdict"),
        ({"text": " "}, "claim is empty"),
        ({"text": CLAIM, "reviewer": ""}, "name is empty"),
        ({"text": CLAIM, "note": "x" * 2_001}, "2,000 characters"),
    ],
)
def test_bad_feedback_is_refused(ruled, given, cause):
    with pytest.raises(BadRecordError, match=cause):
        record_feedback(ruled.resources, **{"label": "supported", "reviewer": "a"} | given)


def test_the_command(ruled):
    (verdict,) = ruled.watch(["Lisbon has 90 tram lines."])
    home = str(ruled.resources.settings.home)
    result = CliRunner().invoke(
        app, ["feedback", verdict.id, "--verdict", "refuted", "--json", "--home", home]
    )
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["review"]["verdict"] == "refuted"
