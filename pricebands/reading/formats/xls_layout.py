"""The currencies of an xls workbook are read from its number formats, which calamine omits."""

import io
from collections import defaultdict
from typing import IO, Any

from pricebands.core.errors import DataError
from pricebands.reading.formats.sheet_layout import LOCAL_FORMATS, Layout, Signed, sign_in_format


class XlsLayout(Layout):
    """This reads a sheet a second time, but only if some format of the workbook has a currency."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self._name, self._file = name, file

    def signs(self, sheet: str) -> dict[int, list[Signed]]:
        import xlrd

        self._file.seek(0)
        try:
            book = xlrd.open_workbook(
                file_contents=self._file.read(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                ignore_workbook_corruption=True,
                logfile=io.StringIO(),  # its warnings would go to standard output
            )
            return _signs_in(book, sheet)
        except Exception as error:  # xlrd has no one error for a damaged file
            raise DataError(
                f"the number formats of {self._name} cannot be read ({error}). Save it as xlsx."
            ) from error


def _signs_in(book: Any, sheet: str) -> dict[int, list[Signed]]:
    sign_of_format = {
        key: sign_in_format(one.format_str or "")
        for key, one in book.format_map.items()
        if str(key) not in LOCAL_FORMATS
    }
    sign_of_style = [sign_of_format.get(style.format_key) for style in book.xf_list]
    found: dict[int, list[Signed]] = defaultdict(list)
    if any(sign_of_style):
        cells = book.sheet_by_name(sheet)
        for row in range(cells.nrows):
            for column in range(cells.row_len(row)):
                if sign := sign_of_style[cells.cell_xf_index(row, column)]:
                    found[column].append(Signed(row, 1, sign))
    return found
