"""`evidence fetch`, against a stand-in for both services on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from claimstream.evidence.fetching import downloads
from tests.support.services import web_service
from tests.support.statistics import world_bank_page

CODE = "SL.UEM.TOTL.ZS"


def review(claim, rating):
    markup = {"@type": "ClaimReview", "claimReviewed": claim, "url": f"https://example.org/{len(claim)}"}
    return {"@type": "DataFeedItem", "item": [markup | {"reviewRating": {"alternateName": rating}}]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        services, url = self.server, urlsplit(self.path)
        services.requests.append((self.path, self.headers.get("Range")))
        fault = services.faults.pop(0) if services.faults else None
        if isinstance(fault, int):
            return self.reply(fault, b"", {"Retry-After": "0"})
        if url.path == "/feed.json":
            body = json.dumps({"@type": "DataFeed", "dataFeedElement": services.feed}).encode()
        elif url.path == f"/v2/country/all/indicator/{CODE}":
            page = int(parse_qs(url.query)["page"][0])
            body = json.dumps(world_bank_page(CODE, "Unemployment (%)", services.figures, page, 2)).encode()
        else:
            body = json.dumps(
                [{"message": [{"id": "120", "key": "Invalid value", "value": "No such"}]}]
            ).encode()
        body = b"<html>Sign in</html>" if fault == "html" else body
        if wanted := self.headers.get("Range"):
            start = int(wanted[6:-1])
            return self.reply(
                206, body[start:], {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}
            )
        return self.reply(200, body, {"ETag": '"1"'}, sent=100 if fault == "cut" else None)

    def reply(self, status, body, headers, sent=None):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


@pytest.fixture
def services(run, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults = [], []
        server.figures = {"ESP": {"2022": 13.0, "2023": 12.0}, "FRA": {"2023": 7.0}}
        server.feed = [review("The Moon is cheese.", "False"), {"@type": "DataFeedItem"}, review("", "True")]
        monkeypatch.setenv("CLAIMSTREAM_WORLD_BANK_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv(
            "CLAIMSTREAM_CLAIM_REVIEW_FEED_URL", f"http://127.0.0.1:{server.server_port}/feed.json"
        )
        monkeypatch.setenv("CLAIMSTREAM_FACT_CHECKERS", '{"*": false}')  # so that no real feed is asked
        monkeypatch.setattr(downloads, "WAITS", (0, 0))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def figures(run):
    return run.json("evidence", "search", "unemployment in Spain", "-n", 1)[0]["text"]


def test_fetches_every_page_and_refreshes_what_was_fetched(run, services):
    services.faults = [None, 503, 429]
    assert "1 series of 3 figures (1 new" in run("evidence", "fetch", CODE, "claim-review").stderr
    assert run("evidence", "fetch").stderr.count("(0 new, 0 updated, 1 already there)") == 2

    services.figures["ESP"]["2023"] = 12.5
    services.feed[0] = review("The Moon is cheese.", "Mostly false")
    assert run("evidence", "fetch").stderr.count("(0 new, 1 updated") == 2
    assert "12.5 in 2023" in figures(run)
    assert [(each["name"], each["fact_checks"], each["series"]) for each in run.json("evidence", "list")] == [
        ("claim-review", 1, 0),
        ("world-bank", 0, 1),
    ]


def test_a_broken_download_goes_on_from_where_it_stopped(run, services):
    services.faults = ["cut"]
    assert "1 fact-check" in run("evidence", "fetch", "claim-review").stderr
    assert [wanted for _, wanted in services.requests] == [None, "bytes=100-"]


def test_an_outage_between_pages_leaves_the_old_figures(run, services):
    run("evidence", "fetch", CODE)
    services.figures["ESP"]["2022"] = 99.0
    services.faults = [None, 500, 500, 500]
    assert "500" in run("evidence", "fetch", expect=2).stderr
    assert "13 in 2022" in figures(run)


def test_refusals_are_explained_and_the_rest_is_fetched(run, services):
    assert "Invalid value" in run("evidence", "fetch", "NO.SUCH", CODE, expect=1).stderr
    assert "indicator's code" in run("evidence", "fetch", "../x?y", expect=2).stderr
    assert "Choose claim-review" in run("evidence", "fetch", "snopes", expect=2).stderr
    services.faults = ["html", "html", 404]
    assert "world_bank_url" in run("evidence", "fetch", CODE, expect=2).stderr
    assert "claim_review_feed_url" in run("evidence", "fetch", "claim-review", expect=2).stderr
    assert "404" in run("evidence", "fetch", "claim-review", expect=2).stderr


def test_looking_further_shows_the_links_host_and_what_is_left(run, monkeypatch):
    check = {"publisher": {"name": "Reuters"}, "url": "https://blog.example/1", "textualRating": "False"}
    reply = {"claims": [{"text": "The Moon is cheese.", "claimReview": [check]}]}
    with web_service({"/": lambda request: request.reply(200, reply)}) as url:
        for name, value in {"GOOGLE_URL": f"{url}/", "GOOGLE_KEY": "k", "LOOK_FURTHER_DAILY": "1"}.items():
            monkeypatch.setenv(f"CLAIMSTREAM_{name}", value)
        assert "is off" in run("look-further", "The Moon is cheese.", expect=2).stderr
        monkeypatch.setenv("CLAIMSTREAM_LOOK_FURTHER", "google")
        shown = run("look-further", "The Moon is cheese.")
        assert "kept 1 result. Left in today's budget: 0." in shown.stderr
        assert "blog.example · Reuters" in shown.stdout
        assert "budget" in run("look-further", "The Moon is rock.", expect=2).stderr


def test_the_recognised_sites_are_listed_with_the_users_changes(run, tmp_path):
    (tmp_path / "claimstream.toml").write_text('[fact_checkers]\n"snopes.com" = false\n"a.example" = true')
    sites = {each["site"] for each in run.json("evidence", "checkers")}
    assert sites & {"snopes.com", "a.example", "fullfact.org"} == {"a.example", "fullfact.org"}
    assert "Full Fact" in run("evidence", "checkers").stdout
