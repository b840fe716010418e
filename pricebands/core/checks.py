"""The command line and the Python API check options here.

An option of None was not given, and passes. Callers name each option through `flag`.
"""

import math
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np

from pricebands.core.errors import flag, require
from pricebands.core.limits import MAX_K
from pricebands.core.model import Json


def options_of(settings: Any) -> Json:
    """This returns the fields of a dataclass that are set, in a form that JSON can hold."""
    given = {option.name: getattr(settings, option.name) for option in fields(settings)}
    return {
        name: np.asarray(value).tolist()
        for name, value in given.items()
        if value is not None and value is not False
    }


def check_k(k: int | None, option: str | None = None, least: int = 1) -> None:
    """A number of bands is whole, and runs from `least` to MAX_K. The option is -k by default."""
    option = option or flag("-k")
    whole = isinstance(k, Integral) and least <= int(k) <= MAX_K
    require(k is None or whole, f"{option} takes a whole number from {least} to {MAX_K}, not {k}.")


def check_positive(number: object, option: str) -> None:
    """The number must be finite and above zero."""
    positive = isinstance(number, Real) and 0 < float(number) < math.inf
    require(number is None or positive, f"{option} takes a number above zero, not {number}.")


def check_share(share: float | None, option: str, zero: bool = True) -> None:
    """A share runs from 0 to 1, and may be 0 only if `zero` allows it."""
    fits = share is None or (isinstance(share, Real) and 0 <= share <= 1 and (zero or share > 0))
    span = "from 0 to 1" if zero else "above 0 and at most 1"
    require(fits, f"{option} takes a number {span}, not {share}.")


def check_not_both(first: object, second: object, *options: str) -> None:
    """Of two options that exclude each other, at most one may be given."""
    require(first is None or second is None, f"give {' or '.join(options)}, not both.")


def check_seed(seed: int | None) -> None:
    """A seed must fit in 32 bits, as scikit-learn requires."""
    message = f"{flag('--seed')} takes a whole number from 0 to 4294967295."
    require(seed is None or 0 <= seed < 2**32, message)


def check_choice(value: object, choices: Any, option: str) -> None:
    """The value must be one of those in the Literal type `choices`."""
    allowed = get_args(choices)
    require(value is None or value in allowed, f"{option} is one of {', '.join(allowed)}.")
