"""The manual and the examples say what the product does."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from support import EXAMPLE, ROOT, csv_of, rows_of

import pricebands
from pricebands.cli.app import build
from pricebands.methods import METHODS

PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
TOP = typer.main.get_command(build())


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(language):
    fence = rf"```{language}\n(.*?)```"
    return [
        pytest.param(block, id=f"{page}-{number}")
        for page in PAGES
        for number, block in enumerate(re.findall(fence, text(page), re.DOTALL))
        if not re.search(r"^make |pip install", block, re.MULTILINE)  # set-up, which CI runs
    ]


@pytest.fixture
def run(tmp_path):
    """In a folder that has the examples, with the installed command on the path."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run_there(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env={"PATH": path}, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done

    return run_there


@pytest.mark.parametrize("block", blocks("sh"))
def test_shell_commands_run(run, block):
    assert run("sh", "-ec", block).stdout


@pytest.mark.parametrize("block", blocks("python"))
def test_python_examples_run(run, block):
    assert run(sys.executable, "-c", block).stderr == ""


@pytest.mark.parametrize("block", blocks("console"))
def test_shown_output_is_real(run, block):
    command, _, shown = block.removeprefix("$ ").partition("\n")
    assert run("sh", "-ec", command).stdout == shown


@pytest.mark.parametrize("name", TOP.commands)
def test_every_command_and_option_is_documented(name):
    page = text("commands.md")
    own_row = re.search(rf"^\| `{name}` \|.*", page, re.MULTILINE)
    assert own_row
    documented = re.findall(r"`(--?[\w-]+)", own_row[0] + page.partition("## Input options")[2])
    for parameter in *TOP.params, *TOP.commands[name].params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        assert {word for word in spellings if word.startswith("-")} <= set(documented)


def test_every_method_and_function_is_documented():
    assert [name for name in METHODS if f"`{name}`" not in text("methods.md")] == []
    assert [name for name in pricebands.__all__ if f"`{name}`" not in text("python.md")] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_and_make_targets_exist(page):
    for link in re.findall(r"\]\(([^)#]+)", text(page)):
        assert (PAGES[page].parent / link).exists()
    for target in re.findall(r"(?:^|`)make ([a-z-]+)(?=`| +#| PARTS|$)", text(page), re.MULTILINE):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()


@pytest.mark.parametrize("name", ["orders", "rival", "shop", "shop_2025"])
def test_the_examples_come_from_their_scripts(run, name):
    script, *arguments = name.split("_")
    written = run(sys.executable, f"examples/make_{script}.py", *arguments).stdout
    assert written == (ROOT / "examples" / f"{name}.csv").read_text()


def test_the_cron_script_is_silent_until_prices_shift(run, file, tmp_path):
    for _ in range(2):
        done = run("examples/nightly.sh", EXAMPLE, "tiers")
        assert (done.stdout, done.stderr) == ("", "")
    earlier = (tmp_path / "tiers/tiers.sql").read_text()
    dearer = file(csv_of(range(2000, 9000, 7)).replace("id,", "qty,"))
    said = run("examples/nightly.sh", dearer, "tiers").stderr
    assert "Drift:" in said and "Replaced the earlier edges" in said
    assert (tmp_path / "tiers/tiers.sql").read_text() != earlier


def test_the_pipeline_prints_each_category_s_dearest_tier(run, cli):
    groups = cli.json("auto", EXAMPLE, "--by", "category")["groups"]
    found = [row["category"] for row in rows_of(run("examples/pipeline.sh", EXAMPLE).stdout)]
    assert all(found.count(name) == fit["bands"][-1]["count"] for name, fit in groups.items())
