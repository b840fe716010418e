"""Bands label the rows of a frame or a file."""

import io
from typing import Any, Unpack

from pricebands.analyses import label as labelling
from pricebands.analyses.fit.result import Bands
from pricebands.analyses.label import FrameSink, ordered_labels
from pricebands.api.keywords import Data, InputKeywords, given
from pricebands.core.atomic import scratch_file
from pricebands.core.errors import in_keywords, require
from pricebands.reading import python_columns


@in_keywords
def label(bands: Bands, frame: Data, **options: Unpack[InputKeywords]) -> Any:
    """Add the band and its label to each row, for `Bands.label`."""

    data, _ = given(frame, options, InputKeywords)
    require(data.kind != "column", "label takes a frame or a path. For one column, use assign.")
    with data.reader(labelling.reading_for(bands, data.options)) as reader:
        if data.kind != "files":
            sink = FrameSink(bands)
            labelling.label(bands, reader, sink)
            return reader.with_columns(sink.columns(python_columns.is_pandas(frame)))

        import pandas as pd

        from pricebands.output.labelled.typed import ParquetSink

        with scratch_file() as spool:
            typed, content = ParquetSink(spool), io.BytesIO()
            labelling.label(bands, reader, typed)
            typed.finish(content)
    labelled = pd.read_parquet(content)
    band, name = labelled.columns[-2:]
    return labelled.astype({band: "Int64", name: ordered_labels(bands)})
