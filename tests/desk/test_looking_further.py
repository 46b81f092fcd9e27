"""A reviewer looks further from the page, against a stand-in on loopback."""

from playwright.sync_api import expect

from tests.desk.browsing import button
from tests.desk.importing import actions
from tests.desk.serving import claim
from tests.support.monitors import monitor_with
from tests.support.services import web_service

CLAIM = "The Danube flows through eleven capital cities."


def test_the_button_finds_a_fact_check(serve, page, tmp_path):
    review = {"publisher": {"name": "Full Fact"}, "url": "https://fullfact.org/a", "textualRating": "False"}
    found = {"claims": [{"text": CLAIM, "claimReview": [review]}]}
    with web_service({"/google": lambda request: request.reply(body=found)}) as url:
        allowed = {"look_further": "google", "google_url": f"{url}/google", "google_key": "a key"}
        desk = serve(monitor_with(tmp_path, verdict_methods="fact-check", **allowed))
        desk.add(claim("a", text=CLAIM, label="unverified", method="none"))
        page.goto(desk.url)
        button(page, "Look further").click()
        button(page, "Search").click()
        expect(page.get_by_role("dialog")).to_contain_text("now refuted", timeout=240_000)
    assert actions(desk) == ["claim.look-further"]


def test_it_is_off_by_default(desk):
    desk.add(claim("a", label="unverified"))
    assert (desk.client.post("claims/a/look-further").status_code, desk.get("me")["look_further"]) == (
        409,
        [],
    )
