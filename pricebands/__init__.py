"""Find the natural price bands in a column of prices.

>>> import pricebands
>>> pricebands.jenks([10, 11, 9, 23, 21, 11, 45, 20, 11, 12], k=3).edges
[20.0, 30.0]
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pricebands.core.version import __version__ as __version__

if TYPE_CHECKING:
    from pricebands.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """Load the API on first use, so that the command line can set up before NumPy loads."""
    # A submodule is looked up here first, and must not start the API loading.
    if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
        return getattr(import_module("pricebands.api"), name)
    raise AttributeError(f"module 'pricebands' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "__version__"]
