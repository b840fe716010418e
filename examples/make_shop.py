"""Write a synthetic shop's year of order lines: python make_shop.py > shop.csv

Its brands sit at different prices, and its customers trade up as the year goes on.
With the argument 2025 it writes the year before, which has lower prices, more orders and a partly
different range.
"""

import csv
import datetime
import random
import sys
from typing import NamedTuple

from make_orders import shelf_price

ORDERS, PRODUCTS = 2_400, 240
# A category's typical price, and a brand's multiple of it.
CATEGORIES = {"Stationery": 8, "Kitchen": 26, "Textiles": 48, "Lighting": 85, "Furniture": 290}
BRANDS = {"Everyday": 0.45, "Northfield": 0.8, "Casa Lino": 1.1, "Tern": 1.5, "Atelier Nine": 2.6}
# How fast demand falls with price, in January and in December.
THRIFT = (0.75, 0.4)
EARLIER_ORDERS, EARLIER_THRIFT = 2_650, (0.75, 0.75)
# Each category's prices rose by this factor at the turn of the year.
RISES = {"Stationery": 1.0, "Kitchen": 1.12, "Textiles": 1.08, "Lighting": 1.1, "Furniture": 1.06}
# So many products came at the turn of the year, and so many went.
NEW, DROPPED = 30, 14


class Product(NamedTuple):
    name: str
    brand: str
    category: str
    price: float
    appeal: float


def catalogue(draw: random.Random, numbers: range) -> list[Product]:
    products = []
    for number in numbers:
        brand, category = draw.choice(list(BRANDS)), draw.choice(list(CATEGORIES))
        price = CATEGORIES[category] * BRANDS[brand] * draw.lognormvariate(0, 0.35)
        name = f"{category[:3].upper()}-{number:03}"
        products.append(Product(name, brand, category, price, draw.lognormvariate(0, 0.5)))
    return products


def earlier_range(products: list[Product], draw: random.Random) -> list[Product]:
    kept = [one._replace(price=one.price / RISES[one.category]) for one in products[:-NEW]]
    return kept + catalogue(draw, range(PRODUCTS + 1, PRODUCTS + DROPPED + 1))


def main(year: int) -> None:
    draw = random.Random(2026)
    products, orders, (january, december) = catalogue(draw, range(1, PRODUCTS + 1)), ORDERS, THRIFT
    first_order = 1_001
    if year == 2025:
        draw, orders, (january, december) = random.Random(year), EARLIER_ORDERS, EARLIER_THRIFT
        products, first_order = earlier_range(products, draw), 250_001
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["Order", "Date", "Product", "Brand", "Category", "Unit price", "Quantity"])
    for order, day in enumerate(sorted(draw.randrange(365) for _ in range(orders)), first_order):
        thrift = january + (december - january) * day / 364
        demand = [product.appeal / product.price**thrift for product in products]
        date = datetime.date(year, 1, 1) + datetime.timedelta(day)
        for product in draw.choices(products, demand, k=draw.choice([1, 1, 2, 3])):
            (quantity,) = draw.choices([1, 2, 3, -1], [76, 16, 6, 2])  # -1 is a return
            out.writerow([order, date, *product[:3], shelf_price(product.price), quantity])


if __name__ == "__main__":
    main(2025 if sys.argv[1:] == ["2025"] else 2026)
