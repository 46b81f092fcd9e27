"""Posts and evidence that come in over HTTP."""

import gzip
import json
import threading

import pytest

from claimstream.schemas import Topic, UnavailableError
from claimstream.services.intake import imports
from claimstream.services.intake.cascade import Cascade
from tests.desk.importing import CHECKS, DEBATE, MYTH, actions, finished
from tests.desk.serving import serving
from tests.support.monitors import monitor_with
from tests.support.processes import wait_until
from tests.support.services import web_service


def test_evidence_and_then_a_debate_give_a_report(back_end, serve, tmp_path):
    desk = serve(monitor_with(tmp_path, verdict_methods="fact-check", **back_end.settings()))
    checks = {"file": ("checks.csv", CHECKS)}
    assert finished(desk, desk.client.post("evidence", files=checks))["added"] == 1
    assert desk.get("evidence")["collections"] == [
        {"name": "checks.csv", "passages": 0, "fact_checks": 1, "series": 0}
    ]

    job = finished(desk, desk.client.post("posts", params={"name": "Debate 1/2"}, content=DEBATE))
    assert (job["state"], job["done"], job["total"], job["verdicts"]["refuted"]) == ("done", 5, 5, 1)
    assert job["recording"].startswith("Debate 1-2 (")
    report = desk.get("report", recording=job["recording"])
    assert [each["sources"][0]["url"] for each in report["already_checked"]] == ["https://example.org/wall"]
    assert sorted(len(each["repeats"]) for each in report["top"]) == [0, 1]
    said = [
        f"{each['speaker']}: {''.join(part['text'] for part in each['words'])}"
        for each in report["transcript"]
    ]
    assert [line.lower() for line in said] == DEBATE.lower().splitlines()

    assert [desk.client.delete("evidence/checks.csv").status_code for _ in range(2)] == [204, 404]
    assert desk.get("evidence")["collections"] == []
    assert actions(desk) == ["evidence.add", "posts.add", "evidence.remove"]
    wait_until(lambda: not list((tmp_path / "uploads").iterdir()), "the uploads to be removed")


def test_a_script_may_send_a_post_a_list_or_text(serve, tmp_path):
    desk = serve(monitor_with(tmp_path, verdict_methods="fact-check"))

    def claim(number):
        return f"The government raised the tax on fuel by {number} percent in 2021."

    def sent(**request):
        return finished(desk, desk.client.post("posts", **request))

    assert sent(json={"id": "1", "text": claim(10), "author": "a"})["done"] == 1
    listed = sent(json=[{"id": "1", "text": claim(20)}, {"id": "2", "text": 5}], params={"name": "b.json"})
    assert (listed["done"], listed["rejected"], listed["problems"][0]["where"]) == (2, 1, "b.json:1")
    assert sent(content=claim(30))["recording"] is None
    assert sent(content=claim(40), params={"kind": "transcript", "speaker": "Roe"})["recording"]
    tip = sent(content=f"Dear desk: is this so?\n\n{claim(50)}\n", params={"kind": "tip"})
    assert (tip["total"], desk.get("receipts", post=tip["post_id"])["sentences"] != []) == (1, True)
    stored = {each.text for each in desk.resources.store.verdicts()}
    assert stored >= {claim(number) for number in (10, 20, 30, 40, 50)}
    assert [each.where for each in desk.resources.store.dead_letters()] == ["b.json:1"]


def test_a_preview_stores_nothing(desk, tmp_path):
    table = "id,body,note\n1,Taxes rose.,Look at this one later on\n".encode("utf-16")
    asked = {"name": "../../posts.csv", "column": "text=note"}
    found = desk.client.post("posts/preview", params=asked, content=table).json()
    assert (found["name"], found["posts"][0]["text"]) == ("-..-posts.csv", "Look at this one later on")
    assert (desk.get("imports")["imports"], list((tmp_path / "uploads").iterdir())) == ([], [])


def test_what_cannot_be_taken_is_refused_at_once(serve, tmp_path):
    desk = serve(desk_upload_mb=0.1)

    def refusal(path="posts", **request):
        answer = desk.client.post(path, **request)
        assert str(tmp_path) not in answer.text
        return f"{answer.status_code} {answer.json()['error']}"

    too_large = "413 An upload may have 100,000 bytes"
    assert refusal(content=b"a" * 100_001).startswith(too_large)
    assert refusal("evidence", content=iter([b"a" * 60_000] * 2)).startswith(too_large)
    assert refusal(files={"file": ("a.txt", b"a" * 100_001)}).startswith(too_large)
    assert refusal(content=gzip.compress(b"\n" * 500_000)).startswith("422 The file unpacks to more than")
    assert refusal(content=b"").startswith("422 There is nothing to read")
    assert refusal(content=b'{"text": ').startswith("422 No post could be read in it. Pasted text:1")
    assert refusal(content=b"<html></html>").startswith("422 Pasted text is XML or HTML")
    assert refusal(content=b"a " * 30_000, params={"kind": "tip"}).startswith("422 A tip may have 50,000")
    assert refusal(content=b"Taxes rose.", params={"column": "x"}).startswith("422 --column 'x'")
    assert refusal(files={"file": ("a.txt", b"a")}, data={"name": "b"}).startswith("422 A form must hold")
    assert refusal("evidence", content=b"a", params={"collection": "world-bank"}).startswith("422 collection")
    assert refusal(content=b"Taxes rose.", headers={"origin": "http://other.example"}).startswith("403")
    assert (desk.get("imports")["imports"], list((tmp_path / "uploads").iterdir())) == ([], [])


def test_evidence_that_cannot_be_read_says_where_and_why(desk):
    job = finished(desk, desk.client.post("evidence", params={"name": "a.jsonl"}, content=b'{"text": '))
    assert (job["state"], job["rejected"], job["problems"][0]["where"]) == ("failed", 1, "a.jsonl:1")


def test_public_fact_checks_are_fetched(serve, tmp_path):
    review = {"@type": "ClaimReview", "claimReviewed": MYTH, "url": "https://example.org/wall"}
    item = {"@type": "DataFeedItem", "item": [review | {"reviewRating": {"alternateName": "False"}}]}
    body = {"@type": "DataFeed", "dataFeedElement": [item]}
    with web_service({"/feed.json": lambda request: request.reply(body=body)}) as url:
        desk = serve(monitor_with(tmp_path, claim_review_feed_url=f"{url}/feed.json", refresh_hours=0))
        job = finished(desk, desk.client.post("evidence/fetch", json={"sources": ["claim-review"]}))
    assert (job["state"], job["added"]) == ("done", 1)
    assert [each["name"] for each in desk.get("evidence")["collections"]] == ["claim-review"]


@pytest.fixture
def held_up(monkeypatch):
    """The real cascade, with an outage after its first batch until the event is set."""
    over, walked, walk = threading.Event(), [], Cascade._walk

    def walking(cascade, batch):
        if walked and not over.is_set():
            raise UnavailableError("The search server is down.")
        walked.extend(each.id for each in batch)
        return walk(cascade, batch)

    monkeypatch.setattr(Cascade, "_walk", walking)
    monkeypatch.setattr(imports, "_RETRY_SECONDS", 0.05)
    return over, walked


def waiting_out_an_outage(desk, **request):
    posts = "".join(json.dumps({"id": f"post-number-{n}", "text": "hi"}) + "\n" for n in range(60))
    answer = desk.client.post("posts", content=posts, **request)
    path = f"imports/{answer.json()['id']}"
    wait_until(lambda: desk.client.get(path, **request).json()["error"], "the outage", every=0.05)
    return answer


def test_an_import_goes_on_after_an_outage_and_a_restart(tmp_path, held_up):
    over, walked = held_up
    with serving(monitor_with(tmp_path)) as desk:
        answer = waiting_out_an_outage(desk)
    over.set()
    with serving(monitor_with(tmp_path)) as desk:
        job = finished(desk, answer)
    assert (job["state"], job["done"], job["error"]) == ("done", 60, None)
    assert walked == [f"post-number-{n}" for n in range(60)]


def test_a_reviewer_stops_only_their_own_import(serve, tmp_path, held_up):
    desk = serve(monitor_with(tmp_path))
    day, night = desk.account("day desk"), desk.account("night desk")
    stop = f"imports/{waiting_out_an_outage(desk, headers=day).json()['id']}/stop"
    assert desk.client.post(stop, headers=night).status_code == 403
    job = desk.client.post(stop, headers=day).json()
    assert (job["state"], job["by"], job["done"]) == ("stopped", "day desk", 48)
    wait_until(lambda: not list((tmp_path / "uploads").iterdir()), "the upload to be removed")


@pytest.mark.servers
def test_with_brokers_posts_are_published_and_workers_keep_the_transcript(deployment, serve):
    shared = deployment.settings.model_dump(include={"kafka_brokers", "kafka_prefix", "kafka_partitions"})
    desk = serve(monitor_with(deployment.settings.home, **shared))
    job = finished(desk, desk.client.post("posts", content=DEBATE))
    assert (job["state"], job["published"], job["verdicts"]) == ("done", True, {})
    assert "runner" not in vars(desk.monitor)
    assert {each["turn"] for each in deployment.read(Topic.POSTS)} == set(range(5))
    deployment.worker("segment", "store-transcripts")
    deployment.drain("segment", "store-transcripts")
    assert len(desk.get("report", recording=job["recording"])["transcript"]) == 5
