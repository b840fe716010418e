"""Cut each job's JSON down to what the reference works out, so that the two can be equal."""

from decimal import Decimal

CELL = "rows", "units", "amount", "sums"


def plain(answer, key=None):
    """A decimal must come out as its nearest float. Only a share is allowed any rounding."""
    if isinstance(answer, dict):
        return {key: plain(value, key) for key, value in answer.items()}
    if isinstance(answer, list | tuple):
        return [plain(item) for item in answer]
    if key == "share_now":
        return float(f"{float(answer):.9g}")
    return float(answer) if isinstance(answer, Decimal) else answer


def _only(document, *keys):
    return {key: document[key] for key in keys}


def _input(document):
    skipped = _only(document["input"]["skipped"], "blank", "unreadable", "filtered", "totals")
    return {"input": document["input"] | {"skipped": skipped}}


def _with_groups(document, part):
    groups = {name: part(group) for name, group in document.get("groups", {}).items()}
    return _input(document) | part(document) | ({"groups": groups} if groups else {})


def fit(document):
    def part(fitted):
        bands = [_only(band, "count", "weight", "min", "max") for band in fitted["bands"]]
        return {"edges": fitted["edges"], "bands": bands}

    return _with_groups(document, part)


def label(rows):
    """The rows come in any order, as (line, band, label). Only a totals row has no line."""
    ordered = sorted(rows, key=lambda row: float(row[0] or "inf"))
    return [[int(band) if band else None, name or None] for _, band, name in ordered]


def check(document):
    return _with_groups(
        document, lambda part: {"bands": [_only(band, "share_now") for band in part["bands"]]}
    )


def report(document):
    def split(cells, key):
        return {(cell[key], cell["band"]): _only(cell, *CELL) for cell in cells}

    answer = _input(document) | _only(document, "edges", "unread")
    if document.get("over_time"):
        answer["over_time"] = split(document["over_time"]["cells"], "period")
    filled = (band for band in document["bands"] if band["rows"])
    return answer | {
        "all": _only(document["all"], *CELL, "counts"),
        "bands": {band["band"]: _only(band, *CELL, "counts") for band in filled},
        "across": {name: split(cells, "name") for name, cells in document["across"].items()},
    }
