"""The page of `growth` in Chromium."""

import pytest
from browser.test_page import A4_INSIDE_MARGINS, HOSTILE, browser  # noqa: F401  (a fixture)
from support import ROOT, table_text

YEARS = [ROOT / "examples" / name for name in ("shop_2025.csv", "shop.csv")]


@pytest.fixture
def pages(file, saved):
    rows = [(f"202{n}-03-01", name, n, 20 - n * n) for name in HOSTILE for n in (4, 5)]
    hostile = file(table_text(["order date", "product", "unit price", "qty"], rows))
    return {
        "shop": saved("growth", *YEARS, name="shop.html"),
        "hostile": saved("growth", hostile, "--title", HOSTILE[1], name="hostile.html"),
    }


@pytest.mark.parametrize(
    ("width", "media"), [(1280, "screen"), (390, "screen"), (A4_INSIDE_MARGINS, "print")]
)
def test_the_page_loads_nothing_fits_and_keeps_names_as_text(browser, pages, width, media):  # noqa: F811
    for name, path in pages.items():
        page, events = browser.new_page(viewport={"width": width, "height": 800}), []
        for kind in "request", "console", "pageerror", "dialog":
            page.on(kind, lambda event, events=events: events.append(event))
        page.emulate_media(media=media)
        page.goto(path.as_uri(), wait_until="load")
        assert [getattr(event, "url", event) for event in events] == [path.as_uri()], name
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        assert page.locator("script, img").count() == 0
        assert name == "shop" or all(text in page.inner_text("main") for text in HOSTILE)
        track = page.locator(".track").first.bounding_box()
        bars = [bar.bounding_box() for bar in page.locator(".bar").all()]
        assert len(bars) == 7 and track["width"] > 100
        assert all(0 <= b["x"] - track["x"] <= track["width"] - b["width"] + 1.5 for b in bars)
        page.close()
