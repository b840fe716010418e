"""The manual and the examples say what the product does."""

import dataclasses
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import typer
from support import EXAMPLE, ROOT, rows_of

import pricebands
from pricebands.cli.app import build
from pricebands.core.roles import ROLES
from pricebands.methods import METHODS
from pricebands.reading.layouts import Layout, shipped_names

PAGES = {
    path.name: path for path in (*ROOT.glob("README*.md"), *sorted((ROOT / "docs").glob("*.md")))
}
TOP = typer.main.get_command(build())


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def blocks(page):
    """A page's examples come in order, without the set-up, which CI runs."""
    found = re.findall(r"```(sh|console|python)\n(.*?)```", text(page), re.DOTALL)
    return [pair for pair in found if not re.search(r"^make |pip install", pair[1], re.MULTILINE)]


def exchanges(block):
    """Each command follows a $ and may go on after a >. The lines up to the next are its output."""
    for command, shown in re.findall(
        r"^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", block, re.MULTILINE
    ):
        yield command.replace("\n> ", "\n"), shown


def is_shown(output, shown):
    """A line of just an ellipsis stands for any lines. All the others must be exact."""
    lines = shown.splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)*" if line == "…\n" else re.escape(line) for line in lines)
    return re.fullmatch(pattern, output) is not None


@pytest.fixture
def run(tmp_path):
    """This runs a program in a folder that has the examples, with this tree as `pricebands`."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(EXAMPLE, tmp_path)  # the README's first command names it with no folder
    launcher = tmp_path / "bin" / "pricebands"
    launcher.parent.mkdir()
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m pricebands "$@"\n')
    launcher.chmod(0o755)
    path = os.pathsep.join([str(launcher.parent), os.environ["PATH"]])

    def run_there(*command, folder=tmp_path, exit_code=0):
        environment = {"PATH": path, "PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == exit_code, (command, done.stderr)
        return done

    return run_there


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_a_page_s_examples_run_in_order_and_print_what_it_shows(run, page, tmp_path):
    folder = tmp_path
    for language, block in blocks(page):
        if language == "python":
            assert run(sys.executable, "-c", block, folder=folder).stderr == ""
        elif language == "sh":
            # The next block starts in the folder where this one ends.
            printed = run("sh", "-ec", f"{block}\necho; pwd", folder=folder).stdout
            folder = printed.splitlines()[-1]
        else:
            assert block.startswith("$ ")
            for command, shown in exchanges(block):
                is_refused = shown.startswith("pricebands: error:")
                done = run("sh", "-ec", command, folder=folder, exit_code=int(is_refused))
                output = done.stderr if is_refused else done.stdout
                assert is_shown(output, shown), f"{command}{output}"


def test_only_an_ellipsis_stands_for_other_output():
    assert is_shown("a\nb\nc\n", "a\n…\n") and is_shown("a\nb\nc\n", "…\nb\n…\n")
    assert not is_shown("a\nb\nc\n", "a\nc\n") and not is_shown("a\nbb\n", "…\nb\n")


@pytest.mark.parametrize("name", TOP.commands)
def test_every_command_and_option_is_documented(name):
    page = text("commands.md")
    own_row = re.search(rf"^\| `{name}` \|.*", page, re.MULTILINE)
    assert own_row
    documented = re.findall(r"`(--?[\w-]+)", own_row[0] + page.partition("## Input options")[2])
    for parameter in *TOP.params, *TOP.commands[name].params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        assert {word for word in spellings if word.startswith("-")} <= set(documented)


@pytest.mark.parametrize("command", [TOP, *TOP.commands.values()], ids=lambda one: one.name)
def test_help_spells_out_gvf(command):
    for words in command.help, *(parameter.help or "" for parameter in command.params):
        assert "GVF" not in words or "goodness of variance fit" in " ".join(words.split())


def test_every_method_and_function_is_documented():
    assert [name for name in METHODS if f"`{name}`" not in text("methods.md")] == []
    assert [name for name in pricebands.__all__ if f"`{name}`" not in text("python.md")] == []


def test_every_layout_key_and_role_is_documented():
    keys = {field.name for field in dataclasses.fields(Layout)} - {"name", "path"}
    roles = {role for role, use in ROLES.items() if use.meaning}
    documented = set(re.findall(r"`\[?([\w-]+)\]?`", text("layouts.md")))
    assert {*shipped_names(), *keys, *roles} - documented == set()


@pytest.mark.parametrize("page", PAGES)
def test_links_and_make_targets_exist(page):
    for link, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text(page)):
        target = PAGES[page].parent / link if link else PAGES[page]
        assert target.exists()
        assert not heading or heading in anchors(target)
    for target in re.findall(r"(?:^|`)make ([a-z-]+)(?=`| +#| PARTS|$)", text(page), re.MULTILINE):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()


def test_the_readme_links_to_every_page():
    others = [page for page in PAGES if not page.startswith("README")]
    assert [page for page in others if f"(docs/{page})" not in text("README.md")] == []


def test_the_changelog_starts_with_this_version():
    releases = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)
    assert next(one for one in releases if one != "Unreleased") == pricebands.__version__


@pytest.mark.parametrize("name", ["orders", "rival", "shop", "shop_2025", "shop_zh"])
def test_the_examples_come_from_their_scripts(run, name):
    script, *arguments = name.split("_") if name[-1].isdigit() else [name]
    written = run(sys.executable, f"examples/make_{script}.py", *arguments).stdout
    assert written == (ROOT / "examples" / f"{name}.csv").read_text("utf-8")


def test_the_pipeline_prints_each_category_s_dearest_tier(run, cli):
    groups = cli.json("auto", EXAMPLE, "--by", "category")["groups"]
    found = [row["category"] for row in rows_of(run("examples/pipeline.sh", EXAMPLE).stdout)]
    assert all(found.count(name) == fit["bands"][-1]["count"] for name, fit in groups.items())
