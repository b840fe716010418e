"""The scripts that pricebands is measured beside: `python peers.py NAME FILE [ARGUMENT]`.

Each imports only what it needs, and prints its answer as JSON.
"""

import json
import sys


def pandas_ckmeans(path: str) -> object:
    import ckmeans
    import pandas as pd

    prices = pd.read_csv(path, usecols=["price"])["price"].to_numpy()
    return [float(band[-1]) for band in ckmeans.ckmeans(prices, 8)]


def tuned(path: str) -> object:
    import ckwrap
    import numpy as np
    import pandas as pd

    prices = pd.read_csv(path, usecols=["price"], engine="pyarrow")["price"].to_numpy()
    values, counts = np.unique(prices, return_counts=True)
    labels = ckwrap.ckmeans(values, 8, weights=counts.astype(float)).labels
    return [float(values[labels == band].max()) for band in range(8)]


def jenkspy_sklearn(path: str) -> object:
    import jenkspy
    import numpy as np
    import pandas as pd
    from sklearn.metrics import silhouette_score

    prices = pd.read_csv(path, usecols=["price"])["price"].to_numpy()
    for k in range(2, 101):
        highest = jenkspy.jenks_breaks(prices, n_classes=k)[1:]
        labels = np.searchsorted(highest, prices)
        within = sum(prices[labels == band].var() * (labels == band).sum() for band in range(k))
        if 1 - within / (prices.var() * len(prices)) >= 0.8:
            break
    return [*map(float, highest), float(silhouette_score(prices[:, None], labels))]


def pandas_label(path: str, band_file: str, target: str) -> object:
    import pandas as pd

    with open(band_file, encoding="utf-8") as file:
        saved = json.load(file)
    rows = pd.read_csv(path)
    limits = [float("-inf"), *saved["edges"], float("inf")]
    labels = pd.cut(rows["price"], limits, right=False, labels=[b["label"] for b in saved["bands"]])
    rows.assign(band=labels.cat.codes + 1, band_label=labels).to_csv(target, index=False)
    return len(rows)


def pyarrow_scan(path: str) -> object:
    import pyarrow.csv

    only_prices = pyarrow.csv.ConvertOptions(include_columns=["price"])
    return pyarrow.csv.read_csv(path, convert_options=only_prices).num_rows


def polars_scan(path: str) -> object:
    import polars as pl

    return pl.read_csv(path, columns=["price"]).height


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
