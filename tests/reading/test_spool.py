"""A report's finished rows wait in memory, or in a file if they are many."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import pricebands
from pricebands.reading import kept as spool
from pricebands.reading.formats import typed as memory


@pytest.mark.parametrize("more", [0, 1])
def test_records_go_to_the_file_only_past_the_rows_that_are_held(more):
    file, records = io.BytesIO(), [np.array([1.5, 2]), np.array([3, 70_000]), np.array([4.0])]
    waiting = spool.Spool(file)
    for record, rows in zip(records, (spool.HELD_ROWS - 2, 2, more), strict=True):
        waiting.add(record, rows)
    assert bool(file.getvalue()) == bool(more)
    for _ in range(2):
        assert [(one.dtype, one.tolist()) for one in waiting] == [
            (one.dtype, one.tolist()) for one in records
        ]


def test_a_few_cells_are_stored_without_the_column_that_they_are_part_of():
    file, column = io.BytesIO(), pa.array([b"a long title"] * 10_000)
    waiting = spool.Spool(file)
    waiting.add(column[5:7], spool.HELD_ROWS + 1)
    assert len(file.getvalue()) < 1_000 and list(waiting) == [column[5:7]]


@pytest.mark.parametrize("job", [pricebands.report, pricebands.growth])
@pytest.mark.parametrize("held", [0, 250])
def test_batches_and_the_file_leave_no_trace_in_a_result(monkeypatch, job, held):
    rows = np.arange(900)
    frame = pd.DataFrame(
        {
            "order id": rows // 2,
            "date": (np.datetime64("2023-01-01") + rows * 731 // 900).astype(str),
            "product": [f"Thing {row % 17}" for row in rows],
            "brand": pd.Categorical(np.array(["a", "b", "c"])[rows % 3]),
            "status": np.where(rows % 50, "paid", "cancelled"),
            "unit price": rows % 17 * 10 + 0.99,
            "qty": rows % 4 + 1,
        }
    )
    at_once = job(frame).to_dict()
    monkeypatch.setattr(memory, "BATCH_ROWS", 100)
    monkeypatch.setattr(spool, "HELD_ROWS", held)
    assert job(frame).to_dict() == at_once
