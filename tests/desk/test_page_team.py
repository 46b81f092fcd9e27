"""Several people at one desk, in Chromium, with the real models."""

import pytest
from playwright.sync_api import expect

from claimstream.schemas import Evidence
from tests.desk.browsing import (
    SPILLS_SIDEWAYS,
    UNNAMED_CONTROLS,
    button,
    name_oneself,
    open_claim,
    refresh,
    sign_in,
    type_slowly,
)
from tests.desk.serving import PASSWORD, claim
from tests.support.monitors import monitor_with

HOAX = "Norway is a member of the European Union."
DECIDED = Evidence(id="1", title="The members", text=HOAX, rating="False", url="https://example.org/members")
LEAD = Evidence(id="2", title="On fishing", text="Norway exports cod.", url="https://example.org/cod")


@pytest.fixture
def desk(serve, tmp_path):
    served = serve(monitor_with(tmp_path))
    served.add(claim("a", text=HOAX, evidence=(DECIDED, LEAD)))
    return served


def press(page, name, then=None):
    """A button of the open claim, and then one of its dialog."""
    button(page.locator("article"), name).click()
    dialog = page.get_by_role("dialog")
    if then:
        button(dialog, then).click()
        expect(dialog).to_have_count(0)
    return dialog


def test_a_teams_day(serve, new_page, tmp_path, back_end):
    settings = {"desk_sign_off": True, "desk_ratings": {"Pants on fire": "refuted"}} | back_end.settings()
    desk = serve(monitor_with(tmp_path, **settings))
    desk.add(claim("a", text=HOAX, evidence=(DECIDED, LEAD), narrative_id="n"))
    desk.add(claim("joke", 5, text=HOAX, narrative_id="n"))
    editor = new_page()
    editor.goto(desk.url)
    editor.get_by_role("link", name="Set your name").click()
    editor.get_by_role("link", name="make accounts").click()
    for name, heading in (("chief", "Make your own account first"), ("day desk", "New account")):
        expect(editor.get_by_role("heading", name=heading)).to_be_visible()
        editor.get_by_label("Name").fill(name)
        editor.get_by_label("Password").fill(PASSWORD)
        button(editor, "Add the account").click()
        expect(editor.locator("main li").last).to_contain_text(name)
    editor.get_by_role("link", name="Feed").click()
    press(editor, "Assign").get_by_label("To").select_option("day desk")
    button(editor.get_by_role("dialog"), "Assign").click()
    expect(editor.locator(".row")).to_contain_text("Assigned to day desk")

    phone = sign_in(new_page(phone=True), desk, "day desk")
    phone.get_by_role("link", name="1 yours").tap()
    expect(phone.get_by_label("Which claims")).to_have_value("mine")
    phone.locator(".row").tap()
    dialog = press(phone, "Confirm")
    type_slowly(phone, "It never joined")
    dialog.get_by_label("Rating").select_option("Pants on fire")
    dialog.get_by_label("Other sources").fill("https://example.org/treaty")
    assert (phone.evaluate(UNNAMED_CONTROLS), phone.evaluate(SPILLS_SIDEWAYS)) == (0, False)
    button(dialog, "Confirm").tap()
    expect(phone.locator("#toast")).to_contain_text("with 1 repeat. It awaits an editor's sign-off.")
    expect(phone.get_by_text("You have no claims to work on")).to_be_visible()

    desk.client.headers.update(desk.account("chief", "admin"))
    assert desk.get("export", format="claimreview") == []
    refresh(editor)
    editor.get_by_role("link", name="1 to sign off").click()
    expect(editor.locator("article header")).to_contain_text("Awaits sign-off")
    press(editor, "Sign off", then="Sign off")
    expect(editor.get_by_text("No ruling awaits sign-off")).to_be_visible()

    phone.goto(f"{desk.url}#/claims/joke")
    expect(phone.get_by_text("Only an editor may change this ruling.")).to_be_visible()
    dialog = press(phone, "Correct")
    expect(dialog.get_by_label("Supported")).to_be_disabled()
    dialog.get_by_label("This post doesn't assert it").check()
    button(dialog, "Correct").tap()
    expect(phone.locator("article header .badge")).to_have_text("Not asserted · reviewed")
    (published,) = desk.get("export", format="claimreview")
    assert published["reviewRating"]["alternateName"] == "Pants on fire"
    assert published["citation"] == [DECIDED.url, "https://example.org/treaty"]

    editor.goto(f"{desk.url}#/claims/a")
    press(editor, "Withdraw", then="Withdraw")
    expect(editor.locator("article header .badge")).to_have_text("Unverified · automatic")
    editor.get_by_role("link", name="Who did what").click()
    expect(editor.locator("tbody td:nth-child(3)").first).to_have_text("Withdrew a ruling")
    expect(editor.locator("tbody td:nth-child(4)").first).to_have_text(HOAX)
    expect(editor.locator("tbody td:nth-child(2)").last).to_have_text("chief")
    phone.get_by_role("link", name="day desk", exact=True).tap()
    button(phone, "Sign out").tap()
    expect(phone.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_colleagues_work_is_not_overwritten_without_a_warning(desk, new_page):
    first, second = new_page(), new_page()
    for page, name in ((first, "day desk"), (second, "night desk")):
        name_oneself(page, name)
        page.goto(f"{desk.url}#/claims/a")
    press(second, "Take")
    expect(second.locator("article")).to_contain_text("Taken by night desk")
    warning = press(first, "Dismiss")
    expect(warning).to_contain_text("night desk has taken this claim.")
    first.keyboard.press("Enter")
    expect(warning).to_have_count(0)
    assert desk.get("claims/a")["triage"]["state"] == "taken"

    left_open = press(first, "Confirm")
    type_slowly(first, "Mine")
    press(second, "Correct")
    type_slowly(second, "2Theirs\n")
    expect(second.locator("#toast")).to_have_text("Ruled disputed.")
    first.keyboard.press("Enter")
    expect(left_open.get_by_role("alert")).to_contain_text(
        "night desk ruled it disputed. Their note: “Theirs”"
    )
    assert desk.get("claims/a")["review"]["note"] == "Theirs"
    button(left_open, "Save mine anyway").click()
    expect(first.locator("article .note")).to_have_text("Mine")


def test_confirming_again_keeps_the_note_and_saving_offers_no_false_cancel(desk, page):
    ruling = {"verdict": "refuted", "reviewer": "day desk", "note": "It never joined"}
    desk.client.post("claims/a/review", json=ruling).raise_for_status()
    assert desk.get("export", format="claimreview")[0]["citation"] == [DECIDED.url]
    name_oneself(page, "night desk")
    held = []
    page.route("**/review", lambda route: held.append(route))
    page.goto(f"{desk.url}#/claims/a")
    expect(open_claim(page)).to_have_text(HOAX)
    dialog = press(page, "Confirm again")
    expect(dialog.get_by_label("Note")).to_have_value("It never joined")
    dialog.get_by_label(DECIDED.title).uncheck()
    dialog.get_by_label(LEAD.title).check()
    button(dialog, "Confirm").click()
    expect(button(dialog, "Cancel")).to_be_disabled()
    for _ in range(3):
        page.keyboard.press("Escape")
    expect(dialog).to_be_visible()
    held[0].continue_()
    expect(page.locator("article header")).to_contain_text("Ruled by night desk")
    assert desk.get("claims/a")["review"]["note"] == "It never joined"
    assert desk.get("export", format="claimreview")[0]["citation"] == [LEAD.url]


def test_a_token_is_made_and_revoked_and_a_role_limits_the_page(desk, page):
    desk.with_password("day desk")
    sign_in(page, desk, "day desk").get_by_role("link", name="day desk", exact=True).click()
    button(page, "New token").click()
    page.get_by_label("What it is for").fill("nightly export")
    page.keyboard.press("Enter")
    script = {"authorization": f"Bearer {page.locator('dialog pre').text_content()}"}
    assert desk.client.get("me", headers=script).json()["name"] == "day desk"
    button(page, "I have kept it").click()
    button(page, "Revoke").click()
    button(page.get_by_role("dialog"), "Revoke").click()
    expect(page.get_by_text("There are none.")).to_be_visible()
    assert desk.client.get("me", headers=script).status_code == 401
    page.goto(f"{desk.url}#/people")
    expect(page.get_by_text("needs the role of administrator")).to_be_visible()
