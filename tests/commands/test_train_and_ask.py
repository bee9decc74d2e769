import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.history import History
from mentalbm.model.settings import resolve
from mentalbm.storage import Work, load, save


@pytest.fixture
def saved(tmp_path, trained):
    """Files with a trained numerosity network beside an untrained one, and with none."""
    hurried = mentalbm.train("bar", preset="standard", max_epochs=1, max_steps=2)
    both = {"bar": History.begin(hurried), "numerosity": History.begin(trained)}
    save(tmp_path / "both.mbm", Work(histories=both))
    save(tmp_path / "log selected.mbm", Work(code="log", histories=both))
    save(tmp_path / "one.mbm", Work(code="log", histories={"numerosity": both["numerosity"]}))
    save(tmp_path / "none.mbm", Work())
    (tmp_path / "cut.mbm").write_bytes((tmp_path / "both.mbm").read_bytes()[:999])


def test_train_and_then_ask_in_another_process(command, call):
    done = command("train", "--code", "numerosity", "--out", "net.mbm")
    assert done.returncode == 0
    assert "(connected; seed 0): mastered at epoch" in done.stdout
    assert "81 of 81 facts right" in done.stdout
    assert call("ask", "net.mbm", "7+8")[1] == "7 + 8: answer 15 in 25 steps (right)\n"
    assert call("ask", "net.mbm", "7+8=16")[1] == "7 + 8 = 16: says false in 25 steps (right)\n"


def test_train_takes_a_seed_a_preset_and_settings(call, tmp_path):
    options = "--code log --seed 4 --preset noisy --set max_epochs=9 --out log.mbm"
    status, output, _ = call("train", *options.split())
    work = load(tmp_path / "log.mbm")
    alone = mentalbm.train("log", preset="noisy", seed=4, max_epochs=9)
    assert (status, work.code, work.seed) == (0, "log", 4)
    assert "not mastered" in output
    assert work.settings == resolve("noisy", {"max_epochs": 9})
    np.testing.assert_equal(work.histories["log"].network.state(), alone.state())

    recall = alone.recall()
    wrong = np.flatnonzero(~recall.correct & (recall.steps > 0))[0]
    a, b, c = alone.task.facts[wrong]
    expected = f"answer {recall.answers[wrong]} in {recall.steps[wrong]} steps (wrong; it is {c})"
    assert expected in call("ask", "log.mbm", f"{a}+{b}")[1]


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["both.mbm", "3+?=8"], "3 + ? = 8: answer 5 in "),
        (["both.mbm", "7", "+", "8"], "7 + 8: answer 15 in 19 steps"),
        (["one.mbm", "7+8=15"], "7 + 8 = 15: says true in "),
        (["one.mbm", "7+8"], "7 + 8: answer 15 in 19 steps"),
        (["both.mbm", "7+8", "--code", "bar"], "7 + 8: no answer (not settled after 2 steps)"),
    ],
)
def test_ask(call, saved, arguments, printed):
    status, output, _ = call("ask", *arguments)
    assert status == 0
    assert output.startswith(printed)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", "both.mbm", "9+9=19"], "from 1 to 18"),
        (["ask", "both.mbm", "7+8", "--code", "log"], "--code from: bar, numerosity"),
        (["ask", "log selected.mbm", "7+8"], "no network for the code 'log'"),
        (["ask", "none.mbm", "7+8"], "no network to ask"),
        (["ask", "cut.mbm", "7+8"], "cut short"),
        (["ask", "absent.mbm", "7+8"], "No such file"),
        (["train", "--code", "roman", "--out", "one.mbm"], "Unknown code"),
        (["train", "--out", "nowhere/a.mbm"], "does not exist"),
        (["train", "--set=learning_rate=100", "--set=weight_decay=1", "--out=one.mbm"], "diverged"),
    ],
)
def test_bad_input_names_its_cause_and_loses_nothing(call, saved, tmp_path, arguments, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, output, errors = call(*arguments)
    assert (status, output) == (2, "")
    assert cause in errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_code_from_a_sheet_is_trained_and_asked_a_subtraction(call, tmp_path):
    np.savetxt(tmp_path / "Stairs.csv", np.tri(18), delimiter=",", fmt="%g")
    assert call("train", "--code-file", "Stairs.csv", "--preset=standard", "--out=mine.mbm")[0] == 0
    assert [code.name for code in load(tmp_path / "mine.mbm").codes] == ["Stairs"]
    status, output, _ = call("ask", "mine.mbm", "15-7")
    assert status == 0 and output.startswith("15 − 7: answer 8 in")
