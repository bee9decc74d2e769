"""Pooling students' files, through the command."""

import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish
from mentalbm.lessons import answers
from mentalbm.lessons.goals import Try
from mentalbm.lessons.notebook import Bookmark, Notebook
from mentalbm.lessons.script import parse_script
from mentalbm.storage import Work, save

ROOT = Path(__file__).parents[2]
LESSON = parse_script(
    "# Quiz\n## Pick\n> Which?\n> - [ ] This\n> - [x] That\n```try\ntrain\n```\n"
    "## Say\n> Why?\n## Win\n```goal\nright = 100\n```"
)
FORMULA = '=HYPERLINK("x", "größer")'


def hand_in(path, student, choice, reason, right, in_time=True):
    bookmark = Bookmark(LESSON, answers={0: choice, 1: reason}, locked={0} if in_time else set())
    bookmark.record(2, Try("Bar", {"right": right}))
    save(path, Work(lesson=Notebook(student, [bookmark]).saved()))


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    hand_in(folder / "a.mbm", "Ada", "That", FORMULA, 100)
    hand_in(folder / "b.mbm", "+Bo", "This", "007", 50, in_time=False)
    (folder / "b.mbm").rename(folder / "b.mbm (1)")
    (folder / "c.mbm").write_bytes((folder / "a.mbm").read_bytes()[:200])
    save(folder / "d.mbm", Work(lesson={"begun": [{"source": 3}]}))
    (folder / "notes.txt").write_text("not a hand-in")
    return folder


@pytest.mark.parametrize("zipped", [False, True])
def test_a_class_becomes_one_sheet(zipped, folder, command, tmp_path):
    source = shutil.make_archive(tmp_path / "all", "zip", folder) if zipped else folder
    run = command("answers", source, "--out", "answers.xlsx")
    assert run.returncode == 0 and "c.mbm" in run.stderr and "notes.txt" in run.stderr
    assert run.stderr.endswith("5 handed in, 2 read, 3 need a look.\n")
    sheet = openpyxl.load_workbook(tmp_path / "answers.xlsx").active
    header, ada, bo, cut, damaged, notes = sheet.values
    assert header[3:] == (
        "Quiz, 1: Which?", "Quiz, 1: Pick (locked before the run)", "Quiz, 1: Pick (right)",
        "Quiz, 2: Why?", "Quiz, 3: Win", "Quiz, 3: Win (won)",
    )  # fmt: skip
    assert ada[1:] == ("Ada", None, "That", 1, 1, FORMULA, "Won with Bar.", 1)
    missed = "Not won yet. Facts right: 50%, needs 100%."
    assert bo[1:] == ("+Bo", None, "This", 0, 0, "007", missed, 0)
    assert "cut short" in cut[2] and "lessons are damaged" in damaged[2] and ".txt" in notes[2]
    assert not [cell for row in sheet for cell in row if cell.data_type == "f"]


def test_files_of_every_format_are_read():
    pool = finish(answers.pool_answers(sorted((ROOT / "tests" / "storage").rglob("*.mbm"))))
    assert len(pool.hand_ins) >= 3 and not pool.unread
    first = next(each for each in pool.hand_ins if each.name.endswith("version-1.mbm"))
    assert first.student == "A student" and "größer, 7 × 8" in first.cells.values()


def test_a_zip_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "MAX_UNPACKED_BYTES", 1_000_000)
    with ZipFile(tmp_path / "big.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.mbm", bytes(2_000_000))
    with pytest.raises(InputError, match="the limit is 1 MB"):
        finish(answers.pool_answers([tmp_path / "big.zip"]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["class/c.mbm"], "cut short"),
        (["missing.mbm"], "missing.mbm"),
        (["class", "--out", "class/a.mbm"], ".csv or .xlsx"),
    ],
)
def test_with_nothing_to_pool_the_cause_is_named(arguments, cause, folder, command):
    run = command("answers", *arguments)
    assert (run.returncode, run.stdout) == (2, "") and cause in run.stderr
