from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook

from mentalbm.code_files import MAX_BYTES, looks_like_code, read_code, write_code
from mentalbm.errors import InputError
from mentalbm.model.codes import CODES

MATRIX = np.tri(18, 20) * np.tile([1, 0.5], 10)


def sheet(folder, rows, delimiter=",", name="mine.csv", encoding="utf-8"):
    text = "\r\n".join(delimiter.join(map(str, row)) for row in rows)
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def rows(numbered=False):
    return [[n, *row] if numbered else row for n, row in enumerate(MATRIX.tolist(), start=1)]


def changed(table, row, column, cell):
    table[row - 1][column - 1] = cell
    return table


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "table",
    [
        rows(),
        rows(True),
        [[f"u{j}" for j in range(20)], *rows()],
        [range(20), *rows()],
        [range(1, 21), *rows()],
        [["", *range(1, 21)], *rows(True)],
        [["My code"], [], ["number", *range(1, 21)], *rows(True)[::-1], [], ["by Sam"]],
        [["", *row, "", ""] for row in [*rows(True), ["total", 1, 0.5]]],
        [["", *range(1, 21)], *([cell or "" for cell in row] for row in rows(True))],
        [[{0: "FALSE", 1: "TRUE"}.get(cell, cell) for cell in row] for row in rows()],
        [[*row, "just like 3 + 4"] if row[0] == 7 else row for row in rows(True)],
        [["n", *range(20), "sum", "notes"], *([*row, sum(row[1:])] for row in rows(True))],
        [[*(f"u{j}" for j in range(20)), "Number"], *([*row, n] for n, *row in rows(True))],
        [[f"Number {n}", *row] for n, *row in rows(True)[::-1]],
        [[f"number {n}" for n in range(18, 0, -1)], *MATRIX[::-1].T.tolist()],
        [["number", *range(1, 19)], *([f"unit {j}", *row] for j, row in enumerate(MATRIX.T))],
        [["Number:", *range(1, 19)], *(["", *row] for row in MATRIX.T)],
        [["Each column is one number"], *MATRIX.T.tolist()],
        [["", "Numbers"], ["", *range(1, 19)], *([j, *row] for j, row in enumerate(MATRIX.T))],
    ],
)
def test_a_sheet_may_be_laid_out_in_many_ways(tmp_path, table, delimiter):
    if delimiter != ",":
        table = [[str(cell).replace(".", ",") for cell in row] for row in table]
    path = sheet(tmp_path, table, delimiter, encoding="utf-16" if delimiter == "\t" else "utf-8")
    code = read_code(path)
    assert code.name == "mine" and np.array_equal(code.matrix, MATRIX)
    assert looks_like_code(path)


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("code_sheets").iterdir()))
def test_sheets_as_students_make_them_are_numerosity(path):
    code = read_code(path)
    assert np.array_equal(code.matrix, np.tri(18)) and looks_like_code(path)
    assert code.name[:15] == path.stem[:15] and code.name[-7:] == path.stem[-7:]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize("name", CODES)
def test_an_exported_code_comes_back_exactly(tmp_path, name, ending):
    write_code(tmp_path / f"=a copy.{ending}", CODES[name])
    code = read_code(tmp_path / f"=a copy.{ending}")
    assert code.name == "=a copy"
    assert np.array_equal(code.patterns(18), CODES[name].patterns(18))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (changed(rows(), 4, 7, 1.5), "Row 4, column 7 holds “1.5”"),
        (changed(rows(), 1, 1, "x"), "Row 1, column 1 holds “x”"),
        (changed(rows(), 18, 20, ""), "Row 18, column 20 is empty"),
        (changed(rows(), 2, 1, -1), "Row 2, column 1 holds “-1”"),
        ([["a title"], *changed(rows(True), 5, 3, "nan")], "Row 6, column 3 holds “nan”"),
        (changed(rows(True), 5, 1, 4), "Row 5, column 1 holds “4”.*1 to 18 once"),
        ([range(1, 21), *rows()[:17]], "has 17.*row 2,.*row 18,"),
        ([range(1, 22), *rows()], "Row 2, column 21 is empty"),
        (MATRIX.T.tolist(), "has 20.*row 1,.*row 20,.*run across"),
        (np.eye(18, 65).tolist(), "has 65.*column 65"),
        ([["unit", *range(1, 21)], *rows(True)], "could be numbers or units"),
        *(
            ([[f"{word}{n}" for n in range(1, 19)], *np.eye(18).tolist()], "numbers or units")
            for word in ("n", "liczba ", "数")
        ),
    ],
)
def test_a_faulty_code_is_refused_with_the_place(tmp_path, table, cause):
    with pytest.raises(InputError, match=f"mine.csv.*{cause}"):
        read_code(sheet(tmp_path, table))
    assert looks_like_code(tmp_path / "mine.csv")


def test_other_refusals_name_their_cause(tmp_path):
    (tmp_path / "large.csv").write_bytes(b"0," * MAX_BYTES)
    for path, cause in {
        sheet(tmp_path, rows(), name="Numerosity.csv"): "named after its file.*built-in",
        sheet(tmp_path, []): "empty",
        sheet(tmp_path, [[0] * 2001], name="wide.csv"): "over 2,000 rows or columns",
        tmp_path / "large.csv": "limit",
        tmp_path / "none.csv": "none.csv",
        tmp_path: "not an ordinary file",
    }.items():
        with pytest.raises(InputError, match=cause):
            read_code(path)


def test_a_workbook_may_hold_notes_but_not_two_codes(tmp_path):
    book, path = Workbook(), tmp_path / "book.xlsx"
    book.active.append(["some notes"])
    for title in ("first", "second"):
        page = book.create_sheet(title)
        for row in rows():
            page.append(row)
        book.save(path)
        if title == "first":
            assert np.array_equal(read_code(path).matrix, MATRIX)
    with pytest.raises(InputError, match="“first” and “second” could each be"):
        read_code(path)


@pytest.mark.parametrize(
    "table",
    [
        [["a", "b", "rt", "correct"], *([n % 9 + 1, n // 2 + 1, 0.8, 1] for n in range(18))],
        [["problem", "rt", "correct"], *([f"{n // 2 + 1}+2", 0.8, 1] for n in range(18))],
        [["person", "2+3", "7+8"], *([n, 0.6, 0.9] for n in range(1, 19))],
    ],
)
def test_reaction_times_in_seconds_do_not_look_like_a_code(tmp_path, table):
    assert not looks_like_code(sheet(tmp_path, table))
