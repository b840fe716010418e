"""Price bands as a scikit-learn transformer."""

from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from pricebands.analyses.fit.options import FitOptions
from pricebands.analyses.fit.work import fit
from pricebands.api.results import Bands
from pricebands.core.errors import UsageError, in_keywords, require
from pricebands.core.model import Floats, Json, Scale
from pricebands.methods import METHODS
from pricebands.reading import Given


class PriceBander(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replace each column's prices with their band numbers. NaN stays NaN.

    `method` names a one-column method, and `options` holds any more of its options, such as
    `{"gvf": 0.9}`. After `fit`, `bands_` has one `Bands` for each column.
    """

    def __init__(
        self,
        method: str = "jenks",
        k: int | None = None,
        scale: Scale | None = None,
        options: Json | None = None,
    ) -> None:
        self.method = method
        self.k = k
        self.scale = scale
        self.options = options

    @in_keywords
    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Each column gets its own bands."""
        require(self.method in METHODS, f"method is one of {', '.join(METHODS)}.")
        options = ({} if self.k is None else {"k": self.k}) | (self.options or {})
        shaping = FitOptions(scale=self.scale)
        for name in options.keys() - {option.name for option in fields(METHODS[self.method])}:
            raise UsageError(f"the method {self.method} takes no {name}.")
        method, self.bands_ = METHODS[self.method](**options), []
        for column in self._columns(X, reset=True):
            data = Given(column, {"weights": sample_weight})
            self.bands_.append(Bands.of(fit(data.dataset(data.options), method, shaping)))
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Each price is replaced by the number of its band."""
        check_is_fitted(self)
        pairs = zip(self.bands_, self._columns(X, reset=False), strict=True)
        return np.stack([bands.assign(column) for bands, column in pairs], axis=1, dtype=float)

    def _columns(self, X: Any, reset: bool) -> list[Floats]:
        floats = [np.float64, np.float32]
        table = validate_data(self, X, reset=reset, dtype=floats, ensure_all_finite="allow-nan")
        columns = list(np.asarray(table).T)
        # Beside a float64 column, a float32 one was widened with its noise.
        for index, kind in enumerate(getattr(X, "dtypes", ())):
            if str(kind).lower() == "float32":
                columns[index] = columns[index].astype(np.float32)
        return columns

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
