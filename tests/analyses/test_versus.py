"""`versus` against slow counts, against chance, and on bad input."""

from bisect import bisect_right
from collections import Counter
from itertools import permutations
from statistics import median

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import ROOT, csv_of, lognormal_quantiles, rows_of, skewed

import pricebands
from pricebands.analyses.result import Column
from pricebands.analyses.versus.words import brief_tables
from pricebands.analyses.versus.work import side_names
from pricebands.core.errors import MAX_GROUPS
from pricebands.output.binning import overlay_of

SHOP, RIVAL = ROOT / "examples" / "shop.csv", ROOT / "examples" / "rival.csv"


def market(random, kind, products, rows, level=3.0):
    """A shop draws its own range, and an order's lines are neighbours in price."""
    prices = np.sort(random.lognormal(level, 0.9, products).round(2))
    if kind == "catalogue":
        return pd.DataFrame({"price": prices})
    appeal = random.lognormal(0, 1, products)
    if kind == "variants":
        chosen = np.repeat(np.arange(products), random.integers(1, 12, products))
        return pd.DataFrame({"product": chosen, "price": prices[chosen]})
    firsts = random.choice(products, rows // 4, p=appeal / appeal.sum())
    orders = np.repeat(np.arange(len(firsts)), random.integers(1, 8, len(firsts)))
    chosen = (firsts[orders] + random.integers(0, 3, len(orders))).clip(max=products - 1)
    lines = {"order id": orders, "product": chosen, "unit price": prices[chosen]}
    frame = pd.DataFrame(lines | {"qty": random.geometric(0.4, len(orders))})
    return frame.drop(columns="product") if kind == "unnamed sales" else frame


KINDS = ["catalogue", "variants", "sales", "unnamed sales"]


@pytest.mark.parametrize("kind", KINDS)
def test_samples_of_one_market_give_no_finding_in_99_of_100_trials(kind):
    random, alarms = np.random.default_rng(1), 0
    for trial in range(100):
        sizes = random.choice([40, 150, 1500], 2 + trial % 2), random.choice([200, 3000])
        sides = [market(random, kind, products, sizes[1]) for products in sizes[0]]
        edges = None if trial % 5 == 0 else [8, 15, 30, 60]
        alarms += bool(pricebands.versus(sides, edges=edges).findings)
    assert alarms <= 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_real_difference_is_found(kind):
    random = np.random.default_rng(2)
    for _ in range(5):
        sides = [market(random, kind, 1500, 8000, level) for level in (3, 3.6)]
        found = pricebands.versus(sides, edges=[15, 40]).findings
        assert [one.code for one in found] == ["sides_differ", "sides_differ", "price_level"]
        assert [(one.values["direction"], one.values["band"]) for one in found[:2]] == [
            ("thinnest", 3),
            ("thickest", 1),
        ]
        assert found[2].values["median"] < found[2].values["median_of_other"]


@pytest.mark.parametrize(("ratio", "is_said"), [(1.04, False), (1.06, True)])
def test_medians_must_be_5_percent_apart(ratio, is_said):
    prices = lognormal_quantiles(50, 0.1, 2000)
    found = pricebands.versus([prices, prices * ratio], edges=[500]).findings
    assert [one.code for one in found] == ["price_level"] * is_said


@pytest.mark.parametrize(("rows", "is_said"), [(29, False), (30, True)])
def test_a_side_needs_30_rows_for_a_finding(rows, is_said):
    sides = [skewed(rows), skewed(500) * 1000]
    for order in sides, sides[::-1]:
        assert bool(pricebands.versus(order, edges=[1000]).findings) == is_said


def test_each_side_weighs_the_same_in_any_order():
    sides = [skewed(300, 1), skewed(2000, 2) * 4, skewed(900, 3) / 3]
    edges = pricebands.versus(sides).edges
    assert all(pricebands.versus(list(order)).edges == edges for order in permutations(sides))
    small, large = lognormal_quantiles(10, 0.6, 400), lognormal_quantiles(90, 0.6, 400)
    assert pricebands.versus([small, np.tile(large, 50)]).edges == pricebands.auto(
        np.append(small, large)
    ).edges  # fmt: skip


@pytest.mark.parametrize(
    ("rows", "too_few"), [((14, 15), True), ((15, 15), False), ((5, 900), True)]
)
def test_real_observations_decide_the_verdict(rows, too_few):
    sides = [pd.DataFrame({"price": skewed(size, size), "n": 1000}) for size in rows]
    assert (pricebands.versus(sides, qty="n").verdict == "too_few") == too_few


def test_units_are_measured_and_returns_netted():
    random = np.random.default_rng(3)
    sides = [market(random, "sales", 80, 600) for _ in range(2)]
    sides[0] = pd.concat([sides[0], sides[0][:20].assign(qty=lambda rows: -rows.qty)])
    result = pricebands.versus(sides)
    assert result.measure == "units"
    for side, frame in zip(result.sides, [sides[0][20:-20], sides[1]], strict=True):
        units = np.repeat(frame["unit price"], frame["qty"]).tolist()
        want = Counter(bisect_right(result.edges, price) for price in units)
        assert [band.count for band in side.bands] == [want[at] for at in range(result.k)]
        assert side.median == pytest.approx(median(units))


def test_products_are_measured_where_a_side_has_no_units():
    ours = pd.DataFrame({"product": ["a", "a", "a", "b", None], "price": [5, 5, 20, 6, 30]})
    theirs = pd.DataFrame({"product": ["x", "y"], "unit price": [0, 50], "qty": [9, 1]})
    result = pricebands.versus([ours, theirs], edges=[10], scale="log")
    assert result.measure == "products" and [band.band for band in result.bands] == [0, 1, 2]
    assert [side.shares for side in result.sides] == [[0, 0.5, 0.5], [0.5, 0, 0.5]]
    assert (result.sides[0].count, result.sides[0].median) == (3, 13)
    assert pricebands.versus([ours[["price"]], theirs]).measure == "rows"
    returned = theirs.assign(qty=[-1, 1])
    assert pricebands.versus([returned, theirs], qty="qty").measure == "products"


def test_orders_are_measured_with_sum_per():
    lines = pd.DataFrame({"id": [1, 1, 2], "price": [6, 6, 3]})
    result = pricebands.versus([lines, lines[1:]], sum_per="id", column="price", edges=[10])
    assert result.measure == "orders"
    assert [side.shares for side in result.sides] == [[0.5, 0.5], [1, 0]]


def test_saved_bands_keep_their_names():
    saved = pricebands.fixed([1, 99], edges=[50], names=["Low", "High"])
    result = pricebands.versus([[5, 60], [70, 80]], bands=saved)
    assert [band.label for band in result.bands] == ["Low", "High"]
    assert result.gaps(result.sides[1]) == [-0.5, 0.5]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["a.csv.gz", "b.xlsx", None, "-"], ["a", "b", "Side 3", "standard input"]),
        (["x/a.csv", "y/a.csv", "b.csv"], ["x/a", "y/a", "b"]),
        (["a.csv", "a.json"], ["a.csv", "a.json"]),
        (["a.csv", "a.csv"], ["a (1)", "a (2)"]),
    ],
)
def test_sides_are_told_apart(files, names):
    assert side_names(files, None) == names


@pytest.mark.parametrize(
    ("count", "options", "cause"),
    [
        (1, [], "two to eight"),
        (9, [], "two to eight"),
        (3, ["-c", "price", "-c", "price"], "2 columns for 3 sides"),
        (2, ["--sides", "a"], "1 name for 2 sides"),
        (2, ["--sides", "a,a"], "name of its own"),
    ],
)
def test_bad_usage_gets_its_cause(cli, file, count, options, cause):
    done = cli("versus", *[file(csv_of([1, 2]))] * count, *options)
    assert done.status == 2 and cause in done.err


@pytest.mark.parametrize("text", ["", "price\n", "price\nn/a\n"])
def test_an_empty_side_is_named(cli, file, text):
    done = cli("versus", file(csv_of([1, 2])), file(text, "theirs.csv"))
    assert done.status == 1 and 'side "theirs"' in done.err


@pytest.mark.parametrize("ours", ["price\n$5\n", "price (USD)\n5\n", "price,currency\n5,USD\n"])
@pytest.mark.parametrize(
    ("theirs", "fits"),
    [
        ("price\n5 €\n", False),
        ("price_gbp\n5\n", False),
        ("price,currency\n5,EUR\n", False),
        ("price\nUS$5\n", True),
        ("price\n5 USD\n", True),
        ("price\n5\n", True),
    ],
)
def test_sides_are_in_one_currency(cli, file, ours, theirs, fits):
    done = cli("versus", file(ours, "a.csv"), file(theirs, "b.csv"))
    assert (done.status, "different currencies" in done.err) == (int(not fits), not fits)


def test_two_kinds_of_dollar_are_two_currencies():
    sides = [pd.DataFrame({"price": ["$5"], "currency": [code]}) for code in ("USD", "CAD")]
    with pytest.raises(pricebands.DataError, match="different currencies"):
        pricebands.versus(sides)


def test_no_step_of_a_distribution_reaches_across_an_edge():
    result = pricebands.versus([[19.99] * 50 + [3, 70], skewed(200)], edges=[20])
    _, limits, (spiked, _) = overlay_of(result)
    assert limits[spiked.argmax() + 1] == 20


@pytest.mark.parametrize("sides", [[SHOP, RIVAL], [[5], [5]], [[0, 0], [5, 9]], [[1, 2]] * 8])
def test_every_format_is_written(sides, tmp_path):
    result = pricebands.versus(sides)
    for ending in "html", "md", "txt", "csv", "xlsx":
        result.save(tmp_path / f"a.{ending}")
        if ending != "xlsx":
            assert result.sides[1].name in (tmp_path / f"a.{ending}").read_text()
    shares = [float(row["share"]) for row in rows_of((tmp_path / "a.csv").read_text())]
    assert sum(shares) == pytest.approx(len(sides))
    assert len(openpyxl.load_workbook(tmp_path / "a.xlsx")["Summary"]._charts) == 1


def test_the_plot_names_the_sides(cli, tmp_path):
    cli("versus", SHOP, RIVAL, "--sides", "_us,$them$", "--plot", tmp_path / "a.svg")
    assert all(f">{name}<" in (tmp_path / "a.svg").read_text() for name in ("_us", "$them$"))


def test_a_saved_division_applies_only_to_the_saved_column():
    ours = pd.DataFrame({"amount": [20, 24, 120, 160], "qty": 2})
    theirs = pd.DataFrame({"unit price": [10, 12, 60, 80], "qty": 2})
    saved = pricebands.fixed(ours, edges=[50], column="amount", divide_by="qty")
    result = pricebands.versus([ours, theirs], bands=saved, column=["amount", "unit price"])
    assert [side.median for side in result.sides] == [36, 36]
    assert result.gaps(result.sides[1]) == [0, 0]


def test_a_gap_has_the_same_minus_sign_as_other_figures():
    assert [Column("Gap", "points").text(gap) for gap in (-7.6, -0.01)] == ["−7.6", "+0.0"]


def test_no_category_is_read_since_none_is_shown():
    side = {"brand": [f"Brand {at}" for at in range(MAX_GROUPS + 1)], "price": 5.0}
    found = pricebands.versus([pd.DataFrame(side)] * 2)
    assert found.to_dict()["sides"][0]["columns"]["across"] == []
    assert not any("brand" in notice.message for notice in found.notices)


def said(code, edges=(1000,), **sides):
    found = pricebands.versus(sides, edges=list(edges)).findings
    return [one.message for one in found if one.code == code]


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        (17, 10, "70% higher than that of them: 17 against 10"),
        (3, 10, "70% lower than that of them: 3 against 10"),
        (20, 10, "2.0 times that of them: 20 against 10"),
        (10, 0, "higher than that of them: 10 against 0"),
        (0, 10, "lower than that of them: 0 against 10"),
    ],
)
def test_the_sentence_of_a_price_level(ours, theirs, words):
    sides = {"us": [ours] * 99 + [50], "them": [theirs] * 99 + [50]}
    assert said("price_level", **sides) == [
        f"The median of us is {words}. The goods may differ, so this does not show who charges "
        "more for the same thing."
    ]


def test_the_sentences_name_the_furthest_side_each_way():
    prices = {"us": 10, "low": 8, "highest": 40, "lowest": 6, "high": 20}
    below, above = said("price_level", **{name: [one] * 100 for name, one in prices.items()})
    assert "higher than that of lowest:" in below and "lower than that of highest:" in above


def test_the_sentences_of_the_thinnest_and_the_thickest_band():
    us, them = np.repeat([5, 15], [200, 800]), np.repeat([5, 15], [700, 300])
    assert said("sides_differ", [10], us=us, them=them) == [
        'Beside them, us is thinnest in the band "Under 10": 20.0% of its rows are there, '
        "against 70.0%.",
        'Beside them, us is thickest in the band "10 and up": 80.0% of its rows are there, '
        "against 30.0%.",
    ]


def test_the_tables_have_quartiles_in_order_and_signed_gaps():
    sides = {"us": [1, 2, 3, 4, 5], "them": [1, 6, 7, 8, 9]}
    shares, _, medians, _ = brief_tables(pricebands.versus(sides, edges=[5.5]))
    assert [row.cells for row in medians.rows] == [["us", 2, 3, 4], ["them", 6, 7, 8]]
    assert [row.cells[-1] for row in shares.rows[:2]] == pytest.approx([80, -80])


def test_the_widest_gaps_to_the_average_of_the_others_are_named():
    rows = {"us": [100, 200, 300, 400], "a": [500, 300, 100, 100], "b": [300, 400, 200, 100]}
    sides = {name: np.repeat([5, 15, 25, 35], each) for name, each in rows.items()}
    assert said("sides_differ", [10, 20, 30], **sides) == [
        'Beside the others\' average, us is thinnest in the band "Under 10": 10.0% of its rows are '
        "there, against 40.0%.",
        'Beside the others\' average, us is thickest in the band "30 and up": 40.0% of its rows '
        "are there, against 10.0%.",
    ]


def test_each_side_has_its_lowest_commonest_and_highest_price():
    sides = {"us": [0, 0, 0, 2, 3, 3, 9.999, 9.999], "them": [4, 6], "free": [0]}
    found = pricebands.versus(sides, edges=[10])
    assert [side.price_range for side in found.sides] == [(2, 3, 9.999), (4, None, 6), (None,) * 3]
    assert brief_tables(found)[-1].rows[0].cells == ["us", 2, 3, 9.999]


@pytest.mark.parametrize(("brands", "in_no_side"), [(2, 20), (8, 20), (9, 21)])
def test_the_eight_largest_values_are_the_sides(cli, file, brands, in_no_side):
    rows = [f"b{brand},{5 + at}" for brand in range(brands) for at in range(brand + 1)]
    path = file("\n".join(["brand,price", *rows, *[",7"] * 20]))
    options = "versus", path, "--by", "brand", "--edges", 10
    found = cli.json(*options)
    sizes = [(side["name"], side["all"]["rows"]) for side in found["sides"]]
    assert sizes == [(f"b{brand}", brand + 1) for brand in reversed(range(brands))][:8]
    assert (found["by"], found["rows_in_no_side"]) == ("brand", in_no_side)
    shown = " ".join(cli.out(*options).split())
    assert f"{in_no_side} rows of {len(rows) + 20} are in no side." in shown
    assert ("the 8 largest of the 9 values" in shown) == (brands == 9)


@pytest.mark.parametrize("more", [{}, {"no_guess": True}, {"sum_per": "Order"}])
def test_sides_from_one_file_are_those_of_a_file_for_each(more):
    shop = pd.read_csv(SHOP).drop_duplicates("Order")
    options = {"column": "Unit price", "edges": [20, 100], **more}
    found = pricebands.versus(shop, by="Brand", **options).to_dict()
    parts = {side["name"]: shop[shop["Brand"] == side["name"]] for side in found["sides"]}
    apart = pricebands.versus(parts, **options).to_dict()
    assert (found["measure"], found["findings"]) == (apart["measure"], apart["findings"])
    for side, other in zip(found["sides"], apart["sides"], strict=True):
        for key in "median", "lowest", "commonest", "highest", "all", "bands":
            assert side[key] == other[key]


@pytest.mark.parametrize(
    ("files", "options", "status", "cause"),
    [
        (2, ["--by", "brand"], 2, "takes one file"),
        (1, ["--by", "brand", "--sides", "a,b"], 2, "drop --sides"),
        (1, ["--by", "brand", "-c", "price", "-c", "price"], 2, "one column for all"),
        (1, ["--by", "brand", "--where", "brand=a"], 1, "has 1 value"),
        (1, ["--by", "currency"], 1, "different currencies"),
    ],
)
def test_a_split_that_cannot_be_made_gets_its_cause(cli, file, files, options, status, cause):
    more = "EUR" if "currency" in options else "USD"
    done = cli("versus", *[file(f"brand,price,currency\na,1,USD\nb,2,{more}\n")] * files, *options)
    assert done.status == status and cause in done.err


@pytest.mark.parametrize(("rows", "is_named"), [(29, True), (30, False)])
def test_a_side_of_few_rows_is_named(cli, file, rows, is_named):
    ours, theirs = (
        file("price\n" + "5\n50\n" * 40, "us.csv"),
        file("price\n" + "5\n" * rows, "them.csv"),
    )
    text = cli.out("versus", ours, theirs, "--edges", 10, "-f", "markdown")
    assert ("The shares of them rest on under 30 rows" in text) == is_named
