"""Users' files, read once and held as text, so that they can be interpreted again and again."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.human.reading import formats, limits
from mentalbm.human.reading.cells import printable
from mentalbm.jobs.steps import Progress, Steps, part

SUFFIXES = (".csv", ".tsv", ".xlsx")  # of the files that are taken from a folder
_BLOCK_CELLS = 12_000  # a few milliseconds of work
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
    from_folder: bool = False

    @property
    def name(self) -> str:
        return printable(f"{self.path.parent.name}/" * self.from_folder + self.path.name)


def read_files(paths: Iterable[str | Path]) -> Steps[tuple[DataFile, ...]]:
    """Read files and folders. A bad file carries its error; too much in all raises InputError."""
    found: dict[str, tuple[Path, bool]] = {}
    for path in map(Path, paths):
        from_folder = os.path.isdir(path)
        for each in (yield from part(_search(path), 0, 0)) if from_folder else [path]:
            found.setdefault(os.path.realpath(each), (each, from_folder))
        limits.check(len(found), limits.FILES, "files")
    sizes, errors = {}, {}
    for path, _ in found.values():
        try:
            if os.path.exists(path) and not path.is_file():
                raise InputError("It is not an ordinary file.")
            sizes[path] = formats.unpacked_size(path) + 1
        except (InputError, OSError) as error:
            errors[path] = _cause(error)
        yield Progress(0.0)
    total = sum(sizes.values())
    limits.check_bytes(total - len(sizes), limits.BYTES, "Together, the files have")
    files, done = [], 0
    for path, from_folder in found.values():
        sheets: tuple[Sheet, ...] = ()
        if path in sizes:
            try:
                sheets = yield from part(_read_file(path), done / total, sizes[path] / total)
            except (InputError, OSError) as error:
                errors[path] = _cause(error)
            done += sizes[path]
        files.append(DataFile(path, sheets, errors.get(path), from_folder))
    return tuple(files)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"It cannot be read: {error.strerror or error}."
    return str(error)


def _search(folder: Path) -> Steps[list[Path]]:
    """Subfolders too, since a course site gives each student's upload its own."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{printable(str(error.filename))}: {_cause(error)}")

    ignored = (".", "~$", "__MACOSX")
    found, entries = [], 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        entries += len(folders) + len(names)
        limits.check(entries, limits.FOLDER_ENTRIES, f"entries in the folder {folder}")
        folders[:] = sorted(name for name in folders if not name.startswith(ignored))
        found += [
            Path(parent, name)
            for name in sorted(names)
            if name.lower().endswith(SUFFIXES) and not name.startswith(ignored)
        ]
        yield Progress(0.0)
    if not found:
        raise InputError(f"The folder {folder} holds no CSV, TSV or xlsx file.")
    return found


def _read_file(path: Path) -> Steps[tuple[Sheet, ...]]:
    sheets = []
    tally = _Tally()
    with path.open("rb") as file, closing(formats.read_rows(file)) as tables:
        for table in tables:
            if sheet := (yield from part(_read_sheet(table, tally), 0, 1)):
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
