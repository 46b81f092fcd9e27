"""Verdicts that change, and posts that go, before and after their alerts."""

import pytest

from claimstream.schemas import Evidence
from tests.alerts.newsroom import verdict


@pytest.fixture
def told(room, receiver):
    """Delivers, and gives the kind and verdict of each new message."""
    room.subscribe(receiver.url)

    def deliver():
        before = len(receiver.requests)
        room.later(minutes=1)
        room.alerts.deliver_due()
        return [(each["kind"], each["verdict"]) for each in receiver.data[before:]]

    return deliver


def test_each_change_of_label_is_corrected_once_even_outside_the_rule(room, receiver, told):
    (first,) = room.decide(verdict(1))
    assert told() == [("alert", "refuted")]
    second = room.revise(first, "unverified")
    assert told() == [("correction", "unverified")]
    assert (receiver.data[1]["follows"], receiver.data[1]["previous_verdict"]) == (
        receiver.requests[0].id,
        "refuted",
    )
    room.alerts.consider([second, first])
    assert told() == []
    room.revise(second, "refuted")
    assert told() == [("correction", "refuted")]
    assert len({each.id for each in receiver.requests}) == 3


def test_a_revision_that_keeps_the_label_says_nothing(room, told):
    (first,) = room.decide(verdict(1))
    told()
    (revised,) = room.decide(verdict(1, method="entailment"))
    assert (revised.revision, told(), room.status().queued) == (first.revision + 1, [], 0)


def test_a_later_fact_check_alerts_on_the_mornings_post(room, told):
    (morning,) = room.decide(verdict(1, label="unverified"))
    assert told() == []
    room.revise(morning, "refuted")
    assert told() == [("alert", "refuted")]


def test_a_review_of_any_post_of_the_narrative_is_passed_on_once(room, receiver, told):
    posts = room.decide(*(verdict(post, "n") for post in range(3)))
    told()
    room.review(posts[1], "refuted")
    assert told() == [("confirmation", "refuted")]
    assert receiver.data[-1]["automatic"] is False
    room.review(posts[2], "refuted")
    assert told() == []
    room.review(posts[0], "supported")
    assert told() == [("correction", "supported")]


def test_an_accusation_that_a_person_has_overruled_is_never_sent(room, told):
    first, second = room.decide(verdict(1, "n"), verdict(2, "n"))
    room.review(first, "supported")
    assert told() == []
    room.decide(verdict(3, "n"))
    assert (told(), room.status().withdrawn) == ([], 1)
    room.review(second, "refuted")
    assert told() == [("alert", "refuted")]


def test_an_attempt_that_may_have_arrived_is_corrected_and_not_repeated(room, receiver, told):
    (first,) = room.decide(verdict(1))
    receiver.status = 504
    told()
    room.revise(first, "supported")
    receiver.status = 200
    assert told() == [("correction", "supported")]


def test_a_revision_during_the_delivery_is_not_lost(room, receiver, told):
    pending = room.decide(verdict(1))
    receiver.on_request = lambda: pending and room.revise(pending.pop(), "supported")
    assert told() == [("alert", "refuted"), ("correction", "supported")]


@pytest.mark.parametrize(
    "when", ["before the post", "before it is queued", "while queued", "between attempts"]
)
def test_a_deleted_post_is_not_sent(room, receiver, told, when):
    post = verdict(1)
    if when == "before the post":
        room.delete(post)
    room.store.put_verdicts([post])
    if when == "before it is queued":
        room.delete(post)
    room.alerts.consider([post])
    if when == "between attempts":
        receiver.status = 500
        assert told()
        receiver.status = 200
    room.delete(post)

    assert all(each.alert.verdict is None for each in room.alerts.entries())
    assert (told(), room.status().queued) == ([], 0)
    room.decide(verdict(2, post.narrative_id))
    assert told() == [("alert", "refuted")]


def test_the_queue_never_holds_a_posts_text_or_author(room, receiver, told):
    room.decide(verdict(1), verdict(2))
    receiver.status = 500
    told()
    held = b"".join(path.read_bytes() for path in (room.settings.home / "store").glob("alert-*"))
    assert verdict(1).id.encode() in held
    assert not any(words in held for words in (b"bridge", b"author-1", b"post:1"))


def test_another_post_stands_in_for_a_deleted_one(room, receiver, told):
    first, second, third = room.decide(*(verdict(post, "n") for post in (1, 2, 3)))
    room.delete(first)
    assert told() == [("alert", "refuted")]
    alerted, other = (second, third) if receiver.data[0]["verdict_id"] == second.id else (third, second)
    assert receiver.data[0]["claim"]["author"] == alerted.author
    room.delete(alerted)
    room.revise(other, "unverified")
    assert told() == [("correction", "unverified")]


def test_a_correction_outlives_its_post_without_the_text(room, receiver, told):
    (first,) = room.decide(verdict(1))
    told()
    room.delete(room.revise(first, "supported"))
    assert told() == [("correction", "supported")]
    assert b"bridge" not in receiver.requests[-1].body
    assert b"author-1" not in receiver.requests[-1].body


def test_a_ruling_goes_out_once_after_its_sign_off(room, receiver, told):
    posts = room.decide(verdict(1, "n"), verdict(2, "n"))
    told()
    unsigned = [room.review(post, "supported", awaits_sign_off=True) for post in posts]
    assert told() == []
    signed = [room.review(post, "supported", signed_off_by="editor", rating="True") for post in posts]
    assert told() == [("correction", "supported")]
    assert "Rated “True” by reviewer-1" in receiver.data[-1]["message"]
    room.alerts.consider([*unsigned, *signed])
    assert told() == []


@pytest.mark.parametrize("label", ["refuted", "supported"])
@pytest.mark.parametrize("when", ["while queued", "between attempts"])
def test_an_unsigned_ruling_does_not_ride_on_an_alert_that_waits(room, receiver, told, label, when):
    (post,) = room.decide(verdict(1))
    if when == "between attempts":
        receiver.status = 500
        told()
        receiver.status = 200
    room.review(post, label, awaits_sign_off=True)
    assert (told(), room.status().queued) == ([], 0)
    room.review(post, label, signed_off_by="editor")
    may_have_arrived = [("correction", "supported")] if when == "between attempts" else []
    assert told() == ([("alert", "refuted")] if label == "refuted" else may_have_arrived)


@pytest.mark.parametrize("label", ["refuted", "supported"])
def test_a_withdrawn_ruling_is_corrected(room, receiver, told, label):
    (post,) = room.decide(verdict(1))
    told()
    room.review(post, label)
    told()
    room.withdraw(post)
    assert told() == [("correction", "refuted")]
    assert receiver.data[-1]["message"].startswith(
        "Correction: the ruling was withdrawn, now refuted (automatic)"
    )


def test_withdrawing_the_ruling_that_stopped_an_alert_raises_it(room, told):
    (post,) = room.decide(verdict(1))
    room.review(post, "supported")
    assert told() == []
    room.withdraw(post)
    assert told() == [("alert", "refuted")]


def test_clearing_a_post_corrects_only_its_own_alert_and_the_hoax_is_still_reported(room, receiver, told):
    first, second = room.decide(verdict(1, "n"), verdict(2, "n"))
    told()
    room.review(second, "unverified", about="post")
    assert told() == []
    room.review(first, "unverified", about="post")
    room.decide(verdict(3, "n"), verdict(4, "n"))
    assert told() == [("correction", "unverified"), ("alert", "refuted")]
    assert receiver.data[1]["message"].startswith("Correction: this post does not assert the claim")
    room.review(verdict(4, "n"), "refuted")
    assert told() == [("confirmation", "refuted")]
    room.withdraw(first)
    room.decide(verdict(5, "n"))
    assert told() == [("correction", "refuted")]


def test_a_post_cleared_before_its_alert_gives_way_to_another(room, receiver, told):
    first, second = room.decide(verdict(1, "n"), verdict(2, "n"))
    room.review(first, "unverified", about="post")
    assert (told(), receiver.data[0]["verdict_id"]) == ([("alert", "refuted")], second.id)


def test_one_who_denies_the_claim_is_not_reported_and_corrects_nothing(room, receiver, told):
    (denial,) = room.decide(verdict(1, "n", stance="denies"))
    assert told() == []
    room.decide(verdict(2, "n"))
    assert told() == [("alert", "refuted")]
    room.review(denial, "supported")
    assert told() == []
    assert b"author-1" not in receiver.requests[0].body


def test_a_message_gives_the_stance_and_the_host_of_only_what_decided(room, receiver):
    room.subscribe(receiver.url, stances=["denies"])
    check = Evidence(
        id="1",
        text="It fell",
        publisher="Reuters",
        location="page 3",
        url="https://reuters.com@www.fake.example/a",
    )
    room.decide(
        verdict(1, stance="denies", part="quote", evidence=[check, Evidence(id="2", text="A mere lead")])
    )
    room.alerts.deliver_due()
    (data,) = receiver.data
    assert "From: author-1 (post, quoted post), who denies the claim" in data["message"]
    assert "(Reuters, page 3, fake［.］example)" in data["message"]
    assert data["claim"]["part"] == "quote"
    assert "mere lead" not in data["message"]
    assert [each["host"] for each in data["claim"]["cited"]] == ["fake.example"]
