"""The names of columns and the values of statuses are understood, in every language we have."""

import re
import tomllib
from pathlib import Path

import pytest

from pricebands.reading import vocabulary
from pricebands.reading.cells.names import NAMES, words_of
from pricebands.reading.cells.status_words import fate_of
from pricebands.reading.vocabulary import words

FOLDER = Path(vocabulary.__file__).parent
ENGLISH = tomllib.loads((FOLDER / "en.toml").read_text(encoding="utf-8"))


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
    listed = [word for key in ENGLISH for word in words(key).split()]
    plain = [word for word in listed if not re.search(r"[?*(\[\\]", word)]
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
