"""The page of a fit: its sums, its command and its size."""

import html
import json
import re
import shlex
from dataclasses import replace

import numpy as np
import pytest
from support import table_text

import pricebands
from pricebands.core.model import Prices
from pricebands.output.html.fit import sums_of, to_fit_page


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def command_in(page):
    return shlex.split(html.unescape(re.search(r'<pre id="command">(.*?)</pre>', page)[1]))


@pytest.mark.parametrize(("count", "is_grid"), [(300, False), (301, True), (9000, True)])
def test_the_sums_are_exact_at_every_start(count, is_grid):
    values = np.random.default_rng(1).lognormal(4, 1, count)
    sums = sums_of(Prices.of(values), "linear", [33.33], 300)
    below = np.cumsum([0, *sums["counts"][:-1]])
    assert below.tolist() == [(values < start).sum() for start in sums["starts"]]
    assert ("means" in sums) == is_grid == ({33.33, 50, 100} <= set(sums["starts"]))


def test_the_command_repeats_the_input_options_and_names_no_folder(
    cli, file, tmp_path, monkeypatch
):
    path = file("junk\n-5;1\n-4,5;2\n-1;1\n7;3\n9;0\n", "-it's a.csv")
    options = "--skip-lines", 1, "--no-header", "-d", ";", "--decimal", ",", "-c", 1, "--weight", 2
    options += "--currency", "$", "--names", "a b,$c,'d"
    page = cli.out("jenks", path, *options, "-f", "html")
    assert tmp_path.name not in page
    monkeypatch.chdir(tmp_path)
    assert cli.json(*command_in(page)[1:])["bands"] == cli.json("jenks", path, *options)["bands"]


def test_python_saves_the_command_that_the_command_line_shows(cli, file, tmp_path):
    path, page = file("junk\n5\t1\n4,5\t2\n70\t3\n", "a.csv"), tmp_path / "a.html"
    layout = {"skip_lines": 1, "no_header": True, "delimiter": "\t", "decimal": ","}
    pricebands.jenks(path, 2, column="1", currency="EUR", **layout).save(page)
    options = "--skip-lines", 1, "--no-header", "-d", "tab", "--decimal", ",", "--currency", "EUR"
    command = command_in(page.read_text())
    assert command == command_in(cli.out("jenks", path, "-k", 2, "-c", 1, *options, "-f", "html"))
    assert {"a.csv", "tab", "EUR", "--no-header"} <= set(command)


def test_prices_in_memory_have_no_file_but_keep_their_currency(tmp_path):
    pricebands.jenks([1, 2, 9], 2, currency="EUR").save(tmp_path / "a.html")
    command = command_in((tmp_path / "a.html").read_text())
    assert command[2] == "FILE" and "EUR" in command


def test_the_command_says_what_the_earlier_bands_settled(cli, file, saved, tmp_path, monkeypatch):
    path = file("price;id\n1.200;a\n1.300;b\n9.100;c\n9.500;d\n", "a.csv")
    earlier = saved("jenks", path, "-k", 2, "--decimal", ",", "--currency", "EUR")
    again = "jenks", path, "--previous", earlier
    monkeypatch.chdir(tmp_path)
    command = command_in(cli.out(*again, "-f", "html"))
    assert cli.json(*command[1:])["bands"] == cli.json(*again)["bands"]


def test_two_files_of_one_name_are_left_to_fill_in(cli, ten):
    assert command_in(cli.out("jenks", ten, ten, "-f", "html"))[2] == "FILE"


def test_loaded_bands_have_tables_alone(saved, ten):
    page = to_fit_page(pricebands.load(saved("jenks", ten)), None)
    assert "<table" in page and "<script" not in page and "<svg" not in page


@pytest.mark.parametrize(("bands", "can_move"), [(100, True), (101, False), (10_000, False)])
def test_very_many_bands_stay_small(bands, can_move):
    page = to_fit_page(pricebands.fixed(np.arange(bands), step=1), None)
    assert len(page.encode()) < 1e6 and ("<script" in page) == can_move


def test_very_many_prices_stay_small():
    rng = np.random.default_rng(2)
    fit = pricebands.quantile(rng.lognormal(4, 2, 200_000), weights=rng.random(200_000))
    page = to_fit_page(fit, "<" * 1_000_000)
    assert len(page.encode()) < 1e6 and set(fit.edges) <= set(data_of(page)["views"][0]["starts"])


def test_very_many_groups_with_long_names_stay_small(file):
    fit = pricebands.jenks(file(table_text(["g", "price"], [("a", 5), ("a", 9)])), k=2, by="g")
    groups = {f"{at}{'<家' * 300}": fit.groups["a"] for at in range(10_000)}
    page = to_fit_page(replace(fit, groups=groups), None)
    assert len(page.encode()) < 1e6 and data_of(page)["groups"] == 10_000 and "no room" in page


def charges(file, currency, failed=0):
    header = ["amount", "amount_refunded", "livemode", "currency", "status"]
    statuses = ["succeeded"] * 90 + ["failed"] * failed
    rows = [(500 + 137 * at, 0, "true", currency, one) for at, one in enumerate(statuses)]
    return file(table_text(header, rows))


@pytest.mark.parametrize("currency", ["usd", "jpy"])
def test_the_command_cuts_cents_where_the_page_does(cli, file, tmp_path, monkeypatch, currency):
    path = charges(file, currency)
    monkeypatch.chdir(tmp_path)
    page = cli.out("auto", path, "-f", "html")
    fitted, made = cli.json("auto", path), cli.json(*command_in(page)[1:])
    assert [one["count"] for one in made["bands"]] == [one["count"] for one in fitted["bands"]]
    assert ("in cents too" in page) == (currency == "usd")


def test_cents_of_no_one_currency_have_no_command(file):
    fit = pricebands.auto(charges(file, "usd"))
    page = to_fit_page(replace(fit, reading=replace(fit.reading, currency_code=None)), None)
    assert '<pre id="command">' not in page and "No command is shown" in page


def test_the_page_says_when_the_command_counts_other_rows(cli, file, ten):
    page = cli.out("auto", charges(file, "usd", failed=7), "-f", "html")
    assert "also counts 7 cancelled, refunded or unpaid rows" in page
    assert "This command" not in cli.out("jenks", ten, "-f", "html")


@pytest.mark.parametrize(
    ("returns", "verdict"),
    [(0.9, "Firm: it came back in 90%"), (0.899, "Not firm: it came back in 89%")],
)
def test_each_edge_says_whether_it_is_firm(returns, verdict):
    fit = pricebands.jenks([1, 2, 3, 20, 21, 22], 2, firmness=True)
    fit.details["firmness"]["edges"][0]["returns"] = returns
    assert data_of(to_fit_page(fit, None))["views"][0]["firmness"][0]["verdict"].startswith(verdict)
