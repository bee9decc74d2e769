"""No command replaces an input or somebody's work, and each replaces its own output."""

import os
from pathlib import Path

import pytest
from openpyxl import load_workbook

from mentalbm.code_files import write_code
from mentalbm.model.codes import CODES
from mentalbm.storage import Work, load, save

QUICK = "--preset standard --set max_epochs=10"
COMMANDS = {
    "study": f"study --codes log --networks 1 {QUICK} --csv",
    "lab": f"lab damage --networks 1 {QUICK} --csv",
    "train": f"train {QUICK} --out",
    "human": "human class --roster",
    "answers": "answers class --out",
    "timed-test": "timed-test --out",
}
TRIALS = "subject,problem,rt,correct\nAnn,2+3,800,1\nAnn,4+5,900,1\nAnn,7+8,1100,1\n"


@pytest.fixture
def run(call):
    Path("class").mkdir()
    Path("class/ann.csv").write_text(TRIALS)
    save("class/ann.mbm", Work())
    return lambda command, *more: call(*COMMANDS[command].split(), *more)


def refuses(run, command, name, *more):
    before = Path(name).read_bytes()
    status, output, errors = run(command, name, *more)
    unharmed = Path(name).read_bytes() == before
    return (status, output, errors.count("\n")) == (2, "", 1) and name in errors and unharmed


@pytest.mark.parametrize("command", COMMANDS)
def test_it_replaces_its_own_output_and_nobody_elses(run, command):
    name = {"train": "class/out.mbm", "timed-test": "class/out.html"}.get(command, "class/out.csv")
    first = run(command, name)
    assert first[0] == 0
    assert run(command, name) == first  # and so it has not read that file either
    assert all(refuses(run, other, name) for other in COMMANDS if other != command)
    assert refuses(run, command, "class/ann.csv")
    assert refuses(run, command, "class/ann.mbm")


@pytest.mark.parametrize("command", ["study", "lab", "train"])
def test_an_input_is_safe_under_any_name(run, command):
    write_code(Path("mine.csv"), CODES["numerosity"])
    os.link("mine.csv", "linked.csv")
    assert refuses(run, command, "mine.csv", "--code-file", "mine.csv")
    assert refuses(run, command, "linked.csv", "--code-file", "mine.csv")


def test_an_empty_file_is_replaced_unless_it_was_handed_in(run):
    for name in ("new.csv", "class/bo.csv"):
        Path(name).touch()
    assert run("human", "new.csv")[0] == 0
    assert refuses(run, "human", "class/bo.csv")


def test_a_network_that_has_become_homework_is_kept(run):
    run("train", "homework.mbm")
    save("homework.mbm", Work(histories=load("homework.mbm").histories, lesson={"student": "Ann"}))
    assert refuses(run, "train", "homework.mbm")


@pytest.mark.parametrize("command", ["human", "answers"])
@pytest.mark.parametrize("cell", ["K1", "Z2", None])
def test_a_workbook_to_which_marks_were_added_is_kept(run, command, cell):
    assert run(command, "a.xlsx")[0] == run(command, "a.xlsx")[0] == 0
    book = load_workbook("a.xlsx")
    (book.active if cell else book.create_sheet())[cell or "A1"] = "mark"
    book.save("a.xlsx")
    assert refuses(run, command, "a.xlsx")


def test_the_name_decides_the_format(run):
    assert run("study", "a.csv")[0] == 0
    Path("a.csv").rename("a.xlsx")  # as 0.3.0 wrote it
    assert run("study", "a.xlsx")[0] == 0
    assert load_workbook("a.xlsx").active["A2"].value == "log"
    assert run("study", "a.xls")[0] == 2


def test_a_setting_may_have_a_thousands_comma(run):
    assert run("train", "a.mbm", "--set", "max_steps=1,000", "--set", "threshold=0,1")[0] == 0
    settings = load("a.mbm").settings
    assert (settings.max_steps, settings.threshold) == (1000, 0.1)
