import json

import jsonschema
import pytest
from support import EXAMPLE, FIXTURES, rows_of

import pricebands
from pricebands.analyses.fit.band_file import SCHEMA_PATH

# Written by the release that introduced each format. They never change.
RELEASED = sorted(FIXTURES.glob("pricebands-*.json"))
PLAIN = FIXTURES / "pricebands-1-plain.json"


def test_there_is_a_released_file_of_each_kind():
    assert {path.stem.rpartition("-")[2] for path in RELEASED} == {
        "plain",
        "groups",
        "cluster",
        "divide",
        "sum",
        "layout",
        "cents",
    }


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_file_opens_whole(path):
    saved = json.loads(path.read_bytes())
    jsonschema.validate(saved, json.loads(SCHEMA_PATH.read_bytes()))
    assert pricebands.load(path).to_dict() == saved


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_file_labels_the_rows_as_its_fit_did(cli, path):
    saved, rows = json.loads(path.read_bytes()), rows_of(cli.out("label", EXAMPLE, "--bands", path))
    if saved["reading"].get("where") and saved["format"] == "pricebands/2":
        rows = [row for row in rows if int(row["qty"]) > 0]
    for name, fit in saved.get("groups", {None: saved}).items():
        found = [r.get("band") or r["cluster"] for r in rows if name in (None, r["category"])]
        expected = fit.get("sizes") or [band["count"] for band in fit["bands"]]
        assert [found.count(str(number + 1)) for number in range(fit["k"])] == expected


def test_unknown_keys_are_ignored(file):
    saved = json.loads(PLAIN.read_bytes())
    for part in saved, saved["bands"][0], saved["scores"], saved["input"]["skipped"]:
        part["added_later"] = 1
    assert pricebands.load(file(json.dumps(saved), "b.json")) == pricebands.load(PLAIN)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"format": "pricebands/4"}, "Upgrade"),
        ({"format": "pricebands/2"}, "damaged"),
        (
            {
                "baseline": {
                    "rows": 1,
                    "size": 1,
                    "shares": [1],
                    "gvf": 1,
                    "error": 0,
                    "medians": [1],
                }
            },
            "baseline",
        ),
        ({"format": None}, "not a band file"),
        ({"edges": [30, 20]}, "not sorted"),
        ({"edges": [1, 2]}, "do not match"),
        ({"edges": ["20"]}, "damaged"),
        ({"edges": [float("nan")]}, "NaN"),
        ({"bands": []}, "damaged"),
        ({"scale": "cubic"}, "damaged"),
    ],
)
def test_a_bad_file_gets_a_clear_error(cli, file, change, named):
    path = file(json.dumps(json.loads(PLAIN.read_bytes()) | change), "b.json")
    assert named in cli.refusal("label", EXAMPLE, "--bands", path)


@pytest.mark.parametrize(
    "content", [b"", PLAIN.read_bytes()[:-30], b"band,low\n", b"{" * 99], ids=len
)
def test_a_damaged_previous_file_is_no_first_run(cli, ten, file, content):
    path = file(content, "b.json")
    assert "damaged" in cli.refusal("jenks", ten, "--previous", path, "-o", path)
    assert path.read_bytes() == content
