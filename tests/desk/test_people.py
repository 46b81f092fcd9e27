"""Accounts, roles, tokens, the proxy and the audit log."""

import json
import re
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from claimstream.cli.main import app
from claimstream.desk.access import Access
from claimstream.desk.errors import DeskError
from claimstream.desk.people import tokens
from claimstream.desk.people.accounts import Accounts
from claimstream.desk.people.attempts import MAX_FAILURES, Attempts
from claimstream.schemas import SetupError
from claimstream.schemas.base import now
from claimstream.streams.settings import load_settings
from tests.desk.serving import PASSWORD, TOKEN, claim

NOBODY = {"authorization": ""}


def bearer(secret):
    return {"authorization": f"Bearer {secret}"}


def sign_in(desk, name, password=PASSWORD):
    return desk.client.post("session", json={"name": name, "password": password})


def me(desk, headers):
    answer = desk.client.get("me", headers=headers)
    return (answer.json()["name"], answer.json()["role"]) if answer.is_success else answer.status_code


def logged(desk, headers, **params):
    actions = desk.client.get("audit", headers=headers, params=params).raise_for_status().json()["actions"]
    return [(each["actor"], each["action"], each["target"]) for each in reversed(actions)]


def test_the_first_account_closes_the_desk_and_a_session_opens_it(any_desk):
    desk = any_desk
    assert me(desk, NOBODY) == (None, "admin")
    for refused in ({"role": "reviewer", "password": PASSWORD}, {"password": "short"}, {}):
        assert desk.client.post("accounts", json={"name": "Chief"} | refused).status_code == 422
    assert (
        desk.client.post("accounts", json={"name": "Chief", "password": PASSWORD}).json()["role"] == "admin"
    )
    assert me(desk, NOBODY) == 401
    wrong, unknown = sign_in(desk, "chief", "not the password"), sign_in(desk, "nobody")
    assert (wrong.status_code, wrong.text) == (401, unknown.text)
    session = bearer(sign_in(desk, " CHIEF").json()["token"])
    assert me(desk, session) == ("Chief", "admin")
    assert desk.client.post("accounts", json={"name": "chief"}, headers=session).status_code == 422
    assert logged(desk, session) == [
        (None, "account.add", "Chief"),
        (None, "session.refused", "Chief"),
        ("Chief", "session.start", "Chief"),
    ]
    desk.client.delete("session", headers=session).raise_for_status()
    assert me(desk, session) == 401


def test_no_secret_is_stored_or_shown(desk, tmp_path):
    desk.with_password("chief", "admin")
    session = sign_in(desk, "chief").json()["token"]
    script = desk.client.post("tokens", json={"label": "nightly"}, headers=bearer(session)).json()["secret"]
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in (PASSWORD, session, script))
    for path in ("accounts", "tokens", "audit"):
        assert not re.search("argon2|cst_", desk.client.get(path, headers=bearer(session)).text)


def test_every_route_needs_a_session_and_only_these_changes_are_a_reviewers(desk):
    reviewer = desk.account("day desk")
    paths = desk.client.get("openapi.json", headers=reviewer).json()["paths"]
    routes = {(method.upper(), path) for path, each in paths.items() for method in each}
    routes -= {("POST", "/api/session"), ("DELETE", "/api/session")}

    def status(method, path, headers):
        return desk.client.request(method, desk.url + path[1:], headers=headers).status_code

    assert {status(*route, NOBODY) for route in routes} == {401}
    allowed = {path for method, path in routes if method != "GET" and status(method, path, reviewer) != 403}
    assert allowed == {
        "/api/check",
        "/api/claims/{claim_id}/look-further",
        "/api/claims/{claim_id}/review",
        "/api/claims/{claim_id}/triage",
        "/api/imports/{import_id}/stop",
        "/api/me/password",
        "/api/posts",
        "/api/posts/preview",
        "/api/subscriptions/preview",
        "/api/tokens",
        "/api/tokens/{token_id}",
    }
    assert status("GET", "/api/audit", reviewer) == 403
    assert status("POST", "/api/accounts", desk.account("night editor", "editor")) == 403


def test_a_change_to_an_account_holds_at_once(desk):
    admin, reviewer = desk.account("chief", "admin"), desk.account("day desk")

    def change(name, **asked):
        return desk.client.patch(f"accounts/{name}", json=asked, headers=admin).status_code

    assert (change("day desk", role="editor"), me(desk, reviewer)) == (200, ("day desk", "editor"))
    assert (change("day desk", password=PASSWORD), me(desk, reviewer)) == (200, 401)
    assert (change("day desk", disabled=True), sign_in(desk, "day desk").status_code) == (200, 401)
    assert [change("chief", role="editor"), change("chief", disabled=True), change("x")] == [422, 422, 404]
    assert desk.client.delete("accounts/chief", headers=admin).status_code == 422


def test_changing_ones_password_needs_the_old_one_and_ends_other_sessions(desk):
    desk.with_password("day desk")
    old = desk.account("day desk")

    def change(current):
        return desk.client.put("me/password", json={"current": current, "new": "café au lait"}, headers=old)

    assert change("a guess").status_code == 403
    assert (me(desk, bearer(change(PASSWORD).json()["token"])), me(desk, old)) == (
        ("day desk", "reviewer"),
        401,
    )
    assert sign_in(desk, "day desk", "cafe\u0301 au lait").status_code == 201


def test_guessing_is_slowed_for_each_name():
    attempts = Attempts()
    for _ in range(MAX_FAILURES):
        with pytest.raises(KeyError), attempts.attempt("Chief"):
            raise KeyError
    with pytest.raises(DeskError, match="Too many wrong"), attempts.attempt("chief "):
        pass
    for _ in range(MAX_FAILURES + 1):
        with attempts.attempt("day desk"):
            pass


def test_a_scripts_token_is_capped_and_can_be_revoked_or_expire(desk, monkeypatch):
    desk.account("chief", "admin")
    editor, other = desk.account("night editor", "editor"), desk.account("day desk")

    def issue(headers, **asked):
        return desk.client.post("tokens", json={"label": "nightly"} | asked, headers=headers)

    made, brief = issue(editor).json(), bearer(issue(editor, role="editor", days=0.5).json()["secret"])
    script, path = bearer(made["secret"]), f"tokens/{made['token']['id']}"
    assert (me(desk, script), me(desk, brief)) == (("night editor", "reviewer"), ("night editor", "editor"))
    assert issue(editor, role="admin").status_code == issue(script).status_code == 403
    assert desk.client.get("tokens", headers=other).json() == {"tokens": []}
    assert [desk.client.delete(path, headers=each).status_code for each in (other, editor)] == [404, 204]
    assert me(desk, script) == 401
    monkeypatch.setattr(tokens, "now", lambda: now() + timedelta(days=0.6))
    assert me(desk, brief) == 401


def test_the_proxys_header_counts_only_from_the_proxy(serve):
    desk = serve(desk_proxy_header="X-Forwarded-User")
    named = {"x-forwarded-user": "rédaction@example.org".encode()}
    assert (me(desk, NOBODY), me(desk, named)) == (401, ("rédaction@example.org", "reviewer"))
    assert me(desk, [("x-forwarded-user", "chief"), ("x-forwarded-user", "day desk")]) == 400
    assert me(serve(desk_proxy_header="X-Forwarded-User", desk_proxy_addresses="192.0.2.0/24"), named) == 401
    assert me(serve(), named) == 401
    Accounts(desk.resources).change("rédaction@example.org", disabled=True)
    assert me(desk, named) == 403


def test_accounts_or_a_proxy_let_a_desk_listen_beyond_loopback():
    assert Access.of(load_settings(), "0.0.0.0", lambda: True).is_exposed
    assert Access.of(load_settings(desk_proxy_header="Remote-User"), "0.0.0.0").is_proxy("::ffff:127.0.0.1")
    with pytest.raises(SetupError, match="desk_proxy_addresses"):
        Access.of(load_settings(desk_proxy_addresses="proxy.example.org"), "127.0.0.1")


def test_nobody_signs_an_accounts_name_but_its_owner(serve):
    desk = serve(desk_token=TOKEN)
    reviewer = desk.account("day desk")
    desk.add(claim("a"))

    def take(name, headers=None):
        asked = {"state": "taken", "reviewer": name, "overwrite": True}
        return desk.client.put("claims/a/triage", json=asked, headers=headers)

    assert (take("Day Desk").status_code, take(None).status_code) == (403, 422)
    assert take("a script").json()["triage"]["reviewer"] == "a script"
    assert take("someone else", reviewer).json()["triage"]["reviewer"] == "day desk"


def test_an_editor_assigns_and_a_colleague_is_warned(desk):
    editor = desk.account("night editor", "editor")
    day, late = desk.account("day desk"), desk.account("late desk")
    desk.add_narrative("n", 2)

    def put(headers, id_="n-0", **asked):
        return desk.client.put(f"claims/{id_}/triage", json={"state": "taken"} | asked, headers=headers)

    assert (put(late, assignee="day desk").status_code, put(editor, assignee="x").status_code) == (403, 422)
    assert put(editor, assignee="Day Desk").json()["triage"]["assigned_by"] == "night editor"
    warned = put(late, "n-1", state="dismissed")
    assert (warned.status_code, warned.json()) == (409, {"error": "day desk has taken this claim."})
    assert put(day, state="open").is_success and put(day).is_success
    assert put(late, state="dismissed", overwrite=True).json()["triage"]["state"] == "dismissed"
    actions = [action for _, action, _ in logged(desk, editor, target="n-0")]
    assert actions == ["claim.assign", "claim.reopen", "claim.take", "claim.dismiss"]
    first = desk.client.get("audit", params={"limit": 3}, headers=editor).json()
    assert logged(desk, editor, before=first["next_before"]) == [("night editor", "claim.assign", "n-0")]


def test_the_commands(desk, tmp_path):
    def run(*arguments, stdin=None):
        return CliRunner().invoke(app, [*arguments, "--home", str(tmp_path)], input=stdin)

    assert "needs 10 to" in run("accounts", "add", "chief", stdin="short\n").stderr
    assert "as admin" in run("accounts", "add", "chief", stdin=f"{PASSWORD}\n").stderr
    assert sign_in(desk, "chief").status_code == 201
    run("accounts", "add", "nightly", "--no-password")
    run("accounts", "edit", "nightly", "--role", "editor")
    script = bearer(run("accounts", "token", "nightly", "--role", "editor").stdout.strip())
    assert me(desk, script) == ("nightly", "editor")
    _, listed = map(json.loads, run("accounts", "list", "--json").stdout.splitlines())
    run("accounts", "revoke", listed["tokens"][0]["id"])
    assert me(desk, script) == 401
    assert [run("accounts", "remove", name).exit_code for name in ("chief", "nightly", "chief")] == [2, 0, 0]
    assert me(desk, NOBODY) == (None, "admin")
    assert "account.change  nightly  editor" in run("audit").stdout
