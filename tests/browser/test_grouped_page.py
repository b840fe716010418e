"""The page of `report --by` in Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import ROOT, skewed, table_text

HOSTILE = ["<script>alert(1)</script>", '"><img src=x onerror=alert(2)>', "W" * 150]
A4_INSIDE_MARGINS = 688  # pixels


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.mark.parametrize(
    ("width", "media"), [(1280, "screen"), (390, "screen"), (A4_INSIDE_MARGINS, "print")]
)
def test_the_page_loads_nothing_fits_and_has_one_axis(browser, file, saved, width, media):
    names = [*HOSTILE, *(f"shelf {at}" for at in range(37))]
    many = file(table_text(["kind", "price"], zip(names * 50, skewed(2000), strict=True)))
    shop = ROOT / "examples" / "shop.csv"
    for path in (
        saved("report", shop, "--by", "Category", "--names", "Good,Better,Best", name="shop.html"),
        saved("report", many, "--by", "kind", name="many.html"),
    ):
        page, events = browser.new_page(viewport={"width": width, "height": 800}), []
        for kind in "request", "console", "pageerror", "dialog":
            page.on(kind, lambda event, events=events: events.append(event))
        page.emulate_media(media=media)
        page.goto(path.as_uri(), wait_until="load")
        assert [getattr(event, "url", event) for event in events] == [path.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        boxes = [strip.bounding_box() for strip in page.locator(".strip:visible").all()]
        assert len({(box["x"], box["width"]) for box in boxes}) == 1
    assert page.locator(".line:visible").count() == 32 and not page.locator("script, img").count()
    page.click("summary")
    assert all(name in page.inner_text(".overview") for name in names)
