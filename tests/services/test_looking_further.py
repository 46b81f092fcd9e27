"""Looking further, against stand-ins on loopback for the three services."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from claimstream.evidence.looking_further import BudgetSpentError, Searcher
from claimstream.schemas import BadRecordError, Post, SetupError, UnavailableError
from claimstream.services.looking_further import look_further
from claimstream.streams.settings import load_settings
from claimstream.streams.upkeep import gathering, jobs
from claimstream.streams.upkeep.new_evidence import look_further_for_spreading
from tests.support.monitors import monitor_with
from tests.support.processes import wait_until
from tests.support.services import web_service

CLAIM = "The Danube flows through eleven capital cities."


def fact_check(url):
    review = {"publisher": {"name": "Full Fact"}, "url": url, "title": "Capitals", "textualRating": "False"}
    return {"claims": [{"text": CLAIM, "claimReview": [review]}]}


@pytest.fixture
def web(tmp_path):
    replies = {"/google": fact_check("https://fullfact.org/danube"), "/wiki": {}, "/search": {"results": []}}
    asked = []

    def reply(request):
        path = request.path.partition("?")[0]
        asked.append((path, request.query))
        request.reply(*((replies[path],) if isinstance(replies[path], int) else (200, replies[path])))

    with web_service(dict.fromkeys(replies, reply)) as url:
        settings = {"google_url": f"{url}/google", "wikipedia_url": f"{url}/wiki", "searxng_url": url}
        settings |= {"google_key": "s3cret", "contact": "desk@example.org", "look_further": "google"}
        yield SimpleNamespace(
            replies=replies,
            asked=asked,
            settings=settings,
            monitor=lambda **more: monitor_with(tmp_path, **settings | more),
        )


def test_a_reviewer_asks_and_the_claim_is_checked_again(web):
    with web.monitor() as monitor:
        (before,) = monitor.watch([CLAIM])
        assert (before.verdict, web.asked) == ("unverified", [])
        found, after = look_further(monitor.resources, before.id)
        assert (after.verdict, after.revision, after.evidence[0].url) == (
            "refuted",
            2,
            "https://fullfact.org/danube",
        )
        assert (found.query, found.left_today) == ("Danube flows through eleven capital cities", 99)
        assert [each.name for each in monitor.resources.index.collections()] == ["looked-further"]
        with pytest.raises(BadRecordError, match="no stored verdict"):
            look_further(monitor.resources, "nothing")


def test_it_is_off_until_it_is_allowed_and_set_up(web):
    with web.monitor(look_further="") as monitor, pytest.raises(SetupError, match="is off"):
        look_further(monitor.resources, "any")
    with web.monitor(google_key=None) as monitor, pytest.raises(SetupError, match="google_key"):
        list(monitor.watch([CLAIM]))
    with pytest.raises(SetupError, match="'bing' is no service"):
        load_settings(look_further="google, bing")
    assert web.asked == []


def test_only_words_leave_and_only_listed_sites_pages_are_kept(web):
    sites = ("https://rivers.gov.uk/danube", "https://blog.example/1", "https://rivers.gov.uk/fact-check/1")
    web.replies["/search"] = {"results": [{"url": url, "title": "Danube", "content": CLAIM} for url in sites]}
    web.replies["/google"] = 503
    with web.monitor(look_further="google,wikipedia,searxng") as monitor:
        found = Searcher(monitor.resources).search(
            "@ann the Danube is red https://t.example/x ann@example.org"
        )
    assert [[each.url for each in kind] for kind in (found.kept, found.passed_over)] == [
        [sites[0]],
        [*sites[1:]],
    ]
    sent = [query.get("query") or query.get("gsrsearch") or query["q"] for _, query in web.asked]
    assert sent == ["Danube red", "Danube red", "Danube OR red", "Danube red"]
    (failure,) = found.failures
    assert "503" in failure
    assert "s3cret" not in failure


_SPEND = """
import json, sys
from claimstream.evidence.looking_further import BudgetSpentError, Searcher
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
with Resources(load_settings(**json.loads(sys.argv[1]))) as resources:
    for _ in range(8):
        try:
            Searcher(resources).search("The Danube is red")
        except BudgetSpentError:
            pass
"""


def test_the_budget_holds_across_processes(web, tmp_path):
    web.replies["/google"] = {}
    settings = json.dumps(web.settings | {"home": str(tmp_path), "look_further_daily": 10})
    processes = [subprocess.Popen([sys.executable, "-c", _SPEND, settings]) for _ in range(2)]
    assert [each.wait() for each in processes] == [0, 0]
    with web.monitor(look_further_daily=10) as monitor, pytest.raises(BudgetSpentError, match="midnight"):
        Searcher(monitor.resources).search(CLAIM)
    assert len(web.asked) == 10


def posts(text, *authors):
    return [Post(id=f"{text} {n}", source="test", text=text, author=each) for n, each in enumerate(authors)]


def test_a_spreading_claim_is_searched_for_once_and_again_after_an_outage(web):
    with web.monitor(look_further="") as monitor:
        others = posts("Norland raised its income tax to 61% in 2023.", *"aaa")
        others += posts("The Amazon is 12,000 kilometres long.", *"ab")
        assert len(list(monitor.watch([*posts(CLAIM, *"abc"), *others]))) == 8
    with web.monitor(look_further_posts=3) as monitor:
        web.replies["/google"] = 503
        with pytest.raises(UnavailableError):
            look_further_for_spreading(monitor.resources, lambda: None)
        web.replies["/google"] = {}
        for _ in range(2):
            look_further_for_spreading(monitor.resources, lambda: None)
    assert [query["query"] for _, query in web.asked] == ["Danube flows through eleven capital cities"] * 2


def test_a_long_run_finds_the_evidence_and_revises_every_post(web, monkeypatch):
    monkeypatch.setattr(gathering, "SPREAD_SECONDS", 0.05)
    for name in ("_FIRST_AFTER_SECONDS", "_OFTEN_SECONDS"):
        monkeypatch.setattr(jobs, name, 0)
    with web.monitor(look_further_posts=3) as monitor:
        ids = [each.id for each in monitor.watch(posts(CLAIM, *"abc"))]

        def labels():
            return {each.verdict for each in monitor.resources.store.get_verdicts(ids).values()}

        with jobs.running(monitor.resources):
            wait_until(lambda: labels() == {"refuted"}, "the re-check", 120)
    assert len(web.asked) == 1
