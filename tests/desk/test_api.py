import csv
import io
import re
import threading
from datetime import timedelta
from pathlib import Path

import pytest
from standardwebhooks import Webhook

from claimstream.schemas import Review
from claimstream.schemas.base import now
from claimstream.store.backends.server import Connection
from claimstream.streams.alerting import alerts_of
from tests.alerts.receivers import Receiver
from tests.desk.serving import HOSTILE, claim
from tests.support.monitors import monitor_with
from tests.support.processes import LOOPBACK, free_port, wait_until
from tests.support.search_samples import receipt, retraction

REVIEW = Review(verdict="refuted", reviewer="night desk", note="=1+1", reviewed_at=now())
FEED = {"state": "open", "group": True}


def test_the_feed_is_ranked_and_repeats_are_one_row(any_desk):
    desk = any_desk
    desk.add_narrative("many", 30)
    desk.add(claim("true", label="supported"), claim("false"), claim("done", review=REVIEW))
    many, *others = desk.get("claims", **FEED)["claims"]
    assert (many["id"], many["status"], many["narrative"]["count"]) == ("many-0", "automatic", 30)
    assert [each["id"] for each in others] == ["false", "true"]
    assert desk.get("claims", state="reviewed")["claims"][0]["status"] == "reviewed"
    assert desk.get("counts") == {"verdict": {"refuted": 32, "supported": 1}}
    assert len(desk.ids(narrative="many")) == 30
    assert [each["id"] for each in desk.get("narratives", order="rising")["narratives"]] == ["many"]
    spread = desk.get("narratives/many/spread")
    assert (spread["seconds"], [bar["count"] for bar in spread["bars"]]) == (60, [1] * 30)


def test_a_dismissal_holds_for_later_repeats_unless_their_verdict_differs(any_desk):
    desk = any_desk
    desk.add_narrative("n", 3, label="unverified")
    assert desk.triage("n-1", "taken")["triage"]["reviewer"] == "night desk"
    assert desk.get("claims", **FEED)["claims"][0]["triage"]["state"] == "taken"
    desk.triage("n-0", "dismissed")
    desk.add(claim("later", label="unverified", narrative_id="n"))
    assert (desk.ids(**FEED), desk.ids(state="taken"), desk.ids(state="dismissed")) == ([], [], ["n-0"])
    desk.triage("later", "open")
    assert desk.ids(**FEED) == ["later"]
    desk.triage("later", "dismissed")
    desk.add(claim("refuted", narrative_id="n"))
    assert desk.ids(**FEED) == ["refuted"]


def test_repeats_that_agree_with_a_ruling_are_not_open_work(desk):
    desk.add_narrative("n", 3, label="supported", reviewed=True)
    assert desk.ids(**FEED) == []
    desk.add(claim("differs", narrative_id="n"))
    assert desk.ids(**FEED) == ["differs"]


def test_posts_with_another_verdict_stay_open_behind_one_that_is_dealt_with(any_desk):
    desk = any_desk
    desk.add_narrative("n", 3, reviewed=True)
    desk.add(*(claim(label, 60, label=label, narrative_id="n") for label in ("unverified", "supported")))
    assert desk.ids(**FEED) == ["unverified"]
    desk.triage("unverified", "dismissed")
    assert desk.ids(**FEED) == ["supported"]
    assert desk.ids(**FEED, verdict="refuted") == []


def test_syntax_in_a_search_is_only_words(any_desk):
    any_desk.add(claim("hostile", text=HOSTILE), claim("plain", text="Plain words."))
    for words in (HOSTILE, "<script>", "@channel", "=cmd()", 'text:* OR NOT "x'):
        assert any_desk.ids(q=words) == ["hostile"]
    for words in ("*", "plain OR channel", "p*ai?", "'; DROP TABLE claims; --", "\0", "NEAR(", "/.*/"):
        assert any_desk.ids(q=words) == []


def test_pages_skip_dismissed_narratives_and_stay_put_while_claims_arrive(desk):
    for n in range(12):
        desk.add(*(claim(f"{n}{copy}", minutes_ago=n + 1, narrative_id=f"n{n}") for copy in "ab"))
    for n in range(1, 8):
        desk.triage(f"{n}a", "dismissed")
    answer = desk.get("claims", limit=2, **FEED)
    found, until = answer["claims"], answer["as_of"]
    desk.add(claim("new"))
    while answer["next_offset"] is not None:
        answer = desk.get("claims", limit=2, offset=answer["next_offset"], until=until, **FEED)
        found += answer["claims"]
    assert [each["narrative_id"] for each in found] == ["n0", "n8", "n9", "n10", "n11"]


def test_a_long_spread_has_few_bars(desk):
    desk.add_narrative("old", 40, minutes_apart=500_000)
    bars = desk.get("narratives/old/spread")["bars"]
    assert (len(bars) <= 60, sum(bar["count"] for bar in bars)) == (True, 40)


def test_a_deleted_post_is_gone(desk):
    desk.add(claim("a"), retraction("a", deleted=True))
    ruling = {"verdict": "refuted", "reviewer": "night desk"}
    for answer in (desk.client.get("claims/a"), desk.client.post("claims/a/review", json=ruling)):
        assert (answer.status_code, "deleted" in answer.json()["error"]) == (404, True)


def test_receipts_are_found_by_id_or_address(desk):
    bluesky = "at://did:plc:abc/app.bsky.feed.post/3k"
    desk.add(claim("flagged", post="77"))
    desk.resources.store.put_receipts(
        [
            receipt("a", post="77", position=0, score=0.1, threshold=0.3, at=now()),
            receipt("flagged", post="77", position=1, reason="judged", at=now()),
            receipt("b", post=bluesky, reason="not-english", at=now()),
        ]
    )
    for post in (" 77 ", "https://x.com/a/status/77?s=20", "https://social.example/@a@b.example/77"):
        dropped, flagged = desk.get("receipts", post=post)["sentences"]
        assert ("chatter" in dropped["explanation"], flagged["claim"]["id"]) == (True, "flagged")
    for post in (bluesky, "https://bsky.app/profile/a.example/post/3k"):
        assert "English" in desk.get("receipts", post=post)["sentences"][0]["explanation"]
    assert "kept for 3 days" in desk.get("receipts", post="78")["explanation"]


def test_narratives_of_a_period_are_ranked_by_its_posts_and_come_in_pages(any_desk):
    any_desk.add_narrative("old", 9, minutes_apart=3_000)
    any_desk.add_narrative("new", 3)
    since = (now() - timedelta(days=1)).isoformat()
    assert [each["id"] for each in any_desk.get("narratives")["narratives"]] == ["old", "new"]
    pages = [any_desk.get("narratives", since=since, limit=1, offset=offset) for offset in (0, 1)]
    rows = [
        (row["id"], row["posts_in_period"], each["next_offset"])
        for each in pages
        for row in each["narratives"]
    ]
    assert rows == [("new", 3, 1), ("old", 1, None)]


def test_claims_are_found_by_a_hashtag_a_handle_or_part_of_a_word(any_desk):
    any_desk.add(claim("a", text="#MetGala tickets cost a fortune, says @example_user"), claim("b"))
    for words in ("MetGala", "#metgala", "@example_user", "fortu"):
        assert any_desk.ids(q=words) == ["a"]


def test_claims_are_filtered_by_stance_fact_checks_language_and_who_has_them(any_desk):
    desk = any_desk
    desk.add(claim("denial", stance="denies"), claim("checked", already_checked=True), claim("es", lang="es"))
    desk.triage("es", "taken")
    assert (desk.ids(stance="denies"), desk.ids(already_checked=True)) == (["denial"], ["checked"])
    assert desk.ids(lang="ES") == desk.ids(state="mine", assignee="night desk") == ["es"]
    assert desk.get("counts", by="lang") == {"lang": {"en": 2, "es": 1}}
    assert desk.client.get("claims?state=mine").status_code == 422
    for name, ids in (("night desk", ["es"]), ("day desk", [])):
        mine = desk.client.get("claims?state=mine", headers=desk.account(name)).json()["claims"]
        assert [each["id"] for each in mine] == ids


def test_export_holds_only_what_was_reviewed_unless_asked(desk):
    desk.add(claim("ruled", 1, text=HOSTILE, review=REVIEW), claim("automatic"))

    def rows(**params):
        text = desk.client.get("export", params=params).content.decode()
        assert text.startswith("\ufeff")
        return list(csv.DictReader(io.StringIO(text[1:])))

    (row,) = rows()
    assert (row["text"], row["review_note"]) == (f"'{HOSTILE}", "'=1+1")
    assert [row["status"] for row in rows(include_automatic=True)] == ["reviewed", "automatic"]
    assert rows(verdict="supported") == rows(state="open") == []
    answer = desk.client.get("export", params={"format": "claimreview"})
    assert ([each["claimReviewed"] for each in answer.json()], "<" in answer.text) == ([HOSTILE], False)


@pytest.fixture
def receiver():
    opened = Receiver()
    yield opened
    opened.close()


def test_a_private_target_is_refused_and_never_repeated(desk, receiver):
    target = f"http://{LOOPBACK}:{receiver.port}/hunter2"
    for asked in ({"name": "a", "target": target}, {"target": target}, {"name": "a", "target": [target]}):
        answer = desk.client.post("subscriptions", json=asked)
        assert (answer.status_code, "hunter2" in answer.text) == (422, False)
    assert (desk.get("subscriptions"), receiver.requests) == ({"subscriptions": []}, [])


def test_an_edited_subscription_keeps_its_secret_and_what_was_left_out(serve, receiver):
    desk, target = serve(alert_allow_private_targets=True), f"http://{LOOPBACK}:{receiver.port}/"
    asked = {"name": "night", "target": target, "rule": {"keywords": ["bridge"]}, "digest_minutes": 5}
    made = desk.client.post("subscriptions", json=asked).raise_for_status().json()
    path = f"subscriptions/{made['subscription']['id']}"
    change = {"rule": {"verdicts": ["refuted"]}, "digest_minutes": None, "target": f"{target}new"}
    edited = desk.client.patch(path, json=change).raise_for_status().json()["subscription"]
    assert (edited["name"], edited["digest_minutes"]) == ("night", None)
    assert (edited["rule"]["keywords"], edited["rule"]["verdicts"]) == (["bridge"], ["refuted"])
    desk.client.post(f"{path}/test")
    (request,) = receiver.requests
    assert (request.path, bool(Webhook(made["secret"]).verify(request.body, request.headers))) == (
        "/new",
        True,
    )
    for bad in ({"name": None}, {"max_per_hour": 0}, {"rule": {"keyword": []}}, {"secret": "x"}):
        assert desk.client.patch(path, json=bad).status_code == 422
    assert serve().client.patch(path, json={"target": f"{target}other"}).status_code == 422
    assert desk.client.patch("subscriptions/none", json={}).status_code == 404


def test_the_desk_delivers_what_the_cascade_queued(serve, receiver):
    desk = serve(alert_allow_private_targets=True)
    asked = {"name": "night", "target": f"http://{LOOPBACK}:{receiver.port}/hunter2"}
    made = desk.client.post("subscriptions", json=asked).raise_for_status().json()
    alerts_of(desk.resources).consider(desk.resources.store.put_verdicts([claim("a")]))
    (request,) = wait_until(lambda: receiver.requests, "the alert", timeout=60, every=0.05)
    assert "Claim a" in str(Webhook(made["secret"]).verify(request.body, request.headers))
    assert not re.search("hunter2|whsec", desk.client.get("subscriptions").text)
    path = f"subscriptions/{made['subscription']['id']}"
    assert [desk.client.delete(path).status_code for _ in range(2)] == [204, 404]


def test_an_outage_is_a_503_and_never_an_empty_page(serve, monkeypatch):
    monkeypatch.setitem(Connection.__init__.__kwdefaults__, "retry_seconds", ())
    desk = serve(search_url=f"http://user:hunter2@{LOOPBACK}:{free_port()}")
    for answer in map(desk.client.get, ("claims", "export", "narratives", "subscriptions")):
        assert (answer.status_code, answer.headers["retry-after"]) == (503, "5")
        assert LOOPBACK in answer.json()["error"]
        assert "hunter2" not in answer.text
    assert desk.client.get(desk.url).status_code == 200


def test_pages_load_no_model_and_wait_for_none(desk):
    began, may_end = threading.Event(), threading.Event()

    def slow_check(**_):
        began.set()
        may_end.wait(60)
        return claim("checked")

    desk.add(claim("a"))
    desk.monitor.check = slow_check
    checking = threading.Thread(target=desk.client.post, args=["check"], kwargs={"json": {"text": "Slow."}})
    checking.start()
    began.wait(60)
    assert (desk.ids(), desk.triage("a", "taken")["id"], checking.is_alive()) == (["a"], "a", True)
    may_end.set()
    checking.join()
    assert not {"encoder", "entailment", "quantity_finder"} & set(vars(desk.resources))


def test_the_docs_list_every_route(desk):
    paths = desk.get("openapi.json")["paths"]
    routes = {(method.upper(), re.sub(r"{\w+}", "ID", path)) for path in paths for method in paths[path]}
    docs = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    assert set(re.findall(r"^\| `([A-Z]+) (/api/\S+)`", docs, re.MULTILINE)) == routes


def test_a_correction_waits_for_sign_off_and_a_withdrawal_is_corrected(serve, receiver, tmp_path):
    desk = serve(monitor_with(tmp_path, desk_sign_off=True, alert_allow_private_targets=True))
    desk.client.post("subscriptions", json={"name": "night", "target": f"http://{LOOPBACK}:{receiver.port}/"})
    reviewer, editor = desk.account("day desk"), desk.account("night editor", "editor")
    alerts = alerts_of(desk.resources)

    def told(count):
        wait_until(lambda: len(receiver.requests) >= count, "the alert", timeout=60, every=0.05)
        return [each["verdict"] for each in receiver.data]

    alerts.consider(desk.resources.store.put_verdicts([claim("a", text="Lisbon has six tram lines.")]))
    assert told(1) == ["refuted"]
    desk.client.post("claims/a/review", json={"verdict": "supported"}, headers=reviewer).raise_for_status()
    alerts.deliver_due(flush=True)
    assert told(1) == ["refuted"]
    assert desk.client.post("claims/a/sign-off", headers=editor).json()["claim"]["revision"] == 3
    assert told(2) == ["refuted", "supported"]
    assert [
        desk.client.delete("claims/a/review", headers=each).status_code for each in (reviewer, editor)
    ] == [403, 200]
    assert told(3) == ["refuted", "supported", "unverified"]
