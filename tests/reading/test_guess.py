import pytest
from support import read, table_text

from pricebands import DataError


def guessed(file, names, cell="12.50"):
    return read(
        file(table_text(["note", *names], [["x", *[cell] * len(names)]])), columns=()
    ).reading.column


@pytest.mark.parametrize(
    "header",
    [
        "UnitPrice|Quantity|Total Price|Sale Price",
        "Lineitem price|Lineitem compare at price|Subtotal|Total|Shipping|Lineitem discount",
        "Variant Price|Price / Canada|Cost per item|Variant Compare At Price",
        "Selling Price (₹)|MRP|Original Price|Discount %",
        "item-price|item-tax|shipping-price|quantity-purchased",
        "Prix unitaire HT|Quantité|Montant",
        "precio|precio/kg",
        "Einzelpreis|Gesamtpreis|Menge|Einkaufspreis",
        "Цена за единицу|Общая стоимость|Количество",
        "商品价格|原价|购买人数",
        "Sales|Profit|Discount|Row ID|Postal Code",
        "Purchase Amount (USD)|Age|Previous Purchases",
        "price_usd|price_range|price_id",
        "Amount|Fee|Amount Refunded",
        "Sale Price|Listing Price",
        "post discount price|pre discount price",
        "discounted_price|actual_price",
        "paidPrice|unitPrice",
        "Unit price|Final price|Quantity",
        "Net Sales|Gross Sales|Total Collected|Fees|Net Total",
        "Net amount|Gross amount",
        "Gross|Fee|Net",
        "Item subtotal|Net amount|Gross transaction amount|Final Value Fee",
        "Line Total|Order Subtotal",
        "Subtotal|Total",
        "Converted Amount|Amount",
        "买家实际支付金额|总金额|退款金额",
    ],
)
def test_the_best_name_is_the_price_wherever_it_stands(file, header):
    names = header.split("|")
    assert guessed(file, names) == guessed(file, names[::-1]) == names[0]


@pytest.mark.parametrize(
    "header",
    [
        "price 2023|price 2024",
        "TOTALPRICE|UNITPRICE",
        "close|amount",
        "Unit Cost|Tag",
        "Compare at price|Discount",
    ],
)
def test_a_tie_or_no_match_lists_the_amounts(file, header):
    with pytest.raises(DataError, match="--column") as caught:
        guessed(file, header.split("|"))
    assert all(f'"{name}" ("12.50")' in str(caught.value) for name in header.split("|"))


def test_the_cells_must_be_amounts_and_a_small_whole_amount_may_be_a_count(file):
    assert guessed(file, ["amount"], "100") == "amount"
    for name, cell in ("amount", "99"), ("unit price", "cheap"):
        with pytest.raises(DataError, match="--column"):
            guessed(file, [name], cell)


@pytest.mark.parametrize(("on_sale", "taken"), [(4, "Regular price"), (5, "Sale price")])
def test_a_price_that_few_rows_have_is_passed_over(file, on_sale, taken):
    rows = [(9, 8 if at < on_sale else "") for at in range(10)]
    dataset = read(file(table_text(["Regular price", "Sale price"], rows)), columns=())
    assert dataset.reading.column == taken and taken in dataset.notices[-1].message


def test_a_header_alone_is_said_to_have_no_rows(file):
    with pytest.raises(DataError, match="no rows under the header"):
        read(file("item,Unit price\n"), columns=())


@pytest.mark.parametrize(
    ("encoding", "hint"), [("cp1251", True), ("utf-8", False), ("utf-16", False)]
)
def test_no_amounts_points_to_an_encoding_that_was_only_a_guess(file, encoding, hint):
    text = "товар,цена\n" + "чай зелёный,по запросу\n" * 5
    with pytest.raises(DataError, match="holds amounts") as caught:
        read(file(text.encode(encoding)), columns=())
    assert ("--encoding" in str(caught.value)) == hint


def test_an_error_offers_only_what_could_be_money_and_the_best_first(file):
    text = "order id,Fee,zip,Quantity,left,tag\n7,1.5,10115,2,12,3.50\n"
    with pytest.raises(DataError) as caught:
        read(file(text), columns=())
    assert str(caught.value).endswith('"tag" ("3.50"), "left" ("12"), "Fee" ("1.5").')
    with pytest.raises(DataError, match="no column that looks like a price"):
        guessed(file, ["order id", "zip"])


@pytest.mark.parametrize("text", ["shoe,tag\na,35\nb,90\n", "size,tag\n41,$35\n42,$90\n"])
def test_the_only_numbers_or_the_only_signs_are_the_price(file, text):
    assert read(file(text), columns=()).reading.column == "tag"


@pytest.mark.parametrize(
    ("name", "cell"), [("Age", "35"), ("Cost", "$5"), ("Tax", "$5"), ("Profit", "$5"), ("qty", "3")]
)
def test_a_name_may_rule_out_the_only_numbers(file, name, cell):
    with pytest.raises(DataError, match="--column"):
        guessed(file, [name], cell)


def test_whole_numbers_do_not_beat_amounts_with_cents_by_their_name(file):
    with pytest.raises(DataError, match="several columns"):
        read(file("Total Items,Gross Sales,Sales\nx,1250.50,120\nx,990.25,101\n"), columns=())


@pytest.mark.parametrize(("each", "taken"), [(8, "Purchase Price"), (10, "List Price")])
def test_a_purchase_price_is_a_cost_unless_the_total_is_made_of_it(file, each, taken):
    rows = [(10, 8, units, each * units) for units in (2, 3)]
    text = table_text(["List Price", "Purchase Price", "Quantity", "Subtotal"], rows)
    assert read(file(text), columns=()).reading.column == taken
