"""Nobody vanishes from a form or a folder, and everybody gets the right name."""

import io
import zipfile
from pathlib import Path

import pytest

from mentalbm.errors import InputError
from mentalbm.files import csv_text, write_table
from mentalbm.human.reading.documents import document_text
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import find_codes, result_code
from mentalbm.human.timed_test.run import Run, Trial

SAMPLES = Path(__file__).with_name("hand_ins")
STUDENTS = ("Student A", "Student B", "Student C")
ANIMALS = ("otter", "heron", "lynx")


def code(number, nickname):
    items = enumerate([*PRACTICE, *form_items("short")])
    trials = [Trial(item, item.true, 900 + number + n, n < len(PRACTICE)) for n, item in items]
    return result_code(f"r{number:012x}", nickname, "short", trials)


CODES = [code(*numbered) for numbered in enumerate(ANIMALS)]


def form(header, *columns):
    return [[*header, "Result"], *zip(*columns, CODES, strict=True)]


@pytest.mark.parametrize(
    ("sample", "names"),
    [
        ("21_anonymous_form.csv", ANIMALS),
        ("22_three_header_rows.csv", STUDENTS),
        ("23_question_names_the_mark.csv", STUDENTS),
    ],
)
def test_a_forms_export_gives_the_names(preview, sample, names):
    result = preview(SAMPLES / sample)
    roster = result.tables[0].roster
    assert roster.names == names and not roster.flagged.any() and not result.damaged


def test_documents_are_read_and_a_text_without_a_result_is_named(preview):
    result = preview(SAMPLES / "24_hand_ins")
    assert sorted(result.tables[0].roster.names) == sorted(ANIMALS)
    assert [reading.name for reading in result.readings if reading.error] == [
        "24_hand_ins/wren.txt"
    ]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (form(["Name"], ["Dr Lee"] * 3), ANIMALS),
        (form(["Tutor's name", "Name"], ["Lee", "Lee", "Kim"], STUDENTS), STUDENTS),
        (form(["Name of your seminar leader"], ["Lee", "Lee", "Kim"]), ANIMALS),
        (form(["Name"], ["Anonymous", "Bo", ""]), ("otter", "Bo", "lynx")),
        (form(["Name"], ["Na", "Nan", "علی\u200cرضا"]), ("Na", "Nan", "علی\u200cرضا")),
        (form(["First name", "Surname"], "AAB", "XYY"), ("A X", "A Y", "B Y")),
        (form(["姓名", "From MBM1RUN to 0ENDMBM?"], STUDENTS, ["yes"] * 3), STUDENTS),
        ([["Names, week 3"], ["Q1", "Q2"], *form(["Prénom"], STUDENTS)], STUDENTS),
    ],
)
def test_a_column_names_people_only_if_it_tells_them_apart(preview, tmp_path, rows, names, ending):
    write_table(tmp_path / f"form.{ending}", rows)
    result = preview(tmp_path / f"form.{ending}")
    assert result.tables[0].roster.names == names and not result.damaged


def test_a_response_without_a_result_is_named(preview):
    rows = [["Name", "Result"], ["Wren", "sent by email"], ["Ann", CODES[0]], ["Tit", "MBM1RUN"]]
    first, second = preview(csv_text(rows)).damaged
    assert "line 2 (Wren)" in first and "line 4 (Tit)" in second


def test_the_same_result_under_two_names_is_reported_with_both(preview, save, tmp_path):
    rows = [["Name", "Result"], ["Ann", CODES[0]], ["Bo", CODES[0]], ["Cy", CODES[1]]]
    save(csv_text([*rows, rows[-1]]), "class/form.csv")
    save(CODES[2], "class/di.txt")
    save(CODES[2], "class/ed.txt")
    result = preview(tmp_path / "class")
    assert result.tables[0].roster.names == ("lynx", "Ann / Bo", "Cy")
    files, people = result.notes
    assert "di.txt" in files and "ed.txt" in files and "Ann" in people and "Bo" in people
    assert result.count() == "5 handed in, 3 read, 2 need a look."


def test_na_and_nan_are_participants(preview):
    rows = [f"{name},2+3,{800 + n}" for n, name in enumerate(["Na", "Nan", "Bo", "NA", "NaN"])]
    (table,) = preview("\n".join(["participant,problem,rt", *rows])).tables
    assert table.roster.names == ("Na", "Nan", "Bo")


@pytest.mark.parametrize("name", ["علی\u200cرضا", "प्रिया", "Zoë"])
def test_a_name_in_any_script_survives_in_the_result_and_the_files_name(preview, tmp_path, name):
    assert name in Run(tmp_path, name, "short").path.name
    assert preview(code(1, name)).tables[0].roster.names == (name,)


def word(body):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="w">{body}</w:document>')
    return content


def test_a_result_that_an_editor_has_cut_into_pieces_is_whole():
    start, end = CODES[0][:100], CODES[0][100:]
    rich = rf"{{\rtf1\ansi{{\fonttbl\f0 Arial;}}\f0 Zo\'eb\par {start}{{\b {end}}}}}"
    runs = f"<w:p><w:t>{start}</w:t><w:delText>x</w:delText><w:t>{end}</w:t></w:p>"
    for file in (io.BytesIO(rich.encode()), word(runs)):
        file.seek(0)
        assert find_codes(document_text(file))[0].rows == find_codes(CODES[0])[0].rows
    with pytest.raises(InputError, match="damaged"):
        document_text(io.BytesIO(word("<w:p>").getvalue()))
