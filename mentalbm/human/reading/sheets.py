"""Users' files, read once and held as text, so that they can be interpreted again and again."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from pathlib import Path

import numpy as np

from mentalbm.bundles import Source, cause, check_bytes, gather
from mentalbm.errors import InputError
from mentalbm.human.reading import documents, formats, limits
from mentalbm.human.reading.cells import printable
from mentalbm.human.reading.columns import Column, Sheet
from mentalbm.human.reading.formats import Row, Rows
from mentalbm.human.reading.result_codes import PastedResults, codes_in, in_text
from mentalbm.human.reading.roles import operation_named
from mentalbm.human.timed_test.run import HEADER
from mentalbm.jobs.steps import Progress, Steps, for_each, in_turn, part

SUFFIXES = (".csv", ".tsv", ".xlsx")  # of the files that are taken from a folder or a zip
_FOR_CODES = (".txt", ".html", ".htm", ".rtf", ".docx")  # and these, if they hold result codes
_NO_HEADER = "No row names its columns. Put a row such as a, b, rt above the data."
_CELLS_AT_ONCE = 5_000  # a few milliseconds of work

Layout = tuple[object, ...]


@dataclass(eq=False)
class DataFile:
    path: Path
    sheets: list[Sheet] = field(default_factory=list)  # those that have a header
    from_folder: bool = False  # or from a zip
    error: str | None = None  # why it could not be read
    codes: PastedResults = field(default_factory=PastedResults)

    @property
    def name(self) -> str:
        return printable(Source(self.path, self.from_folder).name)

    @property
    def layout(self) -> Layout:
        """The same for files that are read in the same way."""
        return operation_named(self.path.name), *(tuple(sheet.columns) for sheet in self.sheets)


def read_files(paths: Iterable[str | Path | Source]) -> Steps[list[DataFile]]:
    """Read files, folders and zips. A bad file carries its error; too much in all is refused."""
    sources = yield from gather(paths, SUFFIXES + _FOR_CODES, limits.FILES, limits.BYTES)
    sources = yield from part(for_each(_unpacked, sources), 0, 0)
    total = sum(source.size for source in sources)
    check_bytes(total, limits.BYTES, "Together, the files have")
    return (yield from in_turn([_read(source) for source in sources]))


def _unpacked(source: Source) -> Source:
    """With a workbook's size as it will be in memory."""
    try:
        with source.open() as file:
            return replace(source, size=max(source.size, formats.workbook_size(file)))
    except (InputError, OSError) as error:
        return source.refused(cause(error))


def _read(source: Source) -> Steps[DataFile]:
    file = DataFile(source.path, from_folder=source.found)
    try:
        with source.open() as opened:
            text = documents.document_text(opened) or formats.read_text(opened)
            if text is None:
                for table in formats.workbook_rows(opened):
                    yield from _add(file, table)
            elif (pasted := in_text(text)).rows or pasted.damaged:
                file.codes = pasted.with_form(text)
            elif source.found and source.suffix in _FOR_CODES:
                raise InputError("There is no result in its text.")
            else:
                yield from _add(file, formats.text_rows(text))
        if file.codes.rows:
            file.sheets = [(yield from part(runs_sheet(file.codes.rows), 1, 0))]
            file.codes.rows = []  # the sheet holds them in far less memory
        elif file.codes.damaged:
            raise InputError("None of its result codes can be read.")
        elif not file.sheets:
            raise InputError(_NO_HEADER if text is None or text.strip() else "It is empty.")
    except (InputError, OSError) as error:
        file.sheets, file.error = [], cause(error)
    return file


def _add(file: DataFile, table: Rows) -> Steps[None]:
    """A text file or one sheet: a form with results in its cells, or a table with a header."""
    rows = formats.filled(table.rows)
    head = list(islice(rows, formats.HEADER_WITHIN))
    if table.sheet and any(codes_in(row) for _, row in head):
        file.codes.add_form([*head, *rows])
    elif (place := formats.find_header([row for _, row in head])[1]) is not None:
        below = table._replace(rows=chain(head[place + 1 :], rows))
        file.sheets.append((yield from _sheet(below, head[place][1])))


def runs_sheet(rows: list[Row]) -> Steps[Sheet]:
    """Trials of the timed test, as if they were its file."""
    return _sheet(Rows(None, iter(rows), lambda: 0), list(HEADER))


def _sheet(table: Rows, header: list[str]) -> Steps[Sheet]:
    width, lines, overflowing = len(header), array("i"), []
    limits.check(width, limits.COLUMNS, "columns")
    texts = [defaultdict[str, int](count().__next__) for _ in header]
    codes = [array("i") for _ in header]

    def as_wide_as_the_header() -> Iterator[list[str]]:
        for line, row in table.rows:
            lines.append(line)
            if table.sheet is None and "".join(row[width:]).strip():
                overflowing.append(line)
            yield row if len(row) == width else row[:width] + [""] * (width - len(row))

    rows = as_wide_as_the_header()
    while batch := list(islice(rows, _CELLS_AT_ONCE // width + 1)):
        limits.check(len(lines) * width, limits.CELLS, "cells")
        for place, cells in enumerate(zip(*batch, strict=True)):
            codes[place].extend(map(texts[place].__getitem__, cells))
        yield Progress(table.done())
    columns = dict(zip(formats.unique_names(header), map(Column, texts, codes), strict=True))
    title = table.sheet and printable(table.sheet)
    return Sheet(title, columns, np.array(lines), np.isin(lines, overflowing))
