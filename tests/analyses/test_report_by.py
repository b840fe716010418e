"""`report --by` gives each group the report that its rows would get alone."""

import csv
import datetime
import io
from collections import Counter
from random import Random

import numpy as np
import openpyxl
import pytest
from support import table_text

import pricebands
from pricebands.analyses.report import sums
from pricebands.analyses.report import work as groups
from pricebands.analyses.report.sums import GroupCells
from pricebands.engine.edges import band_of

HEADER = ["order id", "order date", "product", "kind", "brand", "unit price", "qty", "status"]
FIGURES = "edges", "scale", "scores", "bands", "all", "across", "over_time", "left_out", "unread"


def lines(seed, rows=900):
    random = Random(seed)
    for _ in range(rows):
        level = random.randrange(3)
        price = round(random.lognormvariate(1 + 1.5 * level, 0.8), 2)
        yield (
            random.randrange(rows // 3),
            "" if random.random() < 0.02 else f"2024-{random.randint(1, 12):02}-15",
            f"item {random.randrange(80)}",
            "abc"[level],
            random.choice("XYZ"),
            random.choice([0, -price, *[price] * 30]),
            random.choice(["", 5000, *[1, 2, 3] * 50]),
            random.choice(["cancelled", "failed", *["paid"] * 12]),
        )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [(), ("--names", "Low,Mid,Top"), ("--edges=-3,0,20",)])
def test_a_group_is_reported_as_it_would_be_alone(cli, file, monkeypatch, seed, options):
    monkeypatch.setattr(sums, "PIECE", 50)
    path = file(table_text(HEADER, list(lines(seed))))
    found, whole = (cli.json("report", path, *options, *by) for by in (["--by", "kind"], []))
    assert {key: found[key] for key in whole} == whole and list(found["groups"]) == [*"abc"]
    for name, group in found["groups"].items():
        alone = cli.json("report", path, *options, "--where", f"kind={name}")
        assert {key: group[key] for key in FIGURES} == {key: alone[key] for key in FIGURES}
        assert group["left_out"] and all(one in alone["findings"] for one in group["findings"])
        heavy = [[f for f in one["findings"] if f["code"] == "one_row"] for one in (group, alone)]
        assert heavy[0] == heavy[1]


def test_each_group_has_the_sizes_of_its_own_orders(file, monkeypatch):
    paid = (line for line in lines(0) if line[-1] == "paid")
    rows, seen = [(order, "2024-01-15", *rest) for order, _, *rest in paid], {}
    monkeypatch.setattr(sums, "PIECE", 50)
    monkeypatch.setattr(groups, "findings_of", lambda of, sizes, *_: seen.update({of.group: sizes}))
    report = pricebands.report(file(table_text(HEADER, rows)), by="kind")
    assert not any(group.findings for group in report.groups.values())  # reading them finds them
    for name in None, *"abc":
        orders = Counter(row[0] for row in rows if name in (None, row[3]))
        assert seen[name].orders == Counter(orders.values())


@pytest.mark.parametrize(("others", "is_found"), [(0, True), (200, False)])
def test_a_finding_allows_for_the_number_of_groups(file, others, is_found):
    rows = [("a", 5)] * 68 + [("a", 50)] * 32 + [(f"g{at}", 5) for at in range(others)]
    found = pricebands.report(file(table_text(["kind", "price"], rows)), by="kind", edges=[10])
    assert bool(found.groups["a"].findings) == is_found


def test_cells_put_each_row_in_both_of_its_bands():
    random = np.random.default_rng(0)
    fits = [pricebands.auto(random.lognormal(k, 1, 200), k=k) for k in (4, 1, 2, 7)]
    prices = np.array([-1, 0, *(edge for fit in fits for edge in fit.edges), *range(1, 3000, 7)])
    cells = GroupCells(fits[0], fits[1:])
    for number, fit in enumerate(fits[1:]):
        found = cells.of(prices, np.full(len(prices), number))
        assert (cells.by_group.reports[found] == number).all()
        assert (cells.by_group.bands[found] == band_of(prices, fit.edges, True)).all()
        assert (cells.overall.bands[found] == band_of(prices, fits[0].edges, True)).all()


@pytest.fixture
def odd(file):
    rows = [*(("a", price) for price in range(5, 200)), ("=b", 7), ("free", 0), ("", 9)]
    return file(table_text(["kind", "price"], rows))


def test_a_group_that_cannot_fill_the_names_is_marked(cli, odd):
    options = "report", odd, "--by", "kind", "--names", "Good,Better,Best"
    found = cli.json(*options)
    named = {name: group["has_names"] for name, group in found["groups"].items()}
    assert named == {"": False, "=b": False, "a": True, "free": False}
    assert sum(tier["rows"] for tier in found["tiers"]) == 195
    assert [band["rows"] for band in found["groups"]["free"]["bands"]] == [1, 0]
    assert "In groups with no names" in cli.out(*options) and "no price above" in cli.out(*options)


def test_a_tier_of_under_thirty_rows_is_thin(cli, file):
    path = file("kind,price\n" + "a,5\n" * 29 + "a,50\n" * 30)
    options = "report", path, "--by", "kind", "--edges", 10
    assert cli.json(*options)["groups"]["a"]["thin"] == [1]
    rows = list(csv.DictReader(io.StringIO(cli.out(*options, "-f", "csv"))))
    assert [(row["group"], row["thin"].lower()) for row in rows[:2]] == [
        ("a", "true"),
        ("a", "false"),
    ]
    assert "Under 10 (thin)" in cli.out(*options)


def test_saved_groups_keep_their_edges(cli, file, saved):
    path = file(table_text(HEADER, list(lines(0))))
    bands = saved("auto", path, "-c", "unit price", "--by", "kind")
    fitted = pricebands.load(bands)
    later = file("kind,unit price\nA,5\nnew,6\n", "later.csv")
    found = pricebands.report(later, bands=bands).groups
    assert (found["a"].edges, found["new"].edges) == (fitted.groups["a"].edges, fitted.edges)
    bare = cli.json("report", file("unit price\n5\n", "bare.csv"), "--bands", bands)
    assert bare["edges"] == fitted.edges and "groups" not in bare
    assert '"kind"' in bare["notices"][-1]["message"]


def test_yen_are_never_added_to_dollars(cli, file, saved):
    rows = [(at, 1000 * at, "JPY") for at in range(1, 40)] + [
        (at, at, "USD") for at in range(41, 80)
    ]
    path = file(table_text(["order id", "price", "Currency"], rows))
    options = "report", path, "--by", "Currency", "--names", "Low,Top"
    found = cli.json(*options)
    assert (found["all"]["amount"], found["bands"], found["tiers"]) == (None, [], [])
    for name, group in found["groups"].items():
        alone = cli.json("report", path, *options[4:], "--where", f"Currency={name}")
        assert group["bands"] == alone["bands"]
    total = f"{sum(row[1] for row in rows):,}"
    for name in "a.txt", "a.md", "a.html", "a.csv":
        text = saved(*options, name=name).read_text()
        assert total not in text and total.replace(",", "") not in text
    assert saved(*options, "--plot", path.with_suffix(".svg"), name="a.xlsx").exists()
    assert cli.json(*options, "--currency", "USD")["all"]["amount"] == int(total.replace(",", ""))


def test_every_format_shows_the_groups(cli, odd, saved):
    options = "report", odd, "--by", "kind", "--no-guess", "--top", 2
    book = openpyxl.load_workbook(saved(*options, name="a.xlsx"))
    assert book.sheetnames == ["Summary", "All tiers", "a", "(blank)", "About"]
    page = saved(*options, "--plot", plot := odd.with_suffix(".svg"), name="a.html").read_text()
    assert page.count("<article") == 2 and "=b" in plot.read_text()
    assert "free" in cli.out(*options, "-f", "markdown")
    assert isinstance(pricebands.report(odd, by="kind").groups["a"], pricebands.Report)


def test_the_terminal_adds_up_the_groups_past_thirty(cli, file):
    for count in 30, 31:
        path = file(table_text(["kind", "price"], [(f"g{at}", at + 1) for at in range(count)]))
        assert ("Other (1)" in cli.out("report", path, "--by", "kind")) == (count == 31)


def test_inspect_passes_the_groups_on(cli, odd):
    assert "--by kind" in cli.out("inspect", odd, "--by", "kind")


@pytest.mark.parametrize("every", [(), ("--every", "week"), ("--every", "quarter")])
def test_pooling_days_changes_no_figure(cli, file, monkeypatch, every):
    days = [datetime.date(2024, 1, 3) + datetime.timedelta(at) for at in range(600)]
    spans = {"long": days, "weeks": days[20:90], "days": days[:9], "none": []}
    rows = [
        (day, name, 1 + at % 7 * 5)
        for name, span in spans.items()
        for at, day in enumerate([*span, "", "1900-01-01"])
    ]
    path = file(table_text(["order date", "shelf", "price"], rows))
    found = []
    for largest in 4 * 602, 4 * 602 - 1:
        monkeypatch.setattr("pricebands.analyses.report.gather.LARGEST_TABLE", largest)
        found.append(cli.json("report", path, "--by", "shelf", *every))
    assert found[0] == found[1]
