"""Which rows count, and for how much."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_prices, csv_of, read, skewed, table_text

from pricebands import DataError
from pricebands.core.model import Skipped
from pricebands.engine import sums as keyed_sums
from pricebands.reading import tally
from pricebands.reading import tally as cent_tables
from pricebands.reading.formats import stream


def test_every_row_is_used_or_counted(file):
    text = "item,price,qty\na,5,1\nb,,1\nc,n/a,1\nd,10-20,1\ne,7,0\nf,8,1\nTotal,20,\n"
    dataset = read(file(text), where=("qty>0",))
    assert all_prices(dataset) == [5, 8]
    assert dataset.input.rows == 7
    assert dataset.input.skipped == Skipped(blank=1, unreadable=2, filtered=1, totals=1)


@pytest.mark.parametrize("cell", ["", "n/a", "10-20"])
def test_strict_allows_no_skipping(file, cell):
    with pytest.raises(DataError, match="line 3 is not a price"):
        read(file(csv_of([5, cell])), strict=True)


def test_rows_left_out_settle_the_decimal_mark_only_in_the_same_currency(file):
    path = file('shop,price\nus,"$1,200"\nde,"7,50 €"\nat,"1,299 €"\n')
    assert all_prices(read(path, where=("shop=us",))) == [1200]
    path = file('shop,price\nde,"7,50 €"\nat,"1,299 €"\n')
    assert all_prices(read(path, where=("shop=at",))) == [1.299]


ROWS = st.tuples(st.sampled_from("abc"), st.integers(-5, 30), st.sampled_from([0.1, 0.7, 1, 3]))


@given(st.lists(ROWS, min_size=1, max_size=80), st.booleans(), st.booleans())
def test_the_tally_equals_a_counter_in_any_order(file, monkeypatch, rows, weighted, grouped):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 50)
    monkeypatch.setattr(keyed_sums, "BUFFER_ROWS", 7)
    options = {"weight": "w" if weighted else None, "by": "g" if grouped else None}
    first, second = (
        read(file(table_text(["g", "price", "w"], some)), **options) for some in (rows, rows[::-1])
    )
    assert first.prices.weights.tolist() == second.prices.weights.tolist()
    assert set(first.groups) == {group for group, _, _ in rows if grouped}
    for name, prices in {None: first.prices, **first.groups}.items():
        expected = Counter()
        for group, price, weight in rows:
            expected[price] += (weight if weighted else 1) * (name in (None, group))
        assert dict(zip(prices.values, prices.weights, strict=True)) == pytest.approx(+expected)


def test_too_many_groups_are_refused(file):
    with pytest.raises(DataError, match="more than 10,000 groups"):
        read(file(csv_of([5] * 10_001)), by="id")


@pytest.mark.parametrize(
    ("muddled", "rows", "refused"), [(3, 10, 0), (4, 10, 1), (4, 400, 0), (4, 399, 1)]
)
def test_a_few_cells_that_are_not_one_price_are_slips(cli, file, muddled, rows, refused):
    assert (
        cli("jenks", file(csv_of(["10-20"] * muddled + [5] * (rows - muddled)))).status == refused
    )


def test_a_bad_weight_names_its_line_and_gives_no_advice_that_changes_a_sum(file):
    with pytest.raises(DataError, match='"n/a" on line 3'):
        read(file("price,qty\n5,1\n6,n/a\n"), weight="qty")
    with pytest.raises(DataError, match=r"line 3.*report") as caught:
        read(file("price,qty\n5,1\n6,-1\n"), weight="qty")
    assert "--where" not in str(caught.value)


def test_counts_as_shops_show_them(file):
    cells = ["35人付款", "2.5万+", "10,000+", "1.2k sold", "", "x2", "已售300件"]
    dataset = read(file(table_text(["price", "n"], enumerate(cells))), weight="n")
    assert dataset.prices.weights.tolist() == [35, 25_000, 10_000, 1200, 2, 300]
    assert dataset.input.skipped == Skipped(filtered=1)
    assert [notice.code for notice in dataset.notices] == ["blank_weight", "lower_bounds"]
    assert "2 rows" in dataset.notices[1].message


def test_groups_ignore_case_width_and_spaces_and_take_their_commonest_spelling(file):
    names = ["NEW YORK", "New York", " New\u00a0 York ", "Ｎｅｗ York", "Acme Inc", "Acme Inc."]
    dataset = read(file(table_text(["shop", "price"], [(name, 5) for name in names])), by="shop")
    rows = {name: group.rows for name, group in dataset.groups.items()}
    assert rows == {"Acme Inc": 1, "Acme Inc.": 1, "New York": 4}
    assert '"Acme Inc" / "Acme Inc."' in dataset.notices[0].message


def test_a_saved_file_that_has_both_spellings_keeps_both(file):
    path = file("shop,price\ntea,1\nTea,2\nSOAP,3\n")
    assert list(read(path, by="shop", saved_groups=("Soap", "Tea", "tea")).groups) == [
        "Soap",
        "Tea",
        "tea",
    ]


@pytest.mark.parametrize("block", [60, 1000])
def test_shopify_fields_apply_to_every_line_but_its_amounts_do_not(file, monkeypatch, block):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    header = [
        "Name",
        "Financial Status",
        "Total",
        "Lineitem quantity",
        "Lineitem price",
        "Lineitem sku",
    ]
    lines = [
        ("#1", "paid", 60, 1, 10, "A"),
        *[("#1", "", "", 1, 25, "")] * 2,
        ("#2", "", 7, 1, 7, ""),
    ]
    path = file(table_text(header, lines))
    paid = {"where": ("Financial Status=paid",)}
    assert all_prices(read(path, columns=("Lineitem price",), **paid)) == [10, 25, 25]
    assert all_prices(read(path, columns=("Total",), **paid)) == [60]
    assert read(path, columns=("Lineitem price",), by="Lineitem sku").groups[""].rows == 3


def test_other_files_carry_nothing_down(file):
    assert list(read(file("Name,Vendor,price\na,Acme,5\na,,6\n"), by="Vendor").groups) == [
        "",
        "Acme",
    ]


@pytest.mark.parametrize("weights", [None, [1, 2, 7], [0.5, 1, 3]], ids=str)
def test_the_table_of_cents_agrees_with_sorting(monkeypatch, weights):
    random = np.random.default_rng(0)
    odd = [-0.0, -1.5, 0.005, cent_tables.CENTS / 100, cent_tables.CENTS / 100 - 0.01, 1e12]
    prices = np.concatenate((skewed(5000), odd))
    groups = random.integers(0, cent_tables.GROUPS + 2, len(prices))
    weighted = None if weights is None else random.choice(weights, len(prices)).astype(float)

    def tallied(from_rows):
        monkeypatch.setattr(tally, "TABLE_FROM_ROWS", from_rows)
        counter = tally.Tally()
        counter.add(prices, groups, weighted)
        everything, each = counter.finish(grouped=True)
        return [
            [p.values.tolist(), p.counts.tolist(), p.weights.tolist()]
            for p in (everything, *each.values())
        ]

    assert tallied(0) == tallied(10**9)


@pytest.mark.parametrize(("more", "in_tables"), [(-1, False), (0, True)])
@pytest.mark.parametrize("batches", [1, 7])
def test_only_a_long_input_goes_into_the_tables_of_cents(batches, more, in_tables):
    counter, rows = tally.Tally(), tally.TABLE_FROM_ROWS + more
    for prices in np.array_split(np.full(rows, 9.99), batches):
        counter.add(prices)
    assert (counter._tables.run() is not None) == in_tables
    assert counter.finish(grouped=False)[0].counts.tolist() == [rows]
