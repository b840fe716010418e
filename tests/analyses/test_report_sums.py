"""A report's cells, against sums that are worked out one by one."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from pricebands.analyses.report.sums import _tidied
from pricebands.core.wording import tidy

CENTS = st.integers(-(10**17), 10**17).map(lambda cents: cents / 100)


@given(st.lists(CENTS | st.floats(-1e18, 1e18)))
@example([999_999_999_999.99, 1e12, 12_345_678_901_234.56, 0.1 + 0.2])
def test_totals_are_tidied_as_each_would_be_alone(totals):
    assert _tidied(np.array(totals, dtype=float)) == [tidy(total) for total in totals]
