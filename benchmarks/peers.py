"""The scripts that pricebands is measured beside: `python peers.py NAME FILE [ARGUMENT]`.

Each imports only what it needs, and prints its answer as JSON.
"""

import json
import sys


def polars_ckwrap(path: str, weight: str = "", by: str = "") -> object:
    """The fastest script that we know: the highest price of each band, for each group."""
    import ckwrap
    import numpy as np
    import polars as pl

    def highest(values: np.ndarray, weights: np.ndarray) -> list[float]:
        labels = ckwrap.ckmeans(values, 8, weights=weights).labels
        return values[labels.searchsorted(np.arange(8), "right") - 1].tolist()

    def arrays(counted: pl.DataFrame) -> list[np.ndarray]:
        return [counted[name].to_numpy().astype(float) for name in ("price", "n")]

    scans = {"csv": pl.scan_csv, "parquet": pl.scan_parquet, "jsonl": pl.scan_ndjson}
    rows = scans[path.rpartition(".")[2]](path)
    keys = [by, "price"] if by else ["price"]
    total = pl.col(weight).sum() if weight else pl.len()
    counted = rows.group_by(keys).agg(n=total).collect(engine="streaming")
    if not by:
        return {"": highest(*arrays(counted.sort("price")))}
    found = {"": highest(*arrays(counted.group_by("price").agg(pl.col("n").sum()).sort("price")))}
    for (name,), part in counted.sort("price").partition_by(by, as_dict=True).items():
        found[name] = highest(*arrays(part))
    return found


def polars_label(path: str, band_file: str, target: str) -> object:
    """Every row with its band and its label, streamed to Parquet."""
    import polars as pl

    with open(band_file, encoding="utf-8") as file:
        saved = json.load(file)
    band = 1 + pl.sum_horizontal(pl.col("price") >= edge for edge in saved["edges"])
    labels = {number: one["label"] for number, one in enumerate(saved["bands"], 1)}
    rows = pl.scan_csv(path).with_columns(band=band)
    rows.with_columns(band_label=pl.col("band").replace_strict(labels)).sink_parquet(target)
    return None


def pandas_report(path: str, edges: str) -> object:
    """Rows, units and revenue by band, by category and by month. It is given the edges."""
    import numpy as np
    import pandas as pd

    rows = pd.read_csv(path, usecols=["day", "category", "price", "qty"], engine="pyarrow")
    rows["band"] = np.searchsorted(json.loads(edges), rows["price"], side="right")
    rows["month"] = pd.to_datetime(rows["day"]).dt.to_period("M")
    rows["revenue"] = rows["price"] * rows["qty"]
    figures = {"rows": ("qty", "size"), "units": ("qty", "sum"), "revenue": ("revenue", "sum")}
    tables = [
        rows.groupby(keys).agg(**figures)
        for keys in (["band"], ["category", "band"], ["month", "band"])
    ]
    return [table["revenue"].tolist() for table in tables]


def polars_report(path: str, edges: str) -> object:
    """The report's tables by band, by month and by product. It is given the edges."""
    import polars as pl

    price, units = pl.col("unit price"), pl.col("qty")
    rows = pl.scan_csv(path, schema_overrides={"order date": pl.Date}).with_columns(
        band=pl.sum_horizontal(price >= edge for edge in json.loads(edges)),
        month=pl.col("order date").dt.truncate("1mo"),
        revenue=price * units,
    )
    sums = pl.len(), units.sum(), pl.col("revenue").sum()
    counts = pl.col("order id").n_unique(), pl.col("product").n_unique(), price.median()
    tables = pl.collect_all(
        [
            rows.group_by("band").agg(*sums, *counts).sort("band"),
            rows.group_by("month", "band").agg(*sums),
            rows.group_by("band", "product").agg(units.sum()).sort("qty").group_by("band").last(),
            rows.group_by("band", price).len().sort("len").group_by("band").tail(3),
        ]
    )
    return tables[0]["revenue"].to_list()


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


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
