"""What a hidden unit is said to have learnt, for responses whose rule is known."""

import numpy as np
import pytest

from mentalbm.analysis.hidden_units import kind_of
from mentalbm.model.task import full_table

TASK = full_table("addition")
A, B, SUM = TASK.facts.T


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (SUM < 8, "falls"),
        (SUM / 18, "rises"),
        (SUM == 10, "tuned"),
        (A > 4, "first"),
        (B == 3, "second"),
        (A * B % 2, "parity"),
        (A == B, "mixed"),
        (SUM / 180, "flat"),
    ],
)
def test_each_rule_is_recognised(response, kind):
    assert kind_of(response.astype(float), TASK) == kind


def test_treating_both_orders_alike_is_not_knowing_the_product():
    tables = np.random.default_rng(0).random((100, 9, 9))
    kinds = [kind_of((table + table.T).ravel(), full_table("multiplication")) for table in tables]
    assert kinds.count("mixed") >= 95
