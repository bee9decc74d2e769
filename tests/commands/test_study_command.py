import csv
import errno
import os

import numpy as np
import pytest

import mentalbm
from mentalbm.model.settings import MAX_SEED

SMALL = ("study", "--codes", "numerosity, log", "--networks", 2, "--set", "max_epochs=30")
SMALL += ("--preset", "standard")


def test_the_table_and_the_csv(call, tmp_path):
    status, output, errors = call(
        *SMALL, "--seed", 7, "--set=held_out=0.2", "--set=max_steps=18", "--csv", "a.csv"
    )
    assert status == 0 and "Training: 100%" in errors and "seeds 7-8" in output

    lines = (tmp_path / "a.csv").read_text().splitlines()
    old = "code,preset,operation,seed,epochs,a,b,trained,answer,correct,steps"
    assert lines[0] == f"{old},tutored_epochs,trial"
    rows = list(csv.DictReader(lines))
    assert len(rows) == 2 * 2 * 81
    assert {row["trained"] for row in rows} == {row["correct"] for row in rows} == {"0", "1"}
    assert {row["steps"] == "" for row in rows} == {False, True}
    for row in rows:
        assert (row["answer"] == "") == (row["steps"] == "")
        assert int(row["correct"]) == (row["answer"] == str(int(row["a"]) + int(row["b"])))

    alone = mentalbm.train(preset="standard", seed=8, max_epochs=30, held_out=0.2, max_steps=18)
    assert [int(row["steps"] or 0) for row in rows[81:162]] == alone.recall().steps.tolist()
    printed = next(line for line in output.splitlines() if line.startswith("numerosity "))
    assert printed.split()[1] == f"{sum(int(row['correct']) for row in rows[:162]) / 162:.0%}"


def test_a_connected_study_tells_of_the_tutor_and_takes_a_code_from_a_file(call, tmp_path):
    np.savetxt(tmp_path / "Stairs.csv", np.tri(18), delimiter=",", fmt="%g")
    short = ("--networks=1", "--set=max_epochs=30", "--set=tutor_epochs=10")
    status, output, _ = call("study", *short, "--codes=numerosity", "--code-file=Stairs.csv")
    lines = [line.split() for line in output.splitlines() if line]
    ours, drawn = ([w[1:] for w in lines if w[0] == name] for name in ("numerosity", "Stairs"))
    assert status == 0
    assert ours[:2] == drawn and len(drawn) == 2
    for words in ("right after reading", "epochs of tutoring", "over facts", "a confound"):
        assert words in " ".join(output.split())
    assert "numerosity  " not in call("study", *short, "--codes=", "--code-file=Stairs.csv")[1]


@pytest.mark.parametrize(
    ("operation", "name", "count"),
    [("addition", None, 301), ("addition", "addition_children", 65), ("multiplication", None, 122)],
)
def test_the_command_and_python_have_one_default_model_and_table(call, operation, name, count):
    short = {"max_epochs": 60, "tutor_epochs": 0, "operation": operation}
    flags = [f"--set={setting}={value}" for setting, value in short.items()]
    flags += [f"--people={name}"] if name else []
    output = call("study", "--codes=numerosity", "--networks=1", *flags)[1]
    summary = mentalbm.study("numerosity", networks=1, people=name, **short).summaries["numerosity"]
    assert "connected" in output and f"{count} people" in " ".join(output.split())
    assert summary.people_r.text() in output and summary.size_r.text() in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--codes lg", "Did you mean log"),
        ("--codes ,", "at least one code"),
        ("--people multiplication_soh", "Unknown addition table of people"),
        ("--preset humanlike-1", "Unknown preset 'humanlike-1'"),
        ("--networks 1001", "from 1 to 1000"),
        (f"--seed {MAX_SEED}", "Seeds end at"),
        ("--remeasure hidden_units=3", "hidden_units"),
        ("--networks many", "number of networks must be a whole number"),
        ("--seed -1", "seed must be"),
        ("--set speed=1", "Unknown setting 'speed'"),
        ("--set threshold=0", "threshold must be a number from"),
        ("--csv nowhere/a.csv", "folder nowhere does not exist"),
        ("--csv .", "it is a folder"),
    ],
)
def test_bad_input_is_refused_before_any_training(call, arguments, cause):
    status, output, errors = call("study", *arguments.split())
    assert (status, output) == (2, "")
    assert cause in errors
    assert "Training" not in errors


def test_divergence_is_a_message_and_leaves_the_old_csv(command, tmp_path):
    (tmp_path / "a.csv").touch()
    done = command(*SMALL, "--set=learning_rate=100", "--set=weight_decay=1", "--csv", "a.csv")
    assert done.returncode == 2
    assert "diverged" in done.stderr
    assert "Traceback" not in done.stderr and "Warning" not in done.stderr
    assert (tmp_path / "a.csv").read_text() == ""


def test_a_full_disk_does_not_cost_the_table(call, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    status, output, errors = call(*SMALL, "--csv", "a.csv")
    assert status == 2
    assert "No space left" in errors
    assert "0 of 2" in output


@pytest.mark.parametrize(
    ("argument", "status", "printed"),
    [
        ("--version", 0, f"mentalbm {mentalbm.__version__}\n"),
        ("--help", 0, "train many networks"),
        ("stduy", 2, "Did you mean study"),
    ],
)
def test_version_help_and_a_mistyped_command(call, capsys, argument, status, printed):
    with pytest.raises(SystemExit) as ended:
        call(argument)
    assert ended.value.code == status
    assert printed in "".join(capsys.readouterr())
