"""A drawn code as a CSV file or an Excel sheet: a row for each number, a column for each unit."""

import math
import os
import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mentalbm.bundles import Source, cause, check_bytes, gather
from mentalbm.errors import InputError
from mentalbm.files import is_workbook, write_table
from mentalbm.human.reading import cells, formats, limits
from mentalbm.human.reading.equations import equation
from mentalbm.human.reading.sheets import SUFFIXES
from mentalbm.jobs.steps import Progress, Steps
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
    r"numbers? (\w+ )?(across|in (the )?columns|→)|column (for each|per) number"
    r"|col(umn)?s?( are| is|:| ?=) ?(the |a |one )?number"
)
_ONE_WORD = ("number", "numbers")  # which says the same, alone above the values
_NOTES = re.compile(r"note|comment|remark|total|sum")
_PLACES = {"number": -1, "note": 1, "comment": 1, "remark": 1}  # before or after the values


class _Cell(NamedTuple):
    line: int
    column: int  # from 0
    text: str = ""  # tidied
    value: float = math.nan

    @property
    def is_number(self) -> bool:
        return not math.isnan(self.value)

    def fault(self, rule: str) -> InputError:
        holds = f"holds “{cells.printable(self.text)[:30]}”" if self.text else "is empty"
        return InputError(f"Row {self.line}, column {self.column + 1} {holds}{rule}")


Sheet = list[list[_Cell]]  # the cells that are not empty, row by row


def read_code(path: str | Path) -> Code:
    """The code in this file, named after it. It may still have an `obstacle` to training."""
    path = Path(path)
    name = cells.printable(path.stem)
    lead = f"Cannot read a code from {cells.printable(path.name)}."
    if len(name) > LONGEST_NAME:  # course sites put the student first, and the file's own name last
        name = f"{name[: LONGEST_NAME - 13]}…{name[-12:]}"
    try:
        matrix = _read_matrix(Source(path))
    except InputError as error:
        raise InputError(f"{lead} {error}") from None
    try:
        return drawn_code(name, matrix)
    except InputError as error:
        raise InputError(f"{lead} A code is named after its file. {error}") from None


@dataclass(frozen=True, eq=False)
class HandedIn:
    """A class's files. The codes have numbers for names, since files are named after students."""

    codes: dict[Code, str]  # each with the name of its file
    unread: list[tuple[str, str]]  # each file's name, and the cause


def read_class(paths: Sequence[Path]) -> Steps[HandedIn]:
    """From files, folders and zip files."""
    sources = yield from gather(paths, SUFFIXES, MOST_IN_A_CLASS, limits.BYTES)
    read, unread = [], []
    for done, source in enumerate(sources):
        yield Progress(done / len(sources))
        name = cells.printable(source.name)
        try:
            read.append((_read_matrix(source), name))
        except InputError as error:
            unread.append((name, str(error)))
    # In the order of the files, a code's number would give away its author's place in the alphabet.
    read.sort(key=lambda pair: zlib.crc32(repr(pair[0]).encode()))
    codes = {drawn_code(f"Code {n}", matrix): name for n, (matrix, name) in enumerate(read, 1)}
    return HandedIn(codes, unread)


def hold_codes(paths: Sequence[Path]) -> Steps[bool]:
    """Judged by the first few files, since a class's reaction times come in hundreds."""
    with suppress(InputError):  # whoever reads them next names the limit
        sources = yield from gather(paths, SUFFIXES, limits.FILES, limits.BYTES)
        readable = [source for source in sources if not source.error]
        return any(map(looks_like_code, readable[:_MOST_SAMPLED]))
    return False


def write_code(path: Path, code: Code) -> None:
    """With a header, and the numbers in the first column."""
    patterns = code.patterns(NUMBERS)
    header = ["number", *(f"unit {unit + 1}" for unit in range(patterns.shape[1]))]
    # The fewest digits that give the same activity back, so that the file trains the same network.
    digits = [[np.format_float_positional(value, trim="-") for value in row] for row in patterns]
    kind = float if is_workbook(path) else str
    write_table(path, [header, *([n, *map(kind, row)] for n, row in enumerate(digits, start=1))])


def looks_like_code(file: Path | Source) -> bool:
    """Is it meant as a code, though perhaps a faulty one, rather than as reaction times?"""
    try:
        sheets = _sheets(file if isinstance(file, Source) else Source(file))
        return any(map(_holds_activities, sheets.values()))
    except InputError:
        return False


def _holds_activities(sheet: Sheet) -> bool:
    # A note may mention a problem in a sentence.
    problems = [problem for row in sheet for cell in row if (problem := equation(cell.text))]
    if len(problems) > NUMBERS // 2 or not all(problem.wording for problem in problems):
        return False
    body = _body(sheet)
    filled = [cell for row in body for cell in row if cell.column > 0]
    if len(body) == NUMBERS:  # any text is then a note
        filled = [cell for cell in filled if cell.is_number]
    # Times have a column or two for the problem, which keeps their share of such values lower.
    return len(filled) >= NUMBERS and sum(0 <= c.value <= 1 for c in filled) > _MOSTLY * len(filled)


def _sheets(source: Source) -> dict[str | None, Sheet]:
    """Those that are not empty."""
    if not source.error and os.path.exists(source.path) and not os.path.isfile(source.path):
        raise InputError("It is not an ordinary file.")
    try:
        with source.open() as file:
            size = max(file.seek(0, os.SEEK_END), formats.workbook_size(file))
            check_bytes(size, MAX_BYTES, "It has")
            text = formats.read_text(file)
            read = formats.workbook_rows(file) if text is None else [formats.text_rows(text, _rate)]
            sheets = {one.sheet: list(filter(None, starmap(_filled, one.rows))) for one in read}
    except OSError as error:
        raise InputError(cause(error)) from error
    return {name: sheet for name, sheet in sheets.items() if sheet}


def _filled(line: int, row: list[str]) -> list[_Cell]:
    if line > MAX_ROWS or "".join(row[MAX_ROWS:]).strip():
        raise InputError(f"It has over {MAX_ROWS:,} rows or columns, far more than a code.")
    texts = ((column, cells.tidy(typed)) for column, typed in enumerate(row) if typed.strip())
    return [_Cell(line, at, text, _TRUTHS.get(text, cells.number(text))) for at, text in texts]


def _rate(rows: list[list[str]]) -> tuple[int, int]:
    """A delimiter: the right one splits the most lines into nothing but numbers."""
    numbers = [[cell.is_number for cell in _filled(0, row)] for row in rows]
    return sum(map(all, numbers)), sum(map(sum, numbers))


def _read_matrix(source: Source) -> list[list[float]]:
    if not (sheets := _sheets(source)):
        raise InputError("It is empty.")
    codes = [name for name, sheet in sheets.items() if _holds_activities(sheet)]
    if len(codes) > 1:
        names = " and ".join(f"“{cells.printable(name or '')}”" for name in codes)
        raise InputError(f"The sheets {names} could each be the code. Save each as its own file.")
    return _matrix(sheets[codes[0] if codes else next(iter(sheets))])


def _holds_no_pattern(row: list[_Cell]) -> bool:
    """A title, a note, a row of totals, or a header whose units are named or counted."""
    numbers = [cell.value for cell in row if cell.is_number]
    worded = len(numbers) < len(row)
    counted = any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))
    if (counted and (worded or len(numbers) > 2)) or cells.is_summary(row[0].text):
        return True
    return worded and not any(0 <= number <= 1 for number in numbers)


def _body(sheet: Sheet) -> Sheet:
    """Without the headings above the values, or the notes and totals below them."""
    inside = [index for index, row in enumerate(sheet) if not _holds_no_pattern(row)]
    return sheet[inside[0] : inside[-1] + 1] if inside else []


def _matrix(sheet: Sheet) -> list[list[float]]:
    """(numbers, units), whichever way round the sheet says that it is."""
    if not (body := _body(sheet)):
        raise InputError("It holds no values from 0 to 1.")
    above = [row for row in sheet if row[0].line < body[0][0].line]
    rows = [above[-1] if above else [_Cell(0, 0)], *body]  # a unit that a header names needs values
    found = {(cell.line, cell.column): cell for row in rows for cell in row}
    columns = [
        [found.get((row[0].line, at), _Cell(row[0].line, at)) for row in rows]
        for at in range(min(row[0].column for row in body), max(row[-1].column for row in rows) + 1)
    ]  # each with its heading first
    columns.sort(key=lambda column: _PLACES.get(column[0].text.rstrip("s"), 0))
    while len(columns) > 1 and _holds_notes(*columns[-1]):
        columns.pop()
    labels: list[list[_Cell]] = []
    while len(columns) > 1 and _holds_labels(columns[0][1:], is_first=not labels):
        labels.append(columns.pop(0))
    corner, *side = labels[0] if labels else [_Cell(0, 0)]
    top, values = [column[0] for column in columns], [column[1:] for column in columns]
    # The numbers run across only if the sheet says so: bare 1, 2, 3 could count units as well.
    said = any(_SAYS_ACROSS.search(cell.text) for row in above for cell in row)
    said |= any(len(row) == 1 and row[0].column and row[0].text in _ONE_WORD for row in above)
    # So does "Number:" before 1, 2, 3, with nothing under it.
    outside = top[0].column > 0 and not labels
    said |= outside and any(row[1:] and row[0].text.rstrip(":") in _ONE_WORD for row in above)
    if said or _mostly(top, _spells_a_number) or _mostly(side, _UNIT_LABEL.fullmatch):
        return _activities(values, top, "columns")
    if len(body) == NUMBERS and (unclear := _unclear_label(corner, top, side)):
        raise unclear.fault(
            ", so the rows below could be numbers or units. Head the columns “unit 1” and so on, "
            "or else “number 1” and so on."
        )
    return _activities([list(row) for row in zip(*values, strict=True)], side, "rows")


def _holds_notes(heading: _Cell, *column: _Cell) -> bool:
    if re.search(r"\d", heading.text) or not (heading.text or any(len(c.text) > 1 for c in column)):
        return False
    return bool(_NOTES.match(heading.text)) or not any(cell.is_number for cell in column)


def _holds_labels(column: list[_Cell], is_first: bool) -> bool:
    """Names, or in the first column a count."""
    named = sum(len(cell.text) > 1 and not cell.is_number for cell in column)
    counted = sum(cell.value > 1 for cell in column) if is_first else 0
    return 2 * max(named, counted) > len(column)


def _unclear_label(corner: _Cell, top: list[_Cell], side: list[_Cell]) -> _Cell | None:
    """One that may say that the numbers run across, where nothing says that they run down."""
    if _mostly(top, _UNIT_LABEL.fullmatch) or _mostly(side, _spells_a_number):
        return None
    if _UNIT_LABEL.fullmatch(f"{corner.text} 1"):
        return corner
    square, down = len(top) == NUMBERS, _spells_a_number(f"{corner.text.rstrip('s')} 1")
    return top[0] if square and not down and _mostly(top, _UNKNOWN_LABEL.fullmatch) else None


def _number_named(label: str) -> float:
    """7 for "7", "seven" and "number 7"."""
    match = _NUMBER_LABEL.fullmatch(label)
    return cells.whole(match[1] if match else label)


def _spells_a_number(label: str) -> bool:
    return math.isnan(cells.number(label)) and _number_named(label) > 0


def _mostly(labels: list[_Cell], fits: Callable[[str], object]) -> bool:
    return 2 * sum(bool(fits(label.text)) for label in labels) > len(labels)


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
    patterns = _in_order(patterns, labels)
    every = [cell for pattern in patterns for cell in pattern]
    # Beside typed zeros, or alone, an empty cell is a slip.
    only_on_typed = all(c.value != 0 for c in every) and sum(not c.text for c in every) >= NUMBERS
    for cell in every:
        if not (0 <= cell.value <= 1 or (only_on_typed and not cell.text)):
            raise cell.fault(". It needs a value from 0 to 1.")
    return [[cell.value if cell.text else 0.0 for cell in pattern] for pattern in patterns]


def _in_order(patterns: list[list[_Cell]], labels: list[_Cell]) -> list[list[_Cell]]:
    """Sorted by their labels, if those are numbers."""
    numbers = [_number_named(label.text) for label in labels]
    if all(map(math.isnan, numbers)):
        return patterns
    for place, number in enumerate(numbers):
        if number not in range(1, NUMBERS + 1) or number in numbers[:place]:
            rule = f"each of the numbers 1 to {NUMBERS} once, and the values from 0 to 1"
            raise labels[place].fault(f", but the labels should be {rule}.")
    return [patterns[place] for place in np.argsort(numbers)]
