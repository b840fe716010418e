"""A user can act on these failures. Each message names the cause and the cure."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_CALLED_FROM_PYTHON = ContextVar("called_from_python", default=False)
# The options whose names in Python are not their flags' words.
_KEYWORDS = {"--weight": "weights=", "-o": "save() to "}


class PriceBandsError(ValueError):
    """Every error that pricebands raises on purpose is one of these."""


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
    """An option is named as the caller would type it: `--min-share 0.1`, or `min_share=0.1`."""
    if not _CALLED_FROM_PYTHON.get():
        return name if value is None else f"{name} {value}"
    keyword = _KEYWORDS.get(name) or name.lstrip("-").replace("-", "_") + "="
    return keyword.rstrip() if value is None else f"{keyword}{value}"


def require(condition: bool, message: str) -> None:
    """A condition that fails is bad usage."""
    if not condition:
        raise UsageError(message)


def in_keywords(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Within a function of the Python API, errors name keywords and not flags."""

    @wraps(function)
    def called_from_python(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        outer = _CALLED_FROM_PYTHON.set(True)
        try:
            return function(*arguments, **keywords)
        finally:
            _CALLED_FROM_PYTHON.reset(outer)

    return called_from_python
