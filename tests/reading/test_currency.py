import pytest
from support import all_prices, csv_of, read

from pricebands import DataError

MIXED = "Currency,price\nUSD,20\nusd,25\n$,30\nJPY,3000\n"


def test_a_currency_column_that_names_several_is_refused_with_the_counts(file):
    with pytest.raises(DataError, match=r"USD 2, .*JPY 1.*--where.*--by.*--currency"):
        read(file(MIXED))


@pytest.mark.parametrize(
    ("options", "used"),
    [({"where": ("Currency!=JPY",)}, 3), ({"by": "currency"}, 4), ({"currency": "USD"}, 4)],
)
def test_each_cure_works(file, options, used):
    assert read(file(MIXED), **options).input.used == used


@pytest.mark.parametrize(
    ("header", "price", "refused"),
    [
        ("Amount,Currency,Converted Amount,Converted Currency", "Amount", True),
        ("Amount,Currency,Converted Amount,Converted Currency", "Converted Amount", False),
        ("Fee,Fee Currency,Amount,Note", "Amount", False),
        ("Order ID,Order Currency,Amount,Note", "Amount", True),
        ("price,currency_code,price_usd,Note", "price_usd", False),
        ("price,Währung,Rate,Note", "price", True),
    ],
)
def test_the_currency_column_that_belongs_to_the_price_counts(cli, file, header, price, refused):
    path = file(f"{header}\n5,MXN,1,USD\n6,EUR,7,USD\n")
    assert cli("jenks", path, "-c", price).status == refused


def test_a_stated_currency_labels_the_bands_and_must_fit_the_cells(cli, file):
    labels = [
        cli.json("jenks", file(csv_of([5, 20])), "--currency", sign)["bands"][0]["label"]
        for sign in ("$", "usd", "zł")
    ]
    assert labels == ["Under $10", "Under USD 10", "Under 10 zł"]
    assert "does not fit" in cli.refusal("jenks", file(csv_of(["5 €"])), "--currency", "$")
    assert "unknown" in cli.refusal("jenks", file(csv_of([5])), "--currency", "gold", status=2)


def test_a_currency_without_cents_settles_the_mark_from_its_column(file):
    assert all_prices(read(file("currency,price\nIDR,31.500\nIDR,15.125\n"))) == [15_125, 31_500]


def test_mixed_units_are_counted(file):
    dataset = read(file(csv_of(["2 €/kg", "3 € /kg", "1 €/l", "4 €"])))
    assert "2 /kg, 1 /l" in dataset.notices[0].message
    assert not read(file(csv_of(["2 €/kg", "4 €"]))).notices
    beside_each = read(file(csv_of(["1.58 € /kg", "7 € each", "8 € ea."])))
    assert "2 each, 1 /kg" in beside_each.notices[0].message
    assert not read(file(csv_of(["7 € each", "8 € per piece", "9 €/ea"]))).notices
