"""Bands label the rows of a frame or a file."""

import io
import tempfile
from dataclasses import replace
from typing import Any, Unpack

from pricebands.api.keywords import Data, InputKeywords, given
from pricebands.core.errors import in_keywords, require
from pricebands.jobs.saved_reading import for_label
from pricebands.results.bands import Bands


@in_keywords
def label(bands: Bands, frame: Data, **options: Unpack[InputKeywords]) -> Any:
    """This does the work of `Bands.label`."""
    from pricebands.jobs import label as labelling
    from pricebands.jobs.label_frames import FrameSink, label_lazily, ordered_labels
    from pricebands.reading.python.lazy import LazyRows

    data, _ = given(frame, options, InputKeywords)
    require(data.kind != "column", "label takes a frame or a path. For one column, use assign.")
    reading = data.fitted_to(for_label(bands, data.options))
    if data.kind == "lazy":
        rows = LazyRows(frame, reading)
        return label_lazily(rows, replace(bands, reading=rows.settings))
    with data.inputs(reading, read_twice=reading.sum_per is not None) as inputs:
        if data.kind == "frame":
            sink = FrameSink()
            labelling.label(bands, reading, inputs, sink)
            return sink.added_to(frame, bands)

        import pandas as pd

        from pricebands.output.labelled.typed import ParquetSink

        with tempfile.TemporaryFile() as spool:
            typed, content = ParquetSink(spool), io.BytesIO()
            labelling.label(bands, reading, inputs, typed)
            typed.finish(content)
    labelled = pd.read_parquet(content)
    band, name = labelled.columns[-2:]
    return labelled.astype({band: "Int64", name: ordered_labels(bands)})
