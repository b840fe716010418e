"""The page of `growth` in a browser."""

import pytest
from browser.test_page import HOSTILE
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


def test_the_page_loads_nothing_fits_and_keeps_names_as_text(checked_page, pages):
    for name, path in pages.items():
        page = checked_page(path)
        assert page.locator("script, img").count() == 0
        assert name == "shop" or all(text in page.inner_text("main") for text in HOSTILE)
        track = page.locator(".track").first.bounding_box()
        bars = [bar.bounding_box() for bar in page.locator(".bar").all()]
        assert len(bars) == 7 and track["width"] > 100
        assert all(0 <= b["x"] - track["x"] <= track["width"] - b["width"] + 1.5 for b in bars)
