"""Random options for each job. They are Python keywords, with roles in place of column names."""

from typing import NamedTuple

EDGES = [[19.99], [5, 20, 100], [9.5, 45], [0.3, 59.97]]
NAMING_A_COLUMN = {"column", "by", "weights", "divide_by", "sum_per", "qty", "date"}
NAMING_COLUMNS = {"sum", "count", "across"}


class Condition(NamedTuple):
    """A condition is one --where."""

    role: str
    test: str
    value: str


CONDITIONS = [
    Condition(*words.split(" ", 2))
    for words in (
        "qty > 0",
        "qty in 1,2",
        "qty != 1",
        "price >= 19.99",
        "total < 100",
        "city = İzmir",
        "city != new york",
        "city in TOKYO,giessen",
        "city ~ YORK",
        "date >= 2024-02",
        "date <= 2024-03-31",
        "date != 2024-01",
        "currency = JPY",
        "order_total > 100",
    )
]
DOLLARS, YEN = Condition("currency", "=", "USD"), Condition("currency", "=", "JPY")


def _some(random, chance, **choices):
    """Each of these options is given by chance, with one of its choices."""
    return {key: random.choice(among) for key, among in choices.items() if random.random() < chance}


def _conditions(shop, random, without=()):
    possible = [one for one in CONDITIONS if one.role in shop.columns.keys() - set(without)]
    where = random.sample(possible, random.choice([0, 0, 1, 1, 2]))
    if "order_total" in shop.columns.keys() - set(without) and random.random() < 0.4:
        where = [Condition("order_total", ">", "100")]
    if "two currencies" in shop.dirt and YEN not in where and random.random() < 0.6:
        where.append(DOLLARS)
    return where


def _reading(shop, random):
    prices = [
        {"column": "price"},
        {"column": "price"},
        {"column": "price", "weights": "qty"},
        {"column": "total", "divide_by": "qty"},
        {"column": "total", "sum_per": "order"},
        {"column": "price", "sum_per": "order", "weights": "qty"},
    ]
    if "order_total" in shop.columns:
        prices.append({"column": "order_total"})
    options = random.choice(prices) | _some(random, 0.2, currency=["USD"])
    # An order's total that is banded stays on its own line, so it is given no condition.
    without = {"order_total"} & {options["column"]}
    return options | {"where": _conditions(shop, random, without)}


def for_fit(shop, random):
    groups = ["city", "city", "city", "item", *({"currency"} & shop.columns.keys())]
    cut = random.choice([{"edges": random.choice(EDGES)}, {"k": 2}, {"k": 3}])
    return _reading(shop, random) | cut | _some(random, 0.7, by=groups)


def for_saved_bands(shop, random, fitted):
    """`label` and `check` take all but their conditions from the band file."""
    if "two currencies" in shop.dirt and random.random() < 0.3:
        return {"where": [YEN]}
    return {"where": _conditions(shop, random, {"order_total"} & {fitted["column"]})}


def more_figures(shop):
    return {
        "sum": [role for role in ("total", "qty", "order_total") if role in shop.columns],
        "count": ["order", "item"],
        "across": ["city", "item"],
    }


def for_report(shop, random):
    options = _reading(shop, random) | {"no_guess": True}
    options |= _some(random, 0.7, edges=EDGES)
    if options["column"] == "price" or "divide_by" in options:  # a total is not multiplied
        options |= _some(random, 0.7, qty=["qty"])
    for key, roles in more_figures(shop).items():
        options[key] = [role for role in roles if random.random() < 0.5]
    if random.random() < 0.6:
        options |= {"date": "date", "every": random.choice(["day", "week", "month", "quarter"])}
    return options


def roles_in(options, keys):
    """This gives the roles that these options name."""
    roles = {options[key] for key in NAMING_A_COLUMN & options.keys() & keys}
    roles |= {role for key in NAMING_COLUMNS & keys for role in options.get(key, ())}
    return roles | {one.role for one in options.get("where", ()) if "where" in keys}


def keywords(shop, options):
    """This gives the options as Python takes them for this shop."""

    def spelled(key, value):
        if key == "where":
            return [f"{shop.columns[role]} {test} {text}" for role, test, text in value]
        if key in NAMING_COLUMNS:
            return [shop.columns[role] for role in value]
        return shop.columns[value] if key in NAMING_A_COLUMN else value

    return {key: spelled(key, value) for key, value in options.items() if value != []}


def arguments(shop, options):
    """This gives the options as the command line takes them."""
    words = []
    for key, value in keywords(shop, options).items():
        flag = {"k": "-k", "weights": "--weight"}.get(key, f"--{key.replace('_', '-')}")
        if key == "edges":
            value = ",".join(map(str, value))
        for one in value if isinstance(value, list) else [value]:
            words += [flag] if one is True else [flag, one]
    return words
