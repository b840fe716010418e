"""What only a real process shows: pipes, terminals, signals and imports."""

import gzip
import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from support import COMMAND, EXAMPLE, process

from pricebands.methods import METHODS


def on_a_terminal(*arguments, command=COMMAND, **variables):
    ours, theirs = pty.openpty()
    environment = {"TERM": "xterm-256color", "PATH": os.environ["PATH"], **variables}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([*command, *map(str, arguments)], env=environment, **streams) as child:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end closed
            while part := os.read(ours, 1 << 16):
                shown += part
    os.close(ours)
    return child.returncode, shown.decode()


def test_stdin_and_process_substitution(ten):
    piped = process("jenks", "-f", "json", input=gzip.compress(ten.read_bytes()))
    script = ["bash", "-c", '"${@:2}" jenks <(cat "$1") -f json', "-", ten, *COMMAND]
    assert json.loads(piped.stdout)["edges"] == [20, 30]
    assert subprocess.run(script, capture_output=True).stdout == piped.stdout


def test_a_terminal_on_stdin_is_not_waited_for():
    status, shown = on_a_terminal("jenks")
    assert status == 2 and "nothing is piped in" in shown


def test_colour_only_on_a_terminal_that_wants_it(ten):
    assert "\x1b[38;" in on_a_terminal("jenks", ten)[1]
    assert "\x1b[38;" not in on_a_terminal("jenks", ten, NO_COLOR="1")[1]
    assert b"\x1b" not in process("jenks", ten).stdout


def test_a_long_read_shows_progress_only_on_a_terminal(ten):
    at_once = "from pricebands.cli import delivery; delivery.PROGRESS_AFTER_SECONDS = -1; "
    command = [sys.executable, "-c", at_once + "import pricebands.__main__ as m; m.main()"]
    assert "Resampling" in on_a_terminal("jenks", ten, "--firmness", command=command)[1]
    assert "Reading" in on_a_terminal("jenks", ten, command=command)[1]
    assert subprocess.run([*command, "jenks", ten], capture_output=True).stderr == b""


def test_a_closed_pipe_ends_the_run_quietly(saved):
    reading, writing = os.pipe()
    os.close(reading)
    for arguments in ["jenks"], ["label", "--bands", saved("auto", EXAMPLE)]:
        done = process(*arguments, EXAMPLE, stdout=writing)
        assert (done.returncode, done.stderr) == (0, b"")
    os.close(writing)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_the_earlier_file(ten, saved, file, tmp_path, sent):
    bands, target = saved("jenks", ten), file("earlier", "labelled.csv")
    before = set(tmp_path.iterdir())
    with subprocess.Popen(
        [*COMMAND, "label", "--bands", bands, "-o", target],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        child.stdin.write(b"price\n" + b"12.50\n" * 3_000_000)  # returns once most is read
        child.send_signal(sent)
        said = child.communicate()[1]
    assert child.returncode == 128 + sent and b"Traceback" not in said
    assert target.read_text() == "earlier" and set(tmp_path.iterdir()) == before


def test_an_ascii_locale_is_no_obstacle(file):
    path = file("价格\n5元\n9元\n")
    done = process(
        "jenks", path, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    )
    assert "价格" in done.stdout.decode()


def test_shell_completion():
    asked = {"COMP_WORDS": "pricebands jenks --col", "COMP_CWORD": "2"}
    done = process(env={"_PRICEBANDS_COMPLETE": "complete_bash", **asked})
    assert done.stdout.split() == [b"--column"]


@pytest.mark.parametrize(
    "work",
    [
        "import pricebands; pricebands.jenks([1, 2, 9], k=2).scores",
        f"from pricebands.cli.app import run; run(['auto', {str(EXAMPLE)!r}, '--by', 'category'])",
    ],
    ids=["api", "command"],
)
def test_the_heavy_libraries_stay_unloaded(work):
    code = f"{work}; import sys; print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"pandas", "sklearn", "matplotlib", "scipy"} & set(done.stderr.split())


def test_the_main_job_loads_no_other_command_method_or_analysis():
    work = f"from pricebands.cli.app import run; run(['jenks', {str(EXAMPLE)!r}, '--gvf', '0.8'])"
    code = f"{work}; import sys; print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = {name.removeprefix("pricebands.") for name in done.stderr.split()}
    assert "methods.jenks" in loaded
    assert not loaded & {
        *(f"cli.{name}" for name in ("reports", "saved_bands", "studies")),
        *(f"methods.{name}" for name in METHODS if name != "jenks"),
        *(f"analyses.{name}" for name in ("report", "growth", "versus", "inspect")),
        *(f"analyses.{name}" for name in ("check", "cluster", "label", "studies")),
        *("pandas", "sklearn", "matplotlib", "narwhals", "sqlglot", "jinja2", "xlsxwriter"),
        "python_calamine",
    }


def test_leaving_keeps_the_status_the_buffered_output_and_the_clean_up():
    code = """
import atexit, pricebands.__main__, pricebands.cli.app
def run(arguments):
    print("result")
    atexit.register(print, "cleaned up")
    return 3
pricebands.cli.app.run = run
pricebands.__main__.main()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (3, "result\ncleaned up\n")
