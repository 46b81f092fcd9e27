"""A journalist's way from an empty desk to a printed report, in Chromium."""

import csv

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.desk.browsing import SPILLS_SIDEWAYS, UNNAMED_CONTROLS, button, open_claim, sign_in
from tests.desk.importing import CHECKS, DEBATE, MYTH, feed
from tests.desk.serving import HOSTILE, claim
from tests.support.monitors import monitor_with
from tests.support.services import web_service

SLOW = 240_000  # ms, for what waits for the models


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def is_usable(page):
    return (page.evaluate(UNNAMED_CONTROLS), page.evaluate(SPILLS_SIDEWAYS)) == (0, False)


def printed(page):
    return " ".join(
        " ".join(each.get_textpage().get_text_range().split()) for each in pypdfium2.PdfDocument(page.pdf())
    )


def test_from_an_empty_desk_to_a_printed_report(back_end, serve, page, tmp_path):
    desk = serve(monitor_with(tmp_path, verdict_methods="fact-check", **back_end.settings()))
    page.goto(desk.url)
    link(page, "Add evidence").click()
    file = {"name": "checks.csv", "mimeType": "text/csv", "buffer": CHECKS.encode()}
    page.get_by_label("Files").set_input_files(file)
    button(page, "Add the files").click()
    expect(page.locator(".collections")).to_contain_text("1 fact-check", timeout=SLOW)

    link(page, "Feed").click()
    link(page, "Paste or upload").click()
    page.get_by_label("Paste it").fill(DEBATE.strip())
    page.keyboard.press("Enter")
    expect(page.get_by_label("Paste it")).to_have_value(DEBATE)
    page.get_by_label("Name").fill("Town hall")
    button(page, "Preview").click()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("5 passages")
    assert is_usable(page)
    button(page, "Check it").click()
    expect(page.locator(".import")).to_contain_text("Done", timeout=SLOW)
    link(page, "Open the report").click()

    expect(page.get_by_role("heading", level=1)).to_contain_text("Town hall")
    expect(page.locator(".ranked > li")).to_have_count(2)
    expect(page.locator(".ranked")).to_contain_text("Said 2 times")
    expect(page.locator("a.marked.refuted")).to_contain_text(MYTH)
    paper = printed(page)
    assert [each in paper for each in ("I love this town.", "example.org/wall", "Export")] == [
        True,
        True,
        False,
    ]
    page.get_by_label("Print the whole transcript").uncheck()
    assert "Good evening" not in printed(page)

    page.locator("a.marked.refuted").click()
    expect(open_claim(page)).to_have_text(MYTH)
    page.go_back()
    expect(page.locator("a.marked.refuted")).to_be_focused()
    page.locator(".tally").get_by_role("link", name="doe").first.click()
    expect(page.locator(".spoken > li")).to_have_count(2)
    button(page, "Export").click()
    with page.expect_download() as download:
        button(page, "Download").click()
    with download.value.path().open(encoding="utf-8-sig") as saved:
        rows = [(row["speaker"].lower(), row["recording"][:9]) for row in csv.DictReader(saved)]
    assert rows == [("doe", "Town hall")] * 2


@pytest.mark.parametrize("role", ["editor", "reviewer"])
def test_on_a_phone_only_an_editor_manages_watches_and_evidence(serve, new_page, role):
    desk = serve(alert_allow_private_targets=True)
    desk.with_password("day desk", role)
    desk.add(claim("a", text=HOSTILE, resolved=f"{HOSTILE}!", speaker=HOSTILE, recording=HOSTILE))
    page = sign_in(new_page(phone=True), desk, "day desk")
    link(page, "Transcripts").click()
    page.locator("a.row").click()
    expect(page.locator(".statement")).to_have_text(f"{HOSTILE}!")
    assert (is_usable(page), page.evaluate("window.pwned")) == (True, None)
    link(page, "Evidence").click()
    expect(page.get_by_text("There is no evidence yet")).to_be_visible()
    assert (is_usable(page), button(page, "Add the files").count()) == (True, role == "editor")
    link(page, "Watches").click()
    if role == "reviewer":
        expect(page.get_by_text("An editor can add or change one.")).to_be_visible()
        return
    with web_service({"/": lambda request: request.reply(body=feed("Good morning"))}) as url:
        page.get_by_label("Name").fill(HOSTILE)
        page.get_by_label("A news feed").check()
        page.get_by_label("The feed's address").fill(url)
        page.get_by_label("Keywords").fill("fuel, tax")
        button(page, "Start watching").click()
        expect(page.locator(".watch")).to_contain_text("1 did not")
        assert is_usable(page)
        for action, health in (("Pause", "Paused"), ("Resume", "Working"), ("Stop", "Stopped")):
            button(page, action).click()
            expect(page.locator(".watch .toned")).to_have_text(health)
    button(page, "Remove").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.get_by_text("There are no watches yet.")).to_be_visible()
