"""A method turns prices into edges. Each has one file here and one entry below."""

from pricebands.methods.auto import Auto
from pricebands.methods.base import Method
from pricebands.methods.canopy import Canopy
from pricebands.methods.classic import Classic
from pricebands.methods.fixed import Fixed
from pricebands.methods.jenks import Jenks
from pricebands.methods.kde import Kde
from pricebands.methods.kmeans import KMeans
from pricebands.methods.kmedoids import KMedoids
from pricebands.methods.quantile import Quantile

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (Jenks, KMeans, KMedoids, Kde, Canopy, Auto, Classic, Quantile, Fixed)
}
