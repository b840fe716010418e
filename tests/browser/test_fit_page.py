"""The page of a fit in a browser, against the command that it shows."""

import random
import shlex

import pytest
from browser.conftest import not_in_firefox
from support import table_text

from pricebands.core.wording import amount, fraction, percent

HOSTILE = ["</script><script>alert(1)</script>", '<!-- it\'s "a" $b=c', ""]


@pytest.fixture
def opened(browser, file, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    errors, pages = [], []

    def open_page(method, *options, rows=900, **context):
        rng = random.Random(3)
        prices = [-20, 0, 0, 0, *(round(rng.lognormvariate(4, 0.6), 3) for _ in range(rows))]
        lines = [
            (HOSTILE[at % 3], price, rng.randint(1, 9) / 4, at // 2)
            for at, price in enumerate(prices)
        ]
        orders = file(table_text(["g", "price", "qty", "id"], lines), "my orders.csv")
        page = browser.new_page(**context)
        for kind in "console", "pageerror", "dialog":
            page.on(kind, lambda event: errors.append(event))
        page.goto(saved(method, orders, "-c", "price", *options, name="a.html").as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not errors


def edges_on(page):
    return page.eval_on_selector_all("[role=slider]", "all => all.map(one => +one.ariaValueNow)")


def assert_as_its_command(cli, page, group=None):
    made = cli.json(*shlex.split(page.text_content("#command"))[1:])
    made = made if group is None else made["groups"][group]
    assert made["edges"] == edges_on(page)
    assert page.text_content("#gvf") == fraction(made["scores"]["gvf"])
    assert page.evaluate("gvfOf(bandsOf(edges))") == pytest.approx(made["scores"]["gvf"], abs=1e-12)

    def shown(name):
        return page.locator(f"#bands td .{name}, #bands td.{name}").all_text_contents()[
            -made["k"] :
        ]

    bands = made["bands"]
    assert shown("count") == [amount(band["count"]) for band in bands]
    assert shown("share") == [percent(band["share"]) for band in bands]
    assert [float(one.replace(",", "")) for one in shown("weight")] == [
        one["weight"] for one in bands
    ]
    assert shown("range") == [band["label"] + band.get("range", "") for band in bands]
    straddling = """() => [...bars.children].filter(bar => edges.some(edge => {
        const into = 100 * placeOf(edge) - bar.getAttribute("x");
        return into > 1e-9 && into < bar.getAttribute("width") - 1e-9 })).length"""
    assert page.evaluate(straddling) == 0


def refusals_on(page):
    return page.locator("#bands .refusal").all_text_contents()


def boxes_on(page):
    return [box.input_value() for box in page.locator("#bands input").all()]


def grip(page, index):
    box = page.locator("[role=slider] b").nth(index).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def type_over(page, index, text):
    page.locator("#bands input").nth(index).select_text()
    page.keyboard.press("Delete")
    page.keyboard.type(text)


def type_edge(page, index, text):
    type_over(page, index, text)
    page.keyboard.press("Enter")


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ("jenks --names A,B,C", 900),
        ("auto -k 3 --scale linear --weight qty --currency EUR", 900),
        ("auto -k 3 --scale linear --sum-per id", 900),
        ("jenks -k 3 --scale log --weight qty --divide-by qty", 9000),
    ],
)
def test_every_way_to_change_an_edge_gives_the_figures_of_the_command(cli, opened, options, rows):
    page = opened(*options.split(), rows=rows)
    fitted, command = edges_on(page), page.text_content("#command")
    x, y = grip(page, 0)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 40, y + 30, steps=3)
    page.mouse.up()
    assert edges_on(page)[0] < fitted[0]
    page.locator("[role=slider]").nth(1).press("ArrowRight")
    assert edges_on(page)[1] > fitted[1]
    assert_as_its_command(cli, page)
    type_edge(page, 0, "33.3337")
    assert (33.3337 in edges_on(page)) == (rows == 900) == (not page.text_content("#message"))
    page.click("#add")
    assert len(edges_on(page)) == 3
    assert_as_its_command(cli, page)
    for _ in range(3):
        page.locator("#bands button").first.click()
    assert_as_its_command(cli, page)
    page.click("#reset")
    assert (edges_on(page), page.text_content("#command")) == (fitted, command)


@not_in_firefox("drag with a finger")
def test_a_finger_moves_an_edge_and_a_typed_one_may_be_negative(cli, opened):
    page = opened("jenks", "-k", 3, has_touch=True, viewport={"width": 390, "height": 800})
    fitted, (x, y), screen = edges_on(page), grip(page, 1), page.context.new_cdp_session(page)
    for kind, points in ("Start", [x]), ("Move", [x + 30]), ("Move", [x + 60]), ("End", []):
        touches = [{"x": at, "y": y} for at in points]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    assert edges_on(page)[1] > fitted[1]
    type_edge(page, 1, "-2.5")
    type_edge(page, 1, "junk")
    assert edges_on(page) == [-2.5, fitted[0]] and refusals_on(page)[1]
    assert_as_its_command(cli, page)


def test_groups_with_hostile_names_can_be_picked(cli, opened):
    page = opened("jenks", "--by", "g", "--scale", "log", "--names", ",".join(HOSTILE[:2]))
    assert page.locator("script").count() == 2
    for name in HOSTILE:
        page.select_option("#group", label=name or "(blank)")
        page.locator("[role=slider]").first.press("PageDown")
        assert_as_its_command(cli, page, None if name else "")


@not_in_firefox("turn scripts off")
def test_the_page_reads_without_scripts(opened):
    page = opened("jenks", "-k", 3, java_script_enabled=False)
    assert page.is_visible("#still svg") and page.is_visible("footer table")
    assert not page.is_visible("#live")
    assert page.text_content("#command") == opened("jenks", "-k", 3).text_content("#command")


@pytest.mark.parametrize(
    ("cells", "read", "refused"),
    [
        ("1.299,50 € | 3,25 €", {"1.000": 1000, "12,5": 12.5, "80 €": 80}, ["12.5", "$80"]),
        ("$1,299.50 | $3.25", {"1,000": 1000, "1.000": 1, "$80": 80}, ["12,5", "1 5", "€8", ""]),
        ("1299 | 3", {"1,000": 1000, "12,5": 12.5, "$80": 80, "1,00,000": 1e5}, ["8x"]),
    ],
)
def test_a_typed_price_is_read_as_the_file_writes_it(browser, file, saved, cells, read, refused):
    path = file("price;id\n" + "".join(f"{cell};a\n" for cell in cells.split(" | ")))
    with browser.new_page() as page:
        page.goto(saved("fixed", path, "--edges", 7.5, name="a.html").as_uri())
        assert boxes_on(page) == ["7,5" if "€" in cells else "7.5"]
        for text, edge in read.items():
            type_edge(page, 0, text)
            assert (edges_on(page), refusals_on(page)) == ([edge], [""])
        for text in refused:
            type_edge(page, 0, text)
            assert (edges_on(page), boxes_on(page)) == ([edge], [text]) and refusals_on(page)[0]


@pytest.mark.parametrize("first", [60, 50])
def test_boxes_keep_their_places_while_edges_are_typed(opened, first):
    page = opened("fixed", "--edges", "10,50")
    type_edge(page, 0, str(first))
    type_edge(page, 1, "200")
    assert edges_on(page) == [first, 200]
    type_edge(page, 0, "300")
    assert boxes_on(page) == ["300", "200"]
    page.click("h1")
    assert boxes_on(page) == ["200", "300"]


def test_back_returns_to_the_group_its_edges_and_its_heading(cli, opened):
    page = opened("jenks", "-k", 3, "--by", "g")
    page.select_option("#group", label=HOSTILE[1])
    assert page.text_content("#heading") == f"price for g = {HOSTILE[1]}: 3 bands by jenks"
    type_edge(page, 0, "33")
    page.click("#add")
    edges = edges_on(page)
    page.goto("about:blank")
    page.go_back()
    assert page.input_value("#group") == HOSTILE[1]
    assert edges_on(page) == edges == [float(box) for box in boxes_on(page)]
    assert page.text_content("#heading").endswith("$b=c: 4 bands, changed on this page")
    assert_as_its_command(cli, page)


def test_copy_works_right_after_typing(opened):
    page = opened("fixed", "--edges", "10,50", permissions=["clipboard-read", "clipboard-write"])
    type_over(page, 0, "49.5")
    page.click("#copy")
    page.get_by_text("The command is copied.").wait_for(timeout=5000)
    assert page.evaluate("navigator.clipboard.readText()").endswith("--edges 49.5,50")


@not_in_firefox("double-click")
def test_a_double_click_removes_one_edge_and_each_change_can_be_undone(opened):
    page = opened("fixed", "--edges", "30,90,150")
    assert page.is_disabled("#undo")
    page.locator("#bands button").first.dblclick()
    assert edges_on(page) == [90, 150]
    x, y = grip(page, 0)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=4)
    page.mouse.up()
    for before in [90, 150], [30, 90, 150]:
        page.click("#undo")
        assert edges_on(page) == before
    assert page.is_disabled("#undo")


def test_a_moved_edge_says_that_its_firmness_was_not_measured(opened):
    page = opened("quantile", "-k", 3, "--firmness")
    type_edge(page, 0, "12")
    moved, fitted = page.locator("#bands .firmness").all_text_contents()
    assert moved == "This edge's firmness was not measured." and "it came back in" in fitted


def test_long_figures_are_neither_cut_nor_overlapping(checked_page, file, saved):
    rows = [(f"Rp{1_250_000 * at:,}.50", 12_345) for at in range(1, 200)]
    edges = ",".join(str(10_000_000 * at) for at in range(1, 12))
    path = file(table_text(["price", "qty"], rows))
    page = checked_page(saved("fixed", path, "--weight", "qty", "--edges", edges, name="a.html"))
    assert page.eval_on_selector("#live .scroll", "box => box.scrollWidth <= box.clientWidth")
    overlapping = """all => all.map(one => one.getBoundingClientRect()).filter((a, at, boxes) =>
        boxes.slice(0, at).some(b => a.left < b.right && b.left < a.right
            && a.top < b.bottom && b.top < a.bottom)).length"""
    assert page.eval_on_selector_all("#axis span, .edge:not(.crowded) b", overlapping) == 0


def test_a_chinese_page_reads_and_writes_large_units(browser, file, saved):
    path = file(table_text(["price"], [(f"{300_000 * at}元",) for at in range(1, 20)]))
    options = "--edges", 1_000_000, "--lang", "zh"
    with browser.new_page() as page:
        page.goto(saved("fixed", path, *options, name="a.html").as_uri())
        for text, edge, label in ("150万", 1_500_000, "150万元"), ("9999", 9999, "9,999元"):
            type_edge(page, 0, text)
            assert (edges_on(page), page.text_content("[role=slider] b")) == ([edge], label)


def test_moved_edges_are_in_cents_in_the_command_if_the_file_is(browser, file, saved):
    rows = [(500 + 137 * at, 0, "true", "usd") for at in range(90)]
    path = file(table_text(["amount", "amount_refunded", "livemode", "currency"], rows))
    with browser.new_page() as page:
        page.goto(saved("auto", path, "-k", 2, name="a.html").as_uri())
        type_edge(page, 0, "19.99")
        assert page.text_content("#command").endswith("--edges 1999")
