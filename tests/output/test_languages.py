"""Each catalogue is whole and current, and every form of output follows the language."""

import json
import re
import string
import subprocess
import sys

import catalogues
import openpyxl
import pytest
from rich.cells import cell_len
from support import ROOT

import pricebands
from pricebands.output import plots
from pricebands.output.style import breaks_without_spaces

SHOP = ROOT / "examples" / "shop_zh.csv"
NAMES = {"pricebands", "auto", "jenks", "kmeans", "calinski", "harabasz", "json", "xlsx", "html"}
COMMANDS = [
    ["jenks"],
    ["auto", "--by", "类目"],
    ["kde"],
    ["choose-k"],
    ["report"],
    ["report", "--by", "类目"],
    ["products"],
    ["growth"],
    ["versus", "--by", "品牌"],
]


def placeholders(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def english_in(text):
    words = re.findall(r"[A-Za-z]{4,}", re.sub(r"--[a-z-]+|shop_zh.csv|report\.\w+", "", text))
    return {word.lower() for word in words} - NAMES - {"kde", "scott"}


@pytest.mark.parametrize("path", catalogues.paths(), ids=lambda path: path.parts[-3])
def test_every_sentence_is_translated_with_its_placeholders_and_compiled(path):
    catalogue = catalogues.read(path)
    assert {one.id for one in catalogue} == {one.id for one in catalogues.template()}
    for one in filter(lambda one: one.id, catalogue):
        original, texts = (one.id[1], one.string) if one.pluralizable else (one.id, [one.string])
        assert all(text and placeholders(text) == placeholders(original) for text in texts), one.id
    assert path.with_suffix(".mo").read_bytes() == catalogues.compiled(catalogue)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_no_english_is_left_and_no_line_is_too_wide(cli, tmp_path, command):
    page, book = tmp_path / "a.html", tmp_path / "a.xlsx"
    text = cli.out(*command, SHOP, "--lang", "zh", "-o", page, "-o", book)
    assert not english_in(text) and max(map(cell_len, text.splitlines())) <= 80
    markup = page.read_text("utf-8")
    assert '<html lang="zh-Hans">' in markup
    shown = re.sub(r"(?s)<(style|script|pre|code).*?</\1>|<[^>]*>|&\w+;", " ", markup)
    assert not english_in(shown)
    cells = (cell for sheet in openpyxl.load_workbook(book) for row in sheet.values for cell in row)
    assert not english_in(" ".join(cell for cell in cells if isinstance(cell, str)))


def test_keys_figures_and_csv_headers_are_the_same(cli):
    chinese, english = cli.json("report", SHOP, "--lang", "zh"), cli.json("report", SHOP)
    assert chinese.keys() == english.keys() and chinese["all"] == english["all"]
    headers = {
        cli.out("products", SHOP, "-f", "csv", "--lang", code).split()[0] for code in ("en", "zh")
    }
    assert len(headers) == 1


def test_the_variable_sets_the_language_and_the_option_wins(cli, monkeypatch):
    monkeypatch.setenv("PRICEBANDS_LANG", "zh")
    assert pricebands.fixed(SHOP, edges=[100]).labels[1:] == ["100元以下", "100元及以上"]
    assert "Under 100元" in cli.out("fixed", SHOP, "--edges", 100, "--lang", "en")


def test_saved_labels_stay_as_they_are(cli, saved):
    bands = saved("fixed", SHOP, "--edges", 100, "--lang", "zh")
    assert json.loads(bands.read_text("utf-8"))["bands"][0]["label"] == "100元以下"
    assert "100元以下" in cli.out("label", SHOP, "--bands", bands)


def test_an_unknown_language_lists_the_known_ones(cli):
    assert "take en, zh." in cli.refusal("auto", SHOP, "--lang", "fr", status=2)


def test_english_loads_neither_babel_nor_a_catalogue_whatever_the_locale():
    script = (
        "import sys; from pricebands.cli.app import run; from pricebands.core import language\n"
        f"run(['report', {str(SHOP)!r}, '-f', 'html'])\n"
        "assert 'babel' not in sys.modules and not language.catalogue.cache_info().currsize"
    )
    locale = {"LANG": "zh_CN.UTF-8", "LANGUAGE": "zh", "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-c", script], env=locale, capture_output=True, check=True
    )
    assert b'lang="en"' in done.stdout


def test_a_png_without_a_font_is_refused_and_an_svg_is_not(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(plots, "_WIDE_FONTS", ())
    assert "font" in cli.refusal("auto", SHOP, "--lang", "zh", "--plot", tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()
    cli.out("auto", SHOP, "--lang", "zh", "--plot", tmp_path / "a.svg")
    assert "以下" in (tmp_path / "a.svg").read_text("utf-8")


def test_a_line_breaks_neither_an_amount_nor_before_a_comma():
    text = "销售额为1,234.5万元，占比较高。"
    assert breaks_without_spaces(text, 16) == [text.index("1"), text.index("比")]
    assert breaks_without_spaces(text, cell_len(text)) == []
