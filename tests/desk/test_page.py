"""The page, in Chromium."""

import csv

from playwright.sync_api import expect

from claimstream.schemas import Evidence, Quantity
from claimstream.schemas.base import now
from claimstream.schemas.calculations import Calculation, Cell
from claimstream.schemas.hops import Hop
from claimstream.schemas.matches import Comparison, Match
from claimstream.schemas.questions import Question
from tests.alerts.receivers import Receiver
from tests.desk.browsing import SPILLS_SIDEWAYS, UNNAMED_CONTROLS, open_claim, refresh
from tests.desk.serving import HOSTILE, TOKEN, claim
from tests.support.monitors import monitor_with
from tests.support.processes import LOOPBACK
from tests.support.search_samples import receipt, retraction

SCRIPT_LINK = "javascript:window.pwned=1"
WORKINGS = {
    "evidence": (Evidence(id="e", title=HOSTILE, text=HOSTILE, rating=HOSTILE, url=SCRIPT_LINK),),
    "matches": (
        Match(
            evidence_id="e", relation="same", diff=(Comparison(aspect="figure", agrees=True, detail=HOSTILE),)
        ),
    ),
    "calculation": Calculation(cells=(Cell(series=HOSTILE, place="", period="", value=1),), working=HOSTILE),
    "questions": (Question(quantity="1", question=HOSTILE, source=HOSTILE, url=" " + SCRIPT_LINK),),
    "chain": (Hop(evidence_id="e", title=HOSTILE, text=HOSTILE),),
}


def test_hostile_text_is_plain_in_every_view_and_in_the_csv(desk, page):
    named = dict.fromkeys(("text", "author", "speaker", "recording", "explanation", "source"), HOSTILE)
    named |= {"parent": HOSTILE, "resolved": f"{HOSTILE}."}
    desk.add(claim("a", url=SCRIPT_LINK, **named, **WORKINGS))
    desk.add_narrative("n", 2, text=HOSTILE, label="supported")
    desk.resources.store.put_receipts([receipt("a", post="a", reason="judged", at=now())])
    page.set_viewport_size({"width": 360, "height": 700})
    for view in ("feed", "narratives", "transcripts", "receipts?post=a", "claims/a"):
        page.goto(f"{desk.url}#/{view}")
        expect(page.locator("main")).to_contain_text(HOSTILE)
        expect(page.locator("main script, main img, main a:not([href^='#/'])")).to_have_count(0)
        assert all("automatic" in text for text in page.locator(".badge").all_text_contents())
        assert (page.evaluate(UNNAMED_CONTROLS), page.evaluate(SPILLS_SIDEWAYS)) == (0, False)
    headings = ["Evidence", "The chain", "Quantity by quantity", "The sum", "History"]
    expect(page.locator("article h3")).to_have_text(headings)
    page.locator("a[href^='#/transcripts/']").click()
    expect(open_claim(page)).to_be_visible()
    page.get_by_text("Back to the list").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)

    page.goto(desk.url)
    page.get_by_role("searchbox").fill(HOSTILE + " nowhere")
    expect(page.get_by_text("No claim matches")).to_be_visible()
    page.get_by_role("searchbox").fill(HOSTILE)
    expect(page.locator(".row")).to_have_count(2)
    page.get_by_role("search").get_by_text("Export").click()
    expect(page.get_by_text("0 reviewed claims")).to_be_visible()
    page.get_by_label("no person has ruled").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with download.value.path().open(encoding="utf-8-sig") as saved:
        assert [row["text"] for row in csv.DictReader(saved)] == [f"'{HOSTILE}"] * 3
    assert page.evaluate("window.pwned") is None


def test_a_claim_shows_its_quantities_links_and_spread(desk, page):
    text = "👩‍👩‍👧 𝕏 says 40% of 🐙 left"
    quantity = Quantity(text="40%", start=text.index("40%"), end=text.index(" of"), kind="percent", value=40)
    desk.add_narrative("n", 30)
    desk.add(claim("a", text=text, quantities=(quantity,), url="https://example.org/a", narrative_id="n"))
    page.goto(f"{desk.url}#/claims/a")
    expect(open_claim(page)).to_have_text(text)
    expect(page.locator("mark")).to_have_text("40%")
    expect(page.get_by_text("Open the post")).to_have_attribute("href", "https://example.org/a")
    expect(page.get_by_role("img", name="Posts per minute")).to_be_visible()
    desk.add(retraction("a", deleted=True))
    refresh(page)
    expect(page.get_by_text("Not found")).to_be_visible()


def test_the_feed_is_live_but_holds_still_for_a_reader(desk, page):
    page.goto(desk.url)
    expect(page.get_by_text("Claims appear here as they are flagged")).to_be_visible()
    desk.add(claim("a", 2), claim("b", 3), claim("true", label="supported"))
    expect(page.locator(".row")).to_have_count(3)  # by itself
    page.keyboard.press("j")
    expect(open_claim(page)).to_have_text("Claim b")
    desk.add(claim("new"), retraction("a", deleted=True))
    refresh(page)
    expect(page.locator(".row .said")).to_have_text(["Claim b", "Claim true"])
    page.get_by_role("button", name="Show 1 new claim").click()
    expect(page.locator(".row .said")).to_have_text(["Claim new", "Claim b", "Claim true"])
    page.get_by_role("button", name="Supported").click()
    expect(page.locator(".row .said")).to_have_text(["Claim true"])
    page.go_back()
    expect(page.locator(".row")).to_have_count(3)


def test_a_shift_by_keyboard_with_the_real_models(serve, page, tmp_path):
    checked = Evidence(id="1", text="Vaccines cause autism.", rating="False", url="https://example.org/1")
    desk = serve(monitor_with(tmp_path, [checked]))
    said = {"text": "Norway is a member of the European Union.", "label": "unverified"}
    desk.add(claim("a", 1), claim("b", 2, text="Sydney is the capital of Australia."), claim("c", **said))
    desk.add(claim("repeat", 9, **said))
    keys, opened = page.keyboard, open_claim(page)
    page.goto(desk.url)
    expect(opened).to_have_text("Claim a")
    keys.press("t")
    page.get_by_label("Your name").fill("night desk")
    keys.press("Enter")
    expect(page.locator(".row").first).to_contain_text("Taken by night desk")
    keys.press("d")
    expect(opened).to_contain_text("Sydney")
    keys.press("u")
    expect(opened).to_have_text("Claim a")
    expect(page.locator(".row")).to_have_count(4)
    keys.press("j")
    keys.press("c")
    keys.type("Checked the atlas")
    keys.press("Enter")
    expect(opened).to_contain_text("Norway")
    keys.press("e")
    keys.type("1It never joined")
    keys.press("Enter")
    expect(page.locator("#toast")).to_have_text("Ruled refuted, with 1 repeat.")
    expect(page.locator(".row")).to_have_count(1)
    ruled = desk.get("claims", state="reviewed")["claims"]
    notes = {each["id"]: (each["verdict"], each["review"]["note"]) for each in ruled}
    corrected = ("refuted", "It never joined")
    assert notes == {"b": ("refuted", "Checked the atlas"), "c": corrected, "repeat": corrected}
    page.goto(f"{desk.url}#/claims/c")
    expect(page.locator(".steps .badge")).to_have_text(["Refuted · reviewed", "Unverified · automatic"])

    page.get_by_role("link", name="Check a claim").click()
    page.get_by_label("Claim", exact=True).fill("Vaccines cause autism")
    keys.press("Enter")
    expect(page.locator("article .badge")).to_have_text("Refuted · automatic")
    assert desk.get("status")["claims"] == 4


def test_signing_in_and_subscribing(serve, page):
    desk, receiver = serve(desk_token=TOKEN, alert_allow_private_targets=True), Receiver()
    desk.add(claim("a", 5, text="The bridge cost a fortune."), claim("b", 5))
    page.goto(f"{desk.url}#/alerts")
    for token, outcome in (("wrong", "not this desk's token"), (TOKEN, "no subscriptions yet")):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text(outcome)).to_be_visible()
    page.get_by_label("Keywords").fill("bridge, tunnel")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("would have sent 1 alert.")).to_be_visible()
    page.get_by_label("Name", exact=True).fill(HOSTILE[:60])
    page.get_by_label("Send to").fill(f"http://{LOOPBACK}:{receiver.port}/")
    page.get_by_role("button", name="Subscribe").click()
    expect(page.get_by_role("dialog")).to_contain_text("whsec_")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Send a test").click()
    expect(page.locator("#toast")).to_have_text("The test was delivered.")
    receiver.close()
    assert (len(receiver.requests), page.evaluate(UNNAMED_CONTROLS)) == (1, 0)
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_text("no subscriptions yet")).to_be_visible()


def test_an_outage_is_shown_and_the_page_recovers(desk, page):
    desk.add(claim("a"))
    page.route("**/api/**", lambda route: route.abort())
    page.goto(desk.url)
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    page.unroute("**/api/**")
    refresh(page)
    expect(open_claim(page)).to_have_text("Claim a")
    expect(page.get_by_role("alert")).to_have_count(0)
