"""A real desk on loopback, and claims to fill it with."""

import threading
from contextlib import contextmanager
from datetime import timedelta

import httpx

from claimstream.desk.access import Access
from claimstream.desk.people.accounts import Accounts
from claimstream.desk.server import address_of, listen, server_for
from claimstream.schemas.base import now
from claimstream.schemas.narratives import Narrative
from claimstream.store.narratives import NARRATIVES
from tests.support.processes import LOOPBACK, wait_until
from tests.support.search_samples import verdict

PASSWORD = "a password for tests"
TOKEN = "a-long-token-for-tests"
HOSTILE = (
    '=cmd() <script>window.pwned=1</script><img src=x onerror="window.pwned=1"> @channel text:* OR NOT "x'
)


class Served:
    def __init__(self, monitor, url, client):
        self.monitor, self.url, self.client = monitor, url, client
        self.resources = monitor.resources

    def get(self, path, **params):
        return self.client.get(path, params=params).raise_for_status().json()

    def ids(self, **params):
        return [each["id"] for each in self.get("claims", **params)["claims"]]

    def triage(self, id_, state):
        asked = {"state": state, "reviewer": "night desk"}
        return self.client.put(f"claims/{id_}/triage", json=asked).raise_for_status().json()

    def account(self, name, role="reviewer"):
        """Makes it, with no password, and gives the headers of a session."""
        accounts = Accounts(self.resources)
        accounts.enrol(name)
        _, secret = accounts.tokens.issue(accounts.change(name, role=role), "session", role="admin", days=1)
        return {"authorization": f"Bearer {secret}"}

    def with_password(self, name, role="reviewer"):
        self.account(name, role)
        Accounts(self.resources).change(name, password=PASSWORD)

    def add(self, *verdicts):
        self.resources.store.put_verdicts(verdicts)

    def add_narrative(
        self, id_, count, text="It was said often.", label="refuted", minutes_apart=1, **row_fields
    ):
        """Its sightings are `ID-0`, the latest, and so on."""
        said = {"text": text, "label": label, "narrative_id": id_}
        sightings = [
            claim(f"{id_}-{n}", minutes_ago=n * minutes_apart, author=f"account{n}", **said)
            for n in range(count)
        ]
        self.add(*sightings)
        row = Narrative(
            **dict(sightings[0]) | {"id": id_} | row_fields,
            verdict_id=sightings[0].id,
            count=count,
            labels={label: count},
            authors=count,
            first_seen=sightings[-1].posted_at,
            last_seen=sightings[0].posted_at,
            rate=count,
            earlier_rate=0,
            counted_at=now(),
        )
        self.resources.repository(NARRATIVES).put({id_: row})


def claim(id_, minutes_ago=0, **fields):
    at = now() - timedelta(minutes=minutes_ago)
    return verdict(id_, **{"post": id_, "decided_at": at, "posted_at": at} | fields)


@contextmanager
def serving(monitor):
    settings = monitor.resources.settings
    server = server_for(monitor, Access.of(settings, LOOPBACK))
    headers = {"authorization": f"Bearer {TOKEN}"} if settings.desk_token else {}
    with monitor, listen(LOOPBACK, 0) as listener:
        url = address_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started, "the desk", timeout=60, every=0.01)
            options = {"headers": headers, "trust_env": False, "verify": False, "timeout": 240}
            with httpx.Client(base_url=f"{url}api/", **options) as client:
                yield Served(monitor, url, client)
        finally:
            server.should_exit = True
            thread.join()
