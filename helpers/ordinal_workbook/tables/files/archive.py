"""Look inside an xlsx file before it is loaded. A few kilobytes of zip can describe gigabytes of cells."""

from collections.abc import Iterator
from functools import cache
from string import digits
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from ...errors import DataError
from .. import limits
from .grid import check_size

TOO_LARGE = (
    f"The workbook unpacks to more than the limit of {limits.MOST_FILE_BYTES // 10**6:,} MB. "
    "Save only the rows and columns that you need, as CSV."
)


class Sheet(NamedTuple):
    name: str
    member: str  # its file within the archive
    visible: bool


def check_unpacked_size(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.MOST_FILE_BYTES:
        raise DataError(TOO_LARGE)
    if archive.testzip():  # a member that understates its size fails its checksum
        raise ValueError("a member of the archive is damaged")


def list_sheets(archive: ZipFile) -> list[Sheet]:
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link.attrib["Id"]: link.attrib["Target"] for _, link in links}
    sheets = []
    for _, sheet in _elements(archive, "xl/workbook.xml", "sheet"):
        (target,) = (targets[value] for key, value in sheet.items() if key.endswith("}id"))
        member = target[1:] if target.startswith("/") else f"xl/{target}"
        sheets.append(Sheet(sheet.attrib["name"], member, sheet.get("state", "visible") == "visible"))
    return sheets


def columns_up_to_two(archive: ZipFile, sheet: Sheet) -> int:
    """0 for an empty sheet, 1 for a single column such as a page of notes, and 2 for anything wider."""
    most = in_row = 0
    for tag, element in _elements(archive, sheet.member, "c", "row"):
        in_row = 0 if tag == "row" else in_row + bool(len(element))
        if (most := max(most, in_row)) == 2:
            break
    return most


def check_sheet(archive: ZipFile, sheet: Sheet) -> None:
    """Refuse a sheet too large to load. Loading fills the whole rectangle out to the farthest cell with a value."""
    lengths = [
        sum(map(len, text.itertext()))
        for member in archive.namelist()
        if member.lower() == "xl/sharedstrings.xml"
        for _, text in _elements(archive, member, "si")
    ]
    row = column = height = width = characters = 0
    row_has_values = False
    for tag, element in _elements(archive, sheet.member, "c", "row"):
        place = element.get("r", "")
        if tag == "row":
            row = int(place or row + 1)
            height = max(height, row * row_has_values)
            check_size(height, width, limits.MOST_SHEET_CELLS)
            column, row_has_values = 0, False
            continue
        letters = place.rstrip(digits)
        column = _column_number(letters) if place else column + 1
        if len(element):
            height, width, row_has_values = max(height, int(place[len(letters) :] or 0)), max(width, column), True
            if element.get("t") == "s":  # stored once, but copied into every cell that uses it
                characters += lengths[int(element[-1].text or 0)]
            elif element[0].tag.endswith("}f") and element.get("t") != "str" and not element.findtext("{*}v"):
                raise DataError(
                    f"Cell {place} holds a formula that was never calculated. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
        if characters > limits.MOST_FILE_BYTES or column > limits.MOST_COLUMNS:
            raise DataError(TOO_LARGE)


@cache
def _column_number(letters: str) -> int:
    return sum(26**power * (ord(letter) - ord("A") + 1) for power, letter in enumerate(reversed(letters.upper())))


def _elements(archive: ZipFile, member: str, *tags: str) -> Iterator[tuple[str, Element]]:
    """The elements with these tags, in any namespace, each forgotten once it has been seen."""
    with archive.open(member) as stream:
        for _, element in iterparse(stream):
            if (tag := element.tag.rpartition("}")[2]) in tags:
                yield tag, element
                element.clear()
