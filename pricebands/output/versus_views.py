"""This module shows `versus` in the terminal."""

from typing import TextIO

from pricebands.output.terminal_report import in_brief
from pricebands.results.versus.sentences import summary_of
from pricebands.results.versus.tables import brief_tables
from pricebands.results.versus.versus import Versus


def versus_to_terminal(versus: Versus, stream: TextIO | None) -> str:
    """The comparison is shown in brief."""
    return in_brief(summary_of(versus), brief_tables(versus), stream)
