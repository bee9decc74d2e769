"""Figures that two other implementations of the same equations gave, and the manual's."""

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.statistics import pearson

NUMBER, UNIT = np.arange(1, 19)[:, None], np.arange(1, 19)


def test_the_standard_machine_of_seed_0(trained):
    steps, trajectory = trained.recall().steps.tolist(), trained.settle((7, 8, None))
    assert (trained.epoch, trained.recall().accuracy) == (190, 1)
    assert steps[:9] == [15, 16, 16, 17, 17, 17, 18, 18, 18]
    assert steps[-9:] == [18, 19, 20, 20, 20, 20, 19, 20, 19]
    assert (trajectory.answer, trajectory.readable_at, trajectory.steps) == (15, 5, 19)


def test_the_connected_machine_of_seed_0():
    network = mentalbm.train(preset="connected")
    assert (network.epoch, network.tutored_epochs, network.recall().accuracy) == (400, 0, 1)
    steps = network.recall().steps.tolist()
    assert steps[:9] == [8, 9, 10, 12, 14, 17, 19, 22, 21]
    assert steps[-9:] == [22, 21, 23, 24, 25, 25, 25, 23, 19]
    asked = [mentalbm.ask(network, q) for q in ("7+8=15", "7+8=16", "7+8=11", "2+3=5", "2+3=6")]
    assert [t.says for t in asked] == [True, False, False, True, False]
    assert [t.steps for t in asked] == [24, 25, 25, 10, 11] and all(t.correct for t in asked)
    assert (asked[1].proposed, asked[1].answer, asked[1].question) == (16, 15, (7, 8, 16))


@pytest.mark.parametrize(
    ("matrix", "right", "size_r"),
    [
        ((UNIT <= NUMBER)[:, np.argsort(UNIT * 7 % 19)], 1, 0.92),
        (UNIT >= NUMBER, 1, -0.40),
        (UNIT == NUMBER, 0.40, None),
        ((UNIT <= NUMBER) & (UNIT > NUMBER - 6), 0.26, None),
        ((NUMBER >> np.arange(5)) & 1, 0.01, None),
    ],
    ids=["shuffled units", "mirrored", "one unit", "last six", "binary"],
)
def test_what_drawn_codes_learn_by_reading(matrix, right, size_r):
    """The codes to try in docs/teaching.md. Without a tutor, their figures repeat closely."""
    network = mentalbm.train(mentalbm.code("Mine", matrix), preset="connected", tutor_epochs=0)
    recall = network.recall()
    assert recall.accuracy == pytest.approx(right, abs=0.04)
    if size_r:
        assert pearson(network.task.facts[:, 2], recall.times) == pytest.approx(size_r, abs=0.05)
