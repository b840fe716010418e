"""Write tables as Markdown. Text from a file stays text."""

import re
from collections.abc import Iterable, Sequence

from pricebands.analyses.result import Table
from pricebands.core.wording import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~]|^[#=+-]|(?<=^\d)[.)](?= )|(?<=\w):(?=//)|(?<=www)\.|@")


def to_markdown(tables: Sequence[Table]) -> str:
    """Write each table under its own heading."""
    return "\n\n".join(block for table in tables for block in _blocks(table) if block) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _blocks(table: Table) -> list[str]:
    lines = []
    if table.columns:
        lines.append(_line(_escaped(column.title) for column in table.columns))
        lines.append(_line("---" if column.is_text else "---:" for column in table.columns))
    for row in table.rows:
        cells = (_escaped(c.text(value)) for c, value in zip(table.columns, row.cells, strict=True))
        lines.append(_line(f"**{cell}**" if row.stands_out and cell else cell for cell in cells))
    return [
        f"## {_escaped(table.heading)}",
        "\n".join(f"- {_escaped(sentence)}" for sentence in table.lead),
        "\n".join(lines),
        "\n".join(f"- {_escaped(name)}: {_escaped(figure)}" for name, figure in table.facts),
        *map(_escaped, table.notes),
        f"**{_escaped(table.conclusion)}**" if table.conclusion else "",
    ]
