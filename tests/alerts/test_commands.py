import json

import pytest
from standardwebhooks import Webhook
from typer.testing import CliRunner

from claimstream.cli.main import app
from tests.alerts.newsroom import verdict


@pytest.fixture
def alerts(room):
    def invoke(*arguments, stdin=None, expect=0):
        command = ["alerts", *arguments, "--home", str(room.settings.home)]
        result = CliRunner().invoke(app, command, stdin, catch_exceptions=False)
        assert result.exit_code == expect, result.output
        return result

    return invoke


def test_a_subscription_from_start_to_end(alerts, room, receiver):
    added = alerts("add", "bridges", "-", "--keyword", "bridge", "--json", stdin=receiver.url + "\n")
    secret = json.loads(added.stdout)["secret"]
    alerts("test", "Bridges")
    assert (
        Webhook(secret).verify(receiver.requests[0].body, receiver.requests[0].headers)["type"]
        == "claimstream.test"
    )

    room.decide(verdict(1, text="The \x1b[31mred bridge fell."), verdict(2, text="The tunnel fell."))
    previewed = alerts("preview", "--keyword", "bridge")
    assert "  The red bridge fell.\n" in previewed.stdout
    assert "1 alert from 2 verdicts" in previewed.stderr

    receiver.status = 500
    assert "it answered 500" in alerts("test", "bridges", expect=1).stderr
    assert "1 still queued" in alerts("deliver", expect=1).stderr
    shown = alerts("list").stdout + alerts("list", "--json").stdout + alerts("log", "--queued").stdout
    assert all(
        words in shown for words in ("failing", "1 queued", "it answered 500", "bridges  queued  Refuted")
    )
    assert secret not in shown
    assert "hunter2" not in shown

    receiver.status = 200
    assert "Delivered 1 alert; 0 still queued" in alerts("retry", "bridges").stderr
    assert json.loads(alerts("log", "--json").stdout)["state"] == "sent"
    alerts("remove", "bridges")
    assert alerts("list").stdout == alerts("log").stdout == ""
    assert "No subscription" in alerts("remove", "bridges", expect=2).stderr
    audit = CliRunner().invoke(app, ["audit", "--json", "--home", str(room.settings.home)]).stdout
    actions = {json.loads(line)["action"] for line in audit.splitlines()}
    assert actions == {f"subscription.{each}" for each in ("add", "test", "retry", "remove")}


@pytest.mark.parametrize(
    "flag",
    [
        "--verdict=false",
        "--min-confidence=90",
        "--min-confidence=nan",
        "--keyword=",
        "--digest-minutes=0",
        "--stance=mocks",
        "--language=english",
    ],
)
def test_a_bad_flag_is_named(alerts, receiver, flag):
    assert flag.partition("=")[0] in alerts("add", "desk", receiver.url, flag, expect=2).stderr
    alerts("add", "desk", receiver.url)
    assert flag.partition("=")[0] in alerts("edit", "desk", flag, expect=2).stderr


def test_an_edit_changes_only_what_its_flags_name(alerts, receiver):
    flags = [
        "--verdict=supported",
        "--keyword=bridge",
        "--source=x",
        "--digest-minutes=5",
        "--already-checked",
    ]
    added = json.loads(alerts("add", "desk", receiver.url, *flags, "--json").stdout)
    flags = ["--name=night", "--keyword=tunnel", "--language=es", "--clear=source", "--clear=digest-minutes"]
    edited = json.loads(alerts("edit", "desk", *flags, "--json").stdout)
    rule = added["rule"] | {"keywords": ["tunnel"], "languages": ["es"], "sources": []}
    assert edited == added | {"name": "night", "rule": rule, "digest_minutes": None, "secret": None}
    assert "language “es”; not already checked" in alerts("edit", "night", "--not-already-checked").stdout
    assert "what should change" in alerts("edit", "night", expect=2).stderr
    assert "--clear" in alerts("edit", "night", "--clear=secret", expect=2).stderr
