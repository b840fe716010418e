"""Every kind of page can be read on a phone and on paper, in a wide font and in rupiah."""

import re
import subprocess
from pathlib import Path

import pytest
from browser.conftest import A4_INSIDE_MARGINS, IN_FIREFOX
from support import skewed, table_text

FLAWS = Path(__file__).with_name("flaws.js").read_text()
# A page hears of its new width, and redraws its axis, only just before it is next painted.
NEXT_PAINT = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
WIDE_FONT = '.pricebands { font-family: "DejaVu Sans" !important; }'
# A phone, a desktop, and the narrowest screen of each arrangement between them.
SCREENS = [(width, "screen") for width in (390, 601, 800, 881, 1280)]
KINDS = ["Accessories", "Telecommunications", "Home and Garden Furnishings"]
COMMANDS = {
    "report": ["report"],
    "groups": ["report", "--by", "Category"],
    "products": ["products"],
    "versus": ["versus", "--by", "Category"],
    "growth": ["growth", "--then", "2024", "--now", "2025"],
    "inspect": ["inspect"],
    "fit": ["auto", "-c", "Unit price"],
}


@pytest.fixture
def sales(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    prices = [round(price * 30) * 1000 + 9000 for price in skewed(70)]
    rows = [
        (
            at // 2,
            f"{2024 + at // 420}-{1 + at % 12:02}-{1 + at % 28:02}",
            f"Professional Stainless Weatherproof Organiser {at % 70}",
            KINDS[at % 70 % 3],
            f"Shelf{at % 35:02}",
            f"Rp{prices[at % 70]}",
            100 + at * 7 % 900,
        )
        for at in range(840)
    ]
    header = ["Order ID", "Order date", "Product", "Category", "Shelf", "Unit price", "Quantity"]
    return file(table_text(header, rows), "sales.csv").name


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def sheets_of(page, path):
    page.goto(path.as_uri())
    command = ["pdftotext", "-layout", "-", "-"]
    text = subprocess.check_output(command, input=page.pdf(prefer_css_page_size=True))
    return text.decode().split("\f")[:-1]


@pytest.mark.parametrize("kind", COMMANDS)
def test_no_word_is_split_and_no_figure_overlaps_or_is_cut(page, saved, sales, kind):
    page.goto(saved(*COMMANDS[kind], sales, name="a.html").as_uri())
    page.add_style_tag(content=WIDE_FONT)
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    flaws = []
    for width, media in SCREENS if IN_FIREFOX else [*SCREENS, (A4_INSIDE_MARGINS, "print")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media=media)
        page.evaluate(NEXT_PAINT)
        flaws += [f"{width}, {flaw}" for flaw in page.evaluate(FLAWS)]
    assert not flaws, "\n".join(flaws)


def test_every_group_is_printed_and_a_sheet_names_its_own(page, saved, sales):
    options = "--by", "Shelf", "--top", 2, "--across", "Product", "--every", "month"
    sheets = sheets_of(page, saved("report", sales, *options, name="a.html"))
    named = [re.findall(r"Shelf: (Shelf\d+)", sheet) for sheet in sheets]
    first = next(at for at, names in enumerate(named) if names)
    assert len(set(re.findall(r"Shelf\d+", "".join(sheets[:first])))) == 35
    about_groups = named[first:-1]
    assert len(about_groups) > 2 and all(len(names) == 1 for names in about_groups)
    assert len({names[0] for names in about_groups}) == 2


def test_the_folded_list_of_products_is_printed(page, saved, sales):
    sheets = sheets_of(page, saved("products", sales, name="a.html"))
    assert "Organiser" in page.locator(".folded").last.text_content()
    assert not page.locator(".folded:visible").count()
    assert "".join(sheets).count("Organiser") == page.text_content("main").count("Organiser")


def test_the_overview_has_a_key_shows_shares_and_is_linked_back_to(page, saved, sales):
    options = "--by", "Category", "--names", "Good,Better,Best"
    page.goto(saved("report", sales, *options, name="a.html").as_uri())
    assert page.locator("#overview > .key span").all_inner_texts() == ["Good", "Better", "Best"]
    shares = page.locator(".line .key b").all_inner_texts()
    assert len(shares) == 9
    assert sum(float(one.rstrip("%")) for one in shares) == pytest.approx(300, abs=0.5)
    assert page.locator("article a[href='#overview']").count() == 3


@pytest.mark.parametrize("kind", ["report", "groups", "products", "versus", "growth"])
def test_how_the_file_was_read_comes_after_what_was_found(saved, sales, kind):
    text = saved(*COMMANDS[kind], sales, name="a.html").read_text()
    assert text.index('class="totals"') < text.index('class="understood"')
