"""Shops name their columns of money with these words. To know another, add it here.

Each word is a pattern in lower case and without Latin accents. `_` stands for a space or none.
"""

PRICE = """prices? preise? prix precios? precos? prezz[oi] prijs pris hinta cena pret ar fiyati?
harga gia цена ціна τιμη τιμή سعر السعر قیمت מחיר ราคา कीमत 价格 價格 価格 售价 售價 值段 値段 가격
판매가 价钱 现价 京东价 成交价 pvp verkaufspreis verkoopprijs"""
# These stand beside a price that is asked or paid.
SOLD_AT = """sales? selling sell sold final current actual offer deal discount(?:ed)?
(?:after|post)_discount special paid net gross variant product item line_?item goods sku ticket
asking house car buy_box start in de del di do da vente venta venda vendita producto produto
produit ttc ht netto brutto jual satis ban setelah_diskon uu_đai acordado (?:in|ex)cl?_(?:tax|vat)
value amount товара продажи ขาย 商品 产品 销售 成交 销 販売 通常購入 税込 상품 판매"""
UNIT_PRICE = """unit_?prices? price_?(?:per_?)?(?:unit|item|piece) price_?each each_price
unit_(?:sales?|selling|retail|net|gross)_price unit_amount line_?item_price
einzelpreis stuckpreis preis_pro_stuck prix_unitaire precio_(?:unitario|unidad|por_unidad)
preco_unitario valor_unitario prezzo_unitario stukprijs eenheidsprijs enhetspris cena_jednostkowa
birim_fiyati? harga_satuan đon_gia цена_за_(?:единицу|ед|шт|штуку) 单价 單價 単価 단가"""
TOTAL = """amounts? amt totals? sub_?total sales revenue fare close gross net after_discount
sold_for betrag summe umsatz gesamt gesamtbetrag gesamtpreis montant sous_total importe monto
ventas valor importo totale totaal bedrag belopp kwota wartosc tutar thanh_tien сумма стоимость
выручка 金额 金額 总额 总价 總價 销售额 売上 금액 order_value sales?_value payment_value
(?:line|extended)_price"""
# These stand beside a total.
OF_A_SALE = """line item items sku product order sales? net gross grand total transaction purchase
payment paid spent collected invoice bill due prices? converted charged? after_discount in de du da
venta venda ttc ht netto brutto заказа продажи общая 总 订单 商品 买家 实际 支付 实付 应付 付款 交易
成交 合計 購入 注文 결제 주문"""

# Of two columns with such names, these words tell which is nearer to what the goods were sold for.
PAID = """paid final deal discounted (?:after|post)_discount setelah_diskon uu_đai acordado 实付
实际 成交"""
ON_SALE = "sales? selling sell sold offer special current vente venta venda vendita jual 销售 販売"
LISTED = "list listing listed regular retail initial full standard normal base catalog\\w* awal goc"
OF_A_LINE = "line line_?item item sku product extended 商品"
OF_AN_ORDER = "order grand invoice bill cart basket заказа 订单 注文 주문"
NET_SALES = "net_(?:sales|revenue) after_discount"
SUBTOTAL = "sub_?total sous_total"
NET = "net netto neto liquido ht"
GROSS = "gross brutto bruto brut ttc"
FEE = "fees? gebuhr\\w* frais commission comision tarifa tariffa 手续费 手数料"
# Beside a column of fees, one of these marks the statement of a payment account.
BALANCE = f"{NET} balance payout settlement selling_fees guthaben solde saldo"

# A column with one of these in its name holds no money.
NO_MONEY = """id ids no nr code key index count qty quantity percent pct ratio rank rating score
date time type label category class 番号 编号"""
# Nor does one with these, unless its name also says price.
OTHER_NUMBERS = """number num sku upc ean isbn gtin barcode zip zipcode postal postcode phone age
year weight height width length depth size area stock inventory views reviews votes stars likes
clicks visits lat latitude lng lon longitude mileage duration population temperature 数量 库存"""
# A column with one of these may hold money, but never the price.
OTHER_MONEY = """cost costs cogs buying wholesale purchase_price supplier manufacturing compare msrp
rrp mrp uvp original old was previous before pre_discount strike\\w* tax_(?:price|amount) total_tax
shipping freight delivery postage fee fees refund\\w* discount_(?:amount|value) total_discounts?
margin profit rate change diff\\w* range band tier level min max avg average mean median log scaled
currency drop saving\\w* off einkauf\\w* ek achat compra costo coste custo anterior antes barre
закупочная закупки старая скидк\\w* 原价 成本 进价 折扣 运费 退款 优惠 原価 仕入 表示 定価 送料 二重
정가 원가"""
# Nor is a column with one of these, unless its name also says price.
EXTRAS = "tax taxes vat discounts? tips? balance commission salary budget"
