"""Turn a command, which takes its options in groups, into one that Typer can call."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from importlib import import_module
from typing import Any, TypeAlias

Handler: TypeAlias = Callable[..., int | None]
# The modules that hold the commands, in the order of the help.
_MODULES = "methods", "reports", "products", "saved_bands", "studies"


@dataclass(frozen=True)
class Command:
    """A command has a function, a panel in the help, and the shared options that it leaves out."""

    handler: Handler
    panel: str
    without: tuple[str, ...]

    def flattened(self) -> Handler:
        """Give the handler with each dataclass parameter replaced by that class's fields."""
        groups: dict[str, tuple[Any, list[str]]] = {}
        parameters = []
        for name, parameter in inspect.signature(self.handler).parameters.items():
            if is_dataclass(group := parameter.annotation) and isinstance(group, type):
                fields = inspect.signature(group).parameters.values()
                offered = [field for field in fields if field.name not in self.without]
                groups[name] = group, [field.name for field in offered]
                parameters += offered
            else:
                parameters.append(parameter)

        def flat(**given: Any) -> int | None:
            for name, (group, fields) in groups.items():
                given[name] = group(**{field: given.pop(field) for field in fields})
            return self.handler(**given)

        keywords = [one.replace(kind=inspect.Parameter.KEYWORD_ONLY) for one in parameters]
        vars(flat)["__signature__"] = inspect.Signature(keywords)
        flat.__annotations__ = {one.name: one.annotation for one in parameters}
        flat.__doc__ = self.handler.__doc__
        return flat

    @property
    def summary(self) -> str:
        """The summary is the docstring's second paragraph, because the first is an example."""
        return " ".join(inspect.cleandoc(self.handler.__doc__ or "").split("\n\n")[1].split())


_loaded: dict[str, Command] = {}


def command(panel: str, without: tuple[str, ...] = ()) -> Callable[[Handler], Handler]:
    """Register a function as the command of the same name."""

    def register(handler: Handler) -> Handler:
        _loaded[handler.__name__.replace("_", "-")] = Command(handler, panel, without)
        return handler

    return register


def commands(wanted: str | None = None) -> dict[str, Command]:
    """Load as little as will find the wanted command. Any other name gives them all."""
    for module in _MODULES:
        import_module(f"{__package__}.{module}")
        if wanted in _loaded:
            return {wanted: _loaded[wanted]}
    return _loaded
