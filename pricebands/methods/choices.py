"""The methods' options have these choices, which can be offered without loading any method."""

from typing import Literal, TypeAlias

JenksAlgorithm: TypeAlias = Literal["fisher", "caspall", "jenkspy"]
KMeansAlgorithm: TypeAlias = Literal["exact", "lloyd"]
Init: TypeAlias = Literal["k-means++", "random"]
Objective: TypeAlias = Literal["kmeans", "kmedoids"]
ClassicRule: TypeAlias = Literal["headtail", "stddev", "boxplot", "maxbreaks"]
DEFAULT_PROMINENCE = 0.05
