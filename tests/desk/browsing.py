"""What the tests of the page share."""

from tests.desk.serving import PASSWORD

UNNAMED_CONTROLS = """() => [...document.querySelectorAll("a, button, input, select, textarea")]
    .filter((each) => !(each.textContent.trim() || each.ariaLabel || each.labels?.length)).length"""
SPILLS_SIDEWAYS = (
    "() => [document.body, document.querySelector('main')].some((e) => e.scrollWidth > innerWidth)"
)


def refresh(page):
    page.evaluate("dispatchEvent(new Event('changed'))")


def open_claim(page):
    return page.locator("article h2")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def type_slowly(page, text):
    page.keyboard.type(text, delay=60)


def sign_in(page, desk, name):
    page.goto(desk.url)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name=name, exact=True).wait_for()
    return page


def name_oneself(page, name):
    page.add_init_script(f"localStorage.setItem('claimstream.reviewer', {name!r})")
