"""An exported query finds each saved group by these spellings of its name."""

import string
from collections import Counter
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

from pricebands.core.group_names import folded, typed_spellings
from pricebands.reading import iso_days
from pricebands.results.bands import Bands

GroupKind: TypeAlias = Literal["text", "day", "time", "zoned time"]
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Spellings(NamedTuple):
    """Each group has texts to compare with a cell as it is, and then with its lower case."""

    exact: dict[str, list[str]]
    lowered: dict[str, list[str]]
    kind: GroupKind


def written_as(name: str, group: Bands) -> list[str]:
    """This lists a group's name and the other spellings of it that the fit saw."""
    return [name, *map(str, group.details.get("spellings", ()))]


def spellings_of(bands: Bands) -> Spellings:
    """This lists the texts that mean each group, for an engine that has only TRIM and LOWER.

    Engines disagree on the lower case of all but ASCII, and in Turkish on that of I. Such
    spellings are matched exactly first, as are groups that differ only in case.
    """
    written = {name: written_as(name, group) for name, group in bands.groups.items()}
    alike, typed = Counter(map(folded, written)), typed_spellings(written)
    kind, moments = _as_moments([name for name in written if name])
    first_of = {folded(name): name for name in reversed(written)}
    exact, lowered = {}, {}
    for name, seen in written.items():
        texts = [text for text in seen if "I" in text or alike[folded(name)] > 1]
        if first_of[folded(name)] == name:
            cased = [case(text) for text in seen for case in (str, str.lower, str.upper, str.title)]
            cased = [text for text in cased if folded(text) == folded(name)]
            texts += [text for text in cased if text.lower() != text.translate(_ASCII_LOWER)]
            found = [*map(str.lower, seen), *(text.translate(_ASCII_LOWER) for text in cased)]
            found += [*typed.get(name, ()), *moments.get(name, ())]
            lowered[name] = list(dict.fromkeys(found))
        if texts:
            exact[name] = list(dict.fromkeys(texts))
    return Spellings(exact, lowered, kind)


def _as_moments(names: list[str]) -> tuple[GroupKind, dict[str, list[str]]]:
    """If the names are all different days or times, this gives the ways that engines show each."""
    is_iso = all(name[4:5] == name[7:8] == "-" for name in names)
    try:
        moments = [datetime.fromisoformat(name) for name in (names if is_iso else iso_days(names))]
        in_utc = [one.astimezone(UTC) if one.tzinfo else one for one in moments]
    except (ValueError, OverflowError):
        return "text", {}
    if not names or len(set(moments)) < len(names) or any(map(str.isdigit, names)):
        return "text", {}
    shown = {name: _shown(moment) for name, moment in zip(names, in_utc, strict=True)}
    if any(one.tzinfo for one in moments):
        return "zoned time", shown
    return "day" if all(one.time() == datetime.min.time() for one in moments) else "time", shown


def _shown(moment: datetime) -> list[str]:
    """An engine shows a second's decimals without their last zeros, or as many as its type has."""
    seconds, decimals = f"{moment:%Y-%m-%d %H:%M:%S}", f"{moment:%f}".rstrip("0")
    texts = [f"{seconds}.{decimals.ljust(size, '0')}".rstrip(".") for size in (0, 3, 6, 7, 9)]
    return [*texts, texts[0].removesuffix(" 00:00:00")]
