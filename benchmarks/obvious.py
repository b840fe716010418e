"""The script that an analyst would write in place of each command: `python obvious.py NAME FILE`.

Each works out the command's main figures with polars, and checks nothing. Its input is a path or a
frame, of which it takes only the columns that it needs.
"""

import sys
from typing import Any

import polars as pl

K = 5
EDGES = [25.0, 50.0, 100.0, 250.0]
PRICE, REVENUE = pl.col("price"), (pl.col("price") * pl.col("qty")).sum().alias("revenue")
SALE = "order_id", "created_at", "sku", "category", "vendor", "price", "qty"


def _rows(source: Any, *columns: str) -> pl.LazyFrame:
    if isinstance(source, str):
        rows = _file(source)
    elif isinstance(source, pl.DataFrame | pl.LazyFrame):
        rows = source.lazy()
    elif hasattr(source, "iloc"):
        rows = pl.from_pandas(source[list(columns)] if columns else source).lazy()
    else:  # pyarrow or DuckDB
        chosen = (list(columns),) if hasattr(source, "num_rows") else columns
        rows = pl.DataFrame(source.select(*chosen) if columns else source).lazy()
    return rows.select(columns or pl.all())


def _file(path: str) -> pl.LazyFrame:
    if path.endswith(".xlsx"):
        import pandas as pd

        return pl.from_pandas(pd.read_excel(path, engine="calamine")).lazy()
    readers = {"parquet": pl.scan_parquet, "jsonl": pl.scan_ndjson, "json": pl.read_json}
    return readers.get(path.rpartition(".")[2], pl.scan_csv)(path).lazy()


def _edges(rows: pl.LazyFrame, ks: range = range(K, K + 1)) -> list[float]:
    import ckwrap

    values, weights = rows.group_by("price").len().sort("price").cast(float).collect()
    for k in ks:
        labels = ckwrap.ckmeans(values.to_numpy(), k, weights=weights.to_numpy()).labels
    return values.gather(labels.searchsorted(range(1, k))).to_list()


def _band(edges: list[float]) -> pl.Expr:
    return (1 + pl.sum_horizontal(PRICE.ge(edge) for edge in edges)).alias("band")


def _table(rows: pl.LazyFrame, band: pl.Expr) -> pl.DataFrame:
    figures = {"low": PRICE.min(), "high": PRICE.max(), "median": PRICE.median()}
    return rows.group_by(band).agg(pl.len(), **figures).collect()


def _month() -> pl.Expr:
    return pl.col("created_at").str.slice(0, 7).alias("month")


def jenks(source: Any) -> object:
    rows = _rows(source, "price").collect().lazy()
    return _table(rows, _band(_edges(rows)))


def kmedoids(source: Any) -> object:
    import ckwrap

    prices = _rows(source, "price").collect()["price"].to_numpy(writable=True)
    return ckwrap.ckmedians(prices, K).centers


def choose_k(source: Any) -> object:
    return _edges(_rows(source, "price"), range(2, 11))


def quantile(source: Any) -> object:
    return _table(_rows(source, "price"), PRICE.qcut(K).alias("band"))


def fixed(source: Any) -> object:
    return _table(_rows(source, "price"), (PRICE // 100).alias("band"))


def classic(source: Any) -> object:
    rows = _rows(source, "price").collect()
    head, edges = rows["price"], []
    while head.n_unique() > 1:
        edges.append(head.mean())
        head = head.filter(head > edges[-1])
    return _table(rows.lazy(), _band(edges))


def cluster(source: Any) -> object:
    from sklearn.cluster import KMeans

    points = _rows(source, "price", "qty").collect().to_numpy()
    return KMeans(K, random_state=0).fit(points).cluster_centers_


def check(source: Any) -> object:
    return _table(_rows(source, "price"), _band(EDGES))


def label(source: Any, target: str = "") -> object:
    if hasattr(source, "iloc"):
        import pandas as pd

        cut = pd.cut(source["price"], [0, *EDGES, float("inf")], right=False)
        return source.assign(band=cut.cat.codes + 1, band_label=cut)
    names = {band: f"band {band}" for band in range(1, K + 1)}
    rows = _rows(source).with_columns(_band(EDGES))
    rows = rows.with_columns(band_label=pl.col("band").replace_strict(names))
    return rows.sink_csv(target) if target else rows.collect()


def report(source: Any) -> object:
    rows = _rows(source, *SALE).collect().lazy()
    rows = rows.with_columns(_band(_edges(rows)), _month())
    figures = pl.len(), pl.col("qty").sum(), REVENUE
    different = pl.col("order_id", "sku").n_unique()
    splits = (rows.group_by(one, "band").agg(figures) for one in ("category", "vendor", "month"))
    return pl.collect_all([rows.group_by("band").agg(*figures, different, PRICE.median()), *splits])


def catalogue(source: Any) -> object:
    """This is `report` on Shopify's export of products."""
    rows = _rows(source, "Handle", "Vendor", "Type", "Variant Price").fill_null(strategy="forward")
    rows = rows.rename({"Variant Price": "price"}).collect().lazy()
    rows = rows.with_columns(_band(_edges(rows)))
    figures = pl.len(), pl.col("Handle").n_unique(), PRICE.median()
    splits = (rows.group_by(one, "band").len() for one in ("Vendor", "Type"))
    return pl.collect_all([rows.group_by("band").agg(figures), *splits])


def versus(*sources: Any) -> object:
    sides = (_rows(one, *SALE).with_columns(side=at) for at, one in enumerate(sources))
    rows = pl.concat(sides).collect().lazy()
    figures = pl.len(), pl.col("qty").sum(), REVENUE, pl.col("sku").n_unique(), PRICE.median()
    return rows.group_by("side", _band(_edges(rows))).agg(figures).collect()


def growth(source: Any) -> object:
    rows = _rows(source, "created_at", "sku", "price", "qty").collect().lazy()
    is_now = pl.col("created_at") >= "2025"
    then, now = (
        rows.filter(span).group_by("sku").agg(pl.col("qty").sum(), REVENUE, price=PRICE.mean())
        for span in (~is_now, is_now)
    )
    both = then.join(now, "sku", how="full", suffix="_now")
    effects = {
        "dearer": ((pl.col("price_now") - PRICE) * pl.col("qty_now")).sum(),
        "more": ((pl.col("qty_now") - pl.col("qty")) * PRICE).sum(),
    }
    return both.group_by(_band(_edges(rows))).agg(pl.col("^revenue.*$").sum(), **effects).collect()


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
