"""Take the cells of one sheet from an xlsx workbook."""

import warnings
import zlib
from io import BytesIO
from itertools import islice
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError

from ...errors import DataError, listed
from .archive import Sheet, check_sheet, check_unpacked_size, columns_up_to_two, list_sheets
from .grid import Grid, text_column, tidy
from .header import SAMPLE_ROWS, find_header
from .options import Options

DAMAGED = (BadZipFile, CalamineError, EOFError, LookupError, ParseError, RuntimeError, ValueError, zlib.error)


def workbook_grid(content: bytes, options: Options) -> Grid:
    try:
        rows = _sheet_rows(content, options)
    except DataError:
        raise
    except DAMAGED as error:
        raise DataError(
            "The file is damaged, or is a zip archive or a spreadsheet other than xlsx. "
            "Open it and save the table as xlsx or CSV."
        ) from error
    numbered = {number: row for number, row in enumerate(rows, 1) if number not in options.skip_rows and any(row)}
    sample = dict(islice(numbered.items(), SAMPLE_ROWS + (options.header_row or 0)))
    header_row = find_header(sample, options.header_row)
    cells = pd.DataFrame(list(numbered.values()), index=list(numbered), dtype=object).loc[header_row + 1 :]
    return Grid(sample[header_row], header_row, pd.DataFrame({at: text_column(cells[at]) for at in cells}))


def _sheet_rows(content: bytes, options: Options) -> list[list[str]]:
    with ZipFile(BytesIO(content)) as archive:
        check_unpacked_size(archive)
        chosen = _choose(archive, options.sheet)
    with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
        sheet = workbook.get_sheet_by_name(chosen.name, load_merged_cells=True)
        values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_as_text(value, options.decimal or ".") for value in row] for row in values]
    # A cell merged down a column shows its value beside each of those rows, but stores it only in the first.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            if left == right < len(row):
                row[left] = rows[top][left]
    return rows


def _choose(archive: ZipFile, name: str | None) -> Sheet:
    sheets = list_sheets(archive)
    if name is not None and name not in (names := [sheet.name for sheet in sheets]):
        raise DataError(f"The workbook has no sheet called {name!r}. Pass sheet= with one of {listed(names, 20)}.")
    wanted = [sheet for sheet in sheets if sheet.name == name or name is None and sheet.visible]
    widths = {sheet: width for sheet in wanted if (width := columns_up_to_two(archive, sheet))}
    if not widths:
        raise DataError("The sheet is empty. Save the table again, with its column names in the first row.")
    chosen, *rivals = (sheet for sheet in widths if widths[sheet] == max(widths.values()))
    several = f"The workbook has several sheets in use: {listed((sheet.name for sheet in widths), 20)}."
    if rivals:
        raise DataError(f"{several} Say which holds the table, as in sheet={chosen.name!r}.")
    if len(widths) > 1:
        warnings.warn(f"{several} The table in {chosen.name!r} was read; pass sheet= for another.", stacklevel=5)
    check_sheet(archive, chosen)
    return chosen


def _as_text(value: object, decimal: str) -> str:
    """The cell as a CSV file would hold it, so that one set of rules reads both kinds of file."""
    if isinstance(value, float):
        written = repr(value).removesuffix(".0")
        # A fourth decimal keeps a stored 1.234 from being taken for a thousand and more.
        return (written + "0" * (written[-4:-3] == "." and "e" not in written)).replace(".", decimal)
    return value.value if isinstance(value, CellError) else tidy(str(value))
