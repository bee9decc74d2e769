"""Users' files, read once and held as text, so that they can be interpreted again and again."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np

from mentalbm.bundles import Source, cause, gather
from mentalbm.errors import InputError
from mentalbm.human.reading import documents, formats, limits, result_codes
from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.columns import SEPARATOR, Column, Sheet
from mentalbm.human.reading.formats import Row
from mentalbm.human.reading.names import operation_named
from mentalbm.human.reading.result_codes import Codes, holds_codes
from mentalbm.human.timed_test.run import HEADER, RUN_COLUMN
from mentalbm.jobs.steps import Progress, Steps, part

SUFFIXES = (".csv", ".tsv", ".xlsx")  # of the files that are taken from a folder or a zip
_FOR_CODES = (".txt", ".html", ".htm", *documents.SUFFIXES)  # and these, if they hold result codes
_BATCH_CELLS = 10_000  # a few milliseconds of work

Layout = tuple[object, ...]
Tables = Generator[formats.Rows, None, None]


@dataclass(frozen=True, eq=False)
class DataFile:
    path: Path
    sheets: tuple[Sheet, ...] = ()  # those that have a header
    error: str | None = None  # why it could not be read
    from_folder: bool = False  # or from a zip
    pasted: bool = False
    damaged: tuple[str, ...] = ()  # its result codes that cannot be read
    about: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # a form's cells, by run
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # on a form, by run

    @property
    def name(self) -> str:
        return printable(Source(self.path, self.from_folder).name)

    @property
    def layout(self) -> Layout:
        """The same for files that are read in the same way."""
        return operation_named(self.path.name), *(sheet.header for sheet in self.sheets)


def read_files(paths: Iterable[str | Path]) -> Steps[tuple[DataFile, ...]]:
    """Read files, folders and zips. A bad file carries its error; too much in all is refused."""
    suffixes = SUFFIXES + _FOR_CODES
    sources = yield from part(gather(paths, suffixes, limits.FILES, limits.BYTES), 0, 0)
    for place, source in enumerate(sources):
        try:
            with source.open() as file:
                sources[place] = replace(source, size=max(source.size, formats.workbook_size(file)))
        except (InputError, OSError) as error:
            sources[place] = replace(source, size=0, error=cause(error))
        yield Progress(0.0)
    total = sum(source.size for source in sources)
    limits.check_bytes(total, limits.BYTES, "Together, the files have")
    files, done, scale = [], 0, 1 / max(total, 1)
    for source in sources:
        blank = DataFile(source.path, from_folder=source.found)
        try:
            read = yield from part(_read_file(source, blank), done * scale, source.size * scale)
        except (InputError, OSError) as error:
            read = replace(blank, error=cause(error))
        done += source.size
        files.append(read)
    return tuple(files)


def read_pasted(text: str, name: str = "pasted text") -> Steps[DataFile]:
    """Result codes, or cells copied from a spreadsheet."""
    blank = DataFile(Path(name), pasted=True)
    try:
        limits.check_bytes(len(text), limits.BYTES, "It has")
        read = yield from part(_read_text(text, blank), 0, 1)
    except InputError as error:
        return replace(blank, error=str(error))
    if read.sheets or read.error:
        return read
    return replace(blank, error="It holds no result code, and no table with a header.")


def runs_sheet(rows: Sequence[tuple[int, Sequence[str]]]) -> Steps[Sheet]:
    """Trials of the timed test, as if they were its file."""
    table = formats.Rows(None, ((line, list(row)) for line, row in rows), lambda: 0)
    return _columns(table, list(HEADER), _batches(table))


def _read_file(source: Source, blank: DataFile) -> Steps[DataFile]:
    with source.open() as file:
        document = documents.document_text(file)
        text = formats.read_text(file) if document is None else document
        if text is None:
            return (yield from _read_workbook(formats.workbook_rows(file), blank))
    only_for_codes = document is not None or (source.found and source.suffix in _FOR_CODES)
    steps = _read_text(text, blank, only_for_codes)
    del text  # which can be large
    return (yield from steps)


def _read_workbook(tables: Tables, blank: DataFile) -> Steps[DataFile]:
    sheets = yield from part(_all_rows(tables), 0, 0.9)
    codes = yield from part(result_codes.in_file(None, sheets.values()), 0.9, 0)
    if codes.whole or codes.damaged:
        return (yield from part(_of_codes(codes, blank), 0.9, 0.1))
    again = (formats.Rows(name, iter(rows), lambda: 1) for name, rows in sheets.items())
    return replace(blank, sheets=(yield from part(_read_sheets(again), 0, 1)))


def _read_text(text: str, blank: DataFile, only_for_codes: bool = False) -> Steps[DataFile]:
    if not text.lstrip("\ufeff").startswith(RUN_COLUMN) and holds_codes(text):
        # If it is a form's export, with each code in a cell, the other cells tell whose it is.
        try:
            sheets = yield from part(_all_rows(formats.text_rows(text)), 0, 0.3)
        except InputError:
            sheets = {}
        codes = yield from part(result_codes.in_file(text, sheets.values()), 0.3, 0.5)
        if codes.whole or codes.damaged:
            return (yield from part(_of_codes(codes, blank), 0.8, 0.2))
    if only_for_codes:
        raise InputError("There is no result in its text.")
    tables = formats.text_rows(text)
    del text
    return replace(blank, sheets=(yield from part(_read_sheets(tables), 0, 1)))


def _of_codes(codes: Codes, blank: DataFile) -> Steps[DataFile]:
    file = replace(blank, damaged=tuple(codes.damaged), about=codes.about, names=codes.names)
    if not codes.whole:
        return replace(file, error="None of its result codes can be read.")
    return replace(file, sheets=((yield from part(runs_sheet(codes.rows), 0, 1)),))


def _batches(table: formats.Rows) -> Iterator[list[Row]]:
    """The rows that are not empty, in batches of about equal work."""
    batch, cells, widest, last = [], 0, 1, 0
    for count, (line, row) in enumerate(table.rows, start=1):
        if "".join(row).strip():
            batch.append((line, row))
        widest = max(widest, len(row))
        if (count - last) * widest >= _BATCH_CELLS:
            cells, last = cells + (count - last) * widest, count
            _check_size(count, cells)
            yield batch
            batch = []
    yield batch


def _check_size(rows: int, cells: int) -> None:
    limits.check(rows, limits.ROWS, "rows")
    limits.check(cells, limits.CELLS, "cells")


def _all_rows(tables: Tables) -> Steps[dict[str | None, list[Row]]]:
    """Of each sheet, as they stand."""
    sheets: dict[str | None, list[Row]] = {}
    rows = cells = 0
    with closing(tables):
        for table in tables:
            for batch in _batches(table):
                sheets.setdefault(table.sheet, []).extend(batch)
                rows, cells = rows + len(batch), cells + sum(len(row) for _, row in batch)
                _check_size(rows, cells)
                yield Progress(table.done())
    return sheets


def _read_sheets(tables: Tables) -> Steps[tuple[Sheet, ...]]:
    """Those that have a header."""
    sheets, empty = [], True
    with closing(tables):
        for table in tables:
            batches = _batches(table)
            head: list[Row] = []
            while len(head) < formats.HEADER_WITHIN and (batch := next(batches, None)) is not None:
                head += batch
            empty &= not head
            place = formats.find_header([row for _, row in head[: formats.HEADER_WITHIN]])[1]
            if place is not None:
                below = chain([head[place + 1 :]], batches)
                sheets.append((yield from part(_columns(table, head[place][1], below), 0, 1)))
    if empty:
        raise InputError("It is empty.")
    return tuple(sheets)


def _columns(table: formats.Rows, names: list[str], batches: Iterable[list[Row]]) -> Steps[Sheet]:
    width = len(names)
    limits.check(width, limits.COLUMNS, "columns")
    packed: list[list[str]] = [[] for _ in names]  # one string for each column and batch
    lines, overflowing = [], []
    for batch in filter(None, batches):
        lines += [line for line, _ in batch]
        for line, row in batch:
            if len(row) != width:
                if table.sheet is None and "".join(row[width:]).strip():
                    overflowing.append(line)
                row[:] = row[:width] + [""] * (width - len(row))
        for pieces, cells in zip(packed, zip(*(row for _, row in batch), strict=True), strict=True):
            pieces.append(SEPARATOR.join(cells))
        yield Progress(table.done())
    _check_size(len(lines) + 1, len(lines) * width)
    columns = {}
    for name in _unique_names(names):
        columns[name] = Column.of(chain.from_iterable(p.split(SEPARATOR) for p in packed.pop(0)))
        yield Progress(table.done())
    title = table.sheet and printable(table.sheet)
    return Sheet(title, columns, np.array(lines, np.int32), np.isin(lines, overflowing))


def _unique_names(names: list[str]) -> tuple[str, ...]:
    header: dict[str, str] = {}
    for place, given in enumerate(names, start=1):
        name = printable(given) or f"column {place}"
        while name.casefold() in header:
            name += f" (column {place})"
        header[name.casefold()] = name
    return tuple(header.values())
