"""`check` and `--previous` speak only of a change that is both large and beyond chance."""

import json

import numpy as np
import pytest
from support import EXAMPLE, FIXTURES, all_prices, csv_of, evenly, read, skewed, table_text

import pricebands
from pricebands.engine.chance import standard_errors

POOL = skewed(20_000)


def day(random, rows, factor=1, weighted=False, grouped=False):
    given = {"prices": (random.choice(POOL, rows) * factor).round(2)}
    if weighted:
        given["weights"] = np.where(random.random(rows) < 0.01, 1000, random.integers(1, 5, rows))
    if grouped:
        given["by"] = random.integers(0, 5, rows)
    return given


@pytest.mark.parametrize("method", ["auto", "jenks"])
@pytest.mark.parametrize("kind", [{}, {"weighted": True}, {"grouped": True}], ids=str)
def test_unchanged_prices_are_left_alone_and_real_shifts_are_caught(method, kind):
    random, fit = np.random.default_rng(1), getattr(pricebands, method)
    first = bands = fit(**day(random, 5000, **kind))
    events = 0
    for rows in (5, 40, 150, 600) * 6:
        today = day(random, rows, **kind)
        events += pricebands.check(bands=bands, **today).drifted
        bands = fit(**today, previous=bands)
    assert (events, bands.edges, bands.baseline) == (0, first.edges, first.baseline)
    for rows, factor in (3000, 1.4), (3000, 0.7), (150, 3), (40, 100):
        assert pricebands.check(bands=bands, **day(random, rows, factor, **kind)).drifted


@pytest.mark.parametrize(
    ("factor", "drifted"), [(1.24, False), (1.26, True), (0.81, False), (0.79, True)]
)
def test_the_price_level_may_move_a_quarter_either_way(factor, drifted):
    drift = pricebands.check(POOL * factor, pricebands.quantile(POOL), tolerance=1)
    assert (drift.repriced, drift.price_level) == (drifted, pytest.approx(factor))


@pytest.mark.parametrize(("cheap", "shifted"), [(730, False), (745, True)])
def test_the_stability_index_may_reach_a_quarter(cheap, shifted):
    saved = pricebands.fixed([10, 11] * 500, edges=[10.5])
    drift = pricebands.check([10] * cheap + [11] * (1000 - cheap), saved)
    assert (drift.shifted, drift.drifted, drift.psi > 0.25) == (shifted,) * 3


def test_a_refit_s_gain_alone_is_drift_once_it_passes_the_tolerance():
    saved = pricebands.jenks([1, 2, 3, 11, 12, 13] * 100, 2)
    later = [1, 2, 3, 11, 12, 13] * 90 + [99] * 60
    drift = pricebands.check(later, saved)
    assert list(drift.reasons) == ["refit"]
    assert not pricebands.check(later, saved, tolerance=drift.gain + 0.001).drifted


@pytest.mark.parametrize(("rows", "judged"), [(29, False), (30, True)])
def test_too_few_rows_are_no_alarm_and_the_table_says_so(cli, file, saved, rows, judged):
    done = cli(
        "check", file(csv_of(POOL[:rows] * 100), "day.csv"), "--bands", saved("auto", EXAMPLE)
    )
    assert (done.status, "too few rows to tell" in done.out) == (3 * judged, not judged)


@pytest.mark.parametrize(("missing", "lost"), [(95, False), (105, True)])
def test_a_jump_in_rows_with_no_price_alerts_once(missing, lost):
    bands, today = pricebands.auto(POOL), [*POOL[: 1000 - missing], *["n/a"] * missing]
    assert pricebands.check(today, bands).lost_prices == lost
    assert not pricebands.check(today, pricebands.auto(today, previous=bands)).drifted


def test_a_slow_creep_adds_up_and_then_alerts_once():
    bands, alarms = pricebands.auto(POOL), []
    for factor in *(1.03**week for week in range(1, 10)), *[1.03**9] * 3:
        alarms.append(pricebands.check(POOL * factor, bands).drifted)
        bands = pricebands.auto(POOL * factor, previous=bands)
    assert alarms.count(True) == 1 and not any(alarms[:4])


@pytest.mark.parametrize(
    ("first", "rows", "renewed"),
    [(100, 499, False), (100, 500, True), (999, 9000, True), (1000, 9000, False)],
)
def test_a_thin_baseline_gives_way_to_a_much_larger_day(first, rows, renewed):
    bands = pricebands.auto(POOL[:rows], previous=pricebands.auto(POOL[:first]))
    assert bands.baseline.rows == (rows if renewed else first)


def test_a_file_from_the_first_release_works_with_what_it_holds(cli, file, tmp_path):
    old = FIXTURES / "pricebands-1-plain.json"
    assert cli.json("check", EXAMPLE, "--bands", old)["price_level"] == pytest.approx(1, abs=0.02)
    small = file("".join(EXAMPLE.read_text().splitlines(keepends=True)[:41]))
    cli.out("jenks", small, "--previous", old, "-o", tmp_path / "new.json")
    kept = pricebands.load(tmp_path / "new.json")
    assert (kept.edges, kept.baseline.rows) == (pricebands.load(old).edges, 4000)
    assert pricebands.check(1.4 * np.array(all_prices(read(EXAMPLE))), kept).repriced


def orders(file, date):
    rows = [
        (date, kind, price if kind == "sale" else 1)
        for price in POOL[:99]
        for kind in ("sale", "fee")
    ]
    return file(table_text(["date", "kind", "price"], rows))


def test_check_applies_the_fit_s_where_less_its_dates(cli, file, saved):
    bands = saved(
        "auto", orders(file, "2024-01-05"), "--where", "kind=sale", "--where", "date<2024-02"
    )
    later = orders(file, "2025-09-09")
    assert cli.json("check", later, "--bands", bands)["input"]["used"] == 99
    assert (
        json.loads(cli("check", later, "--bands", bands, "--where", "price>0", "-f", "json").out)[
            "input"
        ]["used"]
        == 198
    )


def test_previous_will_not_drop_groups_and_says_when_the_column_changed(cli, saved):
    bands = saved("auto", EXAMPLE, "--by", "category")
    assert "drop their groups" in cli.refusal("auto", EXAMPLE, "--previous", bands)
    done = cli("auto", EXAMPLE, "-c", "order", "--by", "category", "--previous", bands, "-q")
    assert 'were of "price"' in done.err


@pytest.mark.parametrize("command", ["label", "check"])
def test_by_is_bad_usage_with_bands_that_have_no_groups(cli, saved, command):
    bands = saved("auto", EXAMPLE)
    assert "--by" in cli.refusal(command, EXAMPLE, "--bands", bands, "--by", "category", status=2)


@pytest.mark.parametrize(("tests", "errors"), [(1, 3.0902), (10, 3.719)])
def test_one_false_alarm_in_a_thousand_is_shared_among_the_tests(tests, errors):
    assert standard_errors(tests) == pytest.approx(errors, abs=1e-3)


@pytest.mark.parametrize(("top", "outdated"), [(226, False), (231, True)])
def test_a_gain_alone_counts_once_the_squared_error_has_doubled(top, outdated):
    bands = pricebands.jenks(evenly((1, 100, 19_000), (200, 201, 1000)), 16)
    today = evenly((1, 100, 19_000), (200, top, 1000))
    drift = pricebands.check(today, bands, tolerance=0.0001)
    assert drift.gain > drift.tolerance and drift.outdated == outdated


def test_the_nightly_job_is_silent_through_sixty_small_days(cli, file, tmp_path):
    random, tiers = np.random.default_rng(0), tmp_path / "tiers.json"
    for night in range(60):
        orders = file(csv_of(day(random, 50)["prices"]))
        if night:
            report = tmp_path / "drift.json"
            assert cli("check", orders, "-q", "--bands", tiers, "-o", report) == (0, "", "")
        assert cli("auto", orders, "-q", "--previous", tiers, "-o", tiers) == (0, "", "")


def test_a_small_day_with_no_repeated_price_is_still_judged_by_its_rows():
    random = np.random.default_rng(2)
    bands = pricebands.jenks(**day(random, 5000, weighted=True))
    tripled = 3 * np.unique(POOL[:60])
    one_bulk_order_of_the_cheapest = [1000] + [1] * (len(tripled) - 1)
    assert pricebands.check(tripled, bands, weights=one_bulk_order_of_the_cheapest).repriced


def counted(prices, categories):
    """As a warehouse gives them: a row for each price in each category, with its orders."""
    tables = (np.unique(part, return_counts=True) for part in np.array_split(prices, categories))
    prices, counts = map(np.concatenate, zip(*tables, strict=True))
    return {"prices": prices, "weights": counts}


@pytest.mark.parametrize("categories", [1, 6])
@pytest.mark.parametrize("orders", [(90_000, 150), (90_000, 3000), (3000, 90_000)])
def test_a_longer_or_shorter_table_of_counts_is_no_change(categories, orders):
    random = np.random.default_rng(3)
    first, later = (random.lognormal(3, 1.5, rows).round() + 1 for rows in orders)
    bands = pricebands.auto(**counted(first, categories))
    assert not pricebands.check(later, bands).drifted
    for factor, drifted in (1, False), (1.05, False), (3, True):
        today = counted(later * factor, categories)
        assert pricebands.check(bands=bands, **today).drifted == drifted


@pytest.mark.parametrize(("bulk_factor", "repriced"), [(1.18, False), (1.2, True)])
def test_rows_that_doubled_count_if_the_weighted_prices_went_a_quarter_as_far(
    bulk_factor, repriced
):
    usual, bulk = POOL, np.linspace(10, 20, 20)
    weights = [1] * len(usual) + [10**7] * len(bulk)
    bands = pricebands.auto([*usual, *bulk], weights=weights)
    drift = pricebands.check([*usual * 2, *bulk * bulk_factor], bands, weights=weights)
    assert drift.repriced == repriced
