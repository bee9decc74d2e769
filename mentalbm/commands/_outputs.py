"""A command replaces only its own kind of output, and never one of its inputs."""

import csv
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from mentalbm.errors import InputError
from mentalbm.files import check_table_name, check_writable, is_workbook, same_file
from mentalbm.storage.archive import Archive
from mentalbm.storage.work import VERSION

_ROWS_CHECKED = 5000


class Output(NamedTuple):
    """A kind of file that a command writes. Those of earlier releases count too."""

    description: str
    recognise: Callable[[Path], bool]
    is_table: bool = False


def check_output(path: Path | None, kind: Output, inputs: Iterable[Path | None] = ()) -> None:
    """Call it before any work. `inputs` are the files and folders that the command will read."""
    if path is None:
        return
    if kind.is_table:
        check_table_name(path)
    check_writable(path)
    if not os.path.isfile(path):  # a new file, a pipe or a device
        return
    sources = [source for source in inputs if source]
    if any(same_file(path, source) for source in sources):
        raise InputError(f"Will not replace {path}: this command reads it. Choose another name.")
    # Empty, as `mktemp` leaves it. In a folder being read, even an empty file is a hand-in.
    handed_in = any(same_file(*pair) for pair in product(path.resolve().parents, sources))
    with suppress(Exception):  # openpyxl lets through whatever its parsers raise
        if (path.stat().st_size == 0 and not handed_in) or kind.recognise(path):
            return
    cause = f"it holds something other than {kind.description}"
    raise InputError(f"Will not replace {path}: {cause}. Choose another name.")


def _first_rows(path: Path) -> list[list[str]]:
    """Of a CSV file or a workbook's only sheet. A ValueError if there are more sheets."""
    with path.open("rb") as file:
        if is_workbook(path) and file.peek(2).startswith(b"PK"):
            from openpyxl import load_workbook  # slow to import; rarely needed

            (sheet,) = load_workbook(file, read_only=True).worksheets
            rows = islice(sheet.values, _ROWS_CHECKED)
            return [["" if cell is None else str(cell) for cell in row] for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as text:
        return list(islice(csv.reader(text), _ROWS_CHECKED))


def _table(description: str, first: str, others: str) -> Output:
    """Known by its first columns and a pattern for the others, so a column of marks protects it."""

    def recognise(path: Path) -> bool:
        (header, *rows), count = _first_rows(path), len(first.split())
        known = all(re.fullmatch(others, name, re.DOTALL) for name in header[count:])
        unheaded = any(len(row) > len(header) for row in rows)
        return header[:count] == first.split() and known and not unheaded

    return Output(description, recognise, is_table=True)


def _is_lone_network(path: Path) -> bool:
    """The window always saves its view, so a file that it has saved is never taken for one."""
    with path.open("rb") as file:
        archive = Archive(file)
        index = archive.index
        notes = [archive.json(f"{name}.json") for name in ("lab", "lesson", "view")]
    more = any([*notes, index["studies"], index["tables"], index.get("codes", [])[1:]])
    return bool(index["version"] <= VERSION and len(index["histories"]) == 1 and not more)


def _is_test_page(path: Path) -> bool:
    with path.open("rb") as file:
        return b'<meta name="generator" content="MentalBM ' in file.read(2000)


NETWORK = Output("one network saved by `train`", _is_lone_network)
TEST_PAGE = Output("the timed test's page", _is_test_page)
STUDY_TABLE = _table(
    "a study's rows",
    "code preset operation seed epochs a b trained answer correct steps",
    "tutored_epochs|trial",
)
LAB_TABLE = _table(
    "an experiment's numbers", "chart panel x_axis y_axis series x y low high", "partial"
)
ROSTER = _table(
    "a roster",
    "name operation counts group trials accuracy median_ms slope_ms tie_effect_ms flags",
    "format",
)
ANSWERS = _table("pooled answers", "file name problem", r".*, \d+: .*|Sketch “.*")
