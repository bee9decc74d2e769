"""A drawn code as a CSV file or an Excel sheet: a row for each number, a column for each unit."""

import math
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

from mentalbm.errors import InputError
from mentalbm.files import write_table
from mentalbm.human.reading import cells, formats, limits
from mentalbm.model.codes import Code
from mentalbm.model.drawn import MAX_UNITS, NUMBERS, drawn_code

MAX_BYTES = 2_000_000  # unpacked; the largest code takes about 70,000
MAX_ROWS = 2000  # empty ones too, since spreadsheets save those that were ever formatted
_MOSTLY = 0.8

Rows = list[formats.Row]  # those that are not empty, each with its row number in the file


def read_code(path: str | Path) -> Code:
    """The code in this file, named after it. It may still have an `obstacle` to training."""
    path = Path(path)
    try:
        matrix = _matrix(_only_sheet(_sheets(path)))
        try:
            return drawn_code(path.stem, matrix)
        except InputError as error:
            raise InputError(f"A code is named after its file. {error}") from error
    except InputError as error:
        raise InputError(f"Cannot read a code from {cells.printable(path.name)}. {error}") from None


def write_code(path: Path, code: Code) -> None:
    """With a header, and the numbers in the first column."""
    patterns = code.patterns(NUMBERS)
    header = ["number", *(f"unit {unit + 1}" for unit in range(patterns.shape[1]))]
    # The fewest digits that give the same activity back, so that the file trains the same network.
    digits = [[np.format_float_positional(value, trim="-") for value in row] for row in patterns]
    kind = float if path.suffix.lower() == ".xlsx" else str
    write_table(path, [header, *([n, *map(kind, row)] for n, row in enumerate(digits, start=1))])


def looks_like_code(path: Path) -> bool:
    """Is it meant as a code, though perhaps a faulty one, rather than as reaction times?"""
    try:
        return any(map(_holds_activities, _sheets(path).values()))
    except InputError:
        return False


def _holds_activities(rows: Rows) -> bool:
    if any(cells.equation(cell) for _, row in rows for cell in row):
        return False
    values = [cells.number(cell) for _, row in _body(rows) for cell in row[1:] if cell.strip()]
    # Times have a column or two for the problem, which keeps their share of such values lower.
    return len(values) >= NUMBERS and sum(map(_is_activity, values)) > _MOSTLY * len(values)


def _sheets(path: Path) -> dict[str | None, Rows]:
    try:
        if path.exists() and not path.is_file():
            raise InputError("It is not an ordinary file.")
        limits.check_bytes(formats.unpacked_size(path), MAX_BYTES, "It has")
        with path.open("rb") as file, closing(formats.read_rows(file, _numeric_rows)) as tables:
            sheets = {table.sheet: _filled(table.rows) for table in tables}
    except OSError as error:
        raise InputError(f"{error.strerror or error}.") from error
    return {name: rows for name, rows in sheets.items() if rows}


def _numeric_rows(rows: list[list[str]]) -> tuple[int, int]:
    """Rates a delimiter: the right one splits the most lines into nothing but numbers."""
    numbers = [[_is_number(cell) for cell in row if cell.strip()] for row in rows]
    return sum(map(all, numbers)), sum(map(sum, numbers))


def _filled(rows: Iterable[formats.Row]) -> Rows:
    filled = []
    for line, row in rows:
        if line > MAX_ROWS:
            raise InputError(f"It has over {MAX_ROWS:,} rows, and a code has {NUMBERS}.")
        while row and not row[-1].strip():
            row.pop()
        if row:
            filled.append((line, row))
    return filled


def _only_sheet(sheets: dict[str | None, Rows]) -> Rows:
    if not sheets:
        raise InputError("It is empty.")
    codes = [name for name, rows in sheets.items() if _holds_activities(rows)]
    if len(codes) > 1:
        names = " and ".join(f"“{cells.printable(name or '')}”" for name in codes)
        raise InputError(f"The sheets {names} could each be the code. Save each as its own file.")
    return sheets[codes[0] if codes else next(iter(sheets))]


def _is_number(cell: str) -> bool:
    return not math.isnan(cells.number(cell))


def _is_activity(value: float) -> bool:
    return 0 <= value <= 1


def _is_heading(row: list[str]) -> bool:
    """A title, a note, or a header whose units are named or counted."""
    filled = [cell for cell in row if cell.strip()]
    numbers = [cells.number(cell) for cell in filled if _is_number(cell)]
    worded = len(numbers) < len(filled)
    counted = any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))
    if counted and (worded or len(numbers) > 2):
        return True
    return worded and not any(map(_is_activity, numbers))


def _body(rows: Rows) -> Rows:
    """Without the headings above the values, or the notes and totals below them."""
    inside = [
        index
        for index, (_, row) in enumerate(rows)
        if not (_is_heading(row) or cells.is_summary(row[0]))
    ]
    return rows[inside[0] : inside[-1] + 1] if inside else []


def _matrix(sheet: Rows) -> list[list[float]]:
    rows = _body(sheet)
    if not rows:
        raise InputError("It holds no values from 0 to 1.")
    above = [row for line, row in sheet if line < rows[0][0]]
    header = above[-1] if above else []  # a unit that it names must have values
    width = max(len(header), *(len(row) for _, row in rows))
    first = min(next(i for i, cell in enumerate(row) if cell.strip()) for _, row in rows)
    leading = [cells.number(row[first]) for _, row in rows]
    numbered = 2 * sum(value > 1 for value in leading) > len(rows)
    columns = range(first + numbered, width)
    _check_shape(rows, columns)
    if numbered:
        rows = _in_order(rows, first, header[first] if first < len(header) else "")
    return [[_activity(line, row, column) for column in columns] for line, row in rows]


def _check_shape(rows: Rows, columns: range) -> None:
    if len(rows) != NUMBERS:
        across = " If the numbers run across, transpose the sheet." * (len(columns) == NUMBERS)
        raise InputError(
            f"A code needs {NUMBERS} rows, one for each number, and it has {len(rows)}: row "
            f"{rows[0][0]} to row {rows[-1][0]}, with {len(columns)} columns of values.{across}"
        )
    if not 1 <= len(columns) <= MAX_UNITS:
        line, row = max(rows, key=lambda each: len(each[1]))
        raise InputError(
            f"A code needs 1 to {MAX_UNITS} columns, one for each unit, and it has "
            f"{len(columns)}: row {line} ends at column {len(row)}."
        )


def _in_order(rows: Rows, column: int, heading: str) -> Rows:
    """Sorted by the numbers in this column."""
    if cells.tidy(heading) in ("unit", "units"):
        raise InputError(
            f"Column {column + 1} is headed “unit”, so its rows could be numbers or units. "
            "If they are numbers, head it “number”; if not, transpose the sheet."
        )
    by_number: dict[float, formats.Row] = {}
    for line, row in rows:
        number = cells.number(row[column])
        if number not in range(1, NUMBERS + 1) or number in by_number:
            raise InputError(
                f"{_cell_holds(line, row, column)}, but that column should have each of the "
                f"numbers 1 to {NUMBERS} once, or else values from 0 to 1."
            )
        by_number[number] = line, row
    return [by_number[number] for number in sorted(by_number)]


def _activity(line: int, row: list[str], column: int) -> float:
    value = cells.number(row[column]) if column < len(row) else math.nan
    if not _is_activity(value):
        raise InputError(f"{_cell_holds(line, row, column)}. It needs a value from 0 to 1.")
    return value


def _cell_holds(line: int, row: list[str], column: int) -> str:
    text = cells.printable(row[column])[:30] if column < len(row) else ""
    return f"Row {line}, column {column + 1} " + (f"holds “{text}”" if text else "is empty")
