"""People and networks on the same equations."""

import numpy as np
import pytest

from mentalbm.analysis import likeness
from mentalbm.analysis.curves import Times
from mentalbm.analysis.effects import effects
from mentalbm.analysis.verification import Performance, SameTest
from mentalbm.human.builtin import COURSE, builtin_table


def shown(traits):
    return {trait for trait, effect in traits.items() if effect.low > 0}


def test_the_courses_adults_have_every_trait():
    table = builtin_table(COURSE)
    adults = likeness.performance_of(table)
    assert adults.cost() == pytest.approx([175, 166, 108, 52], abs=0.6)
    assert adults.accepted() == pytest.approx([0.083, 0.071, 0.048, 0.035], abs=0.001)
    assert shown(likeness.judging_traits(adults)) == {"size", "cost", "fooled", "far"}
    assert shown(likeness.answering_traits(Times.of_people(table))) == {"size", "ties"}


def test_ties_on_a_bent_curve_are_not_quick():
    operands = builtin_table(COURSE).operands
    times = Times(operands, np.minimum(operands.sum(axis=1), 12.0)[None])
    assert shown(likeness.answering_traits(times)) == {"size"}


def test_a_students_intervals_cover_the_truth_and_decide_the_headline():
    generator, operands, covered = np.random.default_rng(0), builtin_table(COURSE).operands, []
    usual = 600 + 40 * operands.sum(axis=1) - 250 * (operands[:, 0] == operands[:, 1])
    for _ in range(100):
        times = Times(operands, usual + generator.exponential(250, (1, len(usual))))
        _, slope, tie = effects(times)
        covered.append([slope.low < 40 < slope.high, tie.low < -250 < tie.high])
        clear = {"size": slope.low > 0, "ties": tie.high < 0}
        assert shown(likeness.personal_traits(times)) == set(filter(clear.get, clear))
    assert np.mean(covered, axis=0).min() >= 0.9


def test_an_equation_is_hard_for_both_if_slow_or_wrong_for_each():
    equations, right = np.array([[2, b, 2 + b] for b in range(1, 10)]), np.zeros(9)
    slip = np.arange(9) == 6
    student = Performance("addition", equations, np.where(slip, np.nan, -np.arange(9.0) + 9), slip)
    network = Performance("addition", equations, np.array([8.0, 1, 1, 1, 1, 1, 9, 1, 7]), right)
    assert likeness.hard_for_both(SameTest(student, network)).tolist() == [6, 0]
