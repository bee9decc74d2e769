import csv
import errno
import io
import os

import numpy as np
import pytest
from openpyxl import load_workbook

from mentalbm.errors import InputError
from mentalbm.files import csv_text, decode, write_atomically, write_table

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "résultats 1.csv"
    path.write_bytes(b"old")
    return path


def test_a_file_is_replaced_and_nothing_else_is_left(old):
    write_atomically(old, b"new")
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), InputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failure_leaves_the_old_file_alone(old, monkeypatch, step, failure, raised):
    def fail(*_):
        raise failure

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(raised):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@posix_only
def test_a_link_and_the_files_mode_survive(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o640)


def test_hopeless_destinations_name_their_cause(old, monkeypatch):
    folder = old.parent
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(folder / ("x" * 300), b"")
    monkeypatch.setattr(os, "access", lambda *_: False)  # modes do not bind the superuser
    for path, cause in [
        (folder, "it is a folder"),
        (folder / "no" / "a.csv", "does not exist"),
        (old, "the file is read-only"),
        (folder / "a.csv", "the folder .* is read-only"),
    ]:
        with pytest.raises(InputError, match=cause):
            write_atomically(path, b"")
    assert list(folder.iterdir()) == [old]


def test_text_stays_text_and_numbers_stay_numbers():
    row = ["=1+1", " @me", "-x", 'a,"b"\nc', "one\rtwo", -2, -0.25, None, np.nan, np.float32("nan")]
    assert list(csv.reader(io.StringIO(csv_text([row]), newline=""))) == [
        ["'=1+1", "' @me", "'-x", 'a,"b"\nc', "one\ntwo", "-2", "-0.25", "", "", ""]
    ]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize(
    "text",
    [
        "a,b,rt\r\n2,3,800\r\n",
        "# Ça va — “ok”… 7 × 8 ±½ €\n",
        "name,problem,rt\n" + "ÉLÈVE,1+9,1588\n" * 40,
        '"name"|"problem"|"rt"\n' + '"Ñ"|"2 ÷ 3"|"467"\n' * 40,
        "problem,rt\n" + "2 + 3,800\n" * 3000 + "2 × 3,900\n",
        "stimulus,rt\n<meta charset=windows-1252>2 × 3,800\n",
    ],
    ids=["plain", "prose", "capitals", "signs", "late sign", "names a charset"],
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_what_is_not_text_is_refused():
    assert decode(b"") == ""
    with pytest.raises(InputError, match="not text"):
        decode(np.random.default_rng(0).bytes(5000))


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    row = ["=1+1", "#N/A", "007", "a\x01b", np.float32(0.5), np.int64(3), float("nan"), None, 2]
    write_table(tmp_path / "table.XLSX", [row])
    with (tmp_path / "table.XLSX").open("rb") as file:
        (cells,) = load_workbook(file).active.rows
    assert [cell.value for cell in cells] == ["=1+1", "#N/A", "007", "a b", 0.5, 3, None, None, 2]
    assert [cell.data_type for cell in cells[:4]] == ["s"] * 4
    write_table(tmp_path / "table.csv", [["=1+1", "é", 2]])
    assert (tmp_path / "table.csv").read_bytes() == "'=1+1,é,2\n".encode("utf-8-sig")


def test_a_signed_number_is_no_formula_and_only_more_than_ascii_is_marked(tmp_path):
    write_table(tmp_path / "a.csv", [["+1", "-0.5", "+", "+1+1", "-1\n"]])
    assert (tmp_path / "a.csv").read_bytes() == b"+1,-0.5,+,'+1+1,\"'-1\n\"\n"


def test_a_workbook_is_made_without_the_disk_and_within_excels_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "unusable"))
    write_table(tmp_path / "a.xlsx", [["≤", 1]])
    assert list(load_workbook(tmp_path / "a.xlsx").active.values) == [("≤", 1)]
    with pytest.raises(InputError, match="1,048,576"):
        write_table(tmp_path / "a.xlsx", [[1]] * (2**20 + 1))


def test_a_killed_writers_draft_goes_with_the_next_write(old):
    left, in_progress = (old.with_name(f".mentalbm-0000000{n}.tmp") for n in (1, 2))
    for path in (left, in_progress):
        path.write_bytes(b"half")
    os.utime(left, (0, 0))
    write_atomically(old, b"new")
    assert set(old.parent.iterdir()) == {old, in_progress}


@pytest.mark.parametrize("refusals", [3, 99])
def test_a_file_that_another_program_holds_is_waited_for_briefly(old, monkeypatch, refusals):
    waits, replace = [], os.replace

    def held(*paths):
        if len(waits) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr("time.sleep", waits.append)
    if refusals == 3:
        write_atomically(old, b"new")
    else:
        with pytest.raises(InputError, match="Access is denied"):
            write_atomically(old, b"new")
    assert old.read_bytes() == (b"new" if refusals == 3 else b"old")
    assert sum(waits) < 2 and list(old.parent.iterdir()) == [old]
