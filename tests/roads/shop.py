"""A synthetic shop, whose seed decides which kinds of dirt it has.

A line maps each role to a plain value: a Decimal, a Written price, text, a date, None or NAN.
To add a kind of dirt, write one function and give it a row in DIRT.
"""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random
from typing import NamedTuple
from zoneinfo import ZoneInfo

ZONE = "America/New_York"
NAN = float("nan")
SIGNS = {"USD": "$", "JPY": "¥"}
PRICES = ["0.1", "4.99", "7.35", "9.5", "19.99", "20", "33.33", "45", "61.07", "120", "799.99"]
SPELLINGS = {
    "Izmir": ["İzmir", "İzmir", "İZMIR"],
    "York": ["New  York", "new york", " New York "],
    "Tokyo": ["Tokyo", "ＴＯＫＹＯ", "tokyo"],
    "Giessen": ["Gießen", "GIESSEN", "Gießen"],
    "Cork": [None],
}
COLUMNS = {
    "line": "Line",
    "order": "Order",
    "city": "City",
    "date": "Date",
    "item": "Item",
    "price": "Price",
    "qty": "Qty",
    "total": "Amount",
}
SHOPIFY_COLUMNS = {
    "line": "Lineitem number",
    "order": "Name",
    "city": "Shipping City",
    "date": "Paid at",
    "item": "Lineitem name",
    "price": "Lineitem price",
    "qty": "Lineitem quantity",
    "total": "Lineitem amount",
    "order_total": "Total",
}


class Written(NamedTuple):
    """A price is written as text. Its value is None if the text is no price."""

    text: str
    value: Decimal | None = None
    currency: str | None = None


@dataclass(eq=False)
class Shop:
    """A shop holds its lines as its export shows them."""

    lines: list[dict]
    columns: dict[str, str]  # the name of each role's column
    dirt: set[str] = field(default_factory=set)
    on_first_line: set[str] = field(default_factory=set)  # roles that later lines leave blank

    def orders(self):
        by_id = {}
        for line in self.lines:
            by_id.setdefault(line["order"], []).append(line)
        return list(by_id.values())


def number(cell):
    """This gives a cell's amount, or None if it has none."""
    value = cell.value if isinstance(cell, Written) else cell
    return value if isinstance(value, Decimal) else None


def _sum(lines, role):
    return sum((number(line[role]) or 0 for line in lines), Decimal(0))


def _clean_lines(random):
    lines = []
    for order in range(random.randint(20, 30)):
        city = random.choice(list(SPELLINGS))
        date = datetime.date(2024, random.randint(1, 5), 1)
        date -= datetime.timedelta(random.choice([0, 1, 9, 17]))  # often at a month's edge
        for _ in range(random.randint(1, 3)):
            item, qty = random.randrange(len(PRICES)), Decimal(random.choice([1, 1, 2, 3, 7]))
            price = Decimal(PRICES[item])
            discount = Decimal(random.choice(["0", "0", "0.05"]))
            lines.append(
                {
                    "line": len(lines) + 1,
                    "order": f"#{1001 + order}",
                    "city": city,
                    "date": date,
                    "item": f"item {'abcdefghijk'[item]}",
                    "price": price,
                    "qty": qty,
                    "total": (price - discount) * qty,
                }
            )
    return lines


def _odd_groups(shop, random):
    for line in shop.lines:
        line["city"] = random.choice(SPELLINGS[line["city"]])


def _free_items(shop, random):
    for line in random.sample(shop.lines, 2):
        line.update(price=Decimal(0), total=Decimal(0))
    random.choice(shop.lines).update(qty=Decimal(0), total=Decimal(0))


def _returns(shop, random):
    for line in random.sample(shop.lines, 4):
        line.update(qty=-line["qty"], total=-line["total"])


def _huge_quantity(shop, random):
    """Sums then need 14 digits to keep their cents."""
    line, qty = random.choice(shop.lines), Decimal(999_999_937)
    line.update(price=Decimal("799.99"), qty=qty, total=Decimal("799.99") * qty)


def _wild_quantity(shop, random):
    """This quantity is past the limit of 1e15."""
    random.choice(shop.lines).update(qty=Decimal(10**18), total=Decimal(0))


def _zoned_dates(shop, random):
    """Late in the evening, it is already the next day in UTC."""
    for order in shop.orders():
        time = datetime.time(random.choice([0, 12, 22, 23]), 30, tzinfo=ZoneInfo(ZONE))
        for line in order:
            line["date"] = datetime.datetime.combine(line["date"], time)


def _currency_column(shop, random):
    shop.columns["currency"] = "Currency"
    for line in shop.lines:
        line["currency"] = "USD"


def _two_currencies(shop, random):
    _currency_column(shop, random)
    for order in random.sample(shop.orders(), 7):
        for line in order:
            line["currency"] = "JPY"


def _text_prices(shop, random):
    for line in shop.lines:
        code = line.get("currency", "USD")
        line["price"] = Written(f"{SIGNS[code]}{line['price']:,.2f}", line["price"], code)
    random.choice(shop.lines)["price"] = Written("n/a")


def _blanks(shop, random):
    for role in "price", "qty", "total", "item":
        for line in random.sample(shop.lines, 2):
            line[role] = None
    for line in random.choice(shop.orders()):
        line["date"] = None
    random.choice(shop.lines)["order"] = None


def _nan(shop, random):
    for role in "price", "qty", "total":
        for line in random.sample(shop.lines, 2):
            line[role] = NAN


def _shopify(shop, random):
    shop.columns |= SHOPIFY_COLUMNS
    shop.on_first_line = {"city", "date", "currency", "order_total"} & shop.columns.keys()
    for line in shop.lines:
        line["order"] = line["order"] or "#999"
    shop.lines = [line for order in shop.orders() for line in order]
    for position, line in enumerate(shop.lines, 1):
        line["line"] = position
    for first, *others in shop.orders():
        first["order_total"] = _sum([first, *others], "total")
        for line in others:
            line.update(dict.fromkeys(shop.on_first_line))


def _pointed_names(shop, random):
    shop.columns["city"] = "ship.city"
    if not shop.on_first_line:  # Shopify's layout is known by these two names
        shop.columns |= {"price": "unit.price", "qty": "qty.sold"}


def _totals_row(shop, random):
    amounts = {"price", "total", "order_total"} & shop.columns.keys()
    sums = {role: _sum(shop.lines, role) for role in amounts}
    shop.lines.append(dict.fromkeys(shop.columns) | sums | {"order": "Total"})


# Each kind has its chance, and they are applied in this order.
DIRT = {
    "odd groups": (0.7, _odd_groups),
    "free items": (0.4, _free_items),
    "returns": (0.35, _returns),
    "huge quantity": (0.25, _huge_quantity),
    "wild quantity": (0.15, _wild_quantity),
    "zoned dates": (0.5, _zoned_dates),
    "currency column": (0.2, _currency_column),
    "two currencies": (0.3, _two_currencies),
    "text prices": (0.25, _text_prices),
    "blanks": (0.5, _blanks),
    "nan": (0.4, _nan),
    "shopify": (0.25, _shopify),
    "pointed names": (0.3, _pointed_names),
    "totals row": (0.3, _totals_row),
}


def make_shop(seed, dirt=None):
    """The seed chooses the kinds of dirt, unless they are given."""
    random = Random(f"shop {seed}")
    if dirt is None:
        dirt = {kind for kind, (chance, _) in DIRT.items() if random.random() < chance}
    shop = Shop(_clean_lines(random), dict(COLUMNS), set(dirt))
    for kind, (_, add) in DIRT.items():
        if kind in dirt:
            add(shop, random)
    return shop
