"""A layout file keeps how an export was read, and reads every later export in that way."""

import tomllib

import pytest
from support import ROOT

import pricebands

HEADER = "Order;Date;Product;Price;Quantity;Discount amount;Status\n"
MONTH = (
    HEADER + "1;13/02/2024;Mug;10,50;2;0;Paid\n"
    "2;14/02/2024;Mug;10,50;1;0;Paid\n"
    "3;14/02/2024;Lamp;40,00;1;4,00;Paid\n"
    "4;15/02/2024;Rug;120,00;2;20,00;Shipped\n"
    "5;16/02/2024;Lamp;40,00;3;0;Cancelled\n"
)
FORMAT = 'format = "pricebands-layout/1"\n'
PRICE = '[columns]\nprice = "Price"\n'


@pytest.fixture
def month(file):
    return file(MONTH, "month.csv")


@pytest.fixture
def layout(saved, month):
    return saved("inspect", month, name="shop.toml")


def test_a_written_layout_gives_the_same_report(cli, month, layout):
    guessed, told = cli.json("report", month), cli.json("report", month, "--layout", layout)
    assert told["all"]["amount"] == 287.5
    for key in "all", "bands", "edges", "input", "kept", "left_out", "over_time":
        assert told[key] == guessed[key]
    assert told["revenue"] == guessed["revenue"] | {"basis": "option"}
    assert (told["layout"], told["columns"]["guessed"]) == ("shop.toml", [])


def test_a_layout_written_from_a_layout_is_the_same(saved, month, layout):
    again = saved("inspect", month, "--layout", layout, name="again.toml")
    assert tomllib.loads(again.read_text("utf-8")) == tomllib.loads(layout.read_text("utf-8"))


def test_it_has_a_version_and_comments(layout):
    text = layout.read_text("utf-8")
    assert text.startswith("# ") and FORMAT in text


def test_a_thin_day_is_read_like_the_month(cli, file, layout):
    day = file(HEADER + "6;20/02/2024;Mug;10,50;2;1,00;Paid\n7;20/02/2024;Rug;120,00;3;0;Paid\n")
    assert cli.json("report", day)["revenue"] is None
    assert cli.json("report", day, "--layout", layout)["all"]["amount"] == 380
    assert pricebands.report(day, layout=layout).all.amount == 380


def test_the_order_of_dates_and_the_decimal_mark_are_kept(cli, file, layout):
    day = file(HEADER + "6;01/03/2024;Rug;1.250;1;0;Paid\n7;02/03/2024;Sofa;2.500;2;0;Paid\n")
    found = cli.json("report", day, "--layout", layout)
    assert found["all"]["amount"] == 6250
    assert found["over_time"]["first_day"] == "2024-03-01"


def test_headers_match_in_any_case_and_spacing(cli, file, layout):
    path = file(MONTH.replace("Discount amount", "DISCOUNT  AMOUNT").replace("Price", "price"))
    assert cli.json("report", path, "--layout", layout)["all"]["amount"] == 287.5


def test_a_new_column_of_refunds_withholds_revenue(cli, file, layout):
    path = file(HEADER.replace("\n", ";Refund\n") + "6;20/02/2024;Mug;10,50;2;0;Paid;5,00\n")
    found = cli.json("report", path, "--layout", layout)
    assert found["revenue"] is None and '"Refund"' in found["notices"][-1]["message"]


@pytest.mark.parametrize(
    ("options", "amount"),
    [
        (["--price-is", "line_total"], 157),
        (["--where", "Status=Cancelled"], 120),
        (["--no-sale", "Status=Shipped"], 67.5),
        (["--qty", "Order"], 607.5),
    ],
)
def test_options_win(cli, month, layout, options, amount):
    assert cli.json("report", month, "--layout", layout, *options)["all"]["amount"] == amount


def test_input_options_win(cli, file, layout):
    day = file(HEADER + "6;01/03/2024;Rug;1.25;2;0;Paid\n7;01/04/2024;Mug;4.00;1;0;Paid\n")
    found = cli.json("report", day, "--layout", layout, "--decimal", ".", "--date-order", "mdy")
    assert (found["all"]["amount"], found["over_time"]["first_day"]) == (6.5, "2024-01-03")


def test_withheld_revenue_stays_withheld(cli, file, saved):
    path = file("Order,Price,Quantity\n1,20,2\n2,40,1\n")
    layout = saved("inspect", path, name="open.toml")
    assert 'price_is = "unknown"' in layout.read_text("utf-8")
    assert cli.json("report", path, "--layout", layout)["revenue"] is None


BAD = {
    "empty": ("", "has no format"),
    "no TOML": ("format =", "not valid TOML"),
    "no UTF-8": (b"title = '\xe9'", "not UTF-8"),
    "too large": ("#" * (2**20 + 1), "over 1 MiB"),
    "too deep": ("a = " + "[" * 5000, "not valid TOML"),
    "a later format": ('format = "pricebands-layout/2"\n' + PRICE, "pricebands-layout/2"),
    "no price": (FORMAT, "names no price"),
    "an unknown key": (FORMAT + "colour = 1\n" + PRICE, '"colour"'),
    "an unknown role": (FORMAT + PRICE + 'rebate = "Price"', '"rebate"'),
    "an unknown input": (FORMAT + PRICE + "[input]\nlocale = 1", '"locale"'),
    "an unknown kind": (FORMAT + 'kind = "stock"\n' + PRICE, '"stock"'),
    "a list for a choice": (FORMAT + 'price_is = ["unit"]\n' + PRICE, "price_is"),
    "a number for a list": (FORMAT + "per_order = 3\n" + PRICE, '"per_order"'),
    "a word for a flag": (FORMAT + 'bands_of_totals = "yes"\n' + PRICE, "true or false"),
    "a word for a table": (FORMAT + 'columns = "Price"', "a table"),
    "two prices": (FORMAT + '[columns]\nprice = ["Price", "Order"]', "one column for price"),
    "one header": (FORMAT + 'known_by = ["Price"]\n' + PRICE, "known_by"),
    "a missing price": (FORMAT + '[columns]\nprice = "Each"', '"Each"'),
    "a missing discount": (FORMAT + PRICE + 'discount = "Voucher"', '"Voucher"'),
    "a missing status": (FORMAT + PRICE + '[no_sale]\nChannel = ["Staff"]', '"Channel"'),
    "a missing order's amount": (FORMAT + 'per_order = ["Voucher"]\n' + PRICE, "Voucher"),
    "an unknown mark": (FORMAT + PRICE + '[input]\ndecimal = "x"', "decimal"),
    "an unknown order of dates": (FORMAT + PRICE + '[input]\ndate_order = "x"', "dmy"),
    "an unknown encoding": (FORMAT + PRICE + '[input]\nencoding = "western"', "western"),
    "lines to skip under zero": (FORMAT + PRICE + "[input]\nskip_lines = -1", "skip"),
}


@pytest.mark.parametrize(("content", "words"), BAD.values(), ids=BAD)
def test_a_bad_layout_gets_its_cause(cli, file, month, content, words):
    assert words in cli.refusal("report", month, "--layout", file(content, "bad.toml"))


def test_a_layout_that_is_not_there_lists_the_shipped_ones(cli, month, tmp_path):
    for wanted in "shopfy", tmp_path:
        assert "shopify-orders" in cli.refusal("report", month, "--layout", wanted)


def test_the_first_format_opens_in_every_later_release(cli, file):
    path = file(
        "Slip;Day;Article;Each;Pcs;Voucher;Paid back;Progress;Channel\n"
        "1;01/03/2024;Mug;10,00;2;5,00;0;Paid;Shop\n"
        "1;01/03/2024;Lamp;40,00;1;5,00;0;Paid;Shop\n"
        "2;02/03/2024;Sofa;1.200;1;0;200,00;Paid;Web\n"
        "3;02/03/2024;Mug;10,00;1;0;0;Paid;Staff meal\n"
        "4;02/03/2024;Lamp;40,00;1;0;0;Cancelled;Web\n"
    )
    layout = ROOT / "tests" / "fixtures" / "pricebands-layout-1.toml"
    found = cli.json("report", path, "--layout", layout)
    steps = [(one["step"], one["amount"]) for one in found["revenue"]["steps"]]
    assert steps == [("gross", 1260), ("discount", -5), ("refund", -200)]
    assert found["over_time"]["first_day"] == "2024-03-01"


@pytest.mark.parametrize(
    "text",
    [
        "Order,Item total,Quantity,Shipping\n1,20.50,2,3\n2,90.50,3,4\n3,8.25,1,5\n",
        "Order ID,Item Name,Price,Quantity,Order discount amount\n,Mug,10,2,1\n,Rug,90,1,5\n",
    ],
    ids=["withheld, and divided by the quantity", "an order's amount with no order ids"],
)
def test_a_saved_layout_gives_the_same_bands(cli, file, tmp_path, text):
    path, saved = file(text), tmp_path / "saved.toml"
    pricebands.inspect(path).save(saved)
    again = cli.json("report", path, "--edges", "15", "--layout", saved)
    assert again["bands"] == cli.json("report", path, "--edges", "15")["bands"]
