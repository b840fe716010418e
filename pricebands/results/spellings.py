"""How an engine can find each saved group, with only TRIM and LOWER to work with."""

import string
from collections import Counter
from typing import NamedTuple

import numpy as np

from pricebands.core.arrow_arrays import cells_of
from pricebands.core.group_names import folded, typed_spellings
from pricebands.core.model import NO_DATE
from pricebands.reading.cells import dates
from pricebands.results.bands import Bands

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Spellings(NamedTuple):
    # For groups that differ only in case, as 1.0.0 could save them. These are tried first.
    exact: dict[str, list[str]]
    lowered: dict[str, list[str]]
    are_days: bool


def written_as(name: str, group: Bands) -> list[str]:
    return [name, *map(str, group.details.get("spellings", ()))]


def spellings_of(bands: Bands) -> Spellings:
    written = {name: written_as(name, group) for name, group in bands.groups.items()}
    alike = Counter(map(folded, written))
    days, typed = _as_iso_days([name for name in written if name]), typed_spellings(written)
    first_of = {folded(name): name for name in reversed(written)}
    lowered = {}
    for name, texts in written.items():
        if first_of[folded(name)] == name:
            # SQLite, and any engine under the C locale, lowers only ASCII letters.
            cased = [
                case(text) for text in texts for case in (str, str.lower, str.upper, str.title)
            ]
            found = [text.lower() for text in texts]
            found += [
                text.translate(_ASCII_LOWER) for text in cased if folded(text) == folded(name)
            ]
            found += typed.get(name, ())
            if name in days:
                found += [days[name], f"{days[name]} 00:00:00"]
            lowered[name] = list(dict.fromkeys(found))
    exact = {name: texts for name, texts in written.items() if alike[folded(name)] > 1}
    return Spellings(exact, lowered, are_days=bool(days))


def _as_iso_days(names: list[str]) -> dict[str, str]:
    """If the names are all days, and only one order of day and month fits them."""
    cells = dates.of_cells(cells_of(names))
    readings = {tuple(cells.read_with(order).tolist()) for order in dates.ORDERS}
    fitting = [days for days in readings if NO_DATE not in days]
    if len(fitting) != 1 or cells.seconds().any() or any(map(str.isdigit, names)):
        return {}
    iso = np.array(fitting[0], dtype="datetime64[D]").astype(str).tolist()
    return dict(zip(names, iso, strict=True)) if len(set(iso)) == len(names) else {}
