"""The page of `report --by` in a browser."""

from support import ROOT, skewed, table_text

HOSTILE = ["<script>alert(1)</script>", '"><img src=x onerror=alert(2)>', "W" * 150]


def test_the_page_loads_nothing_fits_and_has_one_axis(checked_page, file, saved):
    names = [*HOSTILE, *(f"shelf {at}" for at in range(37))]
    many = file(table_text(["kind", "price"], zip(names * 50, skewed(2000), strict=True)))
    shop = ROOT / "examples" / "shop.csv"
    for path in (
        saved("report", shop, "--by", "Category", "--names", "Good,Better,Best", name="shop.html"),
        saved("report", many, "--by", "kind", name="many.html"),
    ):
        page = checked_page(path)
        boxes = [strip.bounding_box() for strip in page.locator(".strip:visible").all()]
        assert len({(box["x"], box["width"]) for box in boxes}) == 1
    assert not page.locator("script, img").count()
    page.emulate_media(media="screen")
    assert page.locator(".line:visible").count() == 32
    page.click("summary")
    assert all(name in page.inner_text(".overview") for name in names)
