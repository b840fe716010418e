"""A layout says how one kind of export is read. The shipped ones are the files in this folder."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, get_args

from pricebands.core.errors import DataError, flag
from pricebands.core.group_names import folded, squeezed
from pricebands.core.model import Json
from pricebands.core.plan import Kind, ToldPrice
from pricebands.core.roles import ROLES, Role
from pricebands.core.wording import printable, quoted

FORMAT = "pricebands-layout/1"
MAX_BYTES = 1 << 20
FEWEST_HEADERS = 2
_FOLDER = Path(__file__).parent
_CHOICES = {"kind": get_args(Kind), "price_is": get_args(ToldPrice)}
_LISTS = "known_by", "per_order", "first_line", "every_line", "optional", "outside", "cents_except"
_TABLES_OF_LISTS = "no_sale", "sale", "spellings"
_INPUT: dict[str, type] = {
    "currency": str,
    "decimal": str,
    "date_order": str,
    "delimiter": str,
    "encoding": str,
    "sheet": str,
    "no_header": bool,
    "skip_lines": int,
    "where": tuple,
}
# These comments stand above the keys in a file that `inspect` writes.
_COMMENTS = {
    "known_by": "The export is known by these headers.",
    "kind": "The rows are sales, listings or a catalogue.",
    "price_is": "The price is for one unit, or is a line_total. With unknown, there is no revenue.",
    "bands_of_totals": "The lines' totals are banded as they stand, and not divided by the units.",
    "per_order": "These belong to the whole order, and count once.",
    "first_line": "These stand only on the first line of an order or a product.",
    "every_line": "These are the exceptions to first_line.",
    "optional": "An export may lack these. Any other missing column is an error.",
    "outside": "These discounts and refunds are not to be taken off.",
    "cents_except": "Amounts are in cents, except in these currencies.",
    "columns": "Each column that is used has a role.",
    "no_sale": "Rows with these values are no sales.",
    "sale": "Only rows with these values are sales.",
    "spellings": "These headers may be spelled in other ways.",
    "input": "These input options settle how the cells are written.",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Layout:
    """The keys of a layout file, which docs/layouts.md describes."""

    name: str
    path: str | None = None  # a shipped layout has none
    title: str = ""
    known_by: tuple[str, ...] = ()
    kind: Kind = "sales"
    price_is: ToldPrice | None = None
    bands_of_totals: bool = False
    per_order: tuple[str, ...] = ()
    first_line: tuple[str, ...] = ()
    every_line: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    outside: tuple[str, ...] = ()
    cents_except: tuple[str, ...] | None = None
    columns: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)
    no_sale: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sale: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    input: Mapping[str, Any] = field(default_factory=dict)

    def find(self, name: str, header: Iterable[str]) -> int | None:
        """Give the place in a header of one of the layout's columns, in any of its spellings."""
        names = list(header)
        if numbered := re.fullmatch(r"column (\d+)", name):
            return int(numbered[1]) - 1 if 0 < int(numbered[1]) <= len(names) else None
        for spell in str, squeezed:
            spelled = list(map(spell, names))
            for wanted in map(spell, (name, *self.spellings.get(name, ()))):
                if wanted in spelled:
                    return spelled.index(wanted)
        return None

    def covers(self, patterns: Iterable[str], name: str) -> bool:
        """Tell whether a header is among some of the layout's names, which may have wildcards."""
        spelled = (
            one for pattern in patterns for one in (pattern, *self.spellings.get(pattern, ()))
        )
        return any(_is_like(squeezed(name), squeezed(pattern)) for pattern in spelled)

    def needed(self, role: Role, header: Iterable[str], names: Iterable[str]) -> list[str]:
        """List those of a role's columns that an export with this header must have."""
        refunds = *self.columns.get("refund", ()), *self.columns.get("after_refund", ())
        if role == "refund_of" and all(self.find(name, header) is None for name in refunds):
            return []
        return [name for name in names if not self.covers(self.optional, name)]

    def says_sold(self, column: str, value: str) -> bool | None:
        """Tell whether this value of a column is a sale. It is None if the layout does not say."""

        def is_listed(rules: Mapping[str, tuple[str, ...]]) -> list[bool]:
            own = (values for name, values in rules.items() if self.covers([name], column))
            return [any(_is_like(folded(value), folded(one)) for one in values) for values in own]

        if any(is_listed(self.no_sale)):
            return False
        return any(verdicts) if (verdicts := is_listed(self.sale)) else None


def _is_like(text: str, pattern: str) -> bool:
    """Match a name with only the star as a wildcard, since headers may hold `[` and `?`."""
    return fnmatchcase(text, re.sub(r"([?\[])", r"[\1]", pattern))


def shipped_names() -> list[str]:
    """List the layouts that come with the package."""
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def _shipped_texts() -> dict[str, str]:
    return {name: (_FOLDER / f"{name}.toml").read_text("utf-8") for name in shipped_names()}


@cache
def _shipped(name: str) -> Layout:
    return _parsed(_shipped_texts()[name], name)


@lru_cache(maxsize=64)
def recognised(header: tuple[str, ...]) -> Layout | None:
    """Give the shipped layout that this header is known by, if any. The closest one wins."""
    names = set(map(squeezed, header))
    likely = (_shipped(name) for name, text in _shipped_texts().items() if _may_match(text, names))
    found = [
        one for one in likely if all(one.find(key, header) is not None for key in one.known_by)
    ]
    return max(found, key=lambda layout: len(layout.known_by), default=None)


def _may_match(text: str, names: set[str]) -> bool:
    """Rule out most shipped layouts by their text, since parsing them all slows a small job."""
    spellings = text.partition("\n[spellings]")[2]
    known_by = text.partition("\nknown_by = ")[2].partition("]\n")[0].split('"')[1::2]
    missing = [name for name in known_by if squeezed(name) not in names]
    if not missing:
        return True
    others = set(map(squeezed, spellings.split('"')[1::2]))
    return all(squeezed(name) in others for name in missing) and len(others & names) >= len(missing)


def load_layout(wanted: str | Path) -> Layout:
    """Open a shipped layout by its name, or a layout file by its path."""
    if isinstance(wanted, str) and wanted in shipped_names():
        return _shipped(wanted)
    try:
        with open(wanted, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DataError(
            f"cannot read the layout {quoted(str(wanted), 200)}: {error.strerror}. "
            f"{flag('--layout')} takes a file, or one of {', '.join(shipped_names())}."
        ) from None
    name = Path(wanted).name
    if len(content) > MAX_BYTES:
        raise _fault(name, "is over 1 MiB, so it is no layout file.")
    try:
        return replace(_parsed(content.decode("utf-8-sig"), name), path=str(wanted))
    except UnicodeDecodeError:
        raise _fault(name, "is not UTF-8 text. Save it as UTF-8.") from None


def _fault(name: str, trouble: str) -> DataError:
    return DataError(f"the layout {name} {trouble}")


def _parsed(text: str, name: str) -> Layout:
    import tomllib

    try:
        keys = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _fault(name, f"is not valid TOML: {error}.") from None
    return layout_from(keys, name)


def layout_from(keys: Json, name: str) -> Layout:
    """Make a layout from the keys of its file, or say what is wrong with them."""
    keys = dict(keys)
    if (version := keys.pop("format", None)) != FORMAT:
        found = "has no format" if version is None else f"has the format {quoted(str(version))}"
        raise _fault(name, f'{found}. This release reads format = "{FORMAT}".')
    layout = Layout(name=name, **{key: _checked(name, key, value) for key, value in keys.items()})
    if "price" not in layout.columns:
        raise _fault(name, "names no price under [columns].")
    used = *chain(*layout.columns.values()), *layout.no_sale, *layout.sale
    for column in layout.per_order:
        if not layout.covers(used, column):
            raise _fault(name, f"has {quoted(column)} in per_order, but gives it no role.")
    if len(layout.known_by) in range(1, FEWEST_HEADERS):
        raise _fault(name, "needs two headers or more in known_by, since one may be in any file.")
    return layout


def _checked(name: str, key: str, value: Any) -> Any:
    if key in _LISTS:
        return _typed(name, key, value, tuple)
    if key in _CHOICES:
        if value not in _CHOICES[key]:
            choices = ", ".join(_CHOICES[key])
            raise _fault(name, f"has {key} = {quoted(str(value))}. It must be one of {choices}.")
        return value
    if key in ("title", "bands_of_totals"):
        return _typed(name, key, value, str if key == "title" else bool)
    if key in _TABLES_OF_LISTS:
        table = _typed(name, key, value, dict)
        return {column: _typed(name, column, texts, tuple) for column, texts in table.items()}
    if key == "input":
        table = _typed(name, key, value, dict)
        _require_known(name, table, _INPUT)
        return {option: _typed(name, option, one, _INPUT[option]) for option, one in table.items()}
    if key == "columns":
        return dict(_roles(name, _typed(name, key, value, dict)))
    known = "format", "title", *_COMMENTS
    raise _fault(name, f"has the unknown key {quoted(key)}. It knows {', '.join(known)}.")


def _roles(name: str, table: Mapping[str, Any]) -> Iterator[tuple[Role, tuple[str, ...]]]:
    _require_known(name, table, [role for role, use in ROLES.items() if use.meaning])
    for role, value in table.items():
        columns = _typed(name, role, value, tuple)
        if len(columns) != 1 and not ROLES[role].is_repeatable:
            raise _fault(name, f"must name one column for {role}.")
        yield role, columns


def _require_known(name: str, keys: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for key in keys:
        if key not in known:
            raise _fault(name, f"has the unknown key {quoted(key)}. It knows {', '.join(known)}.")


def _typed(name: str, key: str, value: Any, kind: type) -> Any:
    """Check a value's type. A tuple is of texts, and may be written as a single one."""
    if kind is tuple:
        texts = [value] if isinstance(value, str) else value
        if isinstance(texts, list) and all(isinstance(text, str) for text in texts):
            return tuple(texts)
    elif type(value) is kind:
        return value
    wanted = {
        tuple: "text in quotes, or a list of such",
        str: "text in quotes",
        bool: "true or false",
        int: "a whole number",
        dict: "a table",
    }
    raise _fault(name, f"has a wrong value for {quoted(key)}. It must be {wanted[kind]}.")


def keys_of(layout: Layout) -> Json:
    """Give the keys that a layout sets, as `layout_from` takes them."""
    values = {key: getattr(layout, key) for key in _COMMENTS}
    said = {key: one for key, one in values.items() if one or (key == "cents_except" and one == ())}
    keys: Json = json.loads(json.dumps({"format": FORMAT} | said))
    return keys


def layout_text(layout: Layout, remarks: Iterable[str]) -> str:
    """Write a layout as the text of its file, under some remarks and with comments."""
    import tomli_w

    def comment(text: str) -> str:
        return (
            textwrap.fill(printable(text), 100, initial_indent="# ", subsequent_indent="# ") + "\n"
        )

    blocks = ["".join(map(comment, remarks)), tomli_w.dumps({"format": FORMAT})]
    keys = keys_of(layout)
    for key, meaning in _COMMENTS.items():
        value = getattr(layout, key)
        if key == "columns":
            lines = (
                comment(ROLES[role].meaning)
                + tomli_w.dumps({role: names[0] if len(names) == 1 else names})
                for role, names in value.items()
            )
            blocks.append(f"{comment(meaning)}[columns]\n{''.join(lines)}")
        elif key in keys:
            blocks.append(comment(meaning) + tomli_w.dumps({key: value}))
    return "\n".join(blocks)
