"""`check` notices when the saved --where drops far more rows than it did."""

import json

import pytest
from support import table_text

import pricebands
from pricebands.analyses.fit.change import drops_far_more

PAID = "--where", "status=paid"


@pytest.fixture
def orders(file):
    def write(paid, other, name="today.csv"):
        statuses = ["paid"] * paid + ["Fulfilled"] * other
        days = ["2024-06-01", *["2023-06-01"] * 6]
        rows = ([10 + at % 10 * 10, status, days[at % 7]] for at, status in enumerate(statuses))
        return file(table_text(["price", "status", "date"], rows), name)

    return write


@pytest.mark.parametrize(
    ("then", "now", "expected"),
    [
        ((1000, 10_000), (3400, 10_000), False),
        ((1000, 10_000), (3600, 10_000), True),
        ((9000, 10_000), (9490, 10_000), False),
        ((9000, 10_000), (9510, 10_000), True),
        ((0, 10_000), (8, 38), False),
        ((0, 10_000), (9, 38), True),
        ((5000, 10_000), (8, 10), False),  # chance
        ((9500, 10_000), (385, 400), False),  # few are left, as few always were
        ((0, 0), (900, 1000), False),
    ],
)
def test_the_limits(then, now, expected):
    assert drops_far_more(then, now) == expected


@pytest.mark.parametrize("period", [(), ("--where", "date>=2024-01-01")])
@pytest.mark.parametrize(("paid", "status"), [(1800, 0), (700, 3), (10, 3), (0, 3)])
def test_a_renamed_status_is_drift(cli, saved, orders, period, paid, status):
    bands = saved("jenks", orders(1800, 200), "-k", 3, *period, *PAID)
    today = orders(paid, 2000 - paid)
    done = cli("check", today, "--bands", bands, "-f", "json")
    found = json.loads(done.out)
    assert (done.status, found["reasons"]) == (status, ["dropped"] if status else [])
    assert found["dropped"] == {"share_then": 0.1, "share_now": (2000 - paid) / 2000}
    for form in "table", "csv":
        assert cli("check", today, "--bands", bands, "-f", form).status == status
    assert pricebands.check(today, bands).drifted == bool(status)


def test_other_conditions_are_not_compared(cli, saved, orders):
    bands = saved("jenks", orders(1800, 200), "-k", 3, *PAID)
    assert not cli.json("check", orders(1800, 200), "--bands", bands, "--where", "status~ful")[
        "drift"
    ]


def test_an_older_band_file_goes_by_its_filtered_rows(cli, saved, orders):
    bands = saved("jenks", orders(1800, 200), "-k", 3, *PAID)
    document = json.loads(bands.read_text())
    del document["baseline"]["dropped"]
    bands.write_text(json.dumps(document))
    statuses = [cli("check", orders(n, 2000 - n), "--bands", bands).status for n in (1800, 700)]
    assert statuses == [0, 3]


def test_previous_alerts_once_and_remembers_a_slow_slide(cli, saved, orders):
    bands, statuses = saved("jenks", orders(1800, 200), "-k", 3, *PAID), []
    for paid in 1500, 1200, 1200, 1900, 1200:
        today = orders(paid, 2000 - paid)
        statuses.append(cli("check", today, "--bands", bands).status)
        saved("jenks", today, "-k", 3, *PAID, "--previous", bands)
    assert statuses == [0, 3, 0, 0, 3]
