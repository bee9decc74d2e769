"""True or false? How people and networks did on a list of equations, measured in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times
from mentalbm.arrays import Array
from mentalbm.model.operations import OPERATIONS
from mentalbm.model.protocol import Network
from mentalbm.model.task import Task

SPLITS = np.arange(1, 5)  # how far off a false answer is; the course's adults saw these


@dataclass(frozen=True, eq=False)
class Performance:
    """Of one person or network, or the mean of several. A trial with no answer does not count."""

    operation: str
    equations: Array  # (equations, 3): a, b and the proposed answer
    times: Array  # (equations,) the mean of the right judgements, in ms or steps; NaN if none
    error_rate: Array  # (equations,) the share of judgements that were wrong; NaN if none

    @property
    def splits(self) -> Array:
        """(equations,): how far the proposed answer is from the right one; 0 if it is true."""
        a, b, proposed = self.equations.T
        return np.abs(proposed - OPERATIONS[self.operation].result(a, b))

    def only(self, which: Array) -> "Performance":
        arrays = self.equations[which], self.times[which], self.error_rate[which]
        return Performance(self.operation, *arrays)

    def problem_times(self, true: bool) -> Times:
        """The times of the true or the false equations, to be set against their size."""
        kept = self.only((self.splits == 0) == true)
        return Times(OPERATIONS[self.operation].terms(kept.equations[:, :2]), kept.times[None])

    @property
    def rejected(self) -> float:
        """The share of the true equations that was called false."""
        return float(stats.mean(self.error_rate[self.splits == 0]))

    def accepted(self) -> Array:
        """(SPLITS,): the share of the false equations that was called true."""
        return self._by_split(self.error_rate)

    @property
    def costs(self) -> Array:
        """(equations,): a false one's time, less that of the same problem shown true; else NaN."""
        true = self.splits == 0
        _, problem = np.unique(self.equations[:, :2], axis=0, return_inverse=True)
        problem = problem.ravel()
        timed = true & ~np.isnan(self.times)
        total, count = (np.bincount(problem, x) for x in (np.where(timed, self.times, 0), timed))
        return np.where(true, np.nan, self.times - stats.ratio(total, count)[problem])

    def cost(self) -> Array:
        """(SPLITS,): the mean cost. Raw times would mislead, as the splits differ in problems."""
        return self._by_split(self.costs)

    def _by_split(self, values: Array) -> Array:
        """The last split takes in all that are farther off."""
        splits = np.minimum(self.splits, SPLITS[-1])
        return stats.mean(np.where(splits == SPLITS[:, None], values, np.nan))


def every_equation(task: Task, splits: Array = SPLITS) -> Array:
    """(equations, 3): each fact shown true, and off by each split in both directions.

    Some of them propose an answer for which `task.can_judge` is false.
    """
    misses = np.concatenate([[0], splits, -splits])
    return np.vstack([task.facts + np.array([0, 0, miss]) for miss in misses])


def take_test(
    network: Network, equations: Array, trials: int = 1, both_orders: bool = False
) -> Performance:
    """Its performance on `equations` (equations, 3), row for row.

    One that it cannot be asked (see `Task.can_judge`) is left out: it has NaN for both measures.
    `both_orders` is for people's tables that pool 7 + 8 with 8 + 7.
    """
    asked = network.task.can_judge(equations)
    orders = ([0, 1, 2], [1, 0, 2]) if both_orders else ([0, 1, 2],)
    judged = [network.judge(equations[asked][:, order], trials) for order in orders]
    wrong = [np.where(said.answered, ~said.correct, np.nan) for said in judged]
    times, errors = np.full((2, len(equations)), np.nan)
    times[asked] = stats.mean(np.vstack([said.times for said in judged]), axis=0)
    errors[asked] = stats.mean(np.vstack(wrong), axis=0)
    return Performance(network.task.operation, equations, times, errors)


def averaged(performances: Sequence[Performance]) -> Performance:
    """The mean of several performances on the same equations."""
    times = stats.mean(np.array([one.times for one in performances]), axis=0)
    errors = stats.mean(np.array([one.error_rate for one in performances]), axis=0)
    return replace(performances[0], times=times, error_rate=errors)


class SameTest(NamedTuple):
    """People and networks on just the equations that both could be asked, row for row."""

    people: Performance
    networks: Performance


def same_test(
    people: Performance, networks: Sequence[Network], trials: int = 1, both_orders: bool = False
) -> SameTest:
    """Let networks that learnt the same operation take the equations that these people took."""
    theirs = people.only(networks[0].task.can_judge(people.equations))
    ours = [take_test(network, theirs.equations, trials, both_orders) for network in networks]
    return SameTest(theirs, averaged(ours))
