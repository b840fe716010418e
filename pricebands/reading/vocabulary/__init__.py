"""The words for roles and statuses, in one file for each language. en.toml explains the keys."""

from functools import cache
from pathlib import Path


def words(key: str) -> str:
    """Return the patterns that all languages have under this key, with spaces between them."""
    return _all_languages()[key]


@cache
def _all_languages() -> dict[str, str]:
    import tomllib  # a run that asks about no name does without it

    found: dict[str, list[str]] = {}
    for file in sorted(Path(__file__).parent.glob("*.toml")):
        for key, patterns in tomllib.loads(file.read_text(encoding="utf-8")).items():
            found.setdefault(key, []).extend(patterns.split())
    return {key: " ".join(dict.fromkeys(patterns)) for key, patterns in found.items()}
