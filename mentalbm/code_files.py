"""A drawn code as a CSV file or an Excel sheet: a row for each number, a column for each unit."""

import math
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mentalbm.bundles import Source, gather
from mentalbm.errors import InputError
from mentalbm.files import write_table
from mentalbm.human.reading import cells, formats, limits
from mentalbm.human.reading.equations import equation
from mentalbm.human.reading.sheets import SUFFIXES
from mentalbm.jobs.steps import Progress, Steps, part
from mentalbm.model.codes import Code
from mentalbm.model.drawn import LONGEST_NAME, MAX_UNITS, NUMBERS, drawn_code

MAX_BYTES = 2_000_000  # unpacked; the largest code takes about 70,000
MAX_ROWS = 2000  # empty ones too, since spreadsheets save those that were ever formatted
MOST_IN_A_CLASS = 200  # sheets
_MOST_SAMPLED = 8  # files, to tell what a class has handed in
_MOSTLY = 0.8
# As spreadsheets in several languages write a formula's result or a tick box.
_TRUTHS = dict.fromkeys(("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), 1.0)
_TRUTHS |= dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar"), 0.0)
_NUMBER_LABEL = re.compile(r"(?:number|num|zahl|nombre|n[uú]mero|n ?=)[ _:=]*(\d+)")
_UNIT_LABEL = re.compile(r"(?:(?:uni[td]|neuron|einheit)\D*|u[ _]*)\d+")
# Counted, but not in a word of ours, nor as spreadsheets and R head a column that has no name.
_UNKNOWN_LABEL = re.compile(r"(?!(col\w*|[vx]) ?\d)[^\W\d]\D*\d+")
_SAYS_ACROSS = re.compile(
    r"numbers? (\w+ )?(across|in (the )?columns|→)|columns?( are| is|:| =) ?(the |a )?number"
    r"|column (for each|per) number|^\|+numbers?$"  # or that one word, above the values
)
_NOTES = re.compile(r"note|comment|remark|total|sum")
_PLACES = {"number": -1, "note": 1, "comment": 1, "remark": 1}  # before or after the values

Rows = list[formats.Row]  # those that are not empty, each with its row number in the file


class _Cell(NamedTuple):
    line: int
    column: int  # from 0
    text: str

    def describe(self) -> str:
        text = cells.printable(self.text)[:30]
        holds = f"holds “{text}”" if text else "is empty"
        return f"Row {self.line}, column {self.column + 1} {holds}"


def read_code(path: str | Path) -> Code:
    """The code in this file, named after it. It may still have an `obstacle` to training."""
    path = Path(path)
    try:
        matrix = _matrix(_only_sheet(_sheets(Source(path))))
        try:
            return drawn_code(_short(cells.printable(path.stem)), matrix)
        except InputError as error:
            raise InputError(f"A code is named after its file. {error}") from error
    except InputError as error:
        raise InputError(f"Cannot read a code from {cells.printable(path.name)}. {error}") from None


@dataclass(frozen=True, eq=False)
class HandedIn:
    """A class's files. The codes have numbers for names, since files are named after students."""

    codes: dict[Code, str]  # each with the name of its file
    unread: list[tuple[str, str]]  # each file's name, and the cause


def read_class(paths: Sequence[Path]) -> Steps[HandedIn]:
    """From files, folders and zip files."""
    sources = yield from part(gather(paths, SUFFIXES, MOST_IN_A_CLASS, limits.BYTES), 0, 0)
    read, unread = [], []
    for done, source in enumerate(sources):
        yield Progress(done / len(sources))
        name = cells.printable(source.name)
        try:
            read.append((_matrix(_only_sheet(_sheets(source))), name))
        except InputError as error:
            unread.append((name, str(error)))
    # In the order of the files, a code's number would give away its author's place in the alphabet.
    read.sort(key=lambda pair: zlib.crc32(repr(pair[0]).encode()))
    numbered = enumerate(read, start=1)
    return HandedIn(
        {drawn_code(f"Code {n}", matrix): name for n, (matrix, name) in numbered}, unread
    )


def hold_codes(paths: Sequence[Path]) -> Steps[bool]:
    """Judged by the first few files, since a class's reaction times come in hundreds."""
    with suppress(InputError):  # whoever reads them next names the limit
        sources = yield from part(gather(paths, SUFFIXES, limits.FILES, limits.BYTES), 0, 0)
        readable = [source for source in sources if not source.error]
        return any(map(looks_like_code, readable[:_MOST_SAMPLED]))
    return False


def _short(name: str) -> str:
    """Course sites put the student at the start of a long name, and the file's own at its end."""
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 13]}…{name[-12:]}"


def write_code(path: Path, code: Code) -> None:
    """With a header, and the numbers in the first column."""
    patterns = code.patterns(NUMBERS)
    header = ["number", *(f"unit {unit + 1}" for unit in range(patterns.shape[1]))]
    # The fewest digits that give the same activity back, so that the file trains the same network.
    digits = [[np.format_float_positional(value, trim="-") for value in row] for row in patterns]
    kind = float if path.suffix.lower() == ".xlsx" else str
    write_table(path, [header, *([n, *map(kind, row)] for n, row in enumerate(digits, start=1))])


def looks_like_code(file: Path | Source) -> bool:
    """Is it meant as a code, though perhaps a faulty one, rather than as reaction times?"""
    try:
        sheets = _sheets(file if isinstance(file, Source) else Source(file))
        return any(map(_holds_activities, sheets.values()))
    except InputError:
        return False


def _holds_activities(rows: Rows) -> bool:
    # A note may mention a problem in a sentence.
    problems = [problem for _, row in rows for cell in row if (problem := equation(cell))]
    if len(problems) > NUMBERS // 2 or not all(problem.wording for problem in problems):
        return False
    body = _body(rows)
    values = [_value(cell) for _, row in body for cell in row[1:] if cell.strip()]
    if len(body) == NUMBERS:  # any text is then a note
        values = [value for value in values if not math.isnan(value)]
    # Times have a column or two for the problem, which keeps their share of such values lower.
    return len(values) >= NUMBERS and sum(map(_is_activity, values)) > _MOSTLY * len(values)


def _sheets(source: Source) -> dict[str | None, Rows]:
    try:
        if not source.error and source.path.exists() and not source.path.is_file():
            raise InputError("It is not an ordinary file.")
        with source.open() as file:
            size = max(
                source.size if source.packed else source.path.stat().st_size,
                formats.workbook_size(file),
            )
            limits.check_bytes(size, MAX_BYTES, "It has")
            text = formats.read_text(file)
            tables = (
                formats.workbook_rows(file)
                if text is None
                else [formats.text_rows(text, _numeric_rows)]
            )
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


def _value(cell: str) -> float:
    return _TRUTHS.get(cells.tidy(cell), cells.number(cell))


def _is_number(cell: str) -> bool:
    return not math.isnan(_value(cell))


def _is_activity(value: float) -> bool:
    return 0 <= value <= 1


def _is_heading(row: list[str]) -> bool:
    """A title, a note, or a header whose units are named or counted."""
    filled = [cell for cell in row if cell.strip()]
    numbers = [_value(cell) for cell in filled if _is_number(cell)]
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
    """(numbers, units), whichever way round the sheet says that it is."""
    body = _body(sheet)
    if not body:
        raise InputError("It holds no values from 0 to 1.")
    above = [(line, row) for line, row in sheet if line < body[0][0]]
    header = above[-1] if above else (0, [])  # a unit that it names must have values
    first = min(next(i for i, cell in enumerate(row) if cell.strip()) for _, row in body)
    rows = [header, *body]
    columns = [
        [_Cell(line, column, row[column] if column < len(row) else "") for line, row in rows]
        for column in range(first, max(len(row) for _, row in rows))
    ]  # each with its heading first
    columns.sort(key=lambda column: _PLACES.get(cells.tidy(column[0].text).rstrip("s"), 0))
    while len(columns) > 1 and _holds_notes(columns[-1]):
        columns.pop()
    labels: list[list[_Cell]] = []
    while len(columns) > 1 and _holds_labels(columns[0], is_first=not labels):
        labels.append(columns.pop(0))
    corner, *side = labels[0] if labels else [_Cell(0, 0, "")]
    top, values = [column[0] for column in columns], [column[1:] for column in columns]
    if _numbers_run_across(above, top, side):
        return _activities(values, top, "columns")
    if len(body) == NUMBERS and (unclear := _unclear_label(corner, top, side)):
        raise InputError(
            f"{unclear.describe()}, so the rows below could be numbers or units. Head the "
            "columns “unit 1” and so on, or else “number 1” and so on."
        )
    return _activities([list(row) for row in zip(*values, strict=True)], side, "rows")


def _holds_notes(column: list[_Cell]) -> bool:
    heading, *texts = (cells.tidy(cell.text) for cell in column)
    if re.search(r"\d", heading) or not (heading or any(len(text) > 1 for text in texts)):
        return False
    return bool(_NOTES.match(heading)) or not any(map(_is_number, texts))


def _holds_labels(column: list[_Cell], is_first: bool) -> bool:
    """Names, or in the first column a count."""
    texts = [cell.text for cell in column[1:]]
    named = sum(len(text) > 1 and not _is_number(text) for text in texts)
    counted = sum(_value(text) > 1 for text in texts) if is_first else 0
    return 2 * max(named, counted) > len(texts)


def _number_named(label: str) -> float:
    """7 for "7", "seven" and "number 7"."""
    match = _NUMBER_LABEL.fullmatch(cells.tidy(label))
    return cells.whole(match[1] if match else label)


def _numbers_run_across(above: Rows, top: list[_Cell], side: list[_Cell]) -> bool:
    """Only if the sheet says so: bare 1, 2, 3 could count units as well."""
    said = any(_SAYS_ACROSS.search("|".join(map(cells.tidy, row))) for _, row in above)
    return said or _mostly(top, _spells_a_number) or _mostly(side, _UNIT_LABEL.fullmatch)


def _unclear_label(corner: _Cell, top: list[_Cell], side: list[_Cell]) -> _Cell | None:
    """One that may say that the numbers run across, where nothing says that they run down."""
    name = cells.tidy(corner.text)
    if _mostly(top, _UNIT_LABEL.fullmatch) or _mostly(side, _spells_a_number):
        return None
    if _UNIT_LABEL.fullmatch(f"{name} 1"):
        return corner
    square, down = len(top) == NUMBERS, _spells_a_number(f"{name.rstrip('s')} 1")
    return top[0] if square and not down and _mostly(top, _UNKNOWN_LABEL.fullmatch) else None


def _spells_a_number(label: str) -> bool:
    return not _is_number(label) and _number_named(label) > 0


def _mostly(labels: list[_Cell], fits: Callable[[str], object]) -> bool:
    return 2 * sum(bool(fits(cells.tidy(label.text))) for label in labels) > len(labels)


def _activities(patterns: list[list[_Cell]], labels: list[_Cell], way: str) -> list[list[float]]:
    """From each number's cells, which are the sheet's "rows" or "columns"."""
    start, end, units = patterns[0][0], patterns[-1][-1], len(patterns[0])
    extent = (
        f"Its values run from row {start.line}, column {start.column + 1} "
        f"to row {end.line}, column {end.column + 1}."
    )
    if len(patterns) != NUMBERS:
        hint = " If the numbers run across, head them “number 1” and so on."
        raise InputError(
            f"A code needs {NUMBERS} {way}, one for each number, and it has {len(patterns)}. "
            + (extent + hint if units == NUMBERS and way == "rows" else extent)
        )
    if units > MAX_UNITS:
        raise InputError(f"A code has at most {MAX_UNITS} units, and it has {units}. {extent}")
    texts = [cell.text.strip() for pattern in patterns for cell in pattern]
    # Beside typed zeros, or alone, an empty cell is a slip.
    only_on_typed = 0 not in map(_value, texts) and texts.count("") >= NUMBERS
    return [
        [0.0 if only_on_typed and not cell.text.strip() else _activity(cell) for cell in pattern]
        for pattern in _in_order(patterns, labels)
    ]


def _in_order(patterns: list[list[_Cell]], labels: list[_Cell]) -> list[list[_Cell]]:
    """Sorted by their labels, if those are numbers."""
    numbers = [_number_named(label.text) for label in labels]
    if all(map(math.isnan, numbers)):
        return patterns
    for place, number in enumerate(numbers):
        if number not in range(1, NUMBERS + 1) or number in numbers[:place]:
            raise InputError(
                f"{labels[place].describe()}, but the labels should be each of the numbers "
                f"1 to {NUMBERS} once, and the values from 0 to 1."
            )
    return [patterns[place] for place in np.argsort(numbers)]


def _activity(cell: _Cell) -> float:
    if not _is_activity(value := _value(cell.text)):
        raise InputError(f"{cell.describe()}. It needs a value from 0 to 1.")
    return value
