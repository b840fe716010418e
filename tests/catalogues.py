"""Find the sentences in the code, bring each catalogue up to date with them, and compile it."""

import io
import warnings
from functools import cache

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from pricebands.core.language import CATALOGUES

SOURCES = [("**.py", "python"), ("**.html", "jinja2")]
CALLS = {"say": None, "phrase": None, "say_counted": (1, 2)}


@cache
def template():
    found = Catalog()
    with warnings.catch_warnings(action="ignore"):  # about f-strings among the values
        for path, _, text, comments, _ in extract_from_dir(
            CATALOGUES.parent, SOURCES, keywords=CALLS, comment_tags=["Translators:"]
        ):
            found.add(text, locations=[(path, None)], auto_comments=comments)
    return found


def paths():
    return sorted(CATALOGUES.glob("*/LC_MESSAGES/pricebands.po"))


def read(path):
    return read_po(io.BytesIO(path.read_bytes()))


def compiled(catalogue):
    write_mo(content := io.BytesIO(), catalogue)
    return content.getvalue()


if __name__ == "__main__":
    for path in paths():
        catalogue = read(path)
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
        path.with_suffix(".mo").write_bytes(compiled(read(path)))
