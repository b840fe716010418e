"""A change of revenue is shown in the terminal, and its waterfall has these colours everywhere."""

from typing import TextIO

from pricebands.results.growth.growth import Growth
from pricebands.results.growth.sentences import summary_of
from pricebands.results.growth.tables import detail_tables, step_table

# Blue and orange are told apart with any kind of colour blindness.
COLOURS = {"total": "#5b6673", "gain": "#2f74b0", "loss": "#e08a1e"}


def growth_to_terminal(growth: Growth, stream: TextIO | None) -> str:
    """The terminal has the waterfall as a table."""
    from pricebands.output.terminal_report import in_brief

    return in_brief(summary_of(growth), [step_table(growth), *detail_tables(growth)], stream)
