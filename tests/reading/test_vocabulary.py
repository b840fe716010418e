"""The names of columns and the values of statuses are understood, in many languages."""

import re
import tomllib
from pathlib import Path

import pytest

from pricebands.reading import vocabulary
from pricebands.reading.cells.names import NAMES, nature_of, says, spelled_out, words_of
from pricebands.reading.cells.status_words import fate_of, status_role
from pricebands.reading.vocabulary import words

FILES = sorted(Path(vocabulary.__file__).parent.glob("*.toml"))
LANGUAGES = {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in FILES}


def each(text):
    return [one.strip() for one in re.split(r"[|\n]", text)]


def misjudged(judge, texts, expected):
    return {text: judge(text) for text in each(texts) if judge(text) != expected}


def test_the_files_are_read_as_toml_reads_them():
    for key in LANGUAGES["en"]:
        written = {word for one in LANGUAGES.values() for word in one.get(key, "").split()}
        assert set(words(key).split()) == written != set()


def test_english_has_every_key():
    assert {key for one in LANGUAGES.values() for key in one} == set(LANGUAGES["en"])


def test_every_plain_word_is_written_as_a_name_is_read():
    listed = [word for key in LANGUAGES["en"] for word in words(key).split()]
    assert not any(re.fullmatch(word.replace("_", " ?"), "") for word in listed)
    plain = [word for word in listed if not re.search(r"[?*^$(\[\\]", word)]
    changed = [word for word in plain if "_".join(words_of(f"x {word}")[1:]) != word]
    assert [word for word in changed if "ำ" not in word] == []  # both sides split this Thai vowel


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("QUANTITYORDERED", "quantity ordered"),
        ("VATAmount", "vat amount"),
        ("订单ID", "订单 id"),
        ("Tax1", "tax 1"),
        ("Subtotal", "subtotal"),
        ("Taxi network", "taxi network"),
    ],
)
def test_words_that_run_together_are_split(name, text):
    assert spelled_out(name) == text


@pytest.mark.parametrize(
    ("role", "names", "others"),
    [
        ("qty", "PCS|Cantidad del producto|Số lượng|จำนวน|宝贝总数量", "Stock|Quantity Available"),
        (
            "qty",
            "Total Qty|Qty Invoiced|transaction_qty|QUANTITYORDERED|Quantity (kg)",
            """UnitsInStock|Qty Returned|qty_refunded|Minimum quantity|QuantityPerUnit|库存数量
            Qty per pack|UnitsOnOrder|จำนวนเงิน|Anzahl Bewertungen|退货数量""",
        ),
        ("sold", "Terjual|quantity_sold|Đã bán|月销量", "Sold by|Sold For"),
        ("profit", "Gross Profit|Прибыль|Lucro", "Profit %|Profit Margin"),
        ("order", "No. Pesanan|Número de orden|Mã đơn hàng|order_sn", "Order Total|order_item_id"),
        (
            "order",
            """OrderKey|l_orderkey|SalesOrderID|Check Id|Bill No|Sale ID|basket_id|Cart ID
            Transaction ID|amazon-order-id""",
            "Sales|Check|Bill|OrderDateKey|SalesOrderDetailID",
        ),
        (
            "date",
            "Customer order date|Payment date|Date",
            """Registration Date|Sign-up date|Membership date|Date of birth|First Purchase Date
            last_order_date|Last login date|Fecha de nacimiento|注册时间|Дата регистрации""",
        ),
        ("sale_date", "Order Creation Date|Date Sold|Sipariş Tarihi", "Ship Date|update_time"),
        ("saved_at", "lastUpdated|采集时间", "Order Date"),
        ("product", "Nama Produk|Tên sản phẩm|ชื่อสินค้า", "Customer Name"),
    ],
)
def test_a_role_has_its_names_and_no_others(role, names, others):
    assert [name for name in each(names) if NAMES[role].rank(name) is None] == []
    assert [name for name in each(others) if NAMES[role].rank(name) is not None] == []


def test_a_plain_quantity_beats_one_among_other_words():
    assert NAMES["qty"].rank("Quantity") < NAMES["qty"].rank("Qty Invoiced")


NATURES = {
    "price": """Price|Unit price|Net Price|Gross Price|Sold For|PRICEEACH|Lineitem price|Sale Price
        Discounted price|Discount Price|Price after discount|Price incl. VAT|Amount per unit
        Retail Price|Price per kg|Einzelpreis|Prix unitaire HT|Precio con descuento|Preço unitário
        Valor unitário|Prezzo scontato|Prijs incl. btw|Cena po rabacie|Цена со скидкой|Цена за шт
        Birim Fiyatı|Harga Setelah Diskon|Đơn giá|Giá ưu đãi|ราคาขาย|单价|折扣价|含税单价|税込価格
        판매가|Sales price|unit_amount""",
    "list_price": """MSRP|Compare-at price|Original Price|LISTPRICE|Regular price|UVP|Listenpreis
        Prix barré|Precio de lista|Prezzo di listino|Старая цена|Harga Awal|Giá gốc|原价|定価
        정가""",
    "total": """Total|Subtotal|Amount|SALES|Revenue|Net|Gross|Amount paid|Total after discount
        Total incl. tax|Total (excl. 20% VAT)|Total before tax and shipping|Total price|LineTotal
        Total Spent|Order value|Final amount|TOTALAMOUNT|Net Sales|Items total|Extended Price|Paid
        After Discount|Price x Quantity|payment_value|Purchase Amount (USD)|Weekly_Sales|Total Bill
        Order Total (- Refund)|Buyer paid|SKU Subtotal After Discount
        Sales net of returns|Total tax included|Gesamtpreis|Umsatz|Nettobetrag|Montant TTC|Importe
        Chiffre d'affaires|Valor total|Totale|Totaalbedrag|Wartość brutto|Сумма без НДС|Выручка
        Toplam Tutar|Total Harga Produk|Thành tiền|Doanh thu|ยอดขาย|จำนวนเงิน|销售额|总价|价税合计
        买家实际支付金额|不含税金额|売上金額|合計(税込)|결제금액|Sales this month
        Total Sales Amount""",
    "discount": """Discount|Discount %|Discount Amount|UnitPriceDiscount|Total discounts|Promotion
        Coupon amount|Voucher|Rebate|MarkDown1|Discount code amount|Discount Applied (%)|Rabatt
        item-promotion-discount|Quantity discount|Discount incl. tax|Remise|Descuento|Desconto
        Sconto|Korting|Rabat|Сумма скидки|İndirim Tutarı|Total Diskon|Giảm giá|ส่วนลด|优惠金额
        値引額|할인금액|DISCOUNTPCT|Discount per unit|Discount applied""",
    "refund": """Refunded Amount|Refund|Refunds|Returns amount|Refunded|Returned|Returns|退款金额
        Erstattungsbetrag|Montant remboursé|Reembolso|Сумма возврата|İade Tutarı|返金額|환불금액""",
    "returned": """Qty Returned|qty_refunded|ReturnQuantity|Returned units|Items refunded|退货数量
        Sku Quantity of return|Retourenmenge|Cantidad devuelta|Количество возвратов|반품수량""",
    "tax": """Tax|Tax 5%|Tax rate|TaxAmt|Sales Tax|Total tax|shipping-tax|VAT included|MwSt.|TVA|IVA
        Tax 1 Value|Tax refunded|BTW|Сумма НДС|KDV|Pajak|Thuế|ภาษี|税额|消費税|부가세""",
    "shipping": """Shipping|Postage|Freight|Delivery fee|Delivery charge|Shipping cost|freight_value
        shipping-price|Shipping and handling|ship-promotion-discount|Shipping incl. tax|Frete|运费
        Versandkosten|Frais de port|Gastos de envío|Spese di spedizione|Koszt dostawy|Kargo Ücreti
        Стоимость доставки|Ongkos Kirim|Phí vận chuyển|ค่าจัดส่ง|买家应付邮费|送料|배송비""",
    "tip": "Tip|Gratuity|tip_amount|Trinkgeld|Pourboire|Propina|Чаевые|小费",
    "fee": """Fee|Fees|Commission|Service charge|Surcharge|gift-wrap-price|Final Value Fee|Gebühr
        Comisión|Комиссия|手续费|手数料|수수료""",
    "payout": "Payout|Settlement amount|Earnings|Net proceeds|Deposit|Total after fees|结算金额",
    "outside": """Cost|Unit Cost|COGS|Profit|Gross margin|Amount due|Balance|Outstanding Balance
        Cash tendered|Change|Budget|Sales target|Forecast|Customer lifetime value|Annual income
        Average price|Cumulative sales|Sales last year|Sales to date|Stock value|Converted Amount
        Converted Amount Refunded|Einkaufspreis|Coût|Себестоимость|Giá vốn|成本价|利润|原価""",
    None: """Rate|Total products|Total items|Total Qty|Qty total|Sales Rep|Sales Channel|Sale Date
        SalesOrderID|Discount code|Discount Band|Discount type|Type of discount
        Tax ID|Shipping address|Shipping days|Shipping Method|Days for shipping (real)|Ship Mode
        Shipping Zip|Ship To|Payment Method|payment_installments|QUANTITYORDERED|Unit Sales|Paid at
        Sales volume|Net weight|Return reason|is_returned|has_discount|PromotionKey|Price range
        Exchange rate|Number of sales|Units Sold|DiscountQuantity|Versandart|Código de descuento
        Fecha de venta|Đánh giá|Mã giảm giá|销量|销售数量|退款时间|评价|订单ID|Taxi
        Option1 Value|""",
}


@pytest.mark.parametrize("nature", NATURES)
def test_a_name_tells_what_money_it_holds(nature):
    assert misjudged(nature_of, NATURES[nature], nature) == {}


@pytest.mark.parametrize(
    ("key", "names", "others"),
    [
        ("rate", "Discount %|disc_pct|Tax rate|Steuersatz|折扣率", "Discount|Umsatz"),
        ("amount", "TaxAmt|Discount value|Total discount|优惠金额", "Discount"),
        ("each", "PRICEEACH|Discount per unit|Unit price|单价", "Price"),
        ("before_discount", "Gross Sales|Sub-total|Pre-discount total|折前金额", "Net Sales"),
        ("after_discount", "Net Price|Total after discount|Final amount|实付", "Net|Gross Price"),
        ("received", "Amount paid|Total Collected|买家实际支付金额", "Unpaid|应付金额"),
        ("takings", "SALES|Umsatz|Ventas|销售额", "Total|Sale price|销售单价"),
        ("whole", "Total|TOTALAMOUNT|Gross|Bill|合计", "Subtotal|Sub Total|Sous-total|SUBTOTAL"),
        ("with_tax", "Total incl. VAT|After tax|Prix TTC|含税金额", "不含税金额|Total w/o tax"),
        ("without_tax", "Pre-tax|Total excl.|Prix HT|Netto|不含税金额", "含税金额|Total"),
        ("of_stock", "Reorder level|Inventory Value|库存金额", "StockCode"),
        ("of_a_quote", "Adj Close", "Closed"),
        ("creation", "created_at|Date posted", "Order date"),
        ("pack_units", "Units|PCS", "Quantity"),
    ],
)
def test_a_name_is_qualified(key, names, others):
    assert [name for name in each(names) if not says(name, words(key))] == []
    assert [name for name in each(others) if says(name, words(key))] == []


ROLES = {
    "status": """Status|Current Status|Order State|Payment Status|state|ORDERSTATUS|Estado del pago
        Customer order status|Status Pesanan|Bestellstatus|訂單狀態|สถานะการสั่งซื้อ
        Статус заказа""",
    "delivery_status": """Shipping Status|Courier Status|Fulfillment Status|fulfilment_state
        物流状态
        Estado del envío|Lieferstatus""",
    "refund_status": "Refund status|Return Status|退款状态|Status Pembatalan/ Pengembalian",
    "cancelled_flag": """Cancelled at|Void?|is_canceled|Voided|Cancelled Time|Cancellation status
        Fecha y hora de cancelación|是否取消""",
    "refunded_flag": "Refunded|Returned|is_returned|Return flag|是否退款",
    "no_sale_flag": "test|is_test|Test order",
    "line_type": "price-type|amount-description",
    "row_type": "Type|Transaction type|Receipt type|Event type|Document type|交易类型",
    None: """Marital Status|Customer status|Subscription Status|Membership status|Account status
        Payout status|Stock status|Loyalty status|ship-state|Billing State|customer_state
        Estado civil
        Shipping State|Status date|Cancel Reason|Cancel date|Product type|Payment type|Test score
        Refunded Amount|Return date|""",
}


@pytest.mark.parametrize("role", ROLES)
def test_a_name_tells_what_status_it_holds(role):
    assert misjudged(status_role, ROLES[role], role) == {}


FATES = {
    ("status", "not_sold"): """wc-cancelled|Đã hủy|Batal|Отменён|İptal Edildi|취소완료|交易关闭
        Not paid - cancelled|Cancelled - refund pending|Cancelled, partially refunded|Unpaid
        Not paid
        Cancelled (no refund)|Cancelled - Refund|Return/Cancelled|Awaiting payment|Pending payment
        等待买家付款|draft|Quote|SUSPECTED_FRAUD|Pendiente de pago|Nicht bezahlt|Не оплачен|入金待ち
        Payment not received|Cancelled pending refund|Belum Bayar|Payment failed
        En attente de paiement""",
    (
        "status",
        "refunded",
    ): """Shipped - Returned to Seller|Remboursée|返金済み|Reversed|Refund|Return
        Refund completed|Refund, no return|退款成功|Возврат|Đã hoàn tiền|환불완료|İade Edildi""",
    ("status", "sold"): """Paid|Completed|Shipped|Delivered|Pending|processing|active|Closed|Selesai
        Shipped - Returning to Seller|cancel requested|not refunded|partially_refunded
        Refund pending
        Refund failed|Failed refund|Return cancelled|IN_CANCEL|취소요청|Nicht storniert|部分退款成功
        Canceled_Reversal|Refund not completed
        Not_Canceled|Pending cancellation|Refunded (partial)|Refund request cancelled|Partially paid
        Solicitud de reembolso|Remboursement en attente|Reembolsado parcialmente|退款中|未取消
        交易成功
        买家已付款，等待卖家发货|Частичный возврат|キャンセル待ち|Not yet refunded|İade Talebi""",
    ("status", None): "TX|CA|IN|CO|Disputed|Not completed|Non-refundable|1|-|",
    ("delivery_status", "not_sold"): "Cancelled|Shipping canceled",
    ("delivery_status", "refunded"): "Returned|Returned to sender",
    ("delivery_status", "sold"): "Delivered|unfulfilled|Pending|Return requested",
    ("delivery_status", None): "Failed|Delivery rejected|Lost",
    ("refund_status", "refunded"): """Refunded|Completed|Approved|Processed|success|Yes|Returned
        Request approved|Refund|退款成功""",
    ("refund_status", "sold"): """Rejected|Failed|Pending|None|No|Not Returned|Cancelled|Requested
        Partial|Not approved|No refund|没有申请退款|退款关闭""",
    ("refund_status", None): "Other|",
    ("cancelled_flag", "not_sold"): """Yes|TRUE|1|1.0|x|2024-01-05 10:00:00 +0100|5/1/24|5 Jan 2024
        Jan 5, 2024|1704448800|45296.5|Cancelled|是|2024年1月5日""",
    ("cancelled_flag", "sold"): "No|false|0|0.0|0000-00-00 00:00:00|Not cancelled|Rejected|否",
    ("cancelled_flag", None): "N/A|-|",
    ("refunded_flag", "refunded"): "yes|1|Returned|2024-01-05",
    ("refunded_flag", "sold"): "no|0|not refunded|Partially refunded",
    ("refunded_flag", None): "12.50|1,234.50|45000",
    ("no_sale_flag", "not_sold"): "true|1|test",
    ("no_sale_flag", "sold"): "false|0",
    ("line_type", "not_sold"): "Shipping|Tax|Commission",
    ("line_type", "sold"): "Principal",
    ("entry_type", "sold"): "Website Payment|Credit card|Debit card|charge",
    ("entry_type", "not_sold"): "General Withdrawal|General Credit Card Deposit|Payment Refund",
    ("row_type", "returned"): "Refund|RETURN|Credit note|Gutschrift|Devolución|退货|返品",
    ("row_type", "not_sold"): "Payout|Withdrawal|Void|Cancelled|Expense",
    ("row_type", "sold"): "Sale|Order|charge|Invoice|Venta",
    ("row_type", None): "Transfer|Cash|Credit card|Payment|Return ticket|Draft",
    ("offer_status", "not_sold"): "draft|Archived|Entwurf|草稿",
    ("offer_status", "sold"): "active|Published",
    ("offer_status", None): "Sold out|Cancelled",
}


@pytest.mark.parametrize(("role", "fate"), FATES)
def test_a_value_has_its_fate(role, fate):
    assert misjudged(lambda text: fate_of(text, role), FATES[role, fate], fate) == {}


@pytest.mark.parametrize(
    ("fate", "entries"),
    [
        ("refunded", "Payment Refund|Chargeback|Return"),
        ("not_sold", "Express Checkout Payment|Debit card|Anything else|Fee Refund"),
    ],
)
def test_a_negative_entry_is_a_refund_or_no_sale(fate, entries):
    assert misjudged(lambda text: fate_of(text, "entry_type", True), entries, fate) == {}
