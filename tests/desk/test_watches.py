"""Saved watches. Every server here is one that the test starts on loopback."""

import pytest

from claimstream.alerts import network
from claimstream.services.intake import watches
from claimstream.services.intake.watch_sources import shown
from tests.desk.importing import actions, feed
from tests.desk.serving import serving
from tests.support.monitors import monitor_with
from tests.support.processes import wait_until
from tests.support.services import commit, jetstream, web_service

QUICK = {"feed_poll_seconds": 0.05, "source_retry_seconds": 0.001, "verdict_methods": "fact-check"}
OPEN = QUICK | {"alert_allow_private_targets": True}


@pytest.fixture(autouse=True)
def _quick_ticks(monkeypatch):
    monkeypatch.setattr(watches, "_TICK_SECONDS", 0.05)
    monkeypatch.setattr(watches, "_IDLE_TICK_SECONDS", 0.05)


def added(desk, source, **terms):
    answer = desk.client.post("watches", json={"name": "fuel", "source": source} | terms)
    assert answer.status_code == 201, answer.text
    return f"watches/{answer.json()['id']}"


def once(desk, path, health, **counts):
    def reached():
        watch = desk.get(path)
        return watch["health"] == health and counts.items() <= watch["activity"].items() and watch

    return wait_until(reached, f"{health} {counts}", timeout=90, every=0.05)


def fuel(number):
    return f"The government raised the tax on fuel by {number} percent in 2021."


def test_a_watch_pauses_survives_a_restart_and_shows_its_health(back_end, tmp_path):
    titles, status = [fuel(10), "Good morning"], [200]
    routes = {
        "/old": lambda request: request.reply(301, Location="/rss"),
        "/rss": lambda request: request.reply(status[0], feed(*titles)),
    }
    with web_service(routes) as url:
        with serving(monitor_with(tmp_path, **OPEN, **back_end.settings())) as desk:
            path = added(desk, f"{url}/old?key=secret", keywords=["fuel"])
            assert once(desk, path, "working", posts=1, filtered_out=1, claims=1)["source"] == f"{url}/old?…"
            status[0] = 503
            assert "answered 503" in once(desk, path, "failing")["activity"]["error"]
            status[0] = 200
            once(desk, path, "working", posts=1)
        titles.insert(0, fuel(20))
        with serving(monitor_with(tmp_path, **OPEN, **back_end.settings())) as desk:
            once(desk, path, "working", posts=2)
            assert desk.client.post(f"{path}/pause").json()["health"] == "paused"
            assert desk.client.post(f"{path}/start").json()["health"] == "starting"
            titles.insert(0, fuel(30))
            once(desk, path, "working", posts=3)
            assert {each.text for each in desk.resources.store.verdicts()} == {fuel(n) for n in (10, 20, 30)}
            assert desk.client.post(f"{path}/stop").json()["health"] == "stopped"
            wait_until(lambda: not list((tmp_path / "cursors").glob("watch-*")), "its place to be forgotten")
            assert [desk.client.delete(path).status_code for _ in range(2)] == [204, 404]
            assert actions(desk) == [f"watch.{each}" for each in ("add", "pause", "start", "stop", "remove")]


def test_the_operators_bluesky_server_is_trusted_and_two_desks_follow_it_once(serve, tmp_path):
    with jetstream([commit(1, fuel(10)), commit(2, "Good morning")]) as (url, connections):
        first, second = (serve(monitor_with(tmp_path, jetstream_url=url, **QUICK)) for _ in range(2))
        path = added(first, "bluesky", keywords=["fuel"])
        once(second, path, "working", posts=1, filtered_out=1)
        assert len(connections) == 1
        first.client.delete(path)


def test_a_source_that_may_not_be_used_is_refused_with_no_request(desk, tmp_path):
    def refusal(source, **terms):
        answer = desk.client.post("watches", json={"name": "a", "source": source, "state": "stopped"} | terms)
        assert answer.status_code == 422
        return answer.json()["error"]

    asked = []
    (saved := tmp_path / "feed.xml").write_bytes(feed("a"))
    for source in (str(saved), saved.as_uri(), "-", "audio:-", "x", f"mastodon:{saved.as_uri()}"):
        assert " must " in refusal(source)
    with web_service({"/": asked.append}) as url:
        by_name = url.replace("127.0.0.1", "localhost")
        for source in (url, by_name, f"mastodon:{url}#a", url.replace("http", "ws")):
            assert "private address" in refusal(source, keywords=["a"])
    assert "Give a keyword" in refusal("bluesky")
    assert "not a language" in refusal("bluesky", keywords=["a"], languages=["English"])
    assert (asked, desk.get("watches")["watches"]) == ([], [])
    path = added(desk, "bluesky", keywords=["a"], state="stopped")
    assert "private address" in desk.client.patch(path, json={"source": url}).json()["error"]
    assert "Give a keyword" in desk.client.patch(path, json={"keywords": []}).json()["error"]


def test_a_redirect_to_a_private_address_is_refused_as_it_is_connected_to(serve, monkeypatch):
    asked = []

    def redirect(request):
        asked.append("outside")
        request.reply(302, Location=inside)

    # Loopback passes for the internet until the first server has answered.
    monkeypatch.setattr(network, "is_public", lambda address: address == "127.0.0.1" and not asked)
    with web_service({"/": lambda _: asked.append("inside")}) as inside, web_service({"/": redirect}) as url:
        desk = serve(**QUICK)
        assert "private address" in once(desk, added(desk, url), "failing")["activity"]["error"]
    assert asked == ["outside"]


def test_the_mastodon_token_goes_only_to_the_operators_server(serve):
    tokens = {}

    def noting(name):
        def instance(request):
            tokens[name] = request.headers.get("Authorization")
            request.reply(401)

        return {"/api/v2/instance": instance}

    with web_service(noting("own")) as own, web_service(noting("other")) as other:
        desk = serve(mastodon_server=own, mastodon_token="secret", **OPEN)
        for url in (own, other):
            assert (
                "mastodon_token"
                in once(desk, added(desk, f"mastodon:{url}#a"), "failing")["activity"]["error"]
            )
    assert tokens == {"own": "Bearer secret", "other": None}


def test_a_login_in_an_address_is_not_shown():
    assert shown("https://me:pw@feeds.example/@roe.rss?key=1") == "https://feeds.example/@roe.rss?…"
    assert shown("mastodon:me:pw@social.example#news") == "mastodon:social.example#news"


def test_an_edited_watch_keeps_its_place_its_counts_and_its_secret(back_end, serve, tmp_path):
    titles, asked = [fuel(10)], set()

    def rss(request):
        asked.add(request.path)
        request.reply(body=feed(*titles))

    with web_service({"/rss": rss, "/other": lambda request: request.reply(body=feed(*titles))}) as url:
        desk = serve(monitor_with(tmp_path, **OPEN, **back_end.settings()))
        path = added(desk, f"{url}/rss?key=secret", keywords=["fuel"])
        source = once(desk, path, "working", posts=1)["source"]
        wait_until(lambda: list((tmp_path / "cursors").glob("watch-*.json")), "its place to be saved")

        def edit(**changes):
            return desk.client.patch(path, json=changes)

        assert edit(name="prices").json()["health"] == "working"
        assert edit(source=source, keywords=["fuel", "bread"]).json()["name"] == "prices"
        once(desk, path, "working")
        titles.insert(0, "The government raised the tax on bread by 5 percent in 2021.")
        once(desk, path, "working", posts=2, filtered_out=0)
        assert asked == {"/rss?key=secret"}

        refused = [
            {"source": "-"},
            {"source": f"{url}/other?…"},
            {"languages": ["English"]},
            {"state": "paused"},
        ]
        assert [edit(**each).status_code for each in refused] == [422] * 4
        assert edit(source=f"{url}/other").is_success
        once(desk, path, "working", posts=4)
        desk.client.delete(path)
        assert edit(name="gone").status_code == 404
        assert actions(desk).count("watch.edit") == 3
