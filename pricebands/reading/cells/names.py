"""What shops call their columns, by role. To know another name, add it here.

A pattern matches a whole name in lower case, with its words apart: `UnitPrice (€)` is `unit price`.
A role's patterns come best first.
"""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, TypeAlias

from pricebands.reading.cells.currencies import spellings

Named: TypeAlias = Literal[
    "price", "qty", "sold", "profit", "date", "sale_date", "saved_at", "period", "order", "product",
    "listing_id", "title", "brand", "category", "currency", "status", "cancelled_at", "price_type",
]  # fmt: skip


@dataclass(frozen=True)
class Names:
    """These are the names that shops give to one kind of column."""

    ranks: tuple[str, ...]
    # A name with one of these words anywhere in it never has the role.
    never: str = "(?!)"

    def rank(self, name: str) -> int | None:
        """A name's rank is that of the first pattern that it matches, or None."""
        words = " ".join(words_of(name))
        if re.search(self.never, words):
            return None
        matches = (at for at, pattern in enumerate(self.ranks) if re.fullmatch(pattern, words))
        return next(matches, None)


def words_of(name: str) -> list[str]:
    """A name is split into words, without Latin accents or currencies such as `$` and `USD`."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200]))
    text = re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text))
    text = unicodedata.normalize("NFC", text).replace("%", " percent ").replace("#", " no ")
    words = re.findall(r"(?:[^\W_]|[\u0900-\u0e4e])+", text.casefold())
    return [word for word in words if not is_currency(word)] or words


def is_surely_a_date(name: str) -> bool:
    """The name leaves no doubt that its column holds dates, however they are written."""
    return bool(_SURELY_A_DATE.fullmatch(" ".join(words_of(name))))


def is_currency(word: str) -> bool:
    """Short Latin words such as `kr` are too often something else."""
    return word in spellings() and (len(word) > 2 or not word.isascii())


def any_of(words: str) -> str:
    """It matches whole words, except in scripts that put no spaces between them."""
    spaced = [word.replace("_", " ?") for word in words.split() if word[0] < "\u0e00"]
    unspaced = [word for word in words.split() if word[0] >= "\u0e00"]
    return "(?:" + "|".join([rf"\b(?:{'|'.join(spaced)})\b", *unspaced]) + ")"


def _made_of(main: str, others: str) -> str:
    """It matches one of the `main` words, with any of the `others` around it."""
    head, rest = (f"(?:{'|'.join(words.split()).replace('_', ' ?')})" for words in (main, others))
    return rf"(?:{rest} ?){{0,4}}{head}(?: ?{rest}){{0,4}}"


_PRICE = """prices? preise? prix precios? precos? prezz[oi] prijs pris hinta cena pret ar fiyati?
harga gia цена ціна τιμη τιμή سعر السعر قیمت מחיר ราคา कीमत 价格 價格 価格 售价 售價 值段 値段 가격
판매가 价钱 现价 pvp verkaufspreis verkoopprijs"""
_SOLD_AT = """sales? selling sell sold final current actual offer deal
discount(?:ed)? (?:after|post)_discount
special paid net gross variant product item line_?item goods sku ticket asking house car
buy_box start in de di do da vente venta venda vendita ttc ht netto brutto jual satis ban
(?:in|ex)cl?_(?:tax|vat) value amount товара продажи 商品 产品 销售
成交 销 販売 通常購入 税込 상품 판매"""
_UNIT_PRICE = """unit_?prices? price_?(?:per_?)?(?:unit|item|piece) price_?each each_price
unit_(?:sales?|selling|retail|net|gross)_price unit_amount line_?item_price
einzelpreis stuckpreis preis_pro_stuck prix_unitaire precio_(?:unitario|unidad|por_unidad)
preco_unitario valor_unitario prezzo_unitario stukprijs eenheidsprijs enhetspris cena_jednostkowa
birim_fiyati? harga_satuan đon_gia цена_за_(?:единицу|ед|шт|штуку) 单价 單價 単価 단가"""
_TOTAL = """amount amt totals? sub_?total sales revenue fare close betrag summe umsatz gesamt
gesamtbetrag gesamtpreis montant importe monto ventas valor importo totale totaal bedrag belopp
kwota wartosc tutar сумма стоимость выручка 金额 金額 总额 总价 總價 销售额 売上 금액 order_value
sales?_value payment_value"""
_OF_A_SALE = """line item items order sales? net gross grand total transaction purchase payment paid
invoice bill due prices? converted charged? in de du da venta venda ttc ht netto brutto заказа
продажи общая 总 订单 商品 买家 实际 支付 实付 应付 付款 交易 成交 合計 購入 注文 결제 주문"""
_NEVER_A_PRICE = """id ids no nr code key index count qty quantity cost costs cogs buying wholesale
purchase_price supplier manufacturing compare msrp rrp mrp uvp original old was previous before
pre_discount strike\\w* tax_(?:price|amount) total_tax shipping freight delivery postage fee fees refund\\w*
discount_(?:amount|value) total_discounts? margin profit percent pct ratio rate change diff\\w*
range band tier level category class rank rating score min max avg average mean median log
scaled currency date time type label drop saving\\w* off einkauf\\w* ek achat compra costo coste
custo anterior antes barre закупочная закупки старая скидк\\w* 原价 成本 进价 折扣 运费 退款 优惠
原価 仕入 表示 定価 送料 二重 番号 정가 원가"""
_ID = "id no nr num number code ref reference n nummer numero de du del do"
_AT = "date datetime time timestamp at on dt ts utc local ymd"
_DATE = (
    "date datetime timestamp datum fecha data tarih tanggal дата 日期 时间 時間 日付 日時 날짜 일자"
)

# Under such a name even a bare number is a date. Under Paid, Sold or Sales to date it is not.
_SURELY_A_DATE = re.compile(
    rf"(?!.*{any_of('to_date id no key code count')})"
    rf"(?:.*{any_of(_DATE)}|(?!data ){any_of(_DATE)}.*|.*(?:datum|\w (?:at|on|time|ts|dt))"
    r"|created|day|week|month)(?: (?:utc|local|ms|unix|epoch))*"
)

CURRENCY_WORDS = """currency ccy wahrung waehrung devise moneda divisa moeda valuta waluta валюта
币种 货币 通貨 통화"""

UNIT_PRICE, PRICE, OTHER_PRICE, TOTAL = range(4)
NAMES: dict[Named, Names] = {
    "price": Names(
        (
            _made_of(_UNIT_PRICE, _SOLD_AT),
            _made_of(_PRICE, _SOLD_AT),
            rf"(?!.*{any_of('total totals line_price extended')}).*{any_of(_PRICE)}.*",
            _made_of(f"{_TOTAL} (?:line|extended)_price", _OF_A_SALE),
        ),
        never=any_of(_NEVER_A_PRICE),
    ),
    "qty": Names(
        (
            _made_of(
                """quantity qty units menge anzahl quantite qte cantidad unidades quantidade
                quantita aantal antal ilosc adet miktar количество кол_во 数量 數量 個数 수량""",
                """order(?:ed)? sold sales? purchased? line_?item item
                product net продаж 购买 销售 商品""",
            ),
        )
    ),
    "date": Names(
        (
            _made_of(
                """(?:order|sales?|invoice|purchase|transaction|trade)_(?:date|time|timestamp)
                created bestelldatum date_de_commande fecha_(?:de_)?(?:pedido|venta)
                дата_(?:заказа|продажи) 订单创建时间 下单时间 订单日期 注文日時? 주문일자?""",
                f"{_AT} order",
            ),
            _made_of(f"{_DATE} day week month sold paid ordered", _AT),
            rf".*{any_of(_DATE)}.*",
        ),
        never=any_of(
            """ship\\w* deliver\\w* due birth\\w* dob updated? modified
            expir\\w* end start release\\w*
            publish\\w* cancel\\w* refund\\w* return\\w* join\\w* signup
            scrap\\w* crawl\\w* 出版 发货
            期間 発売"""
        ),
    ),
    "sold": Names(
        (
            _made_of(
                "sold sales?_count sales?_volume 销量 购买人数 付款人数", "units items total no of"
            ),
        )
    ),
    "profit": Names((_made_of("profit gewinn 利润", "gross net line order total"),)),
    "sale_date": Names(
        (
            _made_of(
                """(?:order|sales?|invoice|purchase|transaction)_(?:date|time|timestamp)
                bestelldatum date_de_commande
                fecha_(?:de_)?(?:pedido|venta) дата_(?:заказа|продажи) 订单创建时间
                下单时间 订单日期 注文日時? 주문일자?""",
                f"{_AT} order",
            ),
        )
    ),
    "saved_at": Names(
        (_made_of("updated? visited scraped? crawl(?:ed)? snapshot seen", f"{_AT} last"),)
    ),
    "listing_id": Names((_made_of("id", "product item listing goods"),)),
    "title": Names(
        (
            _made_of("name title description 标题", "product item line_?item 商品"),
            "article|product|item",
        )
    ),
    "status": Names((_made_of("status 订单状态", "order financial payment item"),)),
    "cancelled_at": Names((_made_of("cancell?ed", f"{_AT} is"),)),
    "price_type": Names(("price ?type",)),
    "order": Names(
        (
            _made_of(
                """order invoice receipt ticket_(?:number|no|id) transaction_(?:number|no|id)
                bestell(?:ung)? commande pedido номер_заказа 订单编?号 注文番号 주문번호""",
                f"{_ID} amazon",
            ),
        )
    ),
    "product": Names(
        (
            _made_of(
                """(?:product|item|stock|article)_(?:id|code|no|number) asin artikelnummer
                артикул 商品编[号码] 商品管理番号""",
                "line_?item",
            ),
            _made_of(
                """product item article artikel produkt produit producto produto prodotto line_?item
                标题 handle товара? 商品名称? 商品标题 产品名称 书名 상품명""",
                "name title nombre nom nome de del du do название наименование url",
            ),
            _made_of("sku", "variant line_?item product item id code"),
            "title|app|model|description|наименование",
        )
    ),
    "brand": Names(
        (
            _made_of(
                """brand vendor manufacturer make maker marke hersteller marque marca merk marka
                бренд производитель 品牌 ブランド メーカー 브랜드""",
                "name product item",
            ),
            "seller|shop|shop name|store name|publisher|店铺|店铺名称|出版社",
        )
    ),
    "category": Names(
        (
            _made_of(
                """category categories product_(?:line|type|group) item_type department kategorie
                warengruppe categorie categoria kategoria kategori категория 类别 类目 分类 品类
                カテゴリー? 카테고리""",
                "name product item main primary producto produto de товара 商品",
            ),
            "sub ?category|collection|genres?|type",
        )
    ),
    "currency": Names(
        (rf".*{any_of(CURRENCY_WORDS)}.*",),
        never=any_of("rate kurs taux"),
    ),
    "period": Names(
        (
            _made_of(
                """year quarter month week day period jahr monat woche annee mois ano mes год месяц
                年份? 月份?""",
                "order sales? fiscal invoice iso number no name of id",
            ),
        )
    ),
}
