"""The text of a `--where` is taken apart as COLUMN OP VALUE, and is never run as code."""

import re
from typing import NamedTuple

from pricebands.core.errors import UsageError, flag
from pricebands.core.group_names import clean
from pricebands.core.patterns import lazy_pattern
from pricebands.core.wording import quoted
from pricebands.reading.formats.header import Header

ORDERINGS = ("<", "<=", ">", ">=")
# Each spelling maps to its test, and to whether the result is negated.
_OPERATORS = {
    **{ordering: (ordering, False) for ordering in ORDERINGS},
    **dict.fromkeys(("=", "==", "in"), ("=", False)),
    **dict.fromkeys(("!=", "<>", "not in"), ("=", True)),
    "~": ("~", False),
    "!~": ("~", True),
}
_OPERATOR = lazy_pattern(r"!?~|[<>=!]*[<>=]|(?<=\s)(?:not )?in(?=\s)", re.IGNORECASE)
_SECOND_CONDITION = lazy_pattern(r"(?:\s(?:and|or)\s|[&|,;]).*[<>=]", re.IGNORECASE)
_LISTED = lazy_pattern(r"""\s*("[^"]*"|'[^']*'|[^,]*?)\s*(?:,|$)""")


class Value(NamedTuple):
    """A value is the text that a condition compares with, and remembers whether it was quoted."""

    text: str
    is_quoted: bool

    @classmethod
    def of(cls, written: str) -> "Value":
        """Outer spaces and one pair of matching quotes are not part of a value."""
        text = clean(written)
        is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
        return cls(clean(text[1:-1]) if is_quoted else text, is_quoted)


class Condition(NamedTuple):
    """A condition tests one column against one or more values."""

    written: str
    column: str
    test: str  # one of ORDERINGS, "=" (to any of the values) or "~"
    negated: bool
    values: tuple[Value, ...]


def readings(written: str) -> list[Condition]:
    """Each operator gives one reading, since a column's name may hold one: `Price in EUR`."""
    found = []
    for sign in _OPERATOR.finditer(written):
        column, rest = Value.of(written[: sign.start()]).text, written[sign.end() :]
        if sign[0].lower() not in _OPERATORS or not column:
            continue
        values = [rest]
        if sign[0].lower().endswith("in"):
            rest = re.sub(r"^\((.*)\)$|^\[(.*)\]$", r"\1\2", rest.strip())
            values = _LISTED.findall(rest)[:-1] or [""]
        test, negated = _OPERATORS[sign[0].lower()]
        found.append(Condition(written, column, test, negated, tuple(map(Value.of, values))))
    if not found:
        raise UsageError(
            f"{flag('--where', quoted(written))} is not COLUMN OP VALUE with one of "
            f"= != < <= > >= ~ !~ in. For example: {flag('--where', repr('qty>0'))}."
        )
    return found


def condition_for(written: str, header: Header) -> Condition:
    """The reading with the longest name of a column wins. Two conditions in one are refused."""
    found = readings(written)
    condition = next((one for one in reversed(found) if header.has(one.column)), found[0])
    loose = ",".join(value.text for value in condition.values if not value.is_quoted)
    if _SECOND_CONDITION.search(loose):
        raise UsageError(
            f"{flag('--where', quoted(written))} holds more than one condition. "
            f"Give a {flag('--where')} for each, and rows must meet them all."
        )
    return condition
