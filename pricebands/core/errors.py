"""The failures that a user can act on. Each message names the cause and the cure."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_FLAG = re.compile(r'"[^"]*"|(?<![\w/-])(?P<flag>--[a-z][a-z\d-]*|-[ko]\b)(?: (?=[\d\'"]))?')
_CALLED_FROM_PYTHON = ContextVar("called_from_python", default=False)
# The options whose names in Python are not their flags' words.
_KEYWORDS = {"--weight": "weights=", "-o": "save() to "}


class PriceBandsError(ValueError):
    """Base of every error that pricebands raises on purpose."""


class DataError(PriceBandsError):
    """The data, or a file, cannot give a trustworthy result."""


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
    """Messages are written with flags. For a caller in Python, `--min-share` is `min_share=`."""

    @wraps(function)
    def translating(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        outer = _CALLED_FROM_PYTHON.set(True)
        try:
            return function(*arguments, **keywords)
        except PriceBandsError as error:
            error.args = (_FLAG.sub(_as_keyword, str(error)),)
            raise
        finally:
            _CALLED_FROM_PYTHON.reset(outer)

    return translating


def _as_keyword(found: re.Match[str]) -> str:
    if found["flag"] is None:  # the user's own text, in quotes
        return found[0]
    name = found["flag"].lstrip("-").replace("-", "_")
    return {"weight": "weights=", "o": "save() to"}.get(name, f"{name}=")
