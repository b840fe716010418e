"""This module writes saved bands as the body of an Elasticsearch search."""

from pricebands.core.model import Json
from pricebands.core.wording import NOT_POSITIVE_LABEL
from pricebands.results.bands import Bands
from pricebands.results.spellings import written_as

# Elasticsearch has no "above zero". This is above zero as a float too, and below any price.
_ABOVE_ZERO = 1e-30


def to_elasticsearch(bands: Bands, column: str, by: str | None) -> Json:
    """This builds a search whose buckets are the bands, with their labels as keys."""
    if by is None:
        return {"size": 0, "aggs": _ranges(bands, column)}
    known = {name: written_as(name, group) for name, group in bands.groups.items()}
    aggregations: Json = {
        f"group_{number}": {
            "meta": {"group": name},
            "filter": _among(by, known[name]),
            "aggs": _ranges(group, column),
        }
        for number, (name, group) in enumerate(bands.groups.items(), 1)
    }
    everyone = _among(by, [text for texts in known.values() for text in texts])
    others = {"filter": {"bool": {"must_not": everyone}}, "aggs": _ranges(bands, column)}
    return {"size": 0, "aggs": aggregations | {"other_groups": others}}


def _among(field: str, texts: list[str]) -> Json:
    """A document that lacks the field is in the blank group."""
    terms = {"terms": {field: texts}}
    if "" not in texts:
        return terms
    missing = {"bool": {"must_not": {"exists": {"field": field}}}}
    return {"bool": {"should": [terms, missing], "minimum_should_match": 1}}


def _ranges(bands: Bands, column: str) -> Json:
    """`from` is included and `to` is not, as with `low` and `high`."""
    ranges: list[Json] = []
    if bands.positive_only:
        ranges.append({"key": NOT_POSITIVE_LABEL, "to": _ABOVE_ZERO})
    for band in bands.bands:
        low = max(band.low or 0, _ABOVE_ZERO) if bands.positive_only else band.low
        limits = {"key": band.label, "from": low, "to": band.high}
        ranges.append({key: value for key, value in limits.items() if value is not None})
    return {"price_bands": {"range": {"field": column, "ranges": ranges}}}
