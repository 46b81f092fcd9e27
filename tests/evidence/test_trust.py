import pytest
from pydantic import ValidationError

from claimstream.evidence.index import UNENCODED, Entry
from claimstream.evidence.settings import EvidenceSettings
from claimstream.evidence.sites import is_on, link_host, site_of
from claimstream.evidence.trust import Trust, fact_checkers, trust_in
from claimstream.schemas import Evidence


def trust(url, collection="claim-review", **changes):
    check = Evidence(id="1", text="The Moon is cheese.", rating="False", publisher="Reuters", url=url)
    return trust_in(Entry("key", collection, check, UNENCODED), EvidenceSettings(**changes))


@pytest.mark.parametrize(
    "url",
    [
        "https://www.reuters.com/fact-check/moon",
        "http://REUTERS.com./x?y=@z",
        "https://factcheck.afp.com/doc",
        "https://www.bbc.co.uk/news/123",
    ],
)
def test_a_fetched_check_on_a_listed_host_is_recognised(url):
    assert trust(url) == Trust.RECOGNISED


@pytest.mark.parametrize(
    "url",
    [
        None,
        "https://blog.example/reuters.com",
        "https://reuters.com.blog.example/",
        "https://notreuters.com/",
        "https://blogs.reuters.com/",
        "https://r\N{CYRILLIC SMALL LETTER IE}uters.com/",
        "https://reuters.com@blog.example/",
        "https://someone@reuters.com/",
        "https://blog.example\\@reuters.com/",
        "https://blog.example#@reuters.com/",
        "ftp://reuters.com/",
        "https://[reuters.com/",
        "https://www.bbc.co.uk/newsround/1",
        "https://www.bbc.co.uk/news/%2E%2e/forum/1",
    ],
)
def test_a_name_or_a_look_alike_is_not(url):
    assert trust(url) == Trust.UNRECOGNISED


def test_only_what_the_desk_added_is_its_own():
    assert trust("https://blog.example/1", "/desk/checks.csv") == Trust.OWN
    for collection in ("claim-review", "fact-checkers", "looked-further"):
        assert trust("https://blog.example/1", collection) == Trust.UNRECOGNISED


def test_users_add_sites_and_take_them_away():
    changes = {
        "https://www.Blogs.example/@desk/": True,
        "*.checks.example": {"feed": "https://checks.example/rss"},
        "forum.checks.example": False,
        "www.reuters.com": False,
    }
    for url in ("blogs.example/@desk/1", "checks.example/1", "fr.checks.example/1", "snopes.com/1"):
        assert trust(f"https://{url}", fact_checkers=changes) == Trust.RECOGNISED
    for url in ("blogs.example/@desk2/1", "forum.checks.example/1", "xchecks.example/1", "reuters.com/1"):
        assert trust(f"https://{url}", fact_checkers=changes) == Trust.UNRECOGNISED
    only = fact_checkers(EvidenceSettings(fact_checkers={"*": False, "snopes.com": True}))
    assert {site: each.name for site, each in only.items()} == {"snopes.com": "Snopes"}


@pytest.mark.parametrize("site", ["", "Full Fact", "a@b.example", "*.*"])
def test_a_mistyped_site_is_refused(site):
    with pytest.raises(ValidationError, match="is not a site"):
        EvidenceSettings(fact_checkers={site: True})


def test_the_shipped_sites_are_well_formed_and_hold_their_feeds():
    for site, checker in fact_checkers(EvidenceSettings()).items():
        assert site_of(site) == site
        assert not checker.feed or is_on(checker.feed, site)


def test_the_host_shown_is_the_one_that_a_browser_goes_to():
    assert link_host("https://reuters.com@blog.example/") == "blog.example"
    assert link_host("https://blog.example\\@reuters.com/") == "blog.example"
    assert link_host("https://r\N{CYRILLIC SMALL LETTER IE}uters.com/").startswith("xn--")
