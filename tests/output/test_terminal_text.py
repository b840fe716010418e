import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from pricebands.output.terminal import Styled, shown, width_of, wrapped, wrapped_line

WIDTHS = st.integers(2, 20)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@given(st.text("ab价 ", max_size=80).filter(str.strip), WIDTHS)
def test_wrapping_loses_nothing_and_no_line_is_too_wide(text, width):
    lines = wrapped(text, width)
    assert "".join(lines) == text
    assert max(cell_len(line.rstrip()) for line in lines) <= width


@given(st.lists(st.text("ab价", min_size=1, max_size=4), min_size=1), st.integers(8, 20))
def test_words_are_wrapped_where_rich_wraps_them(words, width):
    text = " ".join(words)
    theirs = Text(text).wrap(Console(), width)
    assert [line.rstrip() for line in wrapped(text, width)] == [t.plain.rstrip() for t in theirs]


def test_a_style_goes_on_over_the_end_of_a_line():
    line = [Styled("Price bands here", "bold"), Styled(": four of them")]
    assert list(wrapped_line(line, 12)) == [
        [Styled("Price bands", "bold")],
        [Styled("here", "bold"), Styled(": four")],
        [Styled("of them")],
    ]


@pytest.mark.parametrize(("columns", "width"), [(39, 40), (41, 41), (109, 109), (111, 110)])
def test_a_page_follows_its_terminal_within_limits(monkeypatch, columns, width):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("TERM", "xterm")
    assert width_of(Terminal()) == width
    assert width_of(io.StringIO()) == width_of(None) == 80


@pytest.mark.parametrize("variable", ["FORCE_COLOR", "TTY_COMPATIBLE"])
def test_only_a_terminal_gets_styles_unless_they_are_forced(monkeypatch, variable):
    monkeypatch.setenv("TERM", "xterm")
    lines = [[Styled("[red]Mug", "bold"), Styled(" 4.50  ")], []]
    assert shown(lines, io.StringIO()) == "[red]Mug 4.50\n"
    assert shown(lines, Terminal()) == "\x1b[1m[red]Mug\x1b[0m 4.50\n"
    monkeypatch.setenv(variable, "1")
    assert shown(lines, io.StringIO()) == shown(lines, Terminal())
    assert shown(lines, None) == "[red]Mug 4.50\n"
