"""Fact-checkers' feeds, Wikipedia's dumps and the schedule, against stand-ins on loopback."""

import bz2
import json
from collections import Counter
from datetime import timedelta
from types import SimpleNamespace

import pytest

from claimstream.evidence.adding import add_path
from claimstream.evidence.fetching import checker_feeds, downloads
from claimstream.evidence.fetching.sources import FETCHES, Fetch, fetch_sources
from claimstream.evidence.trust import Trust, trust_in
from claimstream.schemas.base import now
from claimstream.streams.upkeep import gathering, jobs
from claimstream.streams.upkeep.new_evidence import refresh_due
from tests.support.importing import FALSEHOOD, jsonl
from tests.support.monitors import monitor_with
from tests.support.processes import wait_until
from tests.support.services import web_service

SPANISH = "El gobierno ha prohibido la venta de naranjas en todos los mercados del país"


def review(claim, **more):
    return {"@type": "ClaimReview", "claimReviewed": claim, "reviewRating": {"alternateName": "False"}} | more


@pytest.fixture
def web(tmp_path, monkeypatch):
    monkeypatch.setattr(checker_feeds, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(downloads, "WAITS", (0, 0))
    routes, asked = {}, Counter()

    def serve(path, body=b"", status=200, **headers):
        def reply(request):
            asked[path] += 1
            request.reply(status, body.encode() if isinstance(body, str) else body, **headers)

        routes[path] = reply

    def page(path, *reviews):
        serve(path, f'<script type="application/ld+json">{json.dumps(reviews)}</script><p>{FALSEHOOD}')

    def feed(*paths):
        items = "".join(f"<item><link>{url}{path}</link></item>" for path in paths)
        serve("/checks/rss", f'<rss version="2.0"><channel>{items}</channel></rss>')

    def monitor(**more):
        sites = {
            "*": False,
            "127.0.0.1/checks": {"feed": f"{url}/checks/rss"},
            "127.0.0.1/fr": {"feed": f"{url}/fr/rss", "languages": ["fr"]},
        }
        addresses = {"claim_review_feed_url": f"{url}/feed.json", "wikipedia_dumps_url": f"{url}/dumps"}
        return monitor_with(tmp_path / "home", fact_checkers=sites, world_bank_url=url, **addresses, **more)

    with web_service(routes) as url:
        yield SimpleNamespace(url=url, serve=serve, page=page, feed=feed, monitor=monitor, asked=asked)


def fetch(monitor, *sources):
    return [tally for _, tally in fetch_sources(monitor.resources, sources)]


def claims(monitor):
    return sorted(entry.evidence.text for entry in monitor.resources.index.checked_claims())


def test_a_feed_gives_its_own_sites_reviews_and_each_page_is_read_once(web):
    web.page("/checks/1", review(FALSEHOOD), review("Cats bark.", url=f"{web.url}/others/1"))
    web.serve("/checks/old", status=301, Location="/checks/2")
    web.page("/checks/2", review("The Sun is cold."))
    web.page("/checks/news")
    web.serve("/checks/away", status=302, Location="/others/1")
    web.page("/others/1", review("Dogs fly."))
    web.serve("/fr/rss")
    web.feed("/checks/gone", "/checks/1", "/checks/old", "/checks/news", "/checks/away", "/others/1")
    with web.monitor() as monitor:
        (tally,) = fetch(monitor, "fact-checkers")
        assert claims(monitor) == [FALSEHOOD, "The Sun is cold."]
        assert (tally.passages, tally.rejected, tally.caveats) == (0, 0, 4)
        entries = monitor.resources.index.checked_claims()
        assert {trust_in(each, monitor.resources.settings) for each in entries} == {Trust.RECOGNISED}

        fetch(monitor)
        assert [web.asked[path] for path in ("/checks/rss", "/checks/1", "/others/1", "/fr/rss")] == [
            2,
            1,
            0,
            0,
        ]
        monitor.resources.index.remove_collection("fact-checkers")
        assert fetch(monitor, "fact-checkers")[0].added == 2


def test_an_outage_within_a_feed_loses_no_page(web):
    web.page("/checks/1", review(FALSEHOOD))
    web.serve("/checks/2", status=503)
    web.feed("/checks/1", "/checks/2")
    with web.monitor() as monitor:
        (tally,) = fetch(monitor, "fact-checkers")
        assert (tally.added, tally.rejected) == (1, 1)
        web.page("/checks/2", review("The Sun is cold."))
        assert fetch(monitor)[0].added == 1
        web.serve("/checks/rss", "<html>Sign in</html>")
        assert "not RSS or Atom" in fetch(monitor)[0].problems[0].cause


@pytest.mark.parametrize(
    ("languages", "kept"), [("en", [FALSEHOOD]), ("es", [SPANISH]), ("en, ES", [SPANISH, FALSEHOOD])]
)
def test_languages_that_are_not_in_use_are_left_out(web, languages, kept):
    web.serve("/feed.json", {"dataFeedElement": [{"item": [review(each)]} for each in (FALSEHOOD, SPANISH)]})
    with web.monitor(languages=languages) as monitor:
        fetch(monitor, "claim-review")
        assert claims(monitor) == kept


def test_a_fetched_copy_does_not_replace_the_desks_own(web, tmp_path):
    own = {"text": FALSEHOOD, "rating": "Satire", "url": "https://desk.example/1"}
    (tmp_path / "own.jsonl").write_text(jsonl(own))
    web.serve("/feed.json", [review(FALSEHOOD, url=own["url"])])
    with web.monitor() as monitor:
        assert add_path(monitor.resources, tmp_path / "own.jsonl").added == 1
        fetch(monitor, "claim-review")
        (entry,) = monitor.resources.index.checked_claims()
        assert (entry.evidence.rating, trust_in(entry, monitor.resources.settings)) == ("Satire", Trust.OWN)


def test_wikipedia_comes_from_the_last_whole_dump_by_words_alone_and_resumes(web):
    def part(title):
        page = {"title": title, "namespace": 0, "version": 7, "opening_text": "It is rock.", "text": "More."}
        return bz2.compress(jsonl({"index": {"_id": 1}}, page).encode())

    def listing(path, *names):
        web.serve(path, "".join(f'<a href="{name}">{name}</a>' for name in ("../", *names)))

    folder = "/dumps/20261220/index_name=enwiki_content/"
    first, second = (f"enwiki_content-20261220-0000{number}.json.bz2" for number in (0, 1))
    listing("/dumps/", "20261220/", "20261227/", "20261228/")
    listing(folder.replace("1220", "1227"), first.replace("1220", "1227"))
    listing(folder, first, second, "_SUCCESS")
    web.serve(folder + first, part("Moon"))
    web.serve(folder + second, status=503)
    with web.monitor() as monitor:
        assert [(each.added, each.rejected) for each in fetch(monitor, "wikipedia")] == [(1, 0), (0, 1)]
        web.serve(folder + second, part("Mars"))
        assert [each.added for each in fetch(monitor, "wikipedia")] == [0, 1]
        entries = monitor.resources.index.with_ids(["Moon", "Mars"])
        assert [(each.evidence.text, each.is_encoded) for each in entries] == [("It is rock.", False)] * 2
        assert web.asked[folder + first] == 1
        assert "no whole dump" in fetch(monitor, "simple-wikipedia")[0].problems[0].cause

        simple, name = (each.replace("enwiki", "simplewiki") for each in (folder, first))
        listing(simple, name, "_SUCCESS")
        web.serve(simple + name, part("Moon"))
        assert [(each.added, each.replaced) for each in fetch(monitor, "simple-wikipedia")] == [(1, 0)]


def age(monitor, hours):
    monitor.resources.repository(FETCHES).put({"claim-review": Fetch(at=now() - timedelta(hours=hours))})


def test_only_what_was_fetched_is_refreshed_when_it_is_due_and_by_one_process(web):
    web.serve("/feed.json", [review(FALSEHOOD)])
    web.feed()
    with web.monitor() as monitor, web.monitor() as other:

        def requests():
            for each in (monitor, other):
                refresh_due(each.resources, lambda: None)
            return web.asked.total()

        assert requests() == 0
        fetch(monitor, "claim-review")
        age(monitor, 23)
        assert requests() == 1
        age(monitor, 25)
        web.serve("/feed.json", status=404)
        assert requests() == requests() == 2  # and a failure is not tried again at once
        age(monitor, 25)
        monitor.resources.index.remove_collection("claim-review")
        assert requests() == 2


def test_a_long_run_refreshes_in_the_background(web, monkeypatch):
    monkeypatch.setattr(gathering, "REFRESH_SECONDS", 0.05)
    web.serve("/feed.json", [review(FALSEHOOD)])
    with web.monitor() as monitor:
        fetch(monitor, "claim-review")
        age(monitor, 25)
        web.serve("/feed.json", [review(FALSEHOOD), review("The Sun is cold.")])
        with jobs.running(monitor.resources):
            wait_until(lambda: len(claims(monitor)) == 2, "the refresh", 120)
