"""The Python API has a function for each command, which takes its options as keywords."""

from pricebands.analyses.fit.result import Band
from pricebands.api.analyses import check, growth, inspect, load, report, versus
from pricebands.api.methods import (
    auto,
    canopy,
    choose_k,
    classic,
    cluster,
    compare,
    fixed,
    jenks,
    kde,
    kmeans,
    kmedoids,
    quantile,
)
from pricebands.api.products import products
from pricebands.api.results import Bands, Clusters, Report, Versus, loads
from pricebands.core.errors import DataError, PriceBandsError, UsageError
from pricebands.engine.scores import Scores

__all__ = [
    "Band",
    "Bands",
    "Clusters",
    "DataError",
    "PriceBandsError",
    "Report",
    "Scores",
    "UsageError",
    "Versus",
    "auto",
    "canopy",
    "check",
    "choose_k",
    "classic",
    "cluster",
    "compare",
    "fixed",
    "growth",
    "inspect",
    "jenks",
    "kde",
    "kmeans",
    "kmedoids",
    "load",
    "loads",
    "products",
    "quantile",
    "report",
    "versus",
]
