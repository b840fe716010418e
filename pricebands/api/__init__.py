"""The Python API has a function for each command, which takes its options as keywords."""

from pricebands.api.growing import growth
from pricebands.api.inspection import inspect
from pricebands.api.methods import (
    auto,
    canopy,
    classic,
    fixed,
    jenks,
    kde,
    kmeans,
    kmedoids,
    quantile,
)
from pricebands.api.reporting import report
from pricebands.api.results import Bands, Clusters, Report, Versus, loads
from pricebands.api.saved_bands import check, load
from pricebands.api.sides import versus
from pricebands.api.studies import choose_k, cluster, compare
from pricebands.core.errors import DataError, PriceBandsError, UsageError
from pricebands.engine.scores import Scores
from pricebands.results.summary import Band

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
    "quantile",
    "report",
    "versus",
]
