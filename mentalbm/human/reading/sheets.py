"""Users' files, read once and held as text, so that they can be interpreted again and again."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice, starmap
from pathlib import Path

import numpy as np

from mentalbm.bundles import Source, cause, gather
from mentalbm.errors import InputError
from mentalbm.human.reading import documents, formats, limits, result_codes
from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.columns import Column, Sheet
from mentalbm.human.reading.formats import Row, Rows
from mentalbm.human.reading.result_codes import PastedResults, holds_codes
from mentalbm.human.reading.roles import operation_named
from mentalbm.human.timed_test.run import HEADER, RUN_COLUMN
from mentalbm.jobs.steps import Progress, Steps, part

SUFFIXES = (".csv", ".tsv", ".xlsx")  # of the files that are taken from a folder or a zip
_FOR_CODES = (".txt", ".html", ".htm", *documents.SUFFIXES)  # and these, if they hold result codes
_CELLS_AT_ONCE = 5_000  # a few milliseconds of work

Layout = tuple[object, ...]


@dataclass(frozen=True, eq=False)
class DataFile:
    path: Path
    sheets: tuple[Sheet, ...] = ()  # those that have a header
    error: str | None = None  # why it could not be read
    from_folder: bool = False  # or from a zip
    codes: PastedResults = field(default_factory=PastedResults)  # the result codes in it

    @property
    def name(self) -> str:
        return printable(Source(self.path, self.from_folder).name)

    @property
    def layout(self) -> Layout:
        """The same for files that are read in the same way."""
        return operation_named(self.path.name), *(tuple(sheet.columns) for sheet in self.sheets)


def read_files(paths: Iterable[str | Path]) -> Steps[tuple[DataFile, ...]]:
    """Read files, folders and zips. A bad file carries its error; too much in all is refused."""
    suffixes = SUFFIXES + _FOR_CODES
    sources = yield from part(gather(paths, suffixes, limits.FILES, limits.BYTES), 0, 0)
    for place, source in enumerate(sources):
        try:
            with source.open() as file:
                sources[place] = replace(source, size=max(source.size, formats.workbook_size(file)))
        except (InputError, OSError) as error:
            sources[place] = source.refused(cause(error))
        yield Progress(0.0)
    total = sum(source.size for source in sources)
    limits.check_bytes(total, limits.BYTES, "Together, the files have")
    files, done, scale = [], 0, 1 / max(total, 1)
    for source in sources:
        steps = _or_cause(_read_file(source), source)
        files.append((yield from part(steps, done * scale, source.size * scale)))
        done += source.size
    return tuple(files)


def read_pasted(text: str, name: str = "pasted text") -> Steps[DataFile]:
    """Result codes, or cells copied from a spreadsheet."""
    file = yield from part(_or_cause(_read_text(text), Source(Path(name))), 0, 1)
    if file.sheets or file.error:
        return file
    return replace(file, error="It holds no result code, and no table with a header.")


def runs_sheet(rows: list[Row]) -> Steps[Sheet]:
    """Trials of the timed test, as if they were its file."""
    return _sheet(Rows(None, iter(rows), lambda: 0), list(HEADER))


def _or_cause(steps: Steps[PastedResults | list[Sheet]], source: Source) -> Steps[DataFile]:
    """The file with what the steps find in it, or with the cause of their failure."""
    file = DataFile(source.path, from_folder=source.found)
    try:
        found = yield from part(steps, 0, 1)
        if not isinstance(found, PastedResults):
            return replace(file, sheets=tuple(found))
        file = replace(file, codes=replace(found, rows=[]))
        if not found.whole:
            raise InputError("None of its result codes can be read.")
        return replace(file, sheets=((yield from part(runs_sheet(found.rows), 1, 0)),))
    except (InputError, OSError) as error:
        return replace(file, error=cause(error))


def _read_file(source: Source) -> Steps[PastedResults | list[Sheet]]:
    with source.open() as file:
        document = documents.document_text(file)
        text = formats.read_text(file) if document is None else document
        if text is not None:
            only_codes = document is not None or (source.found and source.suffix in _FOR_CODES)
            return (yield from _read_text(text, only_codes))
        sheets = yield from part(_all_rows(formats.workbook_rows(file)), 0, 0.9)
    codes = yield from part(result_codes.in_file(None, sheets.values()), 0.9, 0)
    if codes.whole or codes.damaged:
        return codes
    tables = (Rows(name, iter(rows), lambda: 1) for name, rows in sheets.items())
    return (yield from part(_with_headers(tables), 0, 1))


def _read_text(text: str, only_codes: bool = False) -> Steps[PastedResults | list[Sheet]]:
    limits.check_bytes(len(text), limits.BYTES, "It has")
    if not text.lstrip("\ufeff").startswith(RUN_COLUMN) and holds_codes(text):
        # If it is a form's export, with each code in a cell, the other cells tell whose it is.
        try:
            sheets = yield from part(_all_rows([formats.text_rows(text)]), 0, 0.3)
        except InputError:
            sheets = {}
        codes = yield from part(result_codes.in_file(text, sheets.values()), 0.3, 0.7)
        if codes.whole or codes.damaged:
            return codes
    if only_codes:
        raise InputError("There is no result in its text.")
    return (yield from part(_with_headers([formats.text_rows(text)]), 0, 1))


def _check_size(rows: int, cells: int) -> None:
    limits.check(rows, limits.ROWS, "rows")
    limits.check(cells, limits.CELLS, "cells")


def _all_rows(tables: Iterable[Rows]) -> Steps[dict[str | None, list[Row]]]:
    """Of each sheet, those that are not empty."""
    sheets: dict[str | None, list[Row]] = defaultdict(list)
    rows = cells = 0
    for table in tables:
        for line, row in table.rows:
            rows, cells = rows + 1, cells + len(row)
            _check_size(rows, cells)
            sheets[table.sheet].extend(_filled([(line, row)]))
            if rows % 100 == 0:
                yield Progress(table.done())
    return sheets


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return ((line, row) for line, row in rows if "".join(row).strip())


def _with_headers(tables: Iterable[Rows]) -> Steps[list[Sheet]]:
    sheets, empty = [], True
    for table in tables:
        rows = _filled(table.rows)
        head = list(islice(rows, formats.HEADER_WITHIN))
        empty &= not head
        place = formats.find_header([row for _, row in head])[1]
        if place is not None:
            below = table._replace(rows=chain(head[place + 1 :], rows))
            sheets.append((yield from part(_sheet(below, head[place][1]), 0, 1)))
    if empty:
        raise InputError("It is empty.")
    return sheets


def _sheet(table: Rows, header: list[str]) -> Steps[Sheet]:
    width, lines, overflowing = len(header), array("i"), []
    limits.check(width, limits.COLUMNS, "columns")
    texts = [defaultdict[str, int](count().__next__) for _ in header]
    codes = [array("i") for _ in header]

    def as_wide_as_the_header(line: int, row: list[str]) -> list[str]:
        lines.append(line)
        if len(row) == width:
            return row
        if table.sheet is None and "".join(row[width:]).strip():
            overflowing.append(line)
        return row[:width] + [""] * (width - len(row))

    rows = starmap(as_wide_as_the_header, table.rows)
    while batch := list(islice(rows, _CELLS_AT_ONCE // width + 1)):
        _check_size(len(lines) + 1, len(lines) * width)
        for place, cells in enumerate(zip(*batch, strict=True)):
            codes[place].extend(map(texts[place].__getitem__, cells))
        yield Progress(table.done())
    columns = dict(zip(_unique_names(header), map(Column, texts, codes), strict=True))
    title = table.sheet and printable(table.sheet)
    return Sheet(title, columns, np.array(lines), np.isin(lines, overflowing))


def _unique_names(names: list[str]) -> tuple[str, ...]:
    header: dict[str, str] = {}
    for place, given in enumerate(names, start=1):
        name = printable(given) or f"column {place}"
        while name.casefold() in header:
            name += f" (column {place})"
        header[name.casefold()] = name
    return tuple(header.values())
