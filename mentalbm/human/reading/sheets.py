"""Users' files, read once and held as text, so that they can be interpreted again and again."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.bundles import Source, cause, gather
from mentalbm.errors import InputError
from mentalbm.human.reading import documents, formats, limits, result_codes
from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.result_codes import Codes, holds_codes
from mentalbm.human.timed_test.run import HEADER, RUN_COLUMN
from mentalbm.jobs.steps import Progress, Steps, part

SUFFIXES = (".csv", ".tsv", ".xlsx")  # of the files that are taken from a folder or a zip
_FOR_CODES = (".txt", ".html", ".htm", *documents.SUFFIXES)  # and these, if they hold result codes
_BLOCK_CELLS = 12_000  # a few milliseconds of work
_LONG_ROW = 300  # characters; such rows may hold result codes, which are slow to read
_SEPARATOR = "\0"


@dataclass(frozen=True, eq=False)
class Block:
    """Neighbouring rows. A column is one string, far smaller than a string for each cell."""

    lines: Array  # (rows,) where each row starts in the file
    overflowing: Array  # (rows,) true for those with more cells than the header
    packed: tuple[str, ...]

    def column(self, index: int) -> list[str]:
        return self.packed[index].split(_SEPARATOR)


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str | None  # None in a text file
    header: tuple[str, ...]  # no name is empty, and none comes twice
    named_columns: int  # up to the last one that the file names
    blocks: tuple[Block, ...] = field(repr=False)

    @property
    def rows(self) -> int:
        return sum(len(block.lines) for block in self.blocks)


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
        return printable(f"{self.path.parent.name}/" * self.from_folder + self.path.name)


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
    size, blocks = _BLOCK_CELLS // len(HEADER), []
    for start in range(0, len(rows), size):
        some = [(line, list(row)) for line, row in rows[start : start + size]]
        blocks.append(_pack(some, len(HEADER), False))
        yield Progress(start / len(rows))
    return Sheet(None, HEADER, len(HEADER), tuple(blocks))


def _only_for_codes(source: Source) -> bool:
    return source.found and source.suffix in _FOR_CODES


def _read_file(source: Source, blank: DataFile) -> Steps[DataFile]:
    with source.open() as file:
        document = documents.document_text(file)
        text = formats.read_text(file) if document is None else document
        if text is None:
            kept: list[list[formats.Row]] = []
            sheets = yield from part(_read_tables(formats.workbook_rows(file), kept), 0, 1)
            codes = yield from part(result_codes.in_file(None, kept), 1, 0)
            if codes.whole or codes.damaged:
                return (yield from part(_of_codes(codes, blank), 1, 0))
            return replace(blank, sheets=sheets)
    steps = _read_text(text, blank, document is not None or _only_for_codes(source))
    del text  # which can be large
    return (yield from steps)


def _read_text(text: str, blank: DataFile, only_for_codes: bool = False) -> Steps[DataFile]:
    if not text.lstrip("\ufeff").startswith(RUN_COLUMN) and holds_codes(text):
        # If it is a form's export, with each code in a cell, the other cells tell whose it is.
        kept: list[list[formats.Row]] = []
        try:
            yield from part(_read_tables(formats.text_rows(text), kept), 0, 0.3)
        except InputError:
            kept = []
        codes = yield from part(result_codes.in_file(text, kept), 0.3, 0.5)
        if codes.whole or codes.damaged:
            return (yield from part(_of_codes(codes, blank), 0.8, 0.2))
    if only_for_codes:
        raise InputError("There is no result in its text.")
    tables = formats.text_rows(text)
    del text
    return replace(blank, sheets=(yield from part(_read_tables(tables), 0, 1)))


def _of_codes(codes: Codes, blank: DataFile) -> Steps[DataFile]:
    file = replace(blank, damaged=tuple(codes.damaged), about=codes.about, names=codes.names)
    if not codes.whole:
        return replace(file, error="None of its result codes can be read.")
    return replace(file, sheets=((yield from part(runs_sheet(codes.rows), 0, 1)),))


def _read_tables(
    tables: Generator[formats.Rows, None, None], kept: list[list[formats.Row]] | None = None
) -> Steps[tuple[Sheet, ...]]:
    """With `kept`, each sheet's rows are added to that as they stand."""
    sheets, tally = [], _Tally()
    with closing(tables):
        for table in tables:
            if kept is not None:
                rows: list[formats.Row] = []
                for batch in tally.batches(table):
                    rows += batch
                    yield Progress(tally.done)
                kept.append(rows)
                table = replace(table, rows=((line, list(row)) for line, row in rows))
            if sheet := (
                yield from part(_read_sheet(table, tally if kept is None else _Tally()), 0, 1)
            ):
                sheets.append(sheet)
    if not tally.filled:
        raise InputError("It is empty.")
    return tuple(sheets)


@dataclass
class _Tally:
    """How much of one file is read, over all of its sheets."""

    rows: int = 0
    cells: int = 0
    filled: bool = False
    done: float = 0.0

    def batches(self, table: formats.Rows) -> Iterator[list[formats.Row]]:
        """The rows that are not empty, in batches of about equal work. A batch can be empty."""
        size = widest = 1
        while batch := list(islice(table.rows, size)):
            widest = max(widest, *(len(row) for _, row in batch))
            self.rows += len(batch)
            self.cells += len(batch) * widest
            limits.check(self.rows, limits.ROWS, "rows")
            limits.check(self.cells, limits.CELLS, "cells")
            self.done = max(self.done, table.done())
            filled = [each for each in batch if "".join(each[1]).strip()]
            self.filled |= bool(filled)
            yield filled
            # Workbooks are some twenty times slower to parse.
            size = min(2 * size, max(_BLOCK_CELLS // widest // (10 if table.sheet else 1), 1), 2000)
            if sum(map(len, batch[-1][1])) > _LONG_ROW:
                size = min(size, 50)


def _read_sheet(table: formats.Rows, tally: _Tally) -> Steps[Sheet | None]:
    batches = tally.batches(table)
    head: list[formats.Row] = []
    for batch in batches:
        head += batch
        yield Progress(tally.done)
        if len(head) >= formats.HEADER_WITHIN:
            break
    place = formats.find_header([row for _, row in head[: formats.HEADER_WITHIN]])[1]
    if place is None:
        return None
    names = head[place][1]
    limits.check(len(names), limits.COLUMNS, "columns")
    named = max(index for index, name in enumerate(names, start=1) if name.strip())
    blocks, waiting = [], []
    for batch in chain([head[place + 1 :]], batches):
        waiting += batch
        if len(waiting) * len(names) >= _BLOCK_CELLS // 2:
            blocks.append(_pack(waiting, len(names), table.sheet is None))
            waiting = []
        yield Progress(tally.done)
    if waiting:
        blocks.append(_pack(waiting, len(names), table.sheet is None))
    return Sheet(table.sheet and printable(table.sheet), _unique_names(names), named, tuple(blocks))


def _pack(rows: list[formats.Row], width: int, can_overflow: bool) -> Block:
    overflowing = np.zeros(len(rows), bool)
    for index, (_, row) in enumerate(rows):
        if len(row) != width:
            overflowing[index] = can_overflow and bool("".join(row[width:]).strip())
            row[:] = row[:width] + [""] * (width - len(row))
    columns = zip(*(row for _, row in rows), strict=True)
    lines = frozen([line for line, _ in rows], np.int32)
    return Block(lines, frozen(overflowing), tuple(map(_SEPARATOR.join, columns)))


def _unique_names(names: list[str]) -> tuple[str, ...]:
    header: dict[str, str] = {}
    for place, given in enumerate(names, start=1):
        name = printable(given) or f"column {place}"
        while name.casefold() in header:
            name += f" (column {place})"
        header[name.casefold()] = name
    return tuple(header.values())
