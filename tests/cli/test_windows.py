"""Windows' differences, imitated."""

import errno
import io
import os
import sys

import pytest
from support import EXAMPLE

from pricebands.cli import delivery as streams
from pricebands.cli import options
from pricebands.cli.app import run


@pytest.mark.parametrize(("is_windows", "status"), [(True, 0), (False, 1)])
def test_a_closed_pipe_is_an_invalid_argument_there(cli, monkeypatch, is_windows, status):
    def refuse(descriptor, content):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(streams, "IS_WINDOWS", is_windows)
    with monkeypatch.context() as patched:
        patched.setattr(os, "write", refuse)
        done = cli("jenks", EXAMPLE)
    assert done.status == status
    assert ("cannot write" in done.err) == bool(status)


def test_wildcards_are_expanded_only_there(cli, tmp_path, monkeypatch):
    for name, prices in ("a.csv", "1\n2"), ("b.csv", "30\n40"), ("[c].csv", "500\n600"):
        (tmp_path / name).write_text(f"price\n{prices}\n")
    assert "cannot read" in cli.refusal("jenks", tmp_path / "?.csv")
    monkeypatch.setattr(options, "IS_WINDOWS", True)
    assert cli.json("jenks", tmp_path / "?.csv", "-k", 2)["breaks"] == [1, 2, 40]
    assert cli.json("jenks", tmp_path / "[c].csv", "-k", 2)["breaks"] == [500, 500, 600]
    assert "*.tsv" in cli.refusal("jenks", tmp_path / "*.tsv")


def test_a_console_is_written_through_python_s_own_stream(monkeypatch):
    class Console(io.TextIOWrapper):
        def isatty(self):
            return True

    console = Console(io.BytesIO(), encoding="cp437")
    monkeypatch.setattr(sys, "stdout", console)
    assert run(["fixed", str(EXAMPLE), "--step", "500"]) == 0
    assert "$500–$1,000" in console.buffer.getvalue().decode()


def test_a_band_file_is_replaced_where_files_have_no_owner(cli, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "chown")
    target = tmp_path / "bands.json"
    target.write_text("earlier")
    cli.out("jenks", EXAMPLE, "-o", target)
    assert '"edges"' in target.read_text(encoding="utf-8")
