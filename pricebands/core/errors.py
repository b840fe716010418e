"""The failures that a user can act on, and the limits and checks that raise them.

An option of None was not given, and passes. Callers name each option through `flag`.
"""

import math
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import fields
from functools import wraps
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar, get_args

import numpy as np

from pricebands.core.model import Json

MAX_K = 100
MAX_BANDS = 10_000
MAX_GROUPS = 10_000
MAX_ROW_BYTES = 16 << 20
MAX_PRICE = 1e15
# A sheet is loaded as a full rectangle. Past this many cells, one in so many must be filled.
MAX_SPARSE_CELLS, MAX_CELLS_PER_FILLED = 5_000_000, 50
MAX_JENKSPY_ROWS = 60_000
# On fewer rows, edges and shares swing by chance. They are reported, but nothing is built on them.
TRUSTED_ROWS = 30


_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_CALLED_FROM_PYTHON = ContextVar("called_from_python", default=False)
# The options whose names in Python are not their flags' words.
_KEYWORDS = {"--weight": "weights=", "-o": "save() to "}


class PriceBandsError(ValueError):
    """The base of every error that pricebands raises on purpose."""


class DataError(PriceBandsError):
    """The data, or a file, cannot give a trustworthy result."""


class ColumnError(DataError):
    """The fault lies in one column, so a report can do without it if it was only guessed."""


class AllDroppedError(DataError):
    """A band file's conditions leave none of the rows, which `check` reports as drift."""

    def __init__(self, rows: int) -> None:
        super().__init__(f"the saved conditions left out every row. Check {flag('--where')}.")
        self.rows = rows


class UsageError(PriceBandsError):
    """An option is out of range, or does not go with another."""


def flag(name: str, value: object = None) -> str:
    """Spell an option as the caller would type it: `--min-share 0.1`, or `min_share=0.1`."""
    if not _CALLED_FROM_PYTHON.get():
        return name if value is None else f"{name} {value}"
    keyword = _KEYWORDS.get(name) or name.lstrip("-").replace("-", "_") + "="
    return keyword.rstrip() if value is None else f"{keyword}{value}"


def require(condition: bool, message: str) -> None:
    """Raise a UsageError unless a condition holds."""
    if not condition:
        raise UsageError(message)


def in_keywords(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Make errors name keywords, and not flags, within a function of the Python API."""

    @wraps(function)
    def called_from_python(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        outer = _CALLED_FROM_PYTHON.set(True)
        try:
            return function(*arguments, **keywords)
        finally:
            _CALLED_FROM_PYTHON.reset(outer)

    return called_from_python


def options_of(settings: Any) -> Json:
    """Return the fields of a dataclass that are set, in a form that JSON can hold."""
    given = {option.name: getattr(settings, option.name) for option in fields(settings)}
    return {
        name: np.asarray(value).tolist()
        for name, value in given.items()
        if value is not None and value is not False
    }


def check_k(k: int | None, option: str | None = None, least: int = 1) -> None:
    """Require a whole number of bands from `least` to MAX_K."""
    option = option or flag("-k")
    whole = isinstance(k, Integral) and least <= int(k) <= MAX_K
    require(k is None or whole, f"{option} takes a whole number from {least} to {MAX_K}, not {k}.")


def check_positive(number: object, option: str) -> None:
    """Require a finite number above zero."""
    positive = isinstance(number, Real) and 0 < float(number) < math.inf
    require(number is None or positive, f"{option} takes a number above zero, not {number}.")


def check_share(share: float | None, option: str, zero: bool = True) -> None:
    """Require a share from 0 to 1, which may be 0 only if `zero` allows it."""
    fits = share is None or (isinstance(share, Real) and 0 <= share <= 1 and (zero or share > 0))
    span = "from 0 to 1" if zero else "above 0 and at most 1"
    require(fits, f"{option} takes a number {span}, not {share}.")


def check_not_both(first: object, second: object, *options: str) -> None:
    """Refuse two options that exclude each other."""
    require(first is None or second is None, f"give {' or '.join(options)}, not both.")


def check_seed(seed: int | None) -> None:
    """Require a seed that fits in 32 bits, as scikit-learn does."""
    message = f"{flag('--seed')} takes a whole number from 0 to 4294967295."
    require(seed is None or 0 <= seed < 2**32, message)


def check_choice(value: object, choices: Any, option: str) -> None:
    """Require one of the values of the Literal type `choices`."""
    allowed = get_args(choices)
    require(value is None or value in allowed, f"{option} is one of {', '.join(allowed)}.")
