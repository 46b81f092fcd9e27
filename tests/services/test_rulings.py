"""A reviewer's verdict, from the command to the repeats that it holds for."""

import json
import sqlite3
from contextlib import ExitStack, closing

import pytest
from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.schemas import BadRecordError, Post
from claimstream.schemas.errors import ConflictError, NotAllowedError
from claimstream.schemas.verdicts import Citation
from claimstream.services.audit import latest_actions
from claimstream.services.rulings import record_feedback, sign_off, withdraw
from claimstream.store.narratives import Narratives
from claimstream.store.narratives.records import WORDINGS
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


@pytest.mark.parametrize("text", [CLAIM, f"{CLAIM.upper()} #porto #waste"])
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
    texts = [CLAIM, f"{CLAIM.lower()} #porto", CLAIM.replace("4 million", "9 million")]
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


REWORDED = "4 million euros were spent by the city council on the new bridge in Porto."


@pytest.fixture
def posted(tmp_path):
    """Opens a monitor that has stored the claim, a repeat and a rewording."""
    with ExitStack() as opened:

        def open_with(**settings):
            monitor = opened.enter_context(monitor_with(tmp_path, **OPEN_FILTERS, **settings))
            posts = [{"id": str(n), "text": text} for n, text in enumerate([CLAIM, CLAIM, REWORDED])]
            return monitor, [each.id for each in monitor.watch(posts)]

        yield open_with


def labels(monitor, ids):
    stored = monitor.resources.store.get_verdicts(ids)
    return [stored[each].verdict for each in ids]


def test_clearing_one_post_leaves_the_claim_refuted_for_everyone_else(posted):
    monitor, ids = posted()
    resources = monitor.resources
    record_feedback(resources, verdict_id=ids[0], label="refuted", reviewer="night editor", role="editor")
    (cleared,) = record_feedback(resources, verdict_id=ids[1], about="post", reviewer="a", role="reviewer")
    assert (cleared.review.about, cleared.stance) == ("post", "discusses")
    assert labels(monitor, ids) == ["refuted", "unverified", "refuted"]
    assert monitor.check(CLAIM).verdict == "refuted"
    (narrative,) = Narratives(resources.repository).get([cleared.narrative_id]).values()
    assert (narrative.verdict, narrative.reviewed) == ("refuted", True)

    record_feedback(resources, verdict_id=ids[0], label="disputed", reviewer="night editor", role="editor")
    list(monitor.watch([{"id": "1", "text": CLAIM}]))  # delivered again
    assert labels(monitor, ids) == ["disputed", "unverified", "disputed"]
    withdraw(resources, verdict_id=ids[1], role="reviewer")
    resources.store.put_verdicts([cleared])
    assert labels(monitor, ids) == ["disputed"] * 3


def test_a_withdrawn_ruling_leaves_every_repeat_and_does_not_come_back(posted, back_end):
    monitor, ids = posted(**back_end.settings())
    resources = monitor.resources
    ruled = record_feedback(resources, verdict_id=ids[0], label="refuted", reviewer="a")
    (later,) = monitor.watch([{"id": "later", "text": CLAIM}])
    assert labels(monitor, [*ids, later.id]) == ["refuted"] * 4
    changed = withdraw(resources, verdict_id=ids[1])
    assert [(each.verdict, each.review) for each in changed] == [("unverified", None)] * 4
    resources.store.put_verdicts([*ruled, later])  # as a topic may deliver them again
    assert (labels(monitor, [*ids, later.id]), monitor.check(CLAIM).review) == (["unverified"] * 4, None)
    with pytest.raises(ConflictError, match="no ruling"):
        withdraw(resources, verdict_id=ids[0])
    record_feedback(resources, verdict_id=ids[0], label="supported", reviewer="a")
    resources.store.put_verdicts(changed)
    assert labels(monitor, ids) == ["supported"] * 3


def test_a_ruling_waits_for_sign_off_and_is_then_an_editors(posted):
    monitor, ids = posted(desk_sign_off=True)
    resources, as_reviewer = monitor.resources, {"reviewer": "a", "role": "reviewer"}
    waiting = record_feedback(resources, verdict_id=ids[0], label="refuted", **as_reviewer)
    assert [each.review.awaits_sign_off for each in waiting] == [True, True]
    assert (labels(monitor, ids)[2], monitor.check(REWORDED).verdict) == ("unverified", "unverified")
    with pytest.raises(NotAllowedError):
        sign_off(resources, verdict_id=ids[0], editor="a", role="reviewer")
    sign_off(resources, verdict_id=ids[1], editor="night editor", role="editor")
    first, _ = resources.store.put_verdicts(waiting)
    assert (first.review.awaits_sign_off, first.review.signed_off_by) == (False, "night editor")
    for undoing in (
        lambda: record_feedback(resources, verdict_id=ids[1], label="supported", **as_reviewer),
        lambda: record_feedback(resources, text=CLAIM, label="supported", **as_reviewer),
        lambda: record_feedback(resources, verdict_id=ids[0], about="post", **as_reviewer),
        lambda: withdraw(resources, verdict_id=ids[1], role="reviewer"),
    ):
        with pytest.raises(NotAllowedError, match="night editor"):
            undoing()
    with pytest.raises(NotAllowedError, match="in other words"):
        record_feedback(resources, verdict_id=ids[2], label="supported", **as_reviewer)
    assert labels(monitor, ids) == ["refuted"] * 3


def test_confirming_again_keeps_the_note_the_rating_and_the_sources(posted):
    monitor, ids = posted(desk_ratings={"Pants on fire": "refuted"})

    def rule(**given):
        review = record_feedback(monitor.resources, verdict_id=ids[0], reviewer="a", **given)[0].review
        return review.verdict, review.note, review.rating, review.sources

    audit = Citation(url="https://example.org/audit")
    whole = ("refuted", "See the audit", "Pants on fire", (audit,))
    assert rule(rating="pants on FIRE", note="See the audit", sources=[audit, audit]) == whole
    assert rule(label="refuted") == whole
    assert rule(label="refuted", note="", sources=[]) == ("refuted", None, "Pants on fire", ())
    assert rule(label="disputed") == ("disputed", None, None, None)
    for given, cause in [
        ({"rating": "Pants on fire", "label": "supported"}, "means refuted"),
        ({"rating": "Half true"}, "Its own are: Pants on fire"),
        ({"label": "refuted", "sources": [Citation(url="javascript:1")]}, "Source 1"),
        ({"label": "refuted", "about": "post"}, "takes no verdict"),
        ({"label": "refuted", "revision": 1}, "a ruled it disputed"),
        ({}, "needs a verdict"),
    ]:
        with pytest.raises(BadRecordError, match=cause):
            rule(**given)


def test_the_command_clears_a_post_and_withdraws(ruled):
    (verdict,) = ruled.watch(["Coimbra has 70 railway stations."])

    def run(*flags):
        home = str(ruled.resources.settings.home)
        return CliRunner().invoke(app, ["feedback", verdict.id, *flags, "--json", "--home", home])

    assert json.loads(run("--not-asserted").stdout)["review"]["about"] == "post"
    assert json.loads(run("--withdraw").stdout)["review"] is None
    assert [run(*flags).exit_code for flags in ([], ["--withdraw"], ["--withdraw", "--sign-off"])] == [2] * 3
    assert [each.action for each in latest_actions(ruled.resources, limit=5, target=verdict.id)] == [
        "claim.withdraw",
        "claim.rule",
    ]


def test_the_command_names_the_same_words_that_a_ruling_on_a_text_missed(tmp_path):
    text = "We only use 10% of our brains."
    with monitor_with(tmp_path, **OPEN_FILTERS) as monitor:
        placed, bare = monitor.watch([{"id": "1", "text": text, "place": "Spain"}, {"id": "2", "text": text}])
        home = str(monitor.resources.settings.home)
    said = CliRunner().invoke(app, ["feedback", text, "--verdict", "refuted", "--home", home]).stderr
    assert (placed.id in said, bare.id in said) == (True, False)


def test_a_ruling_and_a_wording_that_a_release_trimmed_get_their_whole_words_back(tmp_path):
    whole, trimmed = (
        "Fact-checkers are paid 9 million euros a year.",
        "Checkers are paid 9 million euros a year.",
    )
    with monitor_with(tmp_path, **OPEN_FILTERS) as monitor:
        (verdict,) = monitor.watch([whole])
        record_feedback(monitor.resources, verdict_id=verdict.id, label="refuted", reviewer="night desk")
        for kind, field in ((RULINGS, "key"), (WORDINGS, "id")):
            repository = monitor.resources.repository(kind)
            [(key, record)] = repository.items()
            repository.put({key: None, "cut": record.model_copy(update={field: "cut", "text": trimmed})})
    for kind in (RULINGS, WORDINGS):
        with closing(sqlite3.connect(tmp_path / "store" / f"{kind.name}.db")) as database:
            database.execute("PRAGMA user_version = 1")
    with monitor_with(tmp_path, **OPEN_FILTERS) as monitor:
        (repeat,) = monitor.watch([{"id": "again", "text": whole}])
        kept = [
            [each.text for each in monitor.resources.repository(kind).find()] for kind in (RULINGS, WORDINGS)
        ]
    assert (repeat.method, repeat.narrative_id) == ("review", verdict.narrative_id)
    assert kept == [[whole], [whole]]
