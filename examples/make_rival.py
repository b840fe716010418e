"""Write the synthetic catalogue of a rival to the shop: python make_rival.py > rival.csv

It has the shop's categories, but few cheap goods and many dear ones.
"""

import csv
import random
import sys

from make_orders import shelf_price
from make_shop import CATEGORIES

PRODUCTS = 420
# Each brand's multiple of a category's typical price.
BRANDS = {"Hearth": 1.2, "Tern": 1.5, "Oak and Ash": 2.4, "Maison Dix": 3.8}


def main() -> None:
    draw = random.Random(2027)
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["SKU", "Brand", "Category", "Price"])
    for number in range(1, PRODUCTS + 1):
        brand = draw.choice(list(BRANDS))
        (category,) = draw.choices(list(CATEGORIES), [1, 3, 3, 4, 3])
        price = CATEGORIES[category] * BRANDS[brand] * draw.lognormvariate(0, 0.35)
        out.writerow([f"R{number:04}", brand, category, shelf_price(price)])


if __name__ == "__main__":
    main()
