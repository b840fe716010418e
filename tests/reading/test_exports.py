"""Synthetic rows in the layouts and the words of real exports give the shop's own figure."""

import re

import pytest
from support import table_text

import pricebands
from pricebands.reading.cells import price_names, role_names
from pricebands.reading.cells.names import NAMES, words_of
from pricebands.reading.cells.status_words import fate_of


@pytest.fixture
def report(file):
    def of(header, rows, **options):
        return pricebands.report(file(table_text(header.split(","), rows)), **options).to_dict()

    return of


@pytest.mark.parametrize(
    ("role", "names", "others"),
    [
        ("qty", "PCS|Cantidad del producto|Số lượng|จำนวน|宝贝总数量", "Stock|Quantity Available"),
        ("sold", "Terjual|quantity_sold|Đã bán|月销量", "Sold by|Sold For"),
        ("profit", "Gross Profit|Прибыль|Lucro", "Profit %|Profit Margin"),
        ("order", "No. Pesanan|Número de orden|Mã đơn hàng|order_sn", "Order Total|order_item_id"),
        ("sale_date", "Order Creation Date|Date Sold|Sipariş Tarihi", "Ship Date|update_time"),
        ("saved_at", "lastUpdated|采集时间", "Order Date"),
        ("product", "Nama Produk|Tên sản phẩm|ชื่อสินค้า", "Customer Name"),
        (
            "status",
            "Estado del pago|Status Pesanan|Bestellstatus|訂單狀態|สถานะการสั่งซื้อ|Статус заказа",
            "Courier Status|Shipping Status|Marital Status|Estado del envío|Payout status",
        ),
        ("cancelled_at", "Cancelled Time|Fecha y hora de cancelación", "Cancel Reason|Cancel date"),
    ],
)
def test_a_role_has_its_names_and_no_others(role, names, others):
    assert [name for name in names.split("|") if NAMES[role].rank(name) is None] == []
    assert [name for name in others.split("|") if NAMES[role].rank(name) is not None] == []


def test_every_plain_word_is_written_as_a_name_is_read():
    lists = [*vars(price_names).items(), *vars(role_names).items()]
    listed = [word for name, words in lists if name.isupper() for word in words.split()]
    plain = [word for word in listed if not re.search(r"[?(\[\\]", word)]
    changed = [word for word in plain if "_".join(words_of(f"x {word}")[1:]) != word]
    assert [word for word in changed if "ำ" not in word] == []  # both sides split this Thai vowel


@pytest.mark.parametrize(
    ("fate", "statuses"),
    [
        (
            "not_sold",
            "wc-cancelled|Đã hủy|Batal|Отменён|İptal Edildi|취소완료|Not paid - cancelled",
        ),
        ("refunded", "Shipped - Returned to Seller|Remboursée|返金済み|Reversed"),
        (None, "Shipped - Returning to Seller|cancel requested|not refunded|partially_refunded"),
        (
            None,
            "Closed|Refund failed|Return cancelled|IN_CANCEL|취소요청|Nicht storniert|部分退款成功",
        ),
    ],
)
def test_a_status_has_its_fate(fate, statuses):
    assert {fate_of(text, "status") for text in statuses.split("|")} == {fate}


def test_a_column_called_refunded_is_a_status(report):
    rows = [[1, 5, "not refunded"], [2, 20, "refunded"], [3, 70, "TRUE"], [4, 9, "no"]]
    assert report("order,price,refunded", rows)["all"]["amount"] == 14


def test_a_statement_counts_payments_received_less_refunds(report):
    entries = [
        ("Website Payment", 100),
        ("Website Payment", 40),
        ("Payment Refund", -40),
        ("Express Checkout Payment", -7),
        ("General Withdrawal", -90),
        ("General Currency Conversion", 55),
        ("Invoice Sent", 100),
    ]
    rows = [[f"T{n}", kind, f"{gross}.00", 0, gross] for n, (kind, gross) in enumerate(entries)]
    found = report("Transaction ID,Type,Gross,Fee,Net", rows)
    assert (found["all"]["amount"], found["input"]["skipped"]["not_sold"]) == (100, 4)


def test_outside_a_statement_a_transfer_is_a_way_to_pay(report):
    rows = [[1, "TRANSFER", 5], [2, "CASH", 20]]
    assert report("order,Type,price", rows)["all"]["amount"] == 25


@pytest.mark.parametrize(
    ("name", "totals", "amount"),
    [
        ("Total", [150, 150, 400, 400, 120], 670),
        ("Total", [150, 160, 400, 400, 120], 1230),
        ("Total", [150, 150, 150, 150, 150], 750),
        ("Line Total", [150, 150, 400, 400, 120], 1220),
    ],
)
def test_an_orders_total_counts_once_if_it_stands_on_every_line(report, name, totals, amount):
    rows = list(zip("AABBC", "pqpqp", totals, strict=True))
    assert report(f"order id,product,{name}", rows)["all"]["amount"] == amount
    told = {"column": name, "revenue": name, "order": "order id", "product": "product"}
    assert report(f"order id,product,{name}", rows, **told)["all"]["amount"] == amount


def test_amazons_item_price_is_for_the_line(report):
    found = report("amazon-order-id,quantity,item-price", [["A", 2, "30.00"], ["B", 1, "8.00"]])
    assert (found["has_revenue"], found["all"]["amount"]) == (True, 38)


def test_a_settlement_has_revenue_though_its_quantities_stand_apart(report):
    rows = [["A", 2, "", ""], ["A", "", "Principal", 30], ["A", "", "Shipping", 4]]
    found = report("order-id,quantity-purchased,price-type,price-amount", rows)
    assert (found["has_revenue"], found["all"]["amount"]) == (True, 30)


def test_a_row_number_is_no_product(report):
    found = report("id,title,price", [[n, "ab"[n % 2], 5 * n] for n in range(1, 5)])
    assert found["columns"]["product"] == "title"


def test_the_day_a_listing_was_created_is_no_date_of_sale(report):
    rows = [["2024-01-05", 7, 5], ["2024-01-06", 9, 20]]
    assert report("date_created,quantity_sold,price", rows)["kind"] == "listings"
