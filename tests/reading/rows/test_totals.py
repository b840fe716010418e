import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_prices, read, table_text

from pricebands import DataError
from pricebands.core.model import Skipped
from pricebands.reading.formats import stream


@pytest.fixture(params=[12, 1000], ids=["many blocks", "one block"])
def rows(request, file, monkeypatch):
    """Reads rows that are written with spaces between them and _ inside."""
    monkeypatch.setattr(stream, "BLOCK_BYTES", request.param)

    def read_rows(text, **options):
        lines = [line.replace("_", " ") for line in text.split()]
        header = "item,price,note" if lines[0].count(",") == 2 else "item,price"
        return read(file("\n".join([header, *lines, ""])), encoding="utf-8", **options)

    return read_rows


@pytest.mark.parametrize(
    "text",
    [
        *(f"a,10 b,20 c,30 d,45 {word},105" for word in ("Total", "Grand_Total:", "合计", "Итого")),
        "a,10 b,20 c,30 d,45 Total_sales,105.1",
        "a,10 b,20 c,30 d,45 Subtotal,105 Tax,21 Total,126",
        "a,10 b,20 c,30 d,45 Subtotal,105 Discount,5 Shipping,4 Total,104",
        "a,10 b,20 c,30 d,45 Total,105 Average,26.25 Count,4 Max,45",
        "a,10 b,20 Subtotal,30 c,30 Subtotal,30 d,45 Subtotal,45 Total,105",
        "A,10 A,20 A_Total,30 B,30 B,45 B_Total,75",
        "A,10 A,20 A_Total,30 Subtotal,30 B,30 B_Total,30 C,45 C_Total,45 Subtotal,75 Total,105",
        "a,10,x b,20,x Tea-Total,30, c,30,y d,45,y Soap-Total,75, Grand-Total,105,",
        "a,10,x b,20,x c,30,y d,45,y ,105,",
        "a,10 b,20 Subtotal,30 VAT,6 Total,36 c,30 d,45 Subtotal,75 VAT,15 Total,90",
    ],
)
def test_totals_at_any_level_are_skipped(rows, text):
    dataset = rows(text)
    assert all_prices(dataset) == [10, 20, 30, 45]
    assert dataset.input.skipped == Skipped(totals=len(text.split()) - 4)


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("a,5 b,7 c,12", 0),
        ("a,5 b,7 Total,6", 0),
        ("Total,4 a,5 b,7 c,18 d,20 Total,70", 0),
        ("a,5 b,7 c,18 Average,10", 1),
        ("a,5 b,7 Average,6", 1),
        ("a,5 b,5 Average,5", 0),
        ("a,5 Average,5", 0),
        ("a,5 b,7 Average,6 c,9", 0),
        ("a,500 b,500 Total,1001", 1),
        ("a,5 b,7 Total_Recall,12", 0),
        ("a,1 b,1 c,1 Total_Recall,3", 0),
        ("a,1 b,1 c,1 d,1 Total_Recall,4", 1),
        ("SoMa,100 SoMa,100 SoMa,150 SoMa,300", 0),
        ("Shell,10 BP,20 Total,30 Esso,9", 0),
        ("Shell,10 BP,20 a,1 b,1 Total,32 c,1 d,2 e,3 Total,12 BP,9", 0),
        ("Colgate,5 Colgate_Total,5 Crest,4", 0),
        ("a,10 b,20 Subtotal,30 Shipping,5 c,7 Subtotal,12", 2),
        ("a,10 b,20 Subtotal,30 Tax,5 Subtotal,5 Total,35", 3),
        ("A,10 A,20 A_Total,30 B,1 B,2 B_Total,3 Max,12", 2),
        (",0 a,1 ,1", 0),
    ],
)
def test_orders_that_look_like_totals_stay(rows, text, totals):
    assert rows(text).input.skipped == Skipped(totals=totals)


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("a,3 b,4 ,5 ,6 ,7 ,8 ,9 ,10 ,52", 1),
        ("a,3 b,4 ,5 ,6 ,7 ,8 ,9 ,42", 0),
        ("a,3 b,4 ,5 ,6 ,7 ,8 ,9 ,10 ,52.01", 1),
        ("a,3 b,4 ,5 ,6 ,7 ,8 ,9 ,10 ,52.02", 0),
        ("a,3 b,4 ,5 ,6 ,7 ,8 ,9 ,10 c,52", 0),
        ("a,3 b,4 ,5 ,6 ,7 ,8 ,9 ,10 ,52 c,1", 0),
        ("a,5 b,-5 ,5 ,-5 ,5 ,-5 ,5 ,5 ,10", 0),
        ("a,5 b,-5 ,5 ,-5 ,5 ,-4 ,5 ,5 ,11", 1),
    ],
)
def test_a_total_under_orders_that_have_no_names_either(rows, text, totals):
    assert rows(text).input.skipped == Skipped(totals=totals)


def test_a_nameless_sum_does_not_turn_subtotals_into_orders(rows):
    prices = all_prices(rows("a,1 b,2 c,3 d,4 Subtotal,10 e,5 f,6 g,7 h,8 Subtotal,26 ,72"))
    assert not {10, 26} & set(prices)


def test_totals_that_cannot_be_skipped_are_refused_or_pointed_out(rows):
    with pytest.raises(DataError, match="subtotals"):
        rows("a,1 b,2 Tea,3 c,4 d,5 Soap,9 Total,12")
    with pytest.raises(DataError, match="total of the rows under it"):
        rows("Total,12 a,3 b,4 c,5")
    assert all_prices(rows("Total,12 a,3 b,4 c,5", where=("item!=Total",))) == [3, 4, 5]
    one_is_off = "a,1 b,2 Subtotal,3 c,4 d,5 Subtotal,8 e,1 f,1 Subtotal,2"
    with pytest.raises(DataError, match='"8" on line 7 is not the sum'):
        rows(one_is_off)
    assert rows(one_is_off, where=("item!=Subtotal",)).input.used == 6
    assert rows("Total,4 a,5 b,7 Total,30").notices[0].code == "total_mismatch"


@pytest.mark.parametrize(
    "text",
    [
        "a,5 b,7 c,18 d,20 Total,70",
        "a,5 b,7 Total,70 c,18 d,20",
        "a,500 b,500 Total,1001.1",
        "a,1 b,2 Subtotal,3 c,40 d,50 Subtotal,90 Total,9",
    ],
)
def test_a_lone_total_that_does_not_add_up_is_refused(rows, text):
    with pytest.raises(DataError, match=r"on line \d is called a total.*rename"):
        rows(text)
    orders = [float(row[2:]) for row in text.split() if row[1] == ","]
    assert all_prices(rows(text, where=("item!=Total",))) == orders
    assert rows(text.replace("Total", "Fuel")).input.used == len(orders) + 1


LABELS = st.sampled_from(
    ["Total", "SoMa", "Sum 41", "Total Recall", "A Total", "A", "Tax", "Max", "Count", "合计", ""]
)
ORDERS = st.lists(st.tuples(LABELS, st.integers(0, 6)), min_size=1, max_size=12)


@given(orders=ORDERS, block=st.sampled_from([16, 1000]))
def test_no_order_is_lost_whatever_its_label(cli, file, monkeypatch, orders, block):
    """Each label also stands on a row that is plainly no sum, as a real name would."""
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    plain = [(label, 1000 * 3**at) for at, label in enumerate(dict(orders))]
    path = file(table_text(["item", "price"], orders + plain))
    done = cli("quantile", path, "-f", "json", "--encoding", "utf-8")
    assert '"totals": 0' in done.out or "the other rows with its label are totals" in done.err


@given(st.lists(st.lists(st.integers(1, 50), min_size=1, max_size=4), min_size=2, max_size=5))
def test_a_pivot_table_gives_its_orders(file, groups):
    groups[0] += [7]
    lines = []
    for name, prices in zip("ABCDE", groups, strict=False):
        lines += [*((name, price) for price in prices), (f"{name} Total", sum(prices))]
    orders = sorted(price for prices in groups for price in prices)
    path = file(table_text(["cat", "price"], [*lines, ("Grand Total", sum(orders))]))
    assert all_prices(read(path)) == orders


@pytest.mark.parametrize(("total", "skipped"), [(0.411, 1), (0.412, 0)])
def test_a_small_total_may_be_a_cent_off(rows, total, skipped):
    text = f"a,0.1 b,0.1 c,0.1 d,0.1 Total_sales,{total}"
    assert rows(text, decimal=".").input.skipped.totals == skipped


@pytest.mark.parametrize(
    ("orders", "last", "is_skipped"),
    [
        (8, "8,,,{}", True),
        (8, "Samtals,,,{}", True),
        (7, "7,,,{}", False),
        (8, "9,paid,,{}", False),
        (8, "8,,,{}.05", False),
    ],
)
def test_a_half_empty_last_row_that_sums_eight_is_a_total(file, orders, last, is_skipped):
    prices = list(range(11, 11 + orders))
    lines = [f"{at},paid,web,{price}" for at, price in enumerate(prices)]
    path = file("\n".join(["id,status,shop,price", *lines, last.format(sum(prices)), ""]))
    assert read(path).prices.rows == orders + (not is_skipped)
