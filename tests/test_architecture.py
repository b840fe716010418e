"""Imports run one way."""

import ast
from graphlib import TopologicalSorter

import pytest
from support import ROOT

PACKAGE = ROOT / "pricebands"
# A module may import from its own layer, and from those before it.
LAYERS = [
    "version errors limits model wording atomic document",
    "engine",
    "methods",
    "reading",
    "figures bands clusters bandfile steady fitting drift report choosing comparing clustering",
    "output",
    "api sklearn cli __init__ __main__",
]
LAYER_OF = {name: at for at, names in enumerate(LAYERS) for name in names.split()}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported_by(module):
    """Dotted names, inside functions too."""
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            for whole in (f"{node.module}.{alias.name}" for alias in node.names):
                names.add(whole if whole.removeprefix("pricebands.") in MODULES else node.module)
    return names


def own_imports(module):
    return {
        name.partition(".")[2] for name in imported_by(module) if name.startswith("pricebands.")
    }


def part_of(module):
    return module.partition(".")[0]


@pytest.mark.parametrize("module", MODULES)
def test_no_module_imports_from_a_later_layer(module):
    later = [m for m in own_imports(module) if LAYER_OF[part_of(m)] > LAYER_OF[part_of(module)]]
    assert not later


def test_there_is_no_cycle():
    order = TopologicalSorter({module: own_imports(module) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_the_engine_is_numpy_alone_and_reading_knows_no_method():
    def reached_from(part):
        return set().union(*(imported_by(m) for m in MODULES if part_of(m) == part))

    libraries = {part_of(name) for name in reached_from("engine")}
    assert not libraries & {"pyarrow", "pandas", "sklearn", "rich", "typer", "os", "pathlib", "sys"}
    assert not [name for name in reached_from("reading") if ".methods" in name or ".engine" in name]
