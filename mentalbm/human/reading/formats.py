"""Files as rows of text: CSV and its relatives, and Excel workbooks."""

import csv
import io
import math
import re
import warnings
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

from mentalbm.bundles import check_bytes, unpack
from mentalbm.errors import InputError
from mentalbm.files import decode
from mentalbm.human.reading import cells, equations, limits
from mentalbm.human.reading.roles import roles_named
from mentalbm.human.timed_test.run import ENCODING, RUN_COLUMN

HEADER_WITHIN = 100  # rows that are not empty
_HEAD_BYTES = 500_000
_DELIMITERS = ",\t;|"
_PADDING = re.compile(rf'" +(?=[{_DELIMITERS}]|$)')  # after a quoted cell
# Excel's "Strict Open XML Spreadsheet" differs only in these names, which openpyxl does not know.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"
_SAVE_AS = "Save it as CSV or as an Excel workbook (.xlsx)."

Row = tuple[int, list[str]]  # its line in the file, and its cells
Score = Callable[[list[list[str]]], tuple[int, int]]


class Rows(NamedTuple):
    """A text file, or one sheet of a workbook, about to be read."""

    sheet: str | None
    rows: Iterator[Row]
    done: Callable[[], float]  # the share of the file that is read


def find_header(rows: Sequence[list[str]]) -> tuple[tuple[int, int], int | None]:
    """The best header's score (roles named, cells filled), and its index among the rows."""
    best, place, data_rows = (0, 0), None, 0
    for index, row in enumerate(rows):
        filled = tuple(cell for cell in row[: limits.COLUMNS] if cell.strip())
        if len(filled) < 2:
            continue
        if filled[0] == RUN_COLUMN:  # ours, which spares a class's many files the search
            return (roles_named(filled), len(filled)), index
        values = sum(not math.isnan(cells.number(c)) or bool(equations.equation(c)) for c in filled)
        roles = roles_named(filled) if 2 * values < len(filled) else 0
        if values and roles < 2:
            data_rows += best[0] >= 3 and len(filled) >= best[1]
            if data_rows >= 3:
                break  # a summary further down must not take the header's place
            continue
        if (roles, len(filled)) > best:
            best, place, data_rows = (roles, len(filled)), index, 0
    return best, place


def workbook_size(file: BinaryIO) -> int:
    """As unpacked; 0 for any other kind of file."""
    if not zipfile.is_zipfile(file):
        return 0
    try:
        with zipfile.ZipFile(file) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"The workbook is damaged. {_SAVE_AS}") from error
    # zipfile never unpacks more than the size that a part declares.
    size = sum(part.file_size for part in parts)
    check_bytes(size, limits.BYTES, "Unpacked, the workbook has")
    loaded = [p for p in parts if p.filename.endswith(".xml") and "worksheets/" not in p.filename]
    text = sum(part.file_size for part in loaded)
    check_bytes(text, limits.WORKBOOK_TEXT_BYTES, "Unpacked, its texts and styles have")
    return size


def read_text(file: BinaryIO) -> str | None:
    """None for a workbook."""
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError(f"It is an old Excel file (.xls), or has a password. {_SAVE_AS}")
    if start == b"PK\x03\x04":
        return None
    content = file.read()
    # A power cut may have ended one of our own files in the middle of a character.
    if content.startswith(RUN_COLUMN.encode(ENCODING)):
        return content.decode(ENCODING, "replace")
    try:
        return decode(content)
    except InputError as error:
        raise InputError(f"It is neither text nor an Excel workbook. {_SAVE_AS}") from error


def text_rows(text: str, score: Score = lambda rows: find_header(rows)[0]) -> Rows:
    """Split at the delimiter under which the first rows have the highest `score`."""
    utf8 = text.encode(errors="replace")  # a stream of characters would take four bytes for each
    _check_rows(utf8)
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    head = list(islice(_lines(io.BytesIO(utf8[:_HEAD_BYTES])), 10 * HEADER_WITHIN))
    if "".join(head[:3]).lstrip().startswith(("[{", "[\n", '{"', "{\n")):
        raise InputError("It is JSON. Save the data as CSV; jsPsych can write either.")
    delimiter = max(_DELIMITERS, key=lambda mark: score(_first_rows(head, mark)))
    file, size = io.BytesIO(utf8), max(len(utf8), 1)
    return Rows(None, _split(_lines(file), delimiter), lambda: file.closed or file.tell() / size)


def _check_rows(utf8: bytes) -> None:
    """Counting line ends takes a hundredth of the time of splitting the rows into cells."""
    end = max(b"\n\r", key=utf8.count)
    if utf8.count(end) > limits.ROWS:
        limits.check(re.sub(rb'"[^"]*"', b"", utf8).count(end), limits.ROWS, "rows")


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return ((line, row) for line, row in rows if "".join(row).strip())


def unique_names(header: Sequence[str]) -> list[str]:
    names: dict[str, str] = {}
    for place, given in enumerate(header, start=1):
        name = cells.printable(given) or f"column {place}"
        while name.casefold() in names:
            name += f" (column {place})"
        names[name.casefold()] = name
    return list(names.values())


def _lines(file: BinaryIO) -> Iterator[str]:
    with io.TextIOWrapper(file, "utf-8", "replace") as text:
        for line in text:
            limits.check(len(line), limits.LINE_CHARACTERS, "characters on one line")
            # A power cut can leave zeros at the end, and joining files leaves their marks inside.
            line = line.replace("\0", "").replace("\ufeff", "").replace("\x1a", "")
            yield _PADDING.sub('"', line) if '" ' in line else line


def _first_rows(head: list[str], delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
        rows.extend(islice(filter(any, reader), HEADER_WITHIN))
    return rows


def _split(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} opens a quotation mark that does not close at the end of its cell."
        ) from error


def workbook_rows(file: BinaryIO) -> Generator[Rows, None, None]:
    from openpyxl import load_workbook  # slow to import, and most files are text

    # It warns of styles that it would not keep. catch_warnings is not safe beside other threads.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    try:
        file = _not_strict(file)
        size = file.seek(0, io.SEEK_END)
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(f"It is damaged, or not an Excel workbook. {_SAVE_AS}") from error
    rows_read = cells_read = 0  # of all its sheets

    def within_limits(rows: Iterator[Row]) -> Iterator[Row]:
        nonlocal rows_read, cells_read
        for line, row in rows:
            rows_read, cells_read = rows_read + 1, cells_read + len(row)
            limits.check(rows_read, limits.ROWS, "rows")
            limits.check(cells_read, limits.CELLS, "cells")
            yield line, row

    with closing(book):
        limits.check(len(book.worksheets), limits.SHEETS, "sheets")
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                rows = within_limits(_sheet_rows(sheet))
                yield Rows(sheet.title, rows, lambda: file.tell() / size)


def _not_strict(file: BinaryIO) -> BinaryIO:
    with zipfile.ZipFile(file) as archive:
        books = (member for member in archive.infolist() if "workbook.xml" in member.filename)
        if not any(_STRICT.search(unpack(archive, member)) for member in books):
            return file
        usual = io.BytesIO()
        with zipfile.ZipFile(usual, "w") as copy:
            for member in archive.infolist():
                copy.writestr(member.filename, _STRICT.sub(_USUAL, unpack(archive, member)))
    return usual


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    try:
        for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            yield line, ["" if value is None else _as_text(value) for value in values]
    except Exception as error:
        raise InputError(f"The sheet {cells.printable(sheet.title)} is damaged.") from error


def _as_text(value: object) -> str:
    text = str(value)
    if isinstance(value, float) and len(text.partition(".")[2]) == 3 and "e" not in text:
        return text + "0"  # a stored 1.234 must not pass for a thousand and more
    return text
