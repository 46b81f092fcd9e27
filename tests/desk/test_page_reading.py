"""Searching and reading in Chromium: the page keeps the reader's words and their place."""

from playwright.sync_api import expect

from claimstream.schemas import Evidence
from tests.alerts.receivers import Receiver
from tests.desk.browsing import SPILLS_SIDEWAYS, button, name_oneself, open_claim, refresh, type_slowly
from tests.desk.serving import claim
from tests.support.monitors import monitor_with
from tests.support.processes import LOOPBACK

LEADS = tuple(Evidence(id=str(n), title=f"Lead {n}", text="Words. " * 60) for n in range(4))


def rows(page):
    return page.locator(".row .said")


def test_a_search_typed_with_a_pause_is_a_search_and_back_undoes_it(desk, page):
    desk.add(
        claim("a", text="Biden signed the vaccine order."), claim("b", 1, text="Biden won."), claim("c", 2)
    )
    name_oneself(page, "night desk")
    page.goto(desk.url)
    box = page.get_by_role("searchbox")
    box.click()
    type_slowly(page, "biden")
    expect(rows(page)).to_have_count(2)
    type_slowly(page, " vaccine\n")
    expect(rows(page)).to_have_text(["Biden signed the vaccine order."])
    expect(box).to_have_value("biden vaccine")
    page.go_back()
    expect(rows(page)).to_have_count(3)
    expect(box).to_have_value("")

    page.keyboard.press("Escape")
    page.keyboard.type("vaccine dose\n")  # at no field
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert len(desk.ids(state="open")) == 3


def test_the_first_click_keeps_the_place_in_the_list(desk, page):
    desk.add(*(claim(str(n), n) for n in range(30)))
    page.goto(desk.url)
    page.get_by_text("Claim 25").click()
    expect(open_claim(page)).to_have_text("Claim 25")
    expect(rows(page).first).not_to_be_in_viewport()
    assert page.locator(".results").evaluate("list => list.scrollTop") > 1_000


def test_open_evidence_stays_put_through_a_repeat_and_the_next_minute(desk, page):
    desk.add_narrative("n", 2)
    desk.add(claim("a", narrative_id="n", evidence=LEADS))
    page.clock.install()
    page.goto(f"{desk.url}#/feed?claim=a")
    page.get_by_text("3 more, related").click()
    last = page.get_by_text("Lead 3")
    last.evaluate("lead => { document.activeElement.blur(); lead.scrollIntoView(); lead.isTheSame = true }")
    place = last.bounding_box()
    desk.add_narrative("n", 5)
    page.clock.fast_forward("02:00")
    refresh(page)
    expect(page.locator("article").get_by_text("5 posts")).to_be_attached()
    assert (last.bounding_box(), last.evaluate("lead => lead.isTheSame")) == (place, True)


def test_a_bad_filter_in_the_address_gets_plain_words(desk, page):
    desk.add(claim("a"))
    page.goto(f"{desk.url}#/feed?verdict=false&state=lost")
    expect(page.get_by_text("It has “verdict=false”, which the desk does not understand.")).to_be_visible()
    expect(page.get_by_text("Loading…").or_(page.get_by_role("alert"))).to_have_count(0)
    page.get_by_text("Clear the filters").click()
    expect(rows(page)).to_have_text(["Claim a"])


def test_a_phone_can_undo_a_dismissal(desk, new_page):
    desk.add(claim("a"), claim("b", 1))
    phone = new_page(phone=True)
    name_oneself(phone, "night desk")
    phone.goto(desk.url)
    phone.get_by_text("Claim a").first.tap()
    button(phone, "Dismiss").tap()
    expect(open_claim(phone)).to_have_text("Claim b")
    button(phone, "Undo").tap()
    expect(open_claim(phone)).to_have_text("Claim a")
    assert (desk.ids(state="dismissed"), phone.evaluate(SPILLS_SIDEWAYS)) == ([], False)


def test_a_card_shows_how_the_claim_was_read_and_the_feed_filters_by_it(desk, page):
    checked = Evidence(
        id="e", title="A check", text="It is so.", rating="False", url="https://www.example.org/e"
    )
    read = {"resolved": "The mayor never said it.", "parent": "Did she say it?", "stance": "denies"}
    desk.add(claim("a", text="She never said it.", already_checked=True, evidence=(checked,), **read))
    desk.add(claim("b", text="اللقاحات تسبب التوحد!", lang="ar", label="unverified", method="none"))
    page.goto(desk.url)
    for words in (read["resolved"], read["parent"], "Denies it", "Already checked", "example.org"):
        expect(page.locator("article").get_by_text(words, exact=True)).to_be_visible()
    button(page, "Filters").click()
    page.get_by_label("Language").select_option(label="Arabic")
    expect(open_claim(page)).to_have_css("direction", "rtl")
    expect(page.locator("article")).to_contain_text("was found to bear on this claim")
    button(page, "Remove the filter Language: Arabic").click()
    for label, choice in (("The post", "Denies it"), ("Fact-checks", "Already checked")):
        expect(rows(page)).to_have_count(2)
        page.get_by_label(label).select_option(label=choice)
        expect(rows(page)).to_have_text(["She never said it."])
        page.go_back()


def test_more_narratives_come_on_request(desk, page):
    for n in range(101):
        desk.add_narrative(f"n{n}", 1)
    page.goto(f"{desk.url}#/narratives?days=1")
    expect(page.locator(".row").first).to_contain_text("in this period")
    expect(page.locator(".row")).to_have_count(100)
    button(page, "Show more").click()
    expect(page.locator(".row")).to_have_count(101)
    expect(button(page, "Show more")).to_have_count(0)


def test_an_edited_post_is_found_by_its_own_address_with_each_version_named(serve, page, tmp_path):
    desk = serve(monitor_with(tmp_path))
    post = {"id": "relayed-7", "source": "mastodon", "url": "https://social.example/notes/9kq2"}
    list(desk.monitor.watch([post | {"text": "Good morning to you all."}]))
    list(desk.monitor.watch([post | {"text": "Have a lovely day, everyone.", "event": "edit", "version": 2}]))
    page.goto(f"{desk.url}#/receipts")
    page.get_by_label("id or address").fill("https://social.example/notes/9kq2/?utm_source=share#top")
    page.keyboard.press("Enter")
    titles = ["The latest version, after an edit", "The original: the sentences that have since gone"]
    expect(page.locator("main h3")).to_have_text(titles)
    expect(page.locator(".steps li")).to_have_count(2)


def test_a_failed_test_shows_until_the_subscription_is_mended(serve, page):
    desk, broken, working = serve(alert_allow_private_targets=True), Receiver(), Receiver()
    broken.status = 500
    rule = {"keywords": ["4,000 jobs"], "topic_threshold": 0.5}
    desk.client.post(
        "subscriptions", json={"name": "a", "target": f"http://{LOOPBACK}:{broken.port}/", "rule": rule}
    )
    page.goto(f"{desk.url}#/alerts")
    button(page, "Send a test").click()
    expect(page.locator("li.card")).to_contain_text("Failing")
    expect(page.locator("li.card .problem")).to_contain_text("500")
    button(page, "Edit").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Send to").fill(f"http://{LOOPBACK}:{working.port}/")
    dialog.get_by_label("Disputed").uncheck()
    button(dialog, "Save").click()
    expect(page.locator("li.card")).to_contain_text("Refuted, with “4,000 jobs”.")
    button(page, "Send a test").click()
    expect(page.locator("#toast")).to_have_text("The test was delivered.")
    expect(page.locator("li.card")).to_contain_text("Working")
    broken.close()
    working.close()
    assert desk.get("subscriptions")["subscriptions"][0]["rule"]["topic_threshold"] == 0.5
