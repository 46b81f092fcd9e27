import os
import shutil
from contextlib import ExitStack

import pytest

from claimstream.streams import Monitor
from tests.desk.serving import serving

# Nothing but the desk is reachable from the browser.
QUIET_BROWSER = (
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts a desk with these settings, or for this monitor. Made-up verdicts are not checked again."""
    monkeypatch.setenv("CLAIMSTREAM_RECHECK_HOURS", "0")
    with ExitStack() as desks:
        yield lambda monitor=None, **settings: desks.enter_context(
            serving(monitor or Monitor(tmp_path, **settings))
        )


@pytest.fixture
def desk(serve):
    return serve()


@pytest.fixture
def any_desk(back_end, serve):
    return serve(**back_end.settings())


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        reason = "Chromium is not on PATH; on Debian: apt-get install chromium"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """Each has its own storage. A script's error, or a blocked or outside request, fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    faults = []

    def on_console(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def opened(*, phone=False):
        size = {"width": 375, "height": 700} if phone else {"width": 1280, "height": 800}
        options = {"viewport": size, "is_mobile": phone, "has_touch": phone}
        context = contexts.enter_context(browser.new_context(locale="en-GB", timezone_id="UTC", **options))
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        return page

    with ExitStack() as contexts:
        yield opened
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
