"""A desk with claims in several languages: its API, and its page in Chromium."""

from playwright.sync_api import expect

from claimstream.agents.segment import NOT_ENGLISH, OTHER_LANGUAGE
from claimstream.claims.narratives.counting import recount
from claimstream.schemas.base import now
from claimstream.store.narratives import NARRATIVES
from tests.desk.browsing import SPILLS_SIDEWAYS, UNNAMED_CONTROLS, button, open_claim
from tests.desk.importing import finished
from tests.desk.serving import claim
from tests.support.languages import CHECKS, SAID, inheriting
from tests.support.search_samples import receipt

STORIES = {"en": "one", "es": "one", "ar": "two", "hi": "three"}
# Where on the screen each piece of an element's text begins
LEFT_EDGES = """(element, pieces) => pieces.map((piece) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(piece));
    const [range, start] = [new Range(), walker.currentNode.data.indexOf(piece)];
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + piece.length);
    return range.getBoundingClientRect().left;
})"""


def fill(desk):
    spoken = {"recording": "debate", "speaker": "سارة", "explanation": "فتبينوا: 2 checks rate it “زائف”."}
    claims = [
        claim(lang, turn=turn, narrative_id=STORIES[lang], **inheriting(lang), **spoken)
        for turn, lang in enumerate(SAID)
    ]
    claims[0] = claims[0].model_copy(update={"confidence": 0.99})
    desk.add(*claims, claim("ar again", narrative_id="two", **inheriting("ar")))
    leading = {each.narrative_id: [each] for each in reversed(claims)}
    recount(desk.resources.store, desk.resources.repository(NARRATIVES), leading)


def runs_left_to_right(element, *pieces):
    edges = element.evaluate(LEFT_EDGES, pieces)
    return edges == sorted(edges)


def test_every_list_is_filtered_by_language(any_desk):
    desk = any_desk
    fill(desk)
    assert desk.ids(lang="es-MX") == ["es"]
    assert desk.ids(lang=["hi", "es"], q="12 madrid") == ["es"]

    def narratives(**asked):
        return {each["id"]: each for each in desk.get("narratives", **asked)["narratives"]}

    assert {id_: each["languages"] for id_, each in narratives().items()} == {
        "one": ["en", "es"],
        "two": ["ar"],
        "three": ["hi"],
    }
    (one,) = narratives(lang="es").values()
    assert (one["count"], one["posts_in_period"], one["lang"]) == (2, 1, "en")
    assert one["wording"] == {"text": SAID["es"], "lang": "es"}
    assert list(narratives(lang=["hi", "ar"])) == ["two", "three"]
    assert list(narratives(lang=["ar", "hi"], order="rising")) == ["two"]

    report = desk.get("report", recording="debate", lang="ar")
    assert [(each["lang"], each["sources"][0]["lang"]) for each in report["already_checked"]] == [
        ("ar", "en")
    ]
    assert (report["languages"], report["counts"]) == (dict.fromkeys(SAID, 1), {"سارة": {"refuted": 1}})
    for path, asked in (("report/export", {"recording": "debate"}), ("export", {"include_automatic": True})):
        rows = desk.client.get(path, params=asked | {"lang": "hi"}).text.splitlines()[1:]
        assert [SAID["hi"] in row for row in rows] == [True]


def test_the_desk_says_which_languages_it_checks(serve):
    desk = serve(languages="en,ar")
    for reason in (NOT_ENGLISH, OTHER_LANGUAGE):
        desk.resources.store.put_receipts([receipt(reason, reason, reason=reason, at=now())])
        assert desk.get("receipts", post=reason)["sentences"][0]["explanation"].endswith("English, Arabic.")
    monitored = [each for each in desk.get("languages")["languages"] if each["monitored"]]
    assert [(each["name"], each["direction"]) for each in monitored] == [
        ("Arabic", "rtl"),
        ("English", "ltr"),
    ]


def test_arabic_is_found_and_runs_right_to_left_among_our_words(desk, page):
    fill(desk)
    page.goto(desk.url)
    page.get_by_label("Search").fill("لِقاح سارة")
    expect(page.locator("a.row")).to_have_count(1)
    page.locator("a.row").click()
    expect(open_claim(page)).to_have_attribute("lang", "ar")
    assert runs_left_to_right(open_claim(page), "!", "اللقاح", "Pfizer")
    assert runs_left_to_right(page.locator("article p.why"), "فتبينوا", "2", "checks", "زائف", ".")
    expect(page.locator("article .tag.language")).to_have_text("Arabic")
    expect(page.locator(".sources")).to_contain_text(
        f"Fact-check in English, rated False:“{CHECKS['en'].text}”"
    )

    page.locator("#view").dispatch_event("keydown", {"key": "ؤ", "code": "KeyC"})  # an Arabic keyboard's C
    button(page.get_by_role("dialog", name="Confirm as refuted"), "Cancel").click()

    page.goto(f"{desk.url}#/narratives")
    page.get_by_label("Language").select_option(label="Spanish")
    expect(page.locator("a.row [lang=es]")).to_have_text(SAID["es"])
    page.locator("a.row").click()
    expect(page.locator("a.row .said")).to_have_text([SAID["es"]])

    page.goto(f"{desk.url}#/transcripts/debate")
    page.get_by_role("link", name="Arabic (1)").click()
    expect(page.locator(".statement")).to_have_text([SAID["ar"]])
    page.emulate_media(media="print")
    for place in (".statement", ".spoken p.said"):
        assert runs_left_to_right(page.locator(place), "!", "اللقاح", "Pfizer")


def test_on_a_phone_a_subscription_and_a_watch_are_given_languages(serve, new_page):
    desk, page = serve(languages="en,ar,hi", alert_allow_private_targets=True), new_page(phone=True)
    page.goto(f"{desk.url}#/alerts")
    page.get_by_label("Name").fill("health")
    page.get_by_label("Send to").fill(desk.url)
    page.get_by_label("Keywords").fill("لقاح، حصبة")
    page.get_by_label("Arabic").check()
    button(page, "Subscribe").click()
    button(page, "I have kept it").click()
    rule = desk.get("subscriptions")["subscriptions"][0]["rule"]
    assert (rule["keywords"], rule["languages"]) == (["لقاح", "حصبة"], ["ar"])

    saved = {"name": "news", "source": f"{desk.url}?key=secret", "keywords": ["a"], "state": "stopped"}
    desk.client.post("watches", json=saved | {"languages": ["en"]}).raise_for_status()
    page.goto(f"{desk.url}#/watches")
    button(page, "Edit").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Keywords").fill("टीका")
    dialog.get_by_label("Hindi").check()
    assert (page.evaluate(UNNAMED_CONTROLS), page.evaluate(SPILLS_SIDEWAYS)) == (0, False)
    button(dialog, "Save").click()
    expect(page.locator(".watch")).to_contain_text("with “टीका”, in English or Hindi")


def test_an_upload_of_fact_checks_is_indexed_for_other_languages_before_it_is_done(serve):
    desk = serve(languages="en,es")
    checks = f"claim,rating\n{CHECKS['en'].text},False\n"
    assert finished(desk, desk.client.post("evidence", files={"file": ("a.csv", checks)}))["added"] == 1
    index = desk.resources.multilingual_index
    assert [entry.evidence.text for entry in index.checked_claims()] == [CHECKS["en"].text]
