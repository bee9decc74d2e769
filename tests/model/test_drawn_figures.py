"""The codes to try in docs/teaching.md. Without a tutor, their figures repeat closely."""

import numpy as np
import pytest

import mentalbm
from mentalbm.analysis.statistics import pearson

NUMBER, UNIT = np.arange(1, 19)[:, None], np.arange(1, 19)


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
    network = mentalbm.train(mentalbm.code("Mine", matrix), preset="connected", tutor_epochs=0)
    recall = network.recall()
    assert recall.accuracy == pytest.approx(right, abs=0.04)
    if size_r:
        assert pearson(network.task.facts[:, 2], recall.times) == pytest.approx(size_r, abs=0.05)
