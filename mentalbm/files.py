"""Users' files: read as text, and written all or nothing, with their text kept as text."""

import csv
import io
import math
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from mentalbm.errors import InputError

# Latin-1 has a character for every byte, so numbers stay readable in other Windows code pages.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A spreadsheet would calculate text that starts so. A signed number, such as +1, is harmless.
_FORMULA = re.compile(r"\s*(?![+-][\d.]*%?\Z)[=+@-]")
_OTHER_FORMATS = (".xls", ".xlsb", ".xlsm", ".ods", ".numbers", ".tsv", ".json", ".pdf", ".mbm")
_MOST_ROWS = 2**20  # of a workbook's sheet
_WIDEST = 50  # characters in a workbook's column
_ABANDONED_AFTER = 30  # seconds in which nothing was written to a draft
_RETRY_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8)  # seconds


def decode(content: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16, UTF-32 or Windows-1252, or InputError."""
    from charset_normalizer import from_bytes  # the window starts without it

    # Every byte must fit the encoding. How like prose the text looks is judged leniently and on
    # its first characters only, since rows of numbers and signs never look like prose.
    match = from_bytes(
        content,
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=16,
        threshold=1,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError("It is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match)


def same_file(first: Path, second: Path | None) -> bool:
    """Whether both exist and are one, whatever links lead to them."""
    return (
        second is not None and all(map(os.path.exists, (first, second))) and first.samefile(second)
    )


def check_writable(path: Path) -> None:
    """Refuse a hopeless destination now, rather than after a long run."""
    folder = path.parent
    if os.path.isdir(path):
        cause = "it is a folder"
    elif not os.path.isdir(folder):
        cause = f"the folder {folder} does not exist"
    elif os.path.exists(path):
        if os.access(path, os.W_OK):
            return
        cause = "the file is read-only"
    elif not os.access(folder, os.W_OK):
        cause = f"the folder {folder} is read-only"
    else:
        return
    raise InputError(f"Cannot write {path}: {cause}.")


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one move, so that a failure leaves the old one whole."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    remove_abandoned_drafts(target.parent)
    draft = target.with_name(f".mentalbm-{secrets.token_hex(4)}.tmp")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(content)
            return
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        _replace(draft, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while a virus scanner or a sync client has either file open."""
    for wait in _RETRY_WAITS:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(wait)
    return os.replace(draft, target)


def remove_abandoned_drafts(folder: Path) -> None:
    """Clear up after writers that were killed. Another window's draft in progress is left."""
    with suppress(OSError):
        for draft in folder.glob(".mentalbm-" + "[0-9a-f]" * 8 + ".tmp"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def check_table_name(path: Path) -> None:
    """Refuse a name that promises a format which `write_table` does not write."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"Cannot write {path}: a table is saved as .csv or .xlsx.")


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """As an Excel workbook if the name ends in .xlsx, and otherwise as CSV."""
    check_table_name(path)
    write_atomically(path, xlsx_bytes(rows) if is_workbook(path) else csv_bytes(rows))


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """Excel needs a byte-order mark to read more than ASCII; scripts are better off without."""
    text = csv_text(rows)
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def xlsx_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """A workbook of one sheet. None and NaN are empty cells; text never becomes a formula."""
    from openpyxl import Workbook  # slow to import; rarely needed
    from openpyxl.utils import get_column_letter

    listed = list(islice(rows, _MOST_ROWS + 1))
    if len(listed) > _MOST_ROWS:
        raise InputError(f"An Excel sheet holds at most {_MOST_ROWS:,} rows. Save this as .csv.")
    book = Workbook()
    sheet = book.worksheets[0]
    for line, row in enumerate(listed, start=1):
        for place, given in enumerate(row, start=1):
            value: Any = given.item() if isinstance(given, np.generic) else given
            if isinstance(value, str):
                sheet.cell(line, place, _NOT_IN_XML.sub(" ", value)).data_type = "s"
            elif not isinstance(value, float) or math.isfinite(value):
                sheet.cell(line, place, value)
    for place, cells in enumerate(sheet.columns, start=1):
        longest = max(len(cell.value) if isinstance(cell.value, str) else 6 for cell in cells)
        sheet.column_dimensions[get_column_letter(place)].width = min(longest, _WIDEST) + 2
    return _packed(book)


def _packed(book: Any) -> bytes:
    """`book.save` passes each sheet through a temporary file, and fails untidily on a full disk."""
    from openpyxl.worksheet._writer import WorksheetWriter
    from openpyxl.writer.excel import ExcelWriter

    content = io.BytesIO()
    archive = ZipFile(content, "w", ZIP_DEFLATED)

    class InMemory(ExcelWriter):
        def write_worksheet(self, ws: Any) -> None:
            writer = WorksheetWriter(ws, io.BytesIO())
            writer.write()
            archive.writestr(ws.path[1:], writer.read())
            self.manifest.append(ws)

    InMemory(book, archive).save()
    return content.getvalue()


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Rows as CSV. None and NaN are empty cells; text never becomes a spreadsheet formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        # The csv module of Python 3.11 leaves a lone \r unquoted, where it would end the row.
        text = value.replace("\r\n", "\n").replace("\r", "\n")
        return "'" + text if _FORMULA.match(text) else text
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else f"{value:.8g}"
    return value
