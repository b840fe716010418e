"""A page splits a table that would not fit across a sheet, and wraps long names."""

import pytest

from pricebands.analyses.result import Column, Row, Table
from pricebands.output.html import to_page


@pytest.mark.parametrize(("last", "tables"), [(14, 1), (15, 2)])
def test_a_table_is_split_only_if_it_is_wider_than_a_sheet(last, tables):
    cells = ["a" * 21, "b" * 22, "c" * 22, "d" * last]
    table = Table("Wide", columns=[Column("A", "text")] * 4, rows=[Row(cells)])
    assert to_page([table], None).count("<table") == tables


@pytest.mark.parametrize(("length", "wraps"), [(22, False), (23, True)])
def test_a_long_text_wraps_in_a_wide_column(length, wraps):
    table = Table("Names", columns=[Column("A", "text")], rows=[Row(["a" * length])])
    assert ('class="name wordy"' in to_page([table], None)) == wraps
