"""Subscriptions that are changed or tested while they are in use."""

import pytest
from standardwebhooks import Webhook

from claimstream.schemas import BadRecordError
from claimstream.schemas.alerts import Rule
from tests.alerts.newsroom import verdict
from tests.alerts.receivers import Receiver


def test_an_edit_keeps_the_secret_what_was_told_and_a_pending_correction(room, receiver, opened):
    secret, moved = room.subscribe(receiver.url), opened(Receiver())
    first, _ = room.decide(verdict(1, "m"), verdict(2, "n"))
    room.alerts.deliver_due()
    receiver.status = 410
    room.revise(first, "supported")
    room.alerts.deliver_due()
    before = room.status()
    assert (before.state, before.queued) == ("stopped", 1)

    changes = {"name": "night", "rule": Rule(keywords=["bridge"])}
    after, new_secret = room.alerts.edit("desk", changes, moved.url, from_http=False)
    assert (after.id, after.state, after.sent, after.queued, new_secret) == (before.id, "ok", 2, 1, None)
    room.decide(verdict(3, "n"), verdict(4, text="The tunnel fell."))
    room.alerts.deliver_due()
    (request,) = moved.requests
    data = Webhook(secret).verify(request.body, request.headers)["data"]
    assert (data["kind"], data["follows"]) == ("correction", receiver.requests[0].id)


def test_a_rename_during_a_delivery_repeats_nothing(room, receiver):
    room.subscribe(receiver.url)
    room.decide(verdict(1))
    receiver.on_request = lambda: room.alerts.edit("desk", {"name": "night"}, from_http=False)
    room.alerts.deliver_due()
    room.later(hours=1)
    room.alerts.deliver_due()
    assert (len(receiver.requests), room.status("night").sent) == (1, 1)


def test_a_rename_frees_the_old_name_and_takes_the_new(room, receiver):
    room.subscribe(receiver.url)
    room.alerts.edit("desk", {"name": "night"}, from_http=False)
    room.subscribe(receiver.url, "Desk")
    with pytest.raises(BadRecordError, match="already"):
        room.subscribe(receiver.url, "NIGHT")
    with pytest.raises(BadRecordError, match="already"):
        room.alerts.edit("night", {"name": "desk"}, from_http=False)
    room.alerts.unsubscribe("night")
    assert [each.name for each in room.alerts.subscriptions()] == ["Desk"]


@pytest.mark.parametrize(
    "changes", [{"secret": "mine"}, {"name": None}, {"rule": {"keyword": ["a"]}}, {"max_per_hour": 0}]
)
def test_a_bad_edit_changes_nothing(room, receiver, changes):
    room.subscribe(receiver.url)
    before = room.status()
    with pytest.raises(BadRecordError):
        room.alerts.edit("desk", changes, from_http=False)
    assert room.status() == before


def test_over_http_a_private_target_can_be_kept_but_not_set(room, receiver):
    room.subscribe(receiver.url)
    with pytest.raises(BadRecordError, match="refused"):
        room.alerts.edit("desk", {}, f"{receiver.url}/other", from_http=True)
    room.alerts.edit("desk", {"max_per_hour": 5}, from_http=True)
    assert room.alerts.send_test("desk") is None


def test_a_chat_that_becomes_a_webhook_is_given_a_secret(room, receiver):
    assert room.subscribe(f"gotify://127.0.0.1:{receiver.port}/token") is None
    _, secret = room.alerts.edit("desk", {}, receiver.url, from_http=False)
    room.alerts.send_test("desk")
    assert Webhook(secret).verify(receiver.requests[0].body, receiver.requests[0].headers)


def test_a_failed_test_shows_in_the_status_and_delays_no_alert(room, receiver):
    room.subscribe(receiver.url)
    for status, state, error in [(500, "failing", "it answered 500"), (200, "ok", None)] * 2:
        receiver.status = status
        assert room.alerts.send_test("desk") == error
        assert (room.status().state, room.status().last_error) == (state, error)
    receiver.status = 500
    room.alerts.send_test("desk")
    receiver.status = 200
    room.decide(verdict(1))
    assert (room.alerts.deliver_due(), room.status().state) == (1, "ok")
