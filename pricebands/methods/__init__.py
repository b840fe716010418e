"""A method turns prices into edges. Each has one file here and one entry below."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name

from pricebands.methods.base import Method

# Each method's name, which is also its file's, and its class.
_CLASSES = {
    "jenks": "Jenks",
    "kmeans": "KMeans",
    "kmedoids": "KMedoids",
    "kde": "Kde",
    "canopy": "Canopy",
    "auto": "Auto",
    "classic": "Classic",
    "quantile": "Quantile",
    "fixed": "Fixed",
}


class _Methods(Mapping[str, type[Method]]):
    """A method is loaded when it is looked up, since most runs need only one."""

    def __getitem__(self, name: str) -> type[Method]:
        method: type[Method] = resolve_name(f"{__name__}.{name}:{_CLASSES[name]}")
        return method

    def __iter__(self) -> Iterator[str]:
        return iter(_CLASSES)

    def __len__(self) -> int:
        return len(_CLASSES)


METHODS = _Methods()
