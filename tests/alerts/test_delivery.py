import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from claimstream.alerts.messages import AUTOMATIC
from claimstream.schemas.base import now
from tests.alerts.newsroom import verdict
from tests.alerts.receivers import Receiver, wait_until


def test_a_webhook_is_signed_with_its_own_secret(room, receiver):
    secret = room.subscribe(receiver.url)
    other = room.subscribe(receiver.url, "other", verdicts=["supported"])
    room.decide(verdict(1, text="Żółć 💉 <b>cost</b> nine billion."))
    assert room.alerts.deliver_due() == 1

    (request,) = receiver.requests
    event = Webhook(secret).verify(request.body, request.headers)
    assert event["type"] == "claimstream.alert"
    assert event["data"]["claim"]["text"] == "Żółć 💉 <b>cost</b> nine billion."
    assert (event["data"]["id"], event["data"]["automatic"]) == (request.id, True)
    assert event["data"]["notice"] == AUTOMATIC
    with pytest.raises(WebhookVerificationError):
        Webhook(other).verify(request.body, request.headers)


def test_several_workers_and_replays_send_one_alert_a_narrative_and_one_correction(
    back_end, open_room, receiver
):
    rooms = [open_room(**back_end.settings()) for _ in range(3)]
    rooms[0].subscribe(receiver.url)
    stored = rooms[0].store.put_verdicts([verdict(post, f"n{post % 3}") for post in range(30)])

    def work(room):
        room.alerts.consider(stored)
        room.alerts.deliver_due()

    def all_work():
        with ThreadPoolExecutor() as pool:
            list(pool.map(work, rooms))

    all_work()
    assert sorted(each["claim"]["narrative_id"] for each in receiver.data) == ["n0", "n1", "n2"]
    stored.append(rooms[1].review(stored[0], "supported"))
    all_work()
    assert [(each["kind"], each["verdict"]) for each in receiver.data[3:]] == [("correction", "supported")]
    assert (rooms[2].status().sent, rooms[2].status().queued) == (4, 0)
    assert [each.state for each in rooms[2].alerts.entries()] == ["sent"] * 3


def test_a_failure_is_shown_and_tried_again_later_with_the_same_id(room, receiver):
    room.subscribe(receiver.url)
    room.decide(verdict(1), verdict(2))
    receiver.status = 503
    assert room.alerts.deliver_due() + room.alerts.deliver_due() == 0
    status = room.status()
    assert (status.state, status.queued, status.last_error) == ("failing", 2, "it answered 503")
    assert len(receiver.requests) == 1

    receiver.status = 204
    room.later(seconds=5)
    assert room.alerts.deliver_due() == 2
    failed, again, second = (each.id for each in receiver.requests)
    assert failed == again != second
    assert (room.status().state, room.status().last_error) == ("ok", None)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("600", 600), ("Fri, 01 Jan 2100 00:00:00 GMT", 86_400), ("9" * 30, 86_400), ("soon", 5), ("-4", 5)],
)
def test_retry_after_is_honoured_within_a_day(room, receiver, header, seconds):
    room.subscribe(receiver.url)
    room.decide(verdict(1))
    receiver.status, receiver.headers = 429, {"retry-after": header}
    before = now()
    room.alerts.deliver_due()
    wait = timedelta(seconds=seconds)
    assert before + wait - timedelta(seconds=1) <= room.status().next_attempt_at <= now() + wait


def test_gone_stops_a_subscription_until_it_is_retried(room, receiver):
    room.subscribe(receiver.url)
    room.decide(verdict(1))
    receiver.status = 410
    room.alerts.deliver_due()
    receiver.status = 200
    room.later(days=200)
    assert (room.alerts.deliver_due(), room.status().state) == (0, "stopped")
    room.alerts.retry("desk")
    assert room.alerts.deliver_due() == 1


def test_a_stalled_receiver_delays_neither_verdicts_nor_other_subscribers(open_room, opened, receiver):
    room, stalled = open_room(alert_timeout_seconds=300), opened(Receiver())
    stalled.is_stalling = True
    room.subscribe(stalled.url, "stalled")
    room.subscribe(receiver.url)
    with room.alerts.delivering():
        room.decide(verdict(1))
        wait_until(lambda: stalled.requests)
        room.decide(verdict(2), verdict(3))
        wait_until(lambda: len(receiver.requests) == 3)
        assert len(stalled.requests) == 1
        stalled.is_stalling = False


def test_a_receiver_that_trickles_is_cut_off(open_room, receiver):
    room = open_room(alert_timeout_seconds=0.3)
    receiver.is_stalling = True
    room.subscribe(receiver.url)
    room.subscribe(f"gotify://127.0.0.1:{receiver.port}/token", "chat")
    assert {room.alerts.send_test(name) for name in ("desk", "chat")} == {"it did not answer in 0.3 s"}


def test_a_webhook_with_an_unknown_certificate_gets_nothing(room, tls_receiver):
    room.subscribe(tls_receiver.url)
    assert "certificate" in room.alerts.send_test("desk")
    assert tls_receiver.requests == []


def test_a_clean_exit_sends_what_is_due_and_says_what_is_left(room, receiver, caplog):
    room.subscribe(receiver.url)
    room.subscribe(receiver.url, "daily", digest_minutes=1_440)
    with room.alerts.delivering():
        room.decide(verdict(1))
    assert len(receiver.requests) == 1
    assert "still queued: 1" in caplog.text


def test_a_digest_waits_and_a_retry_keeps_its_id_and_contents(room, receiver):
    room.subscribe(receiver.url, digest_minutes=30)
    room.decide(*map(verdict, range(3)))
    room.later(minutes=29)
    assert room.alerts.deliver_due() == 0
    room.later(minutes=1)
    receiver.status = 500
    room.alerts.deliver_due()
    room.decide(verdict(3))
    receiver.status = 200
    room.later(minutes=1)
    assert room.alerts.deliver_due() == 3

    failed, sent = receiver.requests
    assert (failed.id, failed.json["type"]) == (sent.id, "claimstream.digest")
    assert [each["claim"]["post_id"] for each in sent.json["data"]["alerts"]] == ["0", "1", "2"]
    assert room.alerts.deliver_due(flush=True) == 1


def test_a_batch_keeps_its_order_when_the_clock_does_not_tick(room, receiver, monkeypatch):
    moment = now()
    monkeypatch.setattr("tests.alerts.newsroom.now", lambda: moment)
    room.subscribe(receiver.url)
    room.decide(*map(verdict, range(12)))
    assert room.alerts.deliver_due() == 12
    assert [each["claim"]["post_id"] for each in receiver.data] == [str(post) for post in range(12)]


def test_a_cap_gathers_what_it_holds_back(room, receiver):
    room.subscribe(receiver.url, max_per_hour=3)
    first, *_ = room.decide(*map(verdict, range(10)))
    assert (room.alerts.deliver_due(), len(receiver.requests)) == (10, 3)

    room.decide(verdict(10), verdict(11))
    room.revise(first, "unverified")
    room.later(minutes=59)
    assert (room.alerts.deliver_due(), receiver.data[-1]["kind"]) == (1, "correction")
    assert len(room.alerts.entries(queued_only=True)) == 2
    room.later(minutes=1)
    assert room.alerts.deliver_due() == 2


def test_a_capped_backlog_is_cleared_in_digests(room, receiver):
    room.subscribe(receiver.url, max_per_hour=3)
    room.decide(*map(verdict, range(120)))
    assert room.alerts.deliver_due() == 120
    assert [len(each["alerts"]) for each in receiver.data] == [50, 50, 20]


def test_targets_and_secrets_reach_no_log_or_listing(room, opened, receiver, caplog):
    caplog.set_level(1)
    caplog.set_level(1, "apprise")
    down = opened(Receiver(listening=False))
    receiver.status, receiver.reply = 500, b"no such path: /hooks/hunter2"
    secrets = [room.subscribe(each.url, f"hook {each.port}") for each in (receiver, down)]
    for each in (receiver, down):
        room.subscribe(f"mmost://127.0.0.1:{each.port}/hunter2", f"chat {each.port}")
    room.decide(verdict(1))
    room.alerts.deliver_due()

    listed = room.alerts.subscriptions()
    shown = caplog.text + repr(listed) + repr(room.alerts.entries())
    assert [each.levelno for each in caplog.records if "alerts" in each.name] == [logging.WARNING] * 4
    assert room.status(f"chat {receiver.port}").last_error == "it answered 500"
    assert not any(secret in shown for secret in (*secrets, "hunter2", "127.0.0.1"))
