import numpy as np
import pytest

from mentalbm.analysis.verification import Performance, same_test, take_test
from mentalbm.model.verification import Equation

NAN = np.nan
ROWS = np.array([
    (2, 3, 5, 800, 0.0), (2, 3, 6, 1000, 0.2), (2, 3, 3, 900, 0.1),
    (9, 9, 18, 1500, 0.1), (9, 9, 17, 1600, 0.4), (9, 9, 20, 1550, 0.0),
    (4, 7, 12, 5000, 0.3),
])  # fmt: skip
PEOPLE = Performance("addition", ROWS[:, :3].astype(int), ROWS[:, 3], ROWS[:, 4])


def test_the_measures_by_hand():
    assert PEOPLE.rejected == pytest.approx(0.05)
    np.testing.assert_allclose(PEOPLE.accepted(), [0.3, 0.05, NAN, NAN])
    np.testing.assert_allclose(PEOPLE.cost(), [150, 75, NAN, NAN])  # 4 + 7 was never shown true
    assert PEOPLE.problem_times(true=True).sizes().tolist() == [5, 18]
    assert PEOPLE.problem_times(true=False).means.tolist() == [1000, 900, 1600, 1550, 5000]


def test_both_sides_lose_the_equations_that_a_network_cannot_be_asked(trained):
    test = same_test(PEOPLE, [trained], both_orders=True)
    assert len(test.people.equations) == len(ROWS) - 1 and test.people.cost()[1] == 100
    np.testing.assert_array_equal(test.people.equations, test.networks.equations)
    orders = [trained.settle(Equation(a, b, 12)).steps for a, b in ((4, 7), (7, 4))]
    assert test.networks.times[-1] == np.mean(orders)


def test_no_answer_is_not_an_acceptance(trained):
    hurried = trained.with_settings(trained.settings.updated({"max_steps": 2}))
    assert np.isnan(take_test(hurried, PEOPLE.equations).error_rate).all()
