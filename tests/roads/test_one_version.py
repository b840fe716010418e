"""A file that changes during a run gives one version's answer, or an error."""

import os
import sys

import pytest

import pricebands

OLD = "order,price\n" + "".join(f"A{n // 2},{[5, 20, 90, 300][n % 4]}\n" for n in range(40))
MORE = "".join(f"A{n},{[5000, 9000][n % 2]}\n" for n in range(15, 55))
OTHER = "order,price\n" + MORE
MOMENTS = 12


def _replace(path):
    path.with_suffix(".new").write_text(OTHER)
    os.replace(path.with_suffix(".new"), path)


def _grow(path):
    with path.open("a") as file:
        file.write(MORE)


def _overwrite(path):
    path.write_text(OTHER)


def _report(path):
    return pricebands.report(path, column="price", no_guess=True).to_dict()


def _label_orders(path):
    bands = pricebands.fixed([25, 390], edges=[100, 1000])
    return bands.label(path, column="price", sum_per="order").to_csv()


def _interrupted(job, path, change=None, moment=None):
    """This makes the change at the run's nth call, so that no clock is needed."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        if event == "call":
            calls += 1
            if calls == moment:
                change(path)

    path.write_text(OLD)
    sys.setprofile(count)
    try:
        return job(path), calls
    except pricebands.DataError:
        return None, calls
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize("change", [_replace, _grow, _overwrite])
@pytest.mark.parametrize("job", [_report, _label_orders])
def test_a_run_reads_one_version_of_its_file(tmp_path, job, change):
    path = tmp_path / "orders.csv"
    path.write_text(OLD)
    old = job(path)
    change(path)
    new = job(path)
    undisturbed, calls = _interrupted(job, path)
    assert undisturbed == old != new
    for step in range(MOMENTS):
        # The steps are closest at the start, where the reading is.
        moment = 1 + int(calls * (step / MOMENTS) ** 2)
        found, _ = _interrupted(job, path, change, moment)
        assert path.read_text() != OLD
        assert found in (old, new, None), f"changed at call {moment} of {calls}"
