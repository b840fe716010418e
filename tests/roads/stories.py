"""Synthetic files whose meaning is known, because each is made from the truth that it should show.

To add one, write a function that gives a `Story`, and give it a row in STORIES.
"""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, partial
from operator import itemgetter
from random import Random

from roads.reference import grouped
from roads.shop import PRICES, Shop

STATUSES = ["completed"] * 5 + ["Pending", "partially refunded", "Cancelled", "failed", "refunded"]
CENT = Decimal("0.01")


@dataclass(frozen=True)
class Story:
    """A story has lines and options, and the truth that a report must find for itself."""

    lines: list[dict]
    options: dict = field(default_factory=dict)
    kind: str = "sales"
    price_is: str | None = None
    price: str = "Price"
    qty: str | None = None
    revenue: str | None = None
    statuses: tuple[str, ...] = ()
    flag: str | None = None  # a yes here is no sale
    sums: tuple[str, ...] = ()
    is_shopify: bool = False
    saved_on: str | None = None
    order: tuple[str, ...] = ("Order ID",)  # these tell orders apart
    per_order: tuple[str, ...] = ()
    # Each is a step of the statement, its column, and the form that the column has.
    taken_off: tuple[tuple[str, str, str], ...] = ()
    refund_of: str | None = None
    may_be_unpaid: bool = False
    is_withheld: bool = False

    @property
    def has_revenue(self):
        return self.kind != "catalogue" and not self.is_withheld

    @property
    def shop(self):
        return Shop(self.lines, {name: name for name in self.lines[0]})


def _sales(random):
    lines = []
    for order in range(24):
        day = datetime.date(2024, 1, 1) + datetime.timedelta(random.randrange(150))
        for _ in range(random.randint(1, 3)):
            item, qty = random.randrange(1, 8), Decimal(random.choice([1, 1, 2, 3, 7]))
            line = {"Order ID": f"#{1001 + order}", "Date": day, "Product": f"item {item}"}
            lines.append(line | {"Price": Decimal(PRICES[item]), "Qty": qty})
    return lines


def _worth(line):
    return line["Price"] * line["Qty"]


def _orders(lines):
    return grouped(lines, itemgetter("Order ID")).values()


def _percent(amount, percent):
    return (amount * percent / 100).quantize(CENT)


def _shuffled(lines, random):
    return random.sample(lines, len(lines))


def _priced(lines, options=None, **truth):
    """Tell of sales with a unit price and a quantity."""
    return Story(lines, options or {}, price_is="unit", qty="Qty", **truth)


def _without(lines, *names):
    return [{name: cell for name, cell in line.items() if name not in names} for line in lines]


def unit_by_vote(random):
    return Story(_sales(random), price_is="unit", qty="Qty")


def unit_by_arithmetic(random):
    lines = [line | {"Extended": _worth(line)} for line in _sales(random)]
    return Story(_without(lines, "Product"), price_is="unit", qty="Qty")


def line_total_by_vote(random, options=None):
    lines = [line | {"Price": _worth(line)} for line in _sales(random)]
    for line, qty in zip(random.sample(lines, 2), (None, Decimal(0)), strict=True):
        line["Qty"] = qty
    return Story(lines, options or {}, price_is="line_total", qty="Qty")


def line_total_by_arithmetic(random):
    lines = [line | {"Each": line["Price"], "Price": _worth(line)} for line in _sales(random)]
    return Story(_without(lines, "Product"), price_is="line_total", qty="Qty")


def no_evidence(random):
    return Story(_without(_sales(random), "Product"), qty="Qty", is_withheld=True)


def no_quantity(random):
    return Story(_without(_sales(random), "Qty"))


def unreadable_quantity(random):
    """The few quantities show a line total, but most rows have none, so nothing is proved."""
    lines = [line | {"Each": line["Price"], "Price": _worth(line)} for line in _sales(random)]
    for line in lines[len(lines) // 3 :]:
        line["Qty"] = None
    return Story(_without(lines, "Product"), is_withheld=True)


def statuses(random, books_returns=False, options=None):
    lines = [line | {"Status": random.choice(STATUSES)} for line in _sales(random)]
    if books_returns:
        lines[0]["Status"] = "refunded"
        refunded = [line for line in lines if line["Status"] == "refunded"]
        lines += [line | {"Qty": -line["Qty"], "Status": "completed"} for line in refunded]
    return _priced(lines, options, statuses=("Status",))


def named_revenue(random):
    lines = [line | {"Banked": _worth(line) - random.choice([0, 1])} for line in _sales(random)]
    return Story(lines, {"revenue": "Banked"}, price_is="unit", qty="Qty", revenue="Banked")


def profit_and_mean(random):
    lines = _sales(random)
    for line in lines:
        line["Profit"] = Decimal(random.randint(-300, 900)) / 100
        line["Rating"] = random.choice([None, Decimal("3.5"), Decimal(4), Decimal(5)])
    return Story(lines, {"mean": ["Rating"]}, price_is="unit", qty="Qty", sums=("Profit",))


def shopify(random):
    lines = []
    for order in Shop([line | {"order": line["Order ID"]} for line in _sales(random)], {}).orders():
        fields = {
            "Financial Status": random.choice(["paid", "paid", "partially_refunded", "refunded"]),
            "Subtotal": sum(map(_worth, order)) - random.choice([0, 2]),
            "Cancelled at": random.choice([None, None, None, "2024-06-01 09:00:00 -0500"]),
        }
        for line in order:
            own = {"Lineitem name": line["Product"], "Lineitem price": line["Price"]}
            own |= {"Lineitem quantity": line["Qty"], "Name": line["Order ID"]}
            lines.append(own | (fields if line is order[0] else dict.fromkeys(fields)))
    return Story(
        lines,
        price_is="unit",
        price="Lineitem price",
        qty="Lineitem quantity",
        revenue="Subtotal",
        statuses=("Financial Status",),
        order=("Name",),
        per_order=("Subtotal", "Financial Status", "Cancelled at"),
        is_shopify=True,
    )


def offers(random, has_sold=False, days=1):
    lines, sold = [], Counter()
    for day in range(1, days + 1):
        for item in random.sample(range(30), 27):
            line = {"id": f"A{item}", "title": f"cream {item} v{day}"}
            line["Price"] = Decimal(random.choice(PRICES))
            count = Decimal(random.randint(1, 400))
            sold[item] += count
            line |= {"sold": sold[item]} if has_sold else {"quantity": count}
            lines.append(line | ({"update_time": datetime.date(2024, 11, day)} if days > 1 else {}))
    random.shuffle(lines)
    truth = {"kind": "listings", "price_is": "unit", "qty": "sold"}
    saved_on = "update_time" if days > 1 else None
    return Story(lines, saved_on=saved_on, **(truth if has_sold else {"kind": "catalogue"}))


def drafts(random):
    states = ["active"] * 4 + ["draft", "archived"]
    lines = [line | {"Status": random.choice(states)} for line in offers(random).lines]
    return Story(lines, kind="catalogue", statuses=("Status",))


def discounts(random, column, form):
    lines = _sales(random)
    for line in lines:
        percent = Decimal(random.choice([0, 0, 5, 10, 25]))
        forms = {"fraction": percent / 100, "percent": percent}
        line[column] = forms.get(form, _percent(_worth(line), percent))
    return _priced(lines, taken_off=(("discount", column, form),))


def _taxed(random):
    lines = _sales(random)
    for line in lines:
        line["Tax"] = _percent(_worth(line), 8)
        line["Shipping"] = Decimal(random.choice(["0", "4.95", "7.5"]))
        line["Total"] = _worth(line) + line["Tax"] + line["Shipping"]
    return lines


def total_with_extras(random):
    """A few lines were marked down, which only their totals show."""
    lines = _taxed(random)
    for line in random.sample(lines, 5):
        paid = _percent(_worth(line), random.choice([20, 50, 90]))
        line["Tax"] = _percent(paid, 8)
        line["Total"] = paid + line["Tax"] + line["Shipping"]
    extras = ("tax", "Tax", "amount"), ("shipping", "Shipping", "amount")
    return _priced(lines, revenue="Total", taken_off=extras)


def order_totals(random, on_first_line=False, restarts=False):
    """Some orders had a voucher, which only their totals show. The lines are not adjacent."""
    lines = _sales(random)
    for number, order in enumerate(_orders(lines)):
        total = sum(map(_worth, order)) - random.choice([0, 0, 2])
        for line in order:
            line["Order Total"] = None if on_first_line and line is not order[0] else total
            if restarts:
                line["Order ID"] = f"#{1 + number % 6}"
                line["Date"] = datetime.date(2024, 3, 1 + number // 6)
    truth = {"revenue": "Order Total", "per_order": ("Order Total",), "order": ("Order ID", "Date")}
    return _priced(_shuffled(lines, random), **truth)


def refunds_in_proportion(random):
    """A refund gives back the tax and the shipping too, of a whole line or of half of it."""
    lines = _taxed(random)
    for line in lines:
        line["Refunded Amount"] = _percent(line["Total"], random.choice([0, 0, 0, 50, 100]))
    return _priced(lines, taken_off=(("refund", "Refunded Amount", "amount"),), refund_of="Total")


def left_after_refunds(random):
    """A column has what a refund left of the total, and 0 where nothing was refunded."""
    lines = _taxed(random)
    for line in lines:
        line["Kept"] = _percent(line["Total"], random.choice([0, 0, 0, 25, 50]))
    options = {"role": ["after_refund=Kept", "refund_of=Total"]}
    return _priced(lines, options, taken_off=(("refund", "Kept", "left"),), refund_of="Total")


def returned_units(random):
    lines = _sales(random)
    for line in lines:
        line["Returned Qty"] = random.choice([Decimal(0), Decimal(0), Decimal(1), line["Qty"]])
    return _priced(lines, taken_off=(("refund", "Returned Qty", "units"),))


def returns(random, negative):
    """Returns have a minus sign in these columns. A coupon has one too, but is no return."""
    lines = [line | {"Total": _worth(line)} for line in _sales(random)]
    for number, line in enumerate(random.sample(lines, 5)):
        lines.append(line | {name: -line[name] for name in negative} | {"Order ID": f"#9{number}"})
    coupon = {"Product": "coupon", "Price": Decimal(-5), "Qty": Decimal(1), "Total": Decimal(-5)}
    lines.append(lines[0] | coupon)
    return _priced(_shuffled(lines, random), revenue="Total")


def refunded_rows(random):
    """A sofa and a bed are reversed, in the order and by a credit note. A desk is not."""
    lines = [line | {"Status": "completed"} for line in _sales(random)]
    for order, product, price, qty, status in [
        ("#2001", "sofa", 900, 1, "refunded"),
        ("#2001", "sofa", 900, -1, "completed"),
        ("#2002", "bed", 650, 1, "refunded"),
        ("#2003", "bed", 650, -1, "completed"),
        ("#2004", "desk", 310, 1, "refunded"),
        ("#2005", "lamp", 40, -1, "completed"),
        ("#1001", "coupon", -5, 1, "completed"),
    ]:
        line = {"Order ID": order, "Product": product, "Status": status}
        lines.append(lines[0] | line | {"Price": Decimal(price), "Qty": Decimal(qty)})
    return _priced(_shuffled(lines, random), statuses=("Status",))


def unpaid_orders(random):
    """Nothing was paid for some orders, nor for a gift, which is a sale all the same."""
    lines = _sales(random)
    for number, order in enumerate(_orders(lines)):
        for line in order:
            line["Amount Paid"] = _worth(line) if number % 6 else Decimal(0)
    lines.append(lines[-1] | {"Product": "gift", "Price": Decimal(0), "Amount Paid": Decimal(0)})
    return _priced(lines, revenue="Amount Paid", may_be_unpaid=True)


def flags(random):
    lines = [line | {"Void?": random.choice(["No"] * 5 + ["Yes"])} for line in _sales(random)]
    return _priced(lines, flag="Void?")


def blank_prices(random):
    lines = [line | {"Total": _worth(line)} for line in _sales(random)]
    for line in random.sample(lines, 3):
        line["Price"] = None
    return _priced(lines, revenue="Total")


def less(random):
    lines = _sales(random)
    for line in lines:
        line["Rebate"] = Decimal(random.choice(["0", "0.75", "2"]))
        line["Levy"] = _percent(_worth(line), 3)
    taken_off = ("less", "Rebate", "amount"), ("less", "Levy", "amount")
    return _priced(lines, {"less": ["Rebate", "Levy"]}, taken_off=taken_off)


def total_after_fees(random):
    """The total is only what the marketplace pays out."""
    lines = _sales(random)
    for line in lines:
        fees = _percent(_worth(line), 13)
        line |= {"Revenue": _worth(line), "Fees": -fees, "Total": _worth(line) - fees}
    return Story(_without(lines, "Price", "Qty"), price="Revenue")


def unknown_names(random):
    """Only the arithmetic shows the quantity, whose name and whose total's name are Swahili."""
    lines = [line | {"Idadi": line["Qty"], "Jumla": _worth(line)} for line in _sales(random)]
    return Story(_without(lines, "Qty"), price_is="unit", qty="Idadi")


def returns_under_their_orders(random):
    """Each order has one line. Some are returned, and one is there twice."""
    lines = [order[0] | {"Total": _worth(order[0])} for order in _orders(_sales(random))]
    lines += [line | {"Qty": -line["Qty"], "Total": -line["Total"]} for line in lines[:12]]
    lines = _without([*lines, lines[15]], "Price")
    return Story(_shuffled(lines, random), price="Total", price_is="line_total", qty="Qty")


def till_totals(random):
    """Each line has its sale's total, and only the time tells sales apart."""
    lines = _sales(random)
    for minute, order in enumerate(_orders(lines)):
        time = datetime.datetime.combine(order[0]["Date"], datetime.time(9, minute))
        for line in order:
            line |= {"Date": time, "Total": sum(map(_worth, order))}
    lines = _without(_shuffled(lines, random), "Order ID", "Price")
    return Story(lines, price="Total", qty="Qty", order=("Date",), is_withheld=True)


def doubtful_discount(random):
    """A discount of 4 may be an amount or a percentage."""
    lines = [line | {"Discount": Decimal(random.choice([0, 2, 4]))} for line in _sales(random)]
    return _priced(lines, is_withheld=True)


STORIES = {
    "unit by vote": unit_by_vote,
    "unit by arithmetic": unit_by_arithmetic,
    "line total by vote": line_total_by_vote,
    "line total by arithmetic": line_total_by_arithmetic,
    "named line total": partial(line_total_by_vote, options={"column": "Price"}),
    "line totals per order": partial(line_total_by_vote, options={"sum_per": "Order ID"}),
    "unit prices per order": partial(statuses, options={"sum_per": "Order ID"}),
    "no evidence": no_evidence,
    "no quantity": no_quantity,
    "unreadable quantity": unreadable_quantity,
    "statuses": statuses,
    "refunds as negative rows": partial(statuses, books_returns=True),
    "named revenue": named_revenue,
    "profit and mean": profit_and_mean,
    "shopify": shopify,
    "catalogue": offers,
    "listings": partial(offers, has_sold=True),
    "snapshots of a catalogue": partial(offers, days=3),
    "snapshots of listings": partial(offers, has_sold=True, days=4),
    "drafts in a catalogue": drafts,
    "discount as a fraction": partial(discounts, column="Discount", form="fraction"),
    "discount as a percentage": partial(discounts, column="Discount %", form="percent"),
    "discount as an amount": partial(discounts, column="Discount", form="amount"),
    "total with tax and shipping": total_with_extras,
    "order total on each line": order_totals,
    "order total on one line": partial(order_totals, on_first_line=True),
    "receipt numbers that restart": partial(order_totals, restarts=True),
    "restarting numbers and one line": partial(order_totals, on_first_line=True, restarts=True),
    "refunds in proportion": refunds_in_proportion,
    "what refunds left": left_after_refunds,
    "returned units": returned_units,
    "returns by quantity": partial(returns, negative=["Qty"]),
    "returns by total": partial(returns, negative=["Total"]),
    "returns by quantity and total": partial(returns, negative=["Qty", "Total"]),
    "refunded rows": refunded_rows,
    "unpaid orders": unpaid_orders,
    "flags": flags,
    "blank prices": blank_prices,
    "less": less,
    "doubtful discount": doubtful_discount,
    "total after fees": total_after_fees,
    "unknown names": unknown_names,
    "returns under their orders": returns_under_their_orders,
    "till totals": till_totals,
}


@cache
def make_story(name, seed):
    return STORIES[name](Random(f"{name} {seed}"))
