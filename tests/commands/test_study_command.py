import csv
import errno
import os

import pytest

import mentalbm

SMALL = ("study", "--codes", "numerosity, log", "--networks", 2, "--set", "max_epochs=30")
SMALL += ("--preset", "standard")


def test_the_table_and_the_csv(call, tmp_path):
    status, output, errors = call(
        *SMALL, "--seed", 7, "--set=held_out=0.2", "--set=max_steps=18", "--csv", "a.csv"
    )
    assert status == 0
    assert "Training: 100%" in errors
    assert "seeds 7-8" in output

    lines = (tmp_path / "a.csv").read_text().splitlines()
    assert (
        lines[0]
        == "code,preset,operation,seed,epochs,a,b,trained,answer,correct,steps,tutored_epochs,trial"
    )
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
    assert printed.split()[3] == f"{sum(int(row['correct']) for row in rows[:162]) / 162:.0%}"


def test_a_connected_study_tells_of_the_tutor_and_takes_a_code_from_a_file(call, tmp_path):
    rows = (",".join("1" * n + "0" * (18 - n)) for n in range(1, 19))
    (tmp_path / "Stairs.csv").write_text("\n".join(rows))
    short = ("--networks=1", "--set=max_epochs=30", "--set=tutor_epochs=10")
    status, output, _ = call("study", *short, "--codes=numerosity", "--code-file=Stairs.csv")
    lines = [line.split() for line in output.splitlines() if line]
    ours, drawn = ([w[1:] for w in lines if w[0] == name] for name in ("numerosity", "Stairs"))
    assert status == 0
    assert ours[:2] == drawn and len(drawn) == 2
    for words in ("right after reading", "epochs of tutoring", "over facts", "a confound"):
        assert words in " ".join(output.split())
    assert "numerosity  " not in call("study", *short, "--codes=", "--code-file=Stairs.csv")[1]


@pytest.mark.parametrize(("name", "count"), [(None, 301), ("addition_children", 65)])
def test_the_command_and_python_have_one_default_model_and_table(call, name, count):
    short = "--codes=numerosity --networks=1 --set=max_epochs=100 --set=tutor_epochs=0"
    output = call("study", *short.split(), *([f"--people={name}"] if name else []))[1]
    study = mentalbm.study("numerosity", networks=1, people=name, max_epochs=100, tutor_epochs=0)
    summary = study.summaries["numerosity"]
    assert "connected" in output and f"{count} people" in output
    assert summary.people_r.text() in output and summary.size_r.text() in output


def test_multiplication_is_compared_with_people_who_multiplied(call):
    status, output, _ = call(*SMALL, "--preset", "noisy", "--set", "operation=multiplication")
    assert status == 0
    assert "122 people typed answers" in " ".join(output.split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--codes roman", "Unknown code 'roman'"),
        ("--codes ,", "at least one code"),
        ("--people multiplication_soh", "Unknown addition table of people"),
        ("--preset humanlike-1", "Unknown preset"),
        ("--preset best", "Unknown preset 'best'"),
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
    assert "Traceback" not in done.stderr
    assert "Warning" not in done.stderr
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
