import itertools
import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_prices, read

from pricebands.core.arrow_arrays import cells_of
from pricebands.core.group_names import folded, narrowed
from pricebands.reading.cells.fingerprints import fingerprints


@given(st.lists(st.text("aAａßsSéÉe\u0301 \t\u00a0\u3000\x1c\ufeff", max_size=4)), st.booleans())
def test_cells_share_a_fingerprint_just_when_they_share_a_spelling(texts, any_case):
    spellings = [(folded if any_case else narrowed)(text) for text in texts]
    found = fingerprints(cells_of(texts), any_case).tolist()
    assert len(set(found)) == len(set(spellings)) == len(set(zip(found, spellings, strict=True)))
    assert [not number for number in found] == [not text for text in spellings]


@pytest.mark.parametrize(
    "parts",
    [
        [["ORD-"], *[string.digits] * 5],
        [string.ascii_letters + string.digits] * 3,
        ["0p"] * 17,  # these differ in one high bit, which is a linear hash's worst case
        [
            ["ORDER-0"],
            string.printable[:94],
            ["x" * 3],
            *[string.digits] * 2,
            ["x"],
            "0123pqrs",
            "01",
        ],
    ],
)
def test_ids_that_follow_a_pattern_do_not_collide(parts):
    ids = list(map("".join, itertools.product(*parts)))
    assert len(np.unique(fingerprints(cells_of(ids)))) == len(ids)


@given(st.lists(st.text("ab", max_size=26)))
def test_a_fingerprint_depends_on_the_whole_cell_and_on_no_other(texts):
    together = fingerprints(cells_of(texts)).tolist()
    assert together == [fingerprints(cells_of([text]))[0] for text in texts]
    assert len(set(together)) == len(set(texts))


def test_products_are_counted_as_groups_are(cli, file):
    path = file("Product,price\nMug,5\nＭＵＧ,50\nBig  mug,6\nbig\u00a0mug,7\n")
    assert cli.json("report", path)["all"]["counts"]["Product"] == 2


def test_order_ids_that_differ_in_case_are_two_orders(cli, file):
    path = file("Order ID,price\naB3,5\nAb3,50\naB3\u00a0,6\n")
    assert all_prices(read(path, sum_per="Order ID")) == [11, 50]
    assert cli.json("report", path)["all"]["counts"]["Order ID"] == 2


def test_an_id_typed_in_wide_digits_is_the_same_order(cli, file):
    path = file("order,price\n12,5\n１２,7\n13,40\n")
    assert cli.json("jenks", path, "--sum-per", "order", "-k", 2)["breaks"] == [12, 12, 40]
