"""The right answer to each job, worked out a row at a time in exact decimals.

Only the choice of edges is left to the package, which is handed a clean list of prices for it.
An answer has the keys of the job's JSON, less those that follow from the rest.
"""

import operator
import unicodedata
from collections import Counter
from decimal import Decimal

from roads.shop import NAN, Written, number

import pricebands

LIMIT = 10**15
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
PERIODS = {
    "day": lambda day: f"{day:%Y-%m-%d}",
    "week": lambda day: f"{day:%G-W%V}",
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
}


class Refused(Exception):
    """The rows and the options have no answer."""


def refuse_if(condition, cause):
    if condition:
        raise Refused(cause)


def grouped(things, key):
    groups = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def tidy(text):
    return " ".join((text or "").split())


def folded(text):
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def passes(row, condition):
    role, test, value = condition
    cell, values = row[role], value.split(",")
    if role == "date":
        cell = cell and f"{cell:%Y-%m-%d}"[: len(value)]
    elif role in ("city", "currency"):
        cell, values = folded(cell), [folded(text) for text in values]
    else:
        cell, values = number(cell), [Decimal(text) for text in values]
    if cell is None:
        return test == "!="
    if test in ORDERINGS:
        return ORDERINGS[test](cell, values[0])
    return values[0] in cell if test == "~" else (cell in values) != (test == "!=")


def line_value(price, quantity):
    """Two minus signs are one return."""
    return -price * quantity if price < 0 and quantity < 0 else price * quantity


class Reading:
    """A reading holds the rows that the options use, and counts the others.

    A row is its line with the order's fields filled in, and with these keys besides: `written`
    (the line itself), `value` (its own price), `banded` (that, or its order's sum) and `weight`.
    """

    def __init__(self, shop, options, finds_totals=True, saved=None):
        self.options, self.rows, self._lines = options, [], len(shop.lines)
        self._skipped = dict.fromkeys(["blank", "unreadable", "filtered", "totals"], 0)
        first_lines = {}
        for line in shop.lines:
            first = first_lines.setdefault(line["order"], line)
            row = line | {role: first[role] for role in shop.on_first_line} | {"written": line}
            if reason := self._why_skipped(row, finds_totals):
                self._skipped[reason] += 1
            else:
                self.rows.append(row)
        self.currency = self._currency(saved)
        self.points = self._orders() if "sum_per" in options else self.rows

    def _why_skipped(self, row, finds_totals):
        options = self.options
        if finds_totals and row["order"] == "Total":
            return "totals"
        if not all(passes(row, condition) for condition in options.get("where", ())):
            return "filtered"
        cell = row["written"][options["column"]]
        if cell is None or cell is NAN:
            return "blank"
        if (value := number(cell)) is None:
            return "unreadable"
        weight = number(row[options["weights"]]) if "weights" in options else 1
        if weight is None:
            return "filtered"
        refuse_if(abs(weight) > LIMIT, "a weight is past the limit")
        if "sum_per" in options:
            if row[options["sum_per"]] is None:
                return "filtered"
            value, weight = line_value(value, weight), 1
        refuse_if(weight < 0, "a weight is negative")
        divisor = number(row[options["divide_by"]]) if "divide_by" in options else 1
        if not weight or not divisor:
            return "filtered"
        row.update(value=value / divisor, banded=value / divisor, weight=weight)
        return None

    def _currency(self, saved):
        cells = [row[self.options["column"]] for row in self.rows]
        codes = {cell.currency for cell in cells if isinstance(cell, Written)}
        if "currency" in self.options:
            codes.add(self.options["currency"])
        elif self.options.get("by") != "currency":
            codes |= {row.get("currency") for row in self.rows}
        codes = (codes | {saved}) - {None}
        refuse_if(len(codes) > 1, "the currencies differ")
        return min(codes, default=None)

    def _orders(self):
        orders = grouped(self.rows, operator.itemgetter(self.options["sum_per"])).values()
        for rows in orders:
            refuse_if(len({self.group_of(row) for row in rows}) > 1, "an order is in two groups")
            value = sum(row["value"] for row in rows)
            for row in rows:
                row["banded"] = value
        return [rows[0] for rows in orders]

    def group_of(self, row):
        return folded(row[self.options["by"]]) if "by" in self.options else None

    def names(self, role):
        """Each group is named by its commonest spelling."""
        groups = grouped((tidy(row[role]) for row in self.rows), folded)
        return {key: max(sorted(texts), key=texts.count) for key, texts in groups.items()}

    def input(self):
        refuse_if(not self.rows, "no row is usable")
        return {"rows": self._lines, "used": len(self.rows), "skipped": self._skipped}


def band_of(row, edges):
    return 1 + sum(row["banded"] >= Decimal(str(edge)) for edge in edges)


def _in_bands(points, edges):
    found = grouped(points, lambda point: band_of(point, edges))
    return [found.get(band, []) for band in range(1, len(edges) + 2)]


def _weight(points):
    return sum(point["weight"] for point in points)


def _edges(method, points, **options):
    prices = [float(point["banded"]) for point in points]
    if any(point["weight"] != 1 for point in points):
        options["weights"] = [float(point["weight"]) for point in points]
    return method(prices, **options).edges


def fit(reading):
    options, answer = reading.options, {"input": reading.input()}

    def bands(points):
        edges = options.get("edges") or _edges(pricebands.jenks, points, k=options["k"])
        figures = [
            {
                "count": len(inside),
                "weight": _weight(inside),
                "min": min((point["banded"] for point in inside), default=None),
                "max": max((point["banded"] for point in inside), default=None),
            }
            for inside in _in_bands(points, edges)
        ]
        return {"edges": edges, "bands": figures}

    if "by" in options:
        names, groups = reading.names(options["by"]), grouped(reading.points, reading.group_of)
        answer["groups"] = {names[key]: bands(points) for key, points in groups.items()}
    return answer | bands(reading.points)


def saved_group(saved, key):
    """This gives the name and the bands of a group in a band file, or of all its rows."""
    known = {folded(name): (name, bands) for name, bands in saved.get("groups", {}).items()}
    return known.get(key, (None, saved))


def label(reading, shop, saved):
    refuse_if("sum_per" in reading.options and not reading.rows, "no row is usable")
    found = {}
    for row in reading.rows:
        _, bands = saved_group(saved, reading.group_of(row))
        band = band_of(row, bands["edges"])
        found[row["line"]] = [band, bands["bands"][band - 1]["label"]]
    return [found.get(line["line"], [None, None]) for line in shop.lines]


def check(reading, saved):
    def shares(points, bands):
        inside = _in_bands(points, bands["edges"])
        return {"bands": [{"share_now": Decimal(_weight(one)) / _weight(points)} for one in inside]}

    answer = {"input": reading.input()} | shares(reading.points, saved)
    for key, points in grouped(reading.points, reading.group_of).items():
        name, bands = saved_group(saved, key)
        if name is not None:
            answer.setdefault("groups", {})[name] = shares(points, bands)
    return answer


def report(reading, columns):
    options, answer = reading.options, {"input": reading.input()}
    qty = options.get("qty") or options.get("divide_by") or options.get("weights")
    if qty and not {"sum_per", "divide_by"} & options.keys():
        for row in reading.rows:
            if row["banded"] < 0 and -LIMIT <= (number(row["written"][qty]) or 0) < 0:
                row["banded"] = -row["banded"]
    edges, sets_aside = options.get("edges"), "edges" not in options
    if sets_aside:
        positive = [point for point in reading.points if point["banded"] > 0]
        refuse_if(not positive, "no price is positive")
        edges = _edges(pricebands.auto, positive)

    def band(row):
        return 0 if sets_aside and row["banded"] <= 0 else band_of(row, edges)

    def readable(row, role):
        value = row["date"] if role == "date" else number(row["written"][role])
        return None if isinstance(value, Decimal) and abs(value) > LIMIT else value

    def amount(row):
        if "divide_by" in options:
            return number(row[options["column"]])
        if qty is None or {"sum_per", "weights"} <= options.keys():
            return row["value"]
        return line_value(row["value"], readable(row, qty) or 0)

    def cell(rows):
        def added(role):
            return sum(readable(row, role) or 0 for row in rows)

        sums = {columns[role]: added(role) for role in options.get("sum", ())}
        units = added(qty) if qty else None
        if qty and qty == options.get("divide_by"):
            units += sum(readable(row, qty) is None for row in rows)
        return {"rows": len(rows), "units": units, "amount": sum(map(amount, rows)), "sums": sums}

    def counted(rows):
        roles = {*options.get("count", ()), options.get("sum_per")} - {None}
        counts = {columns[role]: len({row[role] for row in rows} - {None}) for role in roles}
        return cell(rows) | {"counts": counts}

    def split(key):
        cells = grouped(reading.rows, lambda row: (key(row), band(row)))
        return {place: cell(rows) for place, rows in cells.items()}

    def across(role):
        names = reading.names(role)
        return split(lambda row: names[folded(row[role])])

    read = {qty, options.get("date"), *options.get("sum", ())} - {None}
    unread = Counter(
        columns[role] for role in read for row in reading.rows if readable(row, role) is None
    )
    refuse_if(len(reading.rows) in unread.values(), "a column has nothing readable")
    if "date" in options:
        period = PERIODS[options["every"]]
        answer["over_time"] = split(lambda row: row["date"] and period(row["date"]))
    return answer | {
        "edges": edges,
        "unread": dict(unread),
        "all": counted(reading.rows),
        "bands": {key: counted(rows) for key, rows in grouped(reading.rows, band).items()},
        "across": {columns[role]: across(role) for role in options.get("across", ())},
    }
