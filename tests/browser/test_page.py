"""The report's page in a browser."""

import pytest
from browser.conftest import PAPER
from support import ROOT, skewed, table_text

HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(2)>',
    "{{ 7 * 7 }}",
    "家用厨房小电器" * 9,
    "W" * 150,
]
CANCELLED = "order id,price,status\n1,$5,paid\n2,$50,paid\n3,$500,Cancelled\n"


@pytest.fixture
def pages(file, saved):
    rows = [
        (HOSTILE[at % 5], f"2024-{1 + at % 12:02}-01", price)
        for at, price in enumerate(skewed(600))
    ]
    hostile = file(table_text([HOSTILE[0], "date", "price"], rows))
    options = "--across", HOSTILE[0], "--title", HOSTILE[1], "--names", ",".join(HOSTILE[:3])
    return {
        "shop": saved("report", ROOT / "examples" / "shop.csv", name="shop.html"),
        "hostile": saved("report", hostile, *options, name="hostile.html"),
        "left out": saved("report", file(CANCELLED, "cancelled.csv"), name="cancelled.html"),
        "three rows": saved("report", file("price\n5\n50\n500\n", "three.csv"), name="three.html"),
        "versus": saved(
            "versus",
            *[ROOT / "examples" / one for one in ("shop.csv", "rival.csv")],
            name="versus.html",
        ),
        "five sides": saved(
            "versus", *[hostile] * 5, "--sides", ",".join(HOSTILE), *options[2:], name="sides.html"
        ),
        "bands": saved("auto", hostile, "--by", HOSTILE[0], name="bands.html"),
    }


def test_a_page_loads_nothing_logs_nothing_and_fits(checked_page, pages):
    for path in pages.values():
        assert checked_page(path).inner_text("main")


def test_hostile_names_are_shown_as_text(browser, pages):
    page = browser.new_page()
    page.goto(pages["hostile"].as_uri())
    shown = page.inner_text("main")
    assert all(name in shown for name in HOSTILE) and page.title() == HOSTILE[1]
    assert page.locator("script, img").count() == 0


@pytest.mark.parametrize(("width", "media"), [(1280, "screen"), PAPER])
def test_no_table_of_the_example_is_cut_off(browser, pages, width, media):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto(pages["shop"].as_uri())
    hidden = page.locator(".scroll").evaluate_all(
        "all => all.map(e => e.scrollWidth - e.clientWidth)"
    )
    assert hidden and not any(hidden)


def test_hostile_sides_are_shown_as_text(browser, pages):
    page = browser.new_page()
    page.goto(pages["five sides"].as_uri())
    assert all(name in page.inner_text(".mirrors") for name in HOSTILE)
    assert page.locator("script, img").count() == 0 and page.locator(".overlay path").count() == 5
