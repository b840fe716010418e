import numpy as np
import pandas as pd
import pytest

import pricebands
from pricebands.analyses.report.periods import MOST_EMPTY, are_stray

YEAR = [str(day.date()) for day in pd.date_range("2024-01-01", "2024-12-31")]


def report(dates, **options):
    frame = pd.DataFrame({"order date": dates, "price": np.resize([5, 20], len(dates))})
    return pricebands.report(frame, edges=[10], **options)


def strays(dates):
    days, rows = np.unique(np.array(dates, "datetime64[D]"), return_counts=True)
    return days[are_stray(days.astype(np.intp), rows)].astype(str).tolist()


@pytest.mark.parametrize("stray", ["9999-12-31", "1900-01-01", "1970-01-01", "2204-03-01"])
def test_a_stray_date_stands_under_no_date(stray):
    found = report([*YEAR, stray, stray, ""])
    over_time = found.over_time
    assert (over_time.every, over_time.first_day, over_time.last_day) == ("month", *YEAR[::365])
    assert (over_time.periods[-1].name, over_time.periods[-1].total.rows) == (None, 3)
    assert found.unread == {"order date": 3}
    assert any(one.code == "unread_cells" and stray in one.message for one in found.notices)


@pytest.mark.parametrize(
    ("dates", "found"),
    [
        (YEAR + ["9999-12-31"] * 900, ["9999-12-31"]),
        (["1969-01-01", "1970-01-01", "1971-01-01"], []),
        ([*YEAR, "2026-01-01"], []),
        ([*YEAR, "2026-01-02"], ["2026-01-02"]),
        (YEAR + ["2014-05-05"] * 3, ["2014-05-05"]),
        (YEAR + ["2014-05-05"] * 4, []),
        ([*YEAR[:4], "2042-01-02"], ["2042-01-02"]),
        ([*YEAR[:3], "2042-01-02"], []),
        (["2000-01-01", "2010-01-01", "2020-01-01"], []),
    ],
)
def test_which_dates_are_stray(dates, found):
    assert strays(dates) == found


def test_only_placeholders_give_no_periods():
    found = report(["9999-12-31"] * 4)
    assert (found.over_time, found.unread) == (None, {"order date": 4})


@pytest.mark.parametrize("suffix", ["html", "xlsx", "md", "csv"])
def test_a_period_with_no_rows_has_a_line_but_no_cells(suffix, tmp_path):
    found = report([day for day in YEAR if day[5:7] != "08"])
    assert [line.name for line in found.over_time.periods if not line.total.rows] == ["2024-08"]
    assert "2024-08" not in {cell["period"] for cell in found.to_dict()["over_time"]["cells"]}
    found.save(tmp_path / f"report.{suffix}")


@pytest.mark.parametrize(("empty", "lines"), [(MOST_EMPTY, MOST_EMPTY + 2), (MOST_EMPTY + 1, 3)])
def test_many_empty_periods_are_one_line(empty, lines):
    periods = report([YEAR[0], YEAR[empty + 1]], every="day").over_time.periods
    assert len(periods) == lines and periods[-2].name.endswith(YEAR[empty])
