"""Write the synthetic orders of a home and kitchen shop: python make_orders.py > orders.csv"""

import csv
import datetime
import random
import sys

ROWS = 4_000
# A category's share of the orders, its typical price, and how widely its prices spread.
CATEGORIES = {
    "Stationery": (24, 7, 0.6),
    "Kitchen": (32, 28, 0.7),
    "Textiles": (20, 55, 0.6),
    "Appliances": (16, 170, 0.7),
    "Furniture": (8, 520, 0.6),
}


def shelf_price(price: float) -> str:
    step = 1 if price < 30 else 5 if price < 200 else 10
    return f"${max(round(price / step), 1) * step - 0.01:,.2f}"


def main() -> None:
    draw = random.Random(2026)
    shares = [share for share, _, _ in CATEGORIES.values()]
    days = sorted(draw.randrange(90) for _ in range(ROWS))
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["order", "date", "category", "price", "qty"])
    for number, day in enumerate(days, 10_001):
        (category,) = draw.choices(list(CATEGORIES), shares)
        _, typical, spread = CATEGORIES[category]
        price = shelf_price(typical * draw.lognormvariate(0, spread))
        (quantity,) = draw.choices([1, 2, 3, -1], [78, 14, 6, 2])  # -1 is a return
        date = datetime.date(2026, 1, 1) + datetime.timedelta(day)
        out.writerow([number, date, category, price, quantity])


if __name__ == "__main__":
    main()
