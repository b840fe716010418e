"""Synthetic shops whose revenue is known, each exported in a dialect of its own.

Revenue is what customers paid for goods: after discounts and refunds, without cancelled or unpaid
orders, and without tax, shipping or fees. It is worked out from the shop's orders, and not from the
export. Every export holds enough for a careful reader to reach the same figure.

Money is in whole cents until it is written.
"""

import csv
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from random import Random

LANGUAGES = "English", "German", "French", "Spanish", "Portuguese", "Chinese"

# Each entry has the languages above, parted by ";". A language's synonyms are parted by "|".
# A bare "discount" does not say whether it is an amount or a percentage.
HEADERS = {
    "order": "Order ID|Order number|Order|Invoice No; Bestellnummer|Auftragsnummer;"
    "Numéro de commande|Commande; Número de pedido|Pedido; Número do pedido|Pedido;"
    "订单编号|订单号",
    "date": "Order date|Date; Bestelldatum|Datum; Date de commande|Date; Fecha de pedido|Fecha;"
    "Data do pedido|Data; 下单日期|日期",
    "product": "Product|Product name|Item; Artikel|Produkt; Produit|Article; Producto|Artículo;"
    "Produto; 商品名称|商品",
    "customer": "Customer ID; Kundennummer; Numéro client; ID cliente; ID do cliente; 客户编号",
    "quantity": "Quantity|Qty|Quantity ordered; Menge|Anzahl; Quantité|Qté; Cantidad|Unidades;"
    "Quantidade|Qtd; 数量|购买数量",
    "price": "Unit price|Price; Einzelpreis|Stückpreis; Prix unitaire; Precio unitario|Precio;"
    "Preço unitário|Valor unitário; 单价|商品单价",
    "price paid": "Discounted unit price|Net unit price; Einzelpreis nach Rabatt;"
    "Prix unitaire remisé; Precio unitario con descuento; Preço unitário com desconto; 折后单价",
    "gross": "Gross sales|Gross amount|Amount before discount; Betrag vor Rabatt;"
    "Montant avant remise; Importe bruto; Valor bruto; 折前金额",
    "discount": "Discount; Rabatt; Remise; Descuento; Desconto; 折扣",
    "discount amount": "Discount amount|Line discount; Rabattbetrag; Montant de la remise;"
    "Importe del descuento; Valor do desconto; 优惠金额|折扣金额",
    "discount fraction": "Discount rate|Discount; Rabattsatz|Rabatt; Taux de remise|Remise;"
    "Tasa de descuento|Descuento; Taxa de desconto|Desconto; 优惠比例",
    "discount percent": "Discount %|Discount (%)|Discount percent|Discount pct;"
    "Rabatt %|Rabatt in Prozent; Remise %|Remise (%); Descuento %|Porcentaje de descuento;"
    "Desconto %|Percentual de desconto; 优惠比例(%)",
    "line total": "Line total|Line amount; Positionsbetrag|Positionssumme; Total ligne;"
    "Total línea; Total do item; 商品金额|小计",
    "sales": "Sales|Net sales|Amount|Total|Revenue|Net amount; Umsatz|Betrag|Gesamtpreis;"
    "Montant|Chiffre d'affaires; Importe|Ventas; Valor total|Valor líquido; 销售额|金额",
    "line tax": "Tax|Tax amount|VAT; MwSt|Steuer; TVA|Montant TVA; IVA|Impuesto; Imposto; 税额",
    "total with tax": "Total incl tax|Total with tax; Betrag inkl MwSt|Bruttobetrag; Total TTC;"
    "Total con IVA; Total com imposto; 价税合计|含税金额",
    "cost": "Unit cost|Cost; Einkaufspreis|Stückkosten; Coût unitaire; Costo unitario;"
    "Custo unitário; 成本价",
    "profit": "Profit|Gross profit; Gewinn; Marge|Bénéfice; Beneficio|Ganancia; Lucro; 利润|毛利",
    "commission": "Commission|Marketplace fee; Provision; Commission; Comisión; Comissão; 平台佣金",
    "payout": "Payout|Net payout; Auszahlung; Versement; Liquidación; Repasse; 结算金额",
    "line refund": "Refunded amount|Refund|Refund amount; Erstattungsbetrag|Erstattung;"
    "Montant remboursé; Importe reembolsado|Reembolso; Valor reembolsado; 退款金额",
    "returned units": "Returned quantity|Qty returned|Units returned; Retourenmenge;"
    "Quantité retournée; Cantidad devuelta; Quantidade devolvida; 退货数量",
    "subtotal": "Order subtotal|Subtotal; Zwischensumme; Sous-total commande; Subtotal del pedido;"
    "Subtotal do pedido; 订单商品总价",
    "order discount": "Order discount|Order discount amount; Bestellrabatt|Auftragsrabatt;"
    "Remise commande; Descuento del pedido; Desconto do pedido; 订单优惠金额",
    "order tax": "Order tax|Taxes; MwSt Bestellung; TVA commande; IVA del pedido;"
    "Imposto do pedido; 订单税额",
    "shipping": "Shipping|Shipping charge|Delivery fee; Versandkosten|Versand;"
    "Frais de port|Frais de livraison; Gastos de envío|Envío; Frete; 运费|邮费",
    "order total": "Order total|Grand total|Order amount; Bestellsumme|Bestellwert; Total commande;"
    "Total del pedido; Total do pedido; 订单总金额|订单金额",
    "order refund": "Order refund amount|Order refunded amount; Erstattung Bestellung;"
    "Remboursement commande; Reembolso del pedido; Reembolso do pedido; 订单退款金额",
    "status": "Status|Order status; Status|Bestellstatus; Statut|Statut de la commande;"
    "Estado|Estado del pedido; Status|Situação; 订单状态",
    "cancelled flag": "Cancelled|Is cancelled|Void; Storniert; Annulée; Cancelado; Cancelado;"
    "是否取消",
    "refunded flag": "Refunded|Is refunded|Returned; Erstattet; Remboursée; Reembolsado;"
    "Reembolsado; 是否退款",
}
WORDS = {
    "paid": "Paid|Completed|Delivered; Bezahlt|Abgeschlossen; Payée|Livrée; Pagado|Entregado;"
    "Pago|Entregue; 交易成功|已完成",
    "cancelled": "Cancelled|Canceled|Voided; Storniert; Annulée; Cancelado|Anulado; Cancelado;"
    "已取消|交易关闭",
    "unpaid": "Unpaid|Payment failed; Unbezahlt; Impayée; No pagado; Não pago; 待付款|未付款",
    "refunded": "Refunded|Returned; Erstattet; Remboursée; Reembolsado|Devuelto;"
    "Reembolsado|Devolvido; 已退款|退款成功",
    "partly refunded": "Partially refunded; Teilweise erstattet; Partiellement remboursée;"
    "Parcialmente reembolsado; Parcialmente reembolsado; 部分退款",
    "no/yes": "No/Yes|false/true|0/1|N/Y; Nein/Ja|0/1; Non/Oui|0/1; No/Sí|0/1; Não/Sim|0/1; 否/是",
    "products": "Mug|Lamp|Rug|Vase|Chair; Tasse|Lampe|Teppich|Vase|Stuhl;"
    "Tasse|Lampe|Tapis|Vase|Chaise; Taza|Lámpara|Alfombra|Jarrón|Silla;"
    "Caneca|Abajur|Tapete|Vaso|Cadeira; 杯子|台灯|地毯|花瓶|椅子",
}
MODELS = "Oslo", "Lima", "Kyoto", "Porto", "Cairo", "Milan"
NEGATIVE_ROWS = "negative quantity", "negative total", "negative quantity and total", "reversal"
REFUND_COLUMNS = "line refund", "returned units", "order refund"
FIRST_DAY = date(2026, 3, 9)
# This order is always refunded whole, so that the export shows what a refund includes.
REFUNDED_WHOLE = 3


@dataclass(frozen=True)
class Dialect:
    """What happens in a shop, and how its export shows it. An empty text means none."""

    language: str
    spelling: str
    rows: int
    row_is: str
    discounts: str
    discounts_start_late: bool
    order_discounts: bool
    tax_on: str
    tax_percent: int
    shipping: bool
    cancellations: str
    refunds: str
    refunds_include_tax: bool
    order_amounts_on: str
    deduction_sign: int
    zero_is_blank: bool
    decimal_comma: bool
    row_order: str
    files: str

    def __str__(self):
        late = " that start late" if self.discounts_start_late else ""
        with_tax = " with tax" if self.refunds_include_tax else ""
        traits = [
            f"{self.language} in {self.spelling}",
            f"a row for each {self.row_is}, {self.row_order}",
            self.files,
            self.discounts and f"discounts{late} as {self.discounts}",
            self.order_discounts and "order discounts",
            self.tax_on and f"tax on each {self.tax_on}",
            self.shipping and "shipping",
            self.cancellations and f"cancellations by {self.cancellations}",
            self.refunds and f"refunds as {self.refunds}{with_tax}",
            self.order_amounts_on and f"order amounts on {self.order_amounts_on}",
            self.deduction_sign < 0 and "negative deductions",
            self.decimal_comma and "decimal commas",
        ]
        return "; ".join(filter(None, traits))


@dataclass(frozen=True)
class Product:
    name: str
    price: int
    cost: int


@dataclass
class Line:
    """A line of an order. That of a return has a negative quantity."""

    product: Product
    quantity: int
    percent_off: int
    rounds_each_unit: bool
    returned: int = 0

    @property
    def price_paid(self):
        return percent_of(self.product.price, 100 - self.percent_off)

    @property
    def gross(self):
        return self.product.price * self.quantity

    @property
    def net(self):
        if self.rounds_each_unit:
            return self.price_paid * self.quantity
        return percent_of(self.gross, 100 - self.percent_off)

    @property
    def refund(self):
        return round(self.net * self.returned / self.quantity)


@dataclass
class Order:
    number: int
    day: date
    customer: int
    lines: list[Line]
    discount: int = 0
    shipping: int = 0
    status: str = "paid"
    percent_refunded: int = 0

    @property
    def subtotal(self):
        return sum(line.net for line in self.lines)

    @property
    def revenue(self):
        if self.status in ("cancelled", "unpaid", "refunded"):
            return 0
        kept = sum(line.net - line.refund for line in self.lines)
        return percent_of(kept - self.discount, 100 - self.percent_refunded)


@dataclass(frozen=True)
class Export:
    """A shop's files, its true revenue, and how far rounding to cents may move that."""

    header: list[str]
    files: list[list[list[str]]]
    delimiter: str
    truth: float
    tolerance: float
    description: str

    def write(self, folder):
        """Writes the files, and gives the path to read: the only file, or else the folder."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for number, rows in enumerate(self.files, 1):
            path = folder / f"sales-{number}.csv"
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter=self.delimiter).writerows([self.header, *rows])
        return folder if len(self.files) > 1 else path

    def shuffled(self, seed):
        """The same export, with its columns and each file's rows in another order."""
        random = Random(seed)
        places = in_any_order(random, range(len(self.header)))
        files = [
            [[row[place] for place in places] for row in in_any_order(random, rows)]
            for rows in self.files
        ]
        return replace(self, header=[self.header[place] for place in places], files=files)


def export(seed, folder):
    """Writes a seed's export into an empty folder, and gives (path, truth, description)."""
    made = generate(seed)
    return made.write(folder), made.truth, made.description


def generate(seed):
    """The export that a seed stands for."""
    random = Random(seed)
    dialect = choose_dialect(random)
    orders = make_orders(random, dialect)
    columns = choose_columns(random, dialect)
    header = name_columns(random, dialect, columns)
    words = {key: random.choice(synonyms(entry, dialect)) for key, entry in WORDS.items()}
    rows = [row for order in orders for row in rows_of(order, dialect, words)]
    if dialect.row_order == "newest first":
        rows.reverse()
    elif dialect.row_order == "by product":
        rows.sort(key=lambda row: row["product"])
    elif dialect.row_order == "shuffled":
        random.shuffle(rows)
    rounded_rows = sum(
        bool(line.percent_off or line.returned or order.percent_refunded)
        for order in orders
        for line in order.lines
    )
    return Export(
        header=header,
        files=[
            [[row[column] for column in columns] for row in part]
            for part in split_into_files(random, dialect, rows)
        ],
        delimiter=";" if dialect.decimal_comma else ",",
        truth=sum(order.revenue for order in orders) / 100,
        tolerance=(rounded_rows + 0.5) / 100,
        description=f"seed {seed}, {len(rows)} rows: {dialect}. Header: {', '.join(header)}",
    )


def choose_dialect(random):
    """A random dialect, among those whose traits can be told apart in one export."""
    language = random.choice(["English"] * 4 + list(LANGUAGES))
    row_is = "order" if chance(random, 12) else "line"
    is_long = chance(random, 4)
    only_totals = chance(random, 5)
    if row_is == "order":
        discounts = ""
        refunds = random.choice(["", "status", "flag", "order refund"])
        tax_on = random.choice(["", "order"])
        has_order_amounts = True
    elif only_totals:
        discounts = tax_on = ""
        refunds = random.choice(["", "status", "flag"])
        has_order_amounts = True
    else:
        ways = ["amount", "fraction", "percent", "a lower total", "a lower price"]
        discounts = random.choice(ways if is_long else ["", "", *ways[:3], *ways])
        refunds = random.choice(["", "", "", "status", "flag", *REFUND_COLUMNS, *NEGATIVE_ROWS])
        has_order_amounts = refunds == "order refund" or (
            refunds not in NEGATIVE_ROWS and chance(random, 40)
        )
        tax_on = random.choice(["", "order" if has_order_amounts else "line"])
    if row_is == "line" and has_order_amounts:
        order_amounts_on = random.choice(["the first line", "each line"])
    else:
        order_amounts_on = ""
    starts_late = bool(discounts) and (is_long or chance(random, 15))
    row_orders = ["oldest first", "newest first", "shuffled", "by product"]
    files = ["one file"] * 12 + ["daily files", "daily files, one empty", "overlapping files"]
    spellings = ["plain words", "Title Case", "snake_case", "CamelCase", "UPPER_CASE"]
    return Dialect(
        language=language,
        spelling="plain words" if language == "Chinese" else random.choice(spellings),
        rows=random.randint(1400, 1700) if is_long else round(20 * 15 ** random.random()),
        row_is=row_is,
        discounts=discounts,
        discounts_start_late=starts_late,
        order_discounts=has_order_amounts and not only_totals and chance(random, 50),
        tax_on=tax_on,
        tax_percent=random.choice([7, 8, 10, 19, 21]) if tax_on else 0,
        shipping=has_order_amounts and not only_totals and chance(random, 60),
        cancellations=random.choice(["", "", "status", "status", "flag"]),
        refunds=refunds,
        refunds_include_tax=refunds == "line refund" and tax_on == "line" and chance(random, 50),
        order_amounts_on=order_amounts_on,
        deduction_sign=-1 if chance(random, 25) else 1,
        zero_is_blank=chance(random, 20),
        decimal_comma=language not in ("English", "Chinese") and chance(random, 65),
        row_order="oldest first" if starts_late else random.choice(row_orders),
        files="one file" if is_long else random.choice(files),
    )


def make_orders(random, dialect):
    """The shop's orders by date, each followed by any negative rows that take it back."""
    products = make_products(random, dialect)
    days = random.randint(10, 90) if dialect.files == "one file" else random.randint(3, 4)
    orders, rows, count = [], 0, 0
    while rows < dialect.rows:
        count += 1
        progress = rows / dialect.rows
        on_sale = dialect.discounts and (progress > 0.75 or not dialect.discounts_start_late)
        lines = [
            Line(
                product,
                quantity=random.choice([1, 1, 1, 2, 2, 3, 4, 6]),
                percent_off=random.choice([0, 0, 0, 0, 5, 10, 15, 20, 25, 60]) if on_sale else 0,
                rounds_each_unit=dialect.discounts == "a lower price",
            )
            for product in random.sample(products, random.choice([1, 1, 2, 2, 3, 4]))
        ]
        day = FIRST_DAY + timedelta(int(progress * days))
        order = Order(10_000 + 2 * count, day, random.randint(100, 499), lines)
        if dialect.shipping:
            order.shipping = random.choice([0, 495, 495, 790, 1250])
        negative_rows = []
        # A refunded order has no discount of its own, which no column would share among its lines.
        if dialect.refunds and (count == REFUNDED_WHOLE or chance(random, 12)):
            negative_rows = refund(random, dialect, order, whole=count == REFUNDED_WHOLE)
        elif dialect.cancellations and chance(random, 12):
            is_unpaid = dialect.cancellations == "status" and chance(random, 30)
            order.status = "unpaid" if is_unpaid else "cancelled"
        elif dialect.order_discounts and chance(random, 40):
            order.discount = percent_of(order.subtotal, random.choice([5, 10, 20]))
        orders += [order, *negative_rows]
        for made in order, *negative_rows:
            rows += len(made.lines) if dialect.row_is == "line" else 1
    return orders


def make_products(random, dialect):
    kinds = synonyms(WORDS["products"], dialect)
    names = [f"{kind} {model}" for kind in kinds for model in MODELS]
    ending = random.choice([0, 50, 90, 95, 99])
    products = []
    for name in random.sample(names, random.randint(6, len(names))):
        price = 100 * round(4 * 60 ** random.random()) + ending
        products.append(Product(name, price, percent_of(price, random.randint(35, 70))))
    return products


def refund(random, dialect, order, whole):
    """Refunds some or all of an order, and gives the negative orders that record it, if any."""
    if dialect.refunds in ("status", "flag"):
        order.status = "refunded"
        return []
    if dialect.refunds == "order refund":
        order.percent_refunded = 100 if whole else random.choice([25, 50, 100])
        order.status = "refunded" if order.percent_refunded == 100 else "partly refunded"
        return []
    if whole or dialect.refunds == "reversal":
        returns = [(line, line.quantity) for line in order.lines]
    else:
        line = random.choice(order.lines)
        returns = [(line, random.randint(1, line.quantity))]
    if dialect.refunds in REFUND_COLUMNS:
        for line, units in returns:
            line.returned = units
        return []
    if dialect.refunds == "negative quantity":
        # With no sign on the amounts, a discount on a return could be read either way.
        for line, _ in returns:
            line.percent_off = 0
    lines = [replace(line, quantity=-units) for line, units in returns]
    if dialect.refunds == "reversal":
        order.status = "refunded"
        return [replace(order, lines=lines)]
    return [replace(order, number=order.number + 1, lines=lines)]


def choose_columns(random, dialect):
    """The export's columns: all that the revenue needs, and some that it does not."""
    columns = ["order", "date", *maybe(random, 30, "customer")]
    if dialect.row_is == "line":
        columns += ["product", "quantity", *choose_line_amounts(random, dialect)]
    if dialect.row_is == "order" or dialect.order_amounts_on:
        columns += choose_order_amounts(random, dialect)
    if dialect.refunds in REFUND_COLUMNS:
        columns.append(dialect.refunds)
    if dialect.cancellations == "status" or dialect.refunds in ("status", "reversal"):
        columns.append("status")
    if dialect.cancellations == "flag":
        columns.append("cancelled flag")
    if dialect.refunds == "flag":
        columns.append("refunded flag")
    return in_any_order(random, columns) if chance(random, 40) else columns


def choose_line_amounts(random, dialect):
    has_extras = dialect.order_discounts or dialect.tax_on == "order" or dialect.shipping
    is_plain = not (dialect.discounts or has_extras or dialect.refunds in REFUND_COLUMNS)
    if dialect.order_amounts_on and is_plain and chance(random, 80):
        return []  # The order's total is then the only amount.
    has_price = dialect.discounts == "a lower price" or chance(random, 85)
    needs_total = (
        not has_price
        or dialect.discounts == "a lower total"
        or dialect.refunds in ("negative total", "negative quantity and total")
    )
    columns = ["price"] if has_price else []
    if dialect.discounts == "a lower price":
        columns.append("price paid")
    elif dialect.discounts:
        columns += maybe(random, 30 if has_price else 100, "gross")
    if dialect.discounts in ("amount", "fraction", "percent"):
        columns.append(f"discount {dialect.discounts}")
    # "Sales" would suggest that an order's discount or a refund had been taken off already.
    is_final = not (dialect.order_amounts_on or dialect.refunds in REFUND_COLUMNS)
    total = "sales" if is_final and chance(random, 60) else "line total"
    columns += maybe(random, 100 if needs_total else 55, total)
    if dialect.tax_on == "line":
        needs_proof = not has_price or dialect.refunds_include_tax
        columns += ["line tax", *maybe(random, 100 if needs_proof else 65, "total with tax")]
    if chance(random, 30):
        columns += ["cost", *maybe(random, 60 if is_final else 0, "profit")]
    if is_final and total in columns and not dialect.tax_on:
        columns += maybe(random, 25, "commission", "payout")
    return columns


def choose_order_amounts(random, dialect):
    columns = ["order discount"] if dialect.order_discounts else []
    columns += ["order tax"] if dialect.tax_on == "order" else []
    columns += ["shipping"] if dialect.shipping else []
    needs_subtotal = dialect.row_is == "order" and columns
    needs_total = not columns or dialect.refunds == "order refund"
    return [
        *maybe(random, 100 if needs_subtotal else 35, "subtotal"),
        *columns,
        *maybe(random, 100 if needs_total else 80, "order total"),
    ]


def name_columns(random, dialect, columns):
    """The header. A discount may have a bare name where a line's total shows what it is."""
    has_total = "line total" in columns or "sales" in columns
    header = []
    for column in columns:
        is_bare = column.startswith("discount ") and has_total and chance(random, 40)
        name = random.choice(synonyms(HEADERS["discount" if is_bare else column], dialect))
        header.append(spell(name, dialect.spelling))
    return header


def spell(name, spelling):
    words = name.split()
    capitalised = [word[0].upper() + word[1:] for word in words]
    return {
        "plain words": name,
        "Title Case": " ".join(capitalised),
        "CamelCase": "".join(capitalised),
        "snake_case": "_".join(words).lower(),
        "UPPER_CASE": "_".join(words).upper(),
    }[spelling]


def rows_of(order, dialect, words):
    """An order's rows, each with the text of every column that an export may have."""
    no_yes = words["no/yes"].split("/")
    day_format = "%d.%m.%Y" if dialect.language == "German" else "%Y-%m-%d"
    shared = {
        "day": order.day,
        "order": str(order.number),
        "date": order.day.strftime(day_format),
        "customer": str(order.customer),
        "status": words[order.status],
        "cancelled flag": no_yes[order.status == "cancelled"],
        "refunded flag": no_yes[order.status == "refunded"],
    }
    amounts = order_cells(order, dialect)
    for line in order.lines if dialect.row_is == "line" else order.lines[:1]:
        yield shared | amounts | line_cells(line, dialect)
        if dialect.order_amounts_on == "the first line":
            amounts = dict.fromkeys(amounts, "")


def order_cells(order, dialect):
    goods = order.subtotal - order.discount
    tax = percent_of(goods, dialect.tax_percent)
    total = goods + tax + order.shipping
    return {
        "subtotal": decimal(order.subtotal, dialect),
        "order discount": deduction(order.discount, dialect),
        "order tax": decimal(tax, dialect),
        "shipping": decimal(order.shipping, dialect),
        "order total": decimal(total, dialect),
        "order refund": deduction(percent_of(total, order.percent_refunded), dialect),
    }


def line_cells(line, dialect):
    unsigned = replace(line, quantity=abs(line.quantity))
    quantity = (unsigned if dialect.refunds == "negative total" else line).quantity
    if dialect.refunds == "negative quantity":
        line = unsigned
    tax = percent_of(line.net, dialect.tax_percent)
    commission = percent_of(line.net, 12)
    refunded_tax = percent_of(line.refund, dialect.tax_percent) * dialect.refunds_include_tax
    no_rate = dialect.zero_is_blank and not line.percent_off
    amounts = {
        "price": line.product.price,
        "price paid": line.price_paid,
        "gross": line.gross,
        "line total": line.net,
        "sales": line.net,
        "line tax": tax,
        "total with tax": line.net + tax,
        "cost": line.product.cost,
        "profit": line.net - line.product.cost * line.quantity,
        "payout": line.net - commission,
    }
    return {column: decimal(cents, dialect) for column, cents in amounts.items()} | {
        "product": line.product.name,
        "quantity": str(quantity),
        "discount amount": deduction(line.gross - line.net, dialect),
        "discount fraction": "" if no_rate else decimal(line.percent_off, dialect),
        "discount percent": "" if no_rate else str(line.percent_off),
        "commission": deduction(commission, dialect),
        "line refund": deduction(line.refund + refunded_tax, dialect),
        "returned units": str(line.returned),
    }


def split_into_files(random, dialect, rows):
    """Each file's rows. Files that overlap have a whole day in common."""
    if dialect.files == "one file":
        return [rows]
    days = sorted({row["day"] for row in rows})
    if dialect.files == "overlapping files":
        spans = [days[:2], days[1:]]
    else:
        spans = [[day] for day in days]
    if dialect.files == "daily files, one empty":
        spans.insert(random.randint(0, len(spans)), [])
    return [[row for row in rows if row["day"] in span] for span in spans]


def decimal(hundredths, dialect):
    text = f"{hundredths / 100:.2f}"
    return text.replace(".", ",") if dialect.decimal_comma else text


def deduction(cents, dialect):
    if dialect.zero_is_blank and not cents:
        return ""
    return decimal(cents * dialect.deduction_sign, dialect)


def percent_of(cents, percent):
    return round(cents * percent / 100)


def synonyms(entry, dialect):
    return entry.split(";")[LANGUAGES.index(dialect.language)].strip().split("|")


def chance(random, percent):
    return random.random() * 100 < percent


def maybe(random, percent, *columns):
    return list(columns) if chance(random, percent) else []


def in_any_order(random, items):
    return random.sample(items, len(items))
