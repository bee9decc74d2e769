"""Codes that users draw, in the engine, the API and saved files."""

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.history import History
from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import make_plan
from mentalbm.model.drawn import drawn_code, likely_handicap
from mentalbm.model.settings import resolve
from mentalbm.storage import Work, load, save

STAIRS = np.tri(18)


def changed(row, values):
    matrix = STAIRS.copy()
    matrix[row] = values
    return matrix


def test_a_drawn_copy_of_numerosity_is_numerosity(trained):
    network = mentalbm.train(mentalbm.code("Mine", STAIRS), preset="standard")
    assert network.code == "Mine"
    assert np.array_equal(network.links()[0], trained.links()[0])


def test_an_operand_field_drops_the_units_that_it_never_uses():
    code = mentalbm.code("Mine", np.hstack([np.eye(18), np.zeros((18, 1))]))
    fields = mentalbm.train(code, preset="standard", max_epochs=1).layout.fields
    assert [field.size for field in fields] == [9, 9, 19]


@pytest.mark.parametrize(
    ("name", "matrix", "cause"),
    [
        ("Log Line", STAIRS, "built-in"),
        (" dual ", STAIRS, "built-in"),
        ("People", STAIRS, "people's curve"),
        ("\n", STAIRS, "1 to 40 characters"),
        (7, STAIRS, "must be text"),
        ("x", STAIRS[:17], r"18 rows.*\(17, 18\)"),
        ("x", np.tri(18, 65), "1 to 64 columns"),
        ("x", [[1], [1, 2]], "equally long rows"),
        ("x", changed((2, 4), 1.5), "Row 3, column 5 holds 1.5"),
        ("x", changed((0, 0), np.nan), "Row 1, column 1 holds nan"),
        ("x", changed(6, STAIRS[2]), "3 and 7 have the same pattern"),
        ("x", changed(slice(9), 0), "No unit is on in rows 1 to 9"),
    ],
)
def test_a_bad_code_is_refused_by_its_cause(name, matrix, cause):
    with pytest.raises(mentalbm.InputError, match=cause):
        mentalbm.code(name, matrix)


def test_what_a_study_cannot_hold():
    mine = mentalbm.code("Mine", STAIRS)
    with pytest.raises(mentalbm.InputError, match="addition only"):
        mentalbm.study(mine, operation="multiplication")
    with pytest.raises(mentalbm.InputError, match="Two different codes"):
        mentalbm.study([mine, mentalbm.code("mine", np.eye(18))])
    with pytest.raises(mentalbm.InputError, match="at most 8 drawn"):
        mentalbm.study([mentalbm.code(f"Code {n}", STAIRS) for n in range(9)])


def test_saved_networks_keep_the_matrix_that_they_were_trained_on(tmp_path):
    then = drawn_code("=<b>Ω", changed(0, 0) / 3, place=5)  # 1 has no unit on
    now = drawn_code(then.name, np.zeros((18, 2)), place=5)  # a draft that cannot be trained
    study = finish_study(make_plan([then, "bar"], resolve("standard", {"max_epochs": 20}), 2))
    history = History.begin(mentalbm.train(then, preset="standard", max_epochs=2))
    work = Work(code=now.name, histories={now.name: history}, studies={"A": study}, codes=(now,))
    save(tmp_path / "work.mbm", work)
    again = load(tmp_path / "work.mbm")
    assert again.codes == (now,) and again.codes[0].place == 5 and again.code == now.name
    assert again.histories[now.name].network.layout.code == then
    assert again.studies["A"].plan == study.plan and again.studies["A"].complete


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (0.95 * np.tri(18), "grey"),
        (np.eye(18), "share too few"),
        ([[n >> bit & 1 for bit in range(5)] for n in range(1, 19)], "too few units: 5"),
        (np.tri(18), None),
        (np.tri(18) + 0.5 * np.eye(18, k=1), None),
    ],
)
def test_the_likely_handicap_is_read_from_the_code_itself(matrix, cause):
    found = likely_handicap(drawn_code("Mine", matrix))
    assert cause in found if cause else not found
