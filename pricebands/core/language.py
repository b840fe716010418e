"""The language of results. English loads neither a catalogue nor Babel."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pricebands.core.errors import require

if TYPE_CHECKING:
    from gettext import NullTranslations

ENGLISH = "en"
VARIABLE = "PRICEBANDS_LANG"
CATALOGUES = Path(__file__).parents[1] / "locale"
# Threads that read a file word its notices, so the choice is that of the whole process.
_chosen: list[str] = []


def language() -> str:
    """Give the code of the language in force. The host's locale plays no part."""
    return _chosen[-1] if _chosen else os.environ.get(VARIABLE) or ENGLISH


@contextmanager
def speaking(code: str | None) -> Iterator[None]:
    """Word everything in this language until the block ends. None leaves it as it is."""
    _chosen.append(code or language())
    try:
        if language() != ENGLISH:
            catalogue(language())  # an unknown one is refused before any work is done
        yield
    finally:
        _chosen.pop()


@cache
def catalogue(code: str) -> "NullTranslations":
    """Load a language's translations."""
    import gettext

    known = [ENGLISH, *sorted(path.parts[-3] for path in CATALOGUES.glob("*/*/pricebands.mo"))]
    message = f"the language {code!r} is unknown. --lang and {VARIABLE} take {', '.join(known)}."
    require(code in known, message)
    return gettext.translation("pricebands", CATALOGUES, [code])
