"""What each hidden unit has learnt, judged from its response to every fact of the table."""

from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.protocol import Inspectable
from mentalbm.model.task import RESULT, Task

FLAT = 0.2  # a unit whose activity spans less than this hardly tells facts apart
FOLLOWS = 0.8  # the share of its variance that one number must explain
STEADY = 0.9  # the share of its ups and downs that must go one way
KINDS = ("falls", "rises", "tuned", "first", "second", "parity", "mixed", "flat")


@dataclass(frozen=True, eq=False)
class HiddenUnits:
    responses: Array  # (units, facts), with each fact shown whole
    kinds: list[str]  # of each unit; the first three of KINDS follow the result
    order: list[int]  # by kind, then by the results that a unit is most active for


def _explained(response: Array, numbers: Array, cases: int) -> tuple[float, Array]:
    """Adjusted R² of one mean for each of the numbers, and those means."""
    _, group = np.unique(numbers, return_inverse=True)
    means = np.bincount(group, response) / np.bincount(group)
    left_over = (response - means[group]).var() / response.var()
    return 1 - left_over * (cases - 1) / (cases - len(means)), means


def kind_of(response: Array, task: Task) -> str:
    if np.ptp(response) < FLAT:
        return "flat"
    # 7 × 8 and 8 × 7 count once, or any unit that treats them alike would seem to know products.
    pairs = len(np.unique(np.sort(task.operands), axis=0))
    share, means = _explained(response, task.facts[:, RESULT], pairs)
    if share >= FOLLOWS:
        changes = np.diff(means)
        upward = changes.clip(0).sum() / np.abs(changes).sum()
        return "rises" if upward >= STEADY else "falls" if upward <= 1 - STEADY else "tuned"
    a, b = task.operands.T
    for kind, numbers in (("first", a), ("second", b), ("parity", 2 * (a % 2) + b % 2)):
        if _explained(response, numbers, len(response))[0] >= FOLLOWS:
            return kind
    return "mixed"


def hidden_units(network: Inspectable) -> HiddenUnits:
    responses, task = network.next_phases()[1].T.astype(float), network.task
    kinds = [kind_of(response, task) for response in responses]
    favourite = responses @ task.facts[:, RESULT] / responses.sum(axis=1).clip(1e-9)
    order = sorted(range(len(kinds)), key=lambda unit: (KINDS.index(kinds[unit]), favourite[unit]))
    return HiddenUnits(responses, kinds, order)
