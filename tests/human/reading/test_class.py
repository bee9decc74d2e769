"""A class's results: result codes, zips, and the roster with its flags."""

import csv
import io
import textwrap
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from mentalbm import bundles
from mentalbm.analysis.effects import roster_rows
from mentalbm.cli import parse, run_command
from mentalbm.errors import InputError
from mentalbm.files import csv_text, write_table
from mentalbm.human.reading import formats, limits
from mentalbm.human.reading.importing import import_tables, interpret
from mentalbm.human.reading.sheets import read_files
from mentalbm.human.timed_test.forms import PRACTICE, form_items
from mentalbm.human.timed_test.result_code import result_code
from mentalbm.human.timed_test.run import HEADER, Trial, trial_row
from mentalbm.jobs.steps import finish


def trials(base=600, always=None, count=80):
    """30 ms more for each unit of the sum, and 200 ms less for a tie."""
    return [
        Trial(
            item,
            item.true if always is None else always,
            base + 30 * (item.a + item.b) - 200 * (item.a == item.b) if base else 90,
            practice=place < len(PRACTICE),
        )
        for place, item in enumerate([*PRACTICE, *form_items("short")][:count])
    ]


CLASS = [
    ("ann", trials(500, count=40), "unfinished; retake"),
    ("Ann", trials(510), ""),
    ("=1+1", trials(700), ""),
    ("yes-man", trials(650, always=True), "guessing"),
    ("masher", trials(0, always=False), "guessing; too fast"),
    ("quitter", trials(count=3), "unfinished"),
    ("anonymous", trials(800), ""),
    ("anonymous", trials(900), ""),
]
CODES = [result_code(f"r{n:012x}", name, "short", its) for n, (name, its, _) in enumerate(CLASS)]
DAMAGED = CODES[1][:40] + CODES[1][41:]


def pasted(text, pool=None):
    return finish(
        interpret(finish(read_files([bundles.pasted("pasted text", text.encode())])), pool=pool)
    )


@pytest.fixture(scope="module")
def table():
    return pasted("\n".join(CODES)).tables[0]


def test_the_roster_lists_everyone_with_figures_and_flags(table):
    header, *rows = roster_rows([table])
    people = [dict(zip(header, row, strict=True)) for row in rows]
    assert [person["flags"] for person in people] == [flags for *_, flags in CLASS]
    assert [person["trials"] for person in people] == [32, 72, 72, 72, 72, 0, 72, 72]
    assert [person["accuracy"] for person in people[2:5]] == [1, 0.5, 0.5]
    assert [person["counts"] for person in people].count("no") == 2 == 8 - table.people
    assert people[2]["median_ms"] == np.median([trial.rt_ms for trial in CLASS[2][1][8:]])
    assert (people[2]["slope_ms"], people[2]["tie_effect_ms"]) == (30, -200)


def test_unticking_gives_what_importing_the_others_gives(table):
    fewer = table.with_roster(table.roster.counting(table.roster.flagged, False))
    (theirs,) = pasted(" ".join(CODES[n] for n in (1, 2, 6, 7))).tables
    for column in ("operands", "rt_ms", "n", "error_rate", "by_person"):
        np.testing.assert_array_equal(getattr(fewer, column), getattr(theirs, column))
    again = fewer.with_roster(fewer.roster.counting(range(8), True))
    np.testing.assert_array_equal(again.error_rate, table.error_rate)
    with pytest.raises(InputError, match="At least one"):
        table.with_roster(table.roster.counting(range(8), False))


def test_those_who_were_unticked_do_not_return_with_later_files(table):
    fewer = table.with_roster(table.roster.counting([3], False))
    late = result_code("r0000000000ff", "yes-man", "short", trials(655))
    (more,) = pasted("\n".join([*CODES, late]), pool=fewer).tables
    assert (len(more.roster), more.people, more.roster.flags_of(8)) == (9, 6, ["retake"])


def test_codes_in_a_chat_wrapped_repeated_and_damaged(table):
    wrapped = "\n> ".join(textwrap.wrap(CODES[0], 50))
    result = pasted(f'Hi, "all\n{DAMAGED}\nmine: {wrapped}\n' + ", ".join(CODES))
    np.testing.assert_array_equal(result.tables[0].by_person, table.by_person)
    (damage,) = result.damaged
    assert damage.startswith("pasted text: Left out as damaged: the code on line 2, which starts")
    with pytest.raises(InputError, match="changed, added or lost"):
        pasted(DAMAGED).require_tables()


@pytest.mark.parametrize("name", ["form.csv", "form.xlsx"])
def test_codes_in_any_column_of_a_form(preview, tmp_path, name):
    rows = [["Time", "Your name", "Section", "Code", "Comments"]]
    rows += [[f"10:0{n}", f"S{n}", "AB"[n % 2], code, "fun"] for n, code in enumerate(CODES[:4])]
    rows += [["10:05", "S4", "A", "see right", CODES[6]], ["10:06", "S5", "B", DAMAGED, ""]]
    write_table(tmp_path / name, rows)
    result = preview(tmp_path / name)
    roster = result.require_tables()[0].roster
    assert roster.names == ("S0", "S1", "S2", "S3", "S4")
    assert roster.can_group_by() == ["Section"]
    assert roster.grouped_by("Section").groups == tuple("ABABA")
    assert "line 7" in result.damaged[0] and "(S5)" in result.damaged[0]


def test_a_workbook_of_nothing_but_codes(preview, tmp_path):
    write_table(tmp_path / "codes.xlsx", [[code] for code in CODES * 14])
    assert len(preview(tmp_path / "codes.xlsx").tables[0].roster) == 8


def test_a_course_sites_zip_and_the_roster_file(command, tmp_path):
    with zipfile.ZipFile(tmp_path / "week 3.zip", "w") as archive:
        for n, (name, its, _) in enumerate(CLASS[:5]):
            rows = [trial_row(f"r{n:012x}", name, "short", *pair) for pair in enumerate(its, 1)]
            archive.writestr(f"student {n}/run.csv", csv_text([HEADER, *rows]))
        archive.writestr("student 5/onlinetext.html", f"<p>{CODES[5]}</p>")
        archive.writestr("student 6/run.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
        archive.writestr("student 7/means.csv", "addend1,addend2,mean_rt\n2,3,900")
        archive.writestr("readme.txt", "Week 3")
    done = command("human", tmp_path / "week 3.zip", "--roster", tmp_path / "roster.xlsx")
    assert "student 6/run.csv: skipped. It is neither text" in done.stderr
    assert "student 7/means.csv: skipped" in done.stderr and "4 people" in done.stderr
    assert "Flagged as guessing (under 75% right" in done.stderr
    names = openpyxl.load_workbook(tmp_path / "roster.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in names] == [(n, "s") for n, *_ in CLASS[:6]]


def test_the_command_reads_its_input_and_leaves_out_the_flagged(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(CODES).encode())))
    flags = ["--leave-out-flagged", "--roster", str(tmp_path / "roster.csv")]
    assert run_command(parse(["human", "-", *flags])) == 0
    assert capsys.readouterr().out.splitlines()[1] == "addition,2,3,877.5,0,4"
    rows = list(csv.DictReader((tmp_path / "roster.csv").read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows if row["counts"] == "yes"][:2] == ["Ann", "'=1+1"]


def test_the_command_refuses_a_missing_file_and_a_roster_over_the_data(command, save):
    path = save("addend1,addend2,rt,correct\n2,3,800,1")
    assert "gone.csv: It cannot be read" in command("human", path, "gone.csv").stderr
    assert "reads it" in command("human", path, "--roster", path).stderr


def test_people_of_other_programs_are_flagged_and_grouped(preview):
    rows = [["subject", "email", "age group", "addend1", "addend2", "rt", "correct"]]
    for who, count in enumerate((10, 10, 10, 7)):
        rows += [[who, f"{who}@x", ("old", "young")[who % 2], 2, 3, 800 + who, 1]] * count
    (table,) = preview(csv_text(rows)).tables
    assert [table.roster.flags_of(n) for n in range(4)] == [[], [], [], ["unfinished"]]
    assert list(table.roster.columns) == ["age group"]
    young = table.with_roster(table.roster.grouped_by("age group")).part("young")
    assert (young.people, young.rt_ms[0]) == (2, 802)


def test_too_many_rows_are_refused_before_they_are_split(preview, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 3)
    assert preview('problem,rt,note\n2+3,800,"a\nb\nc\nd"\n').tables
    monkeypatch.delattr(formats, "_split")
    assert "more than 3 rows" in preview("problem,rt\n" + "2+3,800\n" * 3).readings[0].error


def test_a_column_that_may_hold_names_is_saved_only_if_asked(table):
    who, room = ("Ann", "Ann", "Bo", "Cy", "", "", "", ""), ("east", "west") * 4
    roster = replace(table.roster, columns={"Who are you?": who, "Room": room})
    assert not roster.columns_to_save()
    assert list(roster.grouped_by("Room").columns_to_save()) == ["Room"]
    assert replace(roster, save_names=True).columns_to_save() == roster.columns


def test_a_run_without_a_nickname_is_known_by_its_file_in_a_folder(tmp_path):
    for student, code in zip(("bo", "cy"), CODES[-2:], strict=True):
        (tmp_path / f"{student}_123.txt").write_text(code)
    (table,) = import_tables([tmp_path])
    assert [name.split("/")[-1] for name in table.roster.names] == ["bo_123.txt", "cy_123.txt"]


@pytest.mark.parametrize("heading", ["Who are you?", "Prénom"])
def test_a_form_may_ask_for_the_name_in_other_words(heading):
    text = csv_text([[heading, "Code"], ["Bo", CODES[-1]]])
    assert pasted(text).tables[0].roster.names == ("Bo",)
