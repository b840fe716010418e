"""Work that waits for first use, since a table shows few of a report's groups in full."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from pricebands.core.language import language, speaking

_Value = TypeVar("_Value", covariant=True)


class Later(Generic[_Value]):
    """Work out a value when it is first read, in the language in which it was asked for."""

    def __init__(self, work: Callable[[], _Value]) -> None:
        self._work, self._language = work, language()

    @cached_property
    def value(self) -> _Value:
        """Give the result of the work, which is done once."""
        with speaking(self._language):
            return self._work()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Later) and self.value == other.value

    def __getstate__(self) -> dict[str, _Value]:
        """Pickle the value alone, since the work may be a local function."""
        return {"value": self.value}
