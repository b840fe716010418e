"""Decide when two spellings are one group, for the reader, `label` and the exported SQL."""

import re
import unicodedata
from collections.abc import Iterable

_BOOLEANS = (("true", "t", "1"), ("false", "f", "0"))
_NUMBER = re.compile(r"(-?(?:0|[1-9]\d*))(?:\.(\d*?)0*)?")
_ISO_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ t]00:00:00)?")
# A database shows a number with as many decimals as its column has.
_DECIMALS = (0, 1, 2, 3, 4, 6)


def clean(text: str) -> str:
    """Give one spelling to names that look the same."""
    return " ".join(unicodedata.normalize("NFC", text.strip("\ufeff\0")).split())


def narrowed(text: str) -> str:
    """Give one spelling to names that differ only in width, as Chinese keyboards type digits."""
    if not text.isascii():
        text = re.sub("[\uff00-\uffef]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return clean(text)


def folded(text: str) -> str:
    """Give one spelling to names that differ only in case or width."""
    return narrowed(text).casefold()


def squeezed(text: str) -> str:
    """Spell a column's name without its case, spaces, underscores and hyphens."""
    return folded(text).replace(" ", "").replace("_", "").replace("-", "")


def typed_spellings(names: Iterable[str]) -> dict[str, list[str]]:
    """List how typed columns show each name, if all are booleans, numbers or days."""
    keys = {name: folded(name) for name in names if name}
    for spell in _as_boolean, _as_number, _as_day:
        found = {name: spell(key) for name, key in keys.items()}
        claimed = [spelling for spellings in found.values() for spelling in spellings]
        if all(found.values()) and len(set(claimed)) == len(claimed):
            if spell is _as_boolean:  # 1 and 0 may be numbers as well
                return {name: found[name] + _as_number(keys[name]) for name in found}
            return found
    return {}


def _as_boolean(key: str) -> list[str]:
    return next((list(spellings) for spellings in _BOOLEANS if key in spellings), [])


def _as_number(key: str) -> list[str]:
    match = _NUMBER.fullmatch(key)
    if match is None:
        return []
    whole, fraction = match[1], match[2] or ""
    sizes = sorted({len(fraction), *(size for size in _DECIMALS if size > len(fraction))})
    return [f"{whole}.{fraction.ljust(size, '0')}".rstrip(".") for size in sizes]


def _as_day(key: str) -> list[str]:
    match = _ISO_DAY.fullmatch(key)
    return [match[1], f"{match[1]} 00:00:00"] if match else []


class SavedGroups:
    """Finds the saved group that a cell means. A file that has `a` and `A` keeps both."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)
        self._by_key: dict[str, str] = {}
        for name in self._names:
            self._by_key.setdefault(folded(name), name)
        for name, spellings in typed_spellings(self._names).items():
            for spelling in spellings:
                self._by_key.setdefault(spelling, name)

    def find(self, text: str) -> str | None:
        """Find a group by its exact name, or else by another spelling, or give None."""
        name = clean(text)
        return name if name in self._names else self._by_key.get(folded(name))
