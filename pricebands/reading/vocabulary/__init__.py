"""The words for roles and statuses, in one file for each language. en.toml explains the keys."""

import re
from functools import cache
from pathlib import Path

# Every value is a string in single quotes. Even a plain fit asks for some words, and tomllib would
# add 20 ms to it. A test checks that both read the files alike.
_ENTRY = re.compile(r"\n(\w+) = '(?:'')?([^']*)'")


@cache
def words(key: str) -> str:
    """Return the patterns that all languages have under this key, with spaces between them."""
    patterns = " ".join(_entries()[key]).split()
    return " ".join(dict.fromkeys(patterns))


@cache
def _entries() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for file in sorted(Path(__file__).parent.glob("*.toml")):
        for key, patterns in _ENTRY.findall(file.read_text(encoding="utf-8")):
            found.setdefault(key, []).append(patterns)
    return found
