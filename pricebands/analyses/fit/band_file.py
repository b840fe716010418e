"""Open a band file of any release, or say why it cannot be trusted."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pricebands.analyses.fit.clusters import Clusters
from pricebands.analyses.fit.result import Band, Bands, BandSummary, Baseline, MedianBaseline
from pricebands.core.documents import CENTS_FORMAT, DERIVED_FORMAT, FORMAT, known_fields
from pricebands.core.errors import DataError
from pricebands.core.model import Currency, Json, ReadSettings, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.wording import printable
from pricebands.engine.scores import Scores

SCHEMA_PATH = Path(__file__).parents[2] / "bands.schema.json"


def load(path: str | Path) -> Bands | Clusters:
    """Return the bands, or the clusters, that a JSON file holds."""
    try:
        with open(path, "rb") as file:
            content = file.read(64)
            if b"{" in content:  # otherwise it may be a large data file
                content += file.read()
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}. Check the path.") from error
    return parse(content, str(path))


def parse(content: str | bytes, name: str) -> Bands | Clusters:
    """Read a band file's text, which must match the schema and agree with itself."""
    try:
        saved = json.loads(content, parse_float=_finite, parse_constant=_finite)
        _check_format(saved, name)
        _validator()(saved)
        if saved["method"] == "cluster":
            return _checked_clusters(Clusters.from_dict(saved))
        for fit in (saved, *saved.get("groups", {}).values()):
            _check_edges(fit)
        return _restored(saved)
    except DataError:
        raise
    except (ValueError, OverflowError, RecursionError) as error:
        raise DataError(
            f"{name} is damaged or is not a band file: {printable(str(error))[:200]}. "
            "Restore it, or write a new one with -o FILE.json."
        ) from error


def load_bands(path: str | Path) -> Bands:
    """Open a file of bands, and refuse one of clusters."""
    saved = load(path)
    if isinstance(saved, Clusters):
        raise DataError(f"{path} holds clusters, which only `label` can use. Give a band file.")
    return saved


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a number that JSON allows")
    return number


def _check_format(saved: Any, path: str | Path) -> None:
    found = saved.get("format") if isinstance(saved, dict) else None
    if found in (FORMAT, DERIVED_FORMAT, CENTS_FORMAT):
        return
    if re.fullmatch(r"pricebands/[1-9]\d*", str(found)):
        raise DataError(
            f"{path} has the format {found}, newer than {CENTS_FORMAT}. Upgrade pricebands."
        )
    if isinstance(saved, dict) and {"edges", "findings"} <= saved.keys():
        raise DataError(
            f"{path} holds a report, and not a band file. `pricebands auto` with the same options "
            "and -o FILE.json saves the same bands."
        )
    raise ValueError(f'it has no "format": "{FORMAT}"')


@cache
def _validator() -> Callable[[Json], object]:
    import fastjsonschema

    validate: Callable[[Json], object] = fastjsonschema.compile(
        json.loads(SCHEMA_PATH.read_bytes())
    )
    return validate


def _check_edges(fit: Json) -> None:
    edges, bands = fit["edges"], fit["bands"]
    if any(float(low) >= float(high) for low, high in pairwise(edges)):
        raise ValueError("its edges are not sorted in increasing order")
    ranges = [(band["band"], band["low"], band["high"]) for band in bands]
    expected = [(at, *pair) for at, pair in enumerate(pairwise([None, *edges, None]), 1)]
    if ranges != expected or fit["k"] != len(bands):
        raise ValueError("its bands do not match its edges (`fixed --edges` sets edges by hand)")
    baseline = fit.get("baseline", {})
    if any(len(baseline.get(key, bands)) != len(bands) for key in ("shares", "medians")):
        raise ValueError("its baseline does not match its bands")


def _baseline(saved: Json) -> Baseline:
    """A baseline that `--previous` carried over from a file of 1.0.0 has no percentiles."""
    return known_fields(Baseline if "percentiles" in saved else MedianBaseline, saved)


def _restored(saved: Json) -> Bands:
    given = saved.get("reading", {})
    reading = known_fields(
        ReadSettings,
        given
        | {
            "column": saved["column"],
            "by": saved.get("by"),
            "currency": known_fields(Currency, given.get("currency", {})),
            "where": tuple(given.get("where", ())),
            "cents_except": tuple(given["cents_except"]) if "cents_except" in given else None,
        },
    )
    was_set_aside = saved["scale"] == "log" or saved["method"] == "auto"

    def restore(fit: Json, taken: RowCounts, settings: ReadSettings) -> Bands:
        summary = BandSummary(
            bands=tuple(known_fields(Band, band) for band in fit["bands"]),
            scores=known_fields(Scores, fit["scores"]),
            band_0=known_fields(Band, fit["band_0"]) if "band_0" in fit else None,
            baseline=_baseline(fit["baseline"]) if "baseline" in fit else None,
        )
        return Bands(
            method=saved["method"],
            options=saved["options"],
            scale=fit.get("scale") or saved["scale"],
            edges=[float(edge) for edge in fit["edges"]],
            positive_only=saved.get("positive_only", was_set_aside),
            input=taken,
            reading=settings,
            describe=lambda: summary,
            details=fit.get("details", {}),
            notices=tuple(Notice.from_dict(notice) for notice in fit.get("notices", ())),
        )

    groups = {
        name: restore(
            fit, RowCounts(sum(b["count"] for b in fit["bands"])), replace(reading, by=None)
        )
        for name, fit in saved.get("groups", {}).items()
    }
    return replace(restore(saved, RowCounts.from_dict(saved["input"]), reading), groups=groups)


def _checked_clusters(saved: Clusters) -> Clusters:
    widths = {
        len(saved.decimals),
        *map(len, (saved.scaling.offsets, saved.scaling.units, *saved.centers)),
    }
    if widths != {len(saved.columns)} or len(saved.sizes) != saved.k:
        raise ValueError("its centres do not match its columns")
    if saved.scaling.scale == "log" and min(map(min, saved.centers)) <= 0:
        raise ValueError("a centre on a log scale is not positive")
    return saved
