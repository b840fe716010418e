"""`make test-browser` opens the pages in Chromium, and `make test-firefox` in Firefox."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

A4_INSIDE_MARGINS = 688  # pixels
IN_FIREFOX = os.environ.get("TEST_BROWSER") == "firefox"


def not_in_firefox(what):
    return pytest.mark.skipif(IN_FIREFOX, reason=f"Playwright cannot {what} in Firefox.")


PAPER = pytest.param(A4_INSIDE_MARGINS, "print", marks=not_in_firefox("show print styles"))


@pytest.fixture(scope="session")
def browser():
    names = ("firefox-esr", "firefox") if IN_FIREFOX else ("chromium", "chromium-browser")
    program = shutil.which(names[0]) or shutil.which(names[1])
    assert program, f"A browser is needed (on Debian: apt install {names[0]})."
    with sync_playwright() as playwright:
        if IN_FIREFOX:
            # Back must load the page again, as in Chromium, or Playwright waits for ever.
            settings = {"browser.sessionhistory.max_total_viewers": 0}
            yield playwright.firefox.launch(
                executable_path=program, channel="moz-firefox", firefox_user_prefs=settings
            )
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(
    params=[(1280, "screen"), (390, "screen"), pytest.param(PAPER.values, marks=PAPER.marks)],
    ids=["desktop", "phone", "paper"],
)
def checked_page(browser, request):
    """It opens a page, which must load nothing else, log nothing and fit the width."""
    width, media = request.param

    def open_page(path):
        page, events = browser.new_page(viewport={"width": width, "height": 800}), []
        request.addfinalizer(page.close)
        for kind in "request", "console", "pageerror", "dialog":
            page.on(kind, lambda event: events.append(event))
        page.emulate_media(media=media)
        page.goto(path.as_uri(), wait_until="load")
        assert {getattr(event, "url", event) for event in events} <= {path.as_uri()}, path.name
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path.name
        return page

    return open_page
