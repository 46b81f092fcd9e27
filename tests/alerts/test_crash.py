"""The receiver is down and the process is killed: every alert arrives afterwards, with a stable id."""

import random
import subprocess
import sys
import time
from collections import defaultdict

import pytest
from standardwebhooks import Webhook

from tests.alerts.newsroom import verdict
from tests.alerts.receivers import Receiver, wait_until

DELIVER_FOR_EVER = """
import sys, time
from claimstream.alerts import sender, dispatch
from claimstream.streams.alerting import delivering
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings

sender.RETRY_SECONDS, dispatch.POLL_SECONDS = (0.05,), 0.02
with delivering(Resources(load_settings(home=sys.argv[1], alert_timeout_seconds=1))):
    time.sleep(600)
"""


@pytest.mark.parametrize(("alerts", "kills"), [(8, 1), pytest.param(300, 12, marks=pytest.mark.trial)])
def test_every_alert_arrives_after_an_outage_and_kills(room, opened, alerts, kills):
    receiver, chance = opened(Receiver(listening=False)), random.Random(0)
    secret = room.subscribe(receiver.url)
    posts = room.decide(*map(verdict, range(alerts)))

    for kill in range(kills):
        process = subprocess.Popen([sys.executable, "-c", DELIVER_FOR_EVER, room.settings.home])
        try:
            goal = len(receiver.requests) + chance.randint(2, 5)
            if kill == 0:
                # It dies with a message received and not yet acknowledged.
                receiver.on_request = lambda p=process, n=goal: (
                    len(receiver.requests) == n and (p.kill(), p.wait())
                )
                wait_until(lambda: room.status().failures)
                receiver.listen()
            wait_until(lambda goal=goal: len(receiver.requests) >= goal)
            time.sleep(chance.uniform(0, 0.03))
        finally:
            process.kill()
            process.wait()
    assert room.status().queued > 0

    room.alerts.consider(posts)
    room.later(seconds=3)
    room.alerts.deliver_due()
    ids = defaultdict(list)
    for request in receiver.requests:
        ids[Webhook(secret).verify(request.body, request.headers)["data"]["verdict_id"]].append(request.id)
    assert ids.keys() == {post.id for post in posts}
    assert len({request.id for request in receiver.requests}) == alerts
    assert alerts < len(receiver.requests) <= alerts + kills
    assert (room.status().sent, room.status().queued) == (alerts, 0)
