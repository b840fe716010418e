import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from pricebands.output.terminal import Page


class Terminal(io.StringIO):
    def isatty(self):
        return True


@given(st.text("ab价 ", max_size=300))
def test_wrapping_loses_nothing_and_no_line_is_too_wide(text):
    page = Page(None)
    page.paragraph(text)
    assert "".join(page.text().split()) == text.replace(" ", "")
    assert max(map(cell_len, page.text().splitlines())) <= 80


def test_a_style_goes_on_over_the_end_of_a_line(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    page = Page(Terminal())
    page.width = 12
    page.heading("Price bands here", "four of them")
    assert page.text() == "\x1b[1mPrice bands\x1b[0m\n\x1b[1mhere\x1b[0m: four\nof them\n"


def shown(stream):
    page = Page(stream)
    page.heading("[red]Mug", "4.50  ")
    return page.text()


@pytest.mark.parametrize(("columns", "width"), [(39, 40), (41, 41), (109, 109), (111, 110)])
def test_a_page_follows_its_terminal_within_limits(monkeypatch, columns, width):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("TERM", "xterm")
    assert Page(Terminal()).width == width
    assert Page(io.StringIO()).width == Page(None).width == 80


@pytest.mark.parametrize("variable", ["FORCE_COLOR", "TTY_COMPATIBLE"])
def test_only_a_terminal_gets_styles_unless_they_are_forced(monkeypatch, variable):
    monkeypatch.setenv("TERM", "xterm")
    assert shown(io.StringIO()) == "[red]Mug: 4.50\n"
    assert shown(Terminal()) == "\x1b[1m[red]Mug\x1b[0m: 4.50\n"
    monkeypatch.setenv(variable, "1")
    assert shown(io.StringIO()) == shown(Terminal())
    assert shown(None) == "[red]Mug: 4.50\n"
