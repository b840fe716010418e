"""Write a synthetic Chinese shop's order lines: python make_shop_zh.py > shop_zh.csv"""

import csv
import datetime
import random
import sys

LINES, STYLES = 1_500, 12
# Each category has a typical price in yuan, and each brand a multiple of it.
CATEGORIES = {"袜子": 25, "衬衫": 110, "连衣裙": 190, "外套": 380}
BRANDS = {"品牌甲": 0.6, "品牌乙": 1.0, "品牌丙": 1.7}

draw = random.Random(0)
products = []
for category, typical in CATEGORIES.items():
    for style in range(1, STYLES + 1):
        brand = draw.choice(list(BRANDS))
        price = round(typical * BRANDS[brand] * draw.uniform(0.7, 1.4), -1) - 1
        products.append((f"{category}{style}号", category, brand, f"{price:.0f}元", price**-0.5))

writer = csv.writer(sys.stdout, lineterminator="\n")
writer.writerow(["订单编号", "下单日期", "商品名称", "类目", "品牌", "单价", "数量", "订单状态"])
for line, product in enumerate(draw.choices(products, [one[-1] for one in products], k=LINES)):
    day = datetime.date(2026, 1, 1) + datetime.timedelta(line * 365 // LINES)
    status = "交易关闭" if draw.random() < 0.05 else "交易成功"
    writer.writerow([10_001 + line, day, *product[:-1], draw.choice([1, 1, 1, 2, 3]), status])
