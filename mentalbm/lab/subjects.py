"""People, and networks asked many times under noise, in one form: so one rule can judge both."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times
from mentalbm.analysis.likeness import performance_of
from mentalbm.analysis.study import CodeGroup
from mentalbm.analysis.verification import Performance
from mentalbm.arrays import Array
from mentalbm.human.builtin import COURSE, builtin_table, course_by_split
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lab.judging import judge_every_fact, with_noise
from mentalbm.model.task import FIRST, RESULT

SUBTRACTERS = "subtraction_children"
_JUDGING_TRIALS = 10  # few, as each fact is shown with nine answers


@dataclass(frozen=True, eq=False)
class Subject:
    unit: str  # of time
    times: Times
    wrong: Array  # (problems,) the share of the trials; a missing answer is wrong too
    judged: Performance | None  # true or false, if it can judge
    quantiles: Array  # of all trials' times, at 10, 50 and 90%
    quiet_times: Times  # without noise, on the problems that the adults were given
    subtraction: tuple[Array, Array]  # each problem's difference, and its time
    # Our tables of people hold none of these.
    errors: float = math.nan  # how many there were
    subtracts_right: float = math.nan  # a share
    spread: Array | None = None  # (problems,) the standard deviation over a fact's trials
    skew: float = math.nan  # above 0 if a fact's slow trials stray further than its fast ones


def people() -> Subject:
    adults, children = builtin_table(COURSE), builtin_table(SUBTRACTERS)
    times, judged = Times.of_people(adults), performance_of(adults)
    quantiles = np.array([course_by_split()[0][f"rt_q{level}_ms"] for level in (10, 50, 90)])
    subtraction = np.subtract(*children.operands.T), children.rt_ms
    return Subject("ms", times, adults.error_rate, judged, quantiles, times, subtraction)


def spread_and_skew(steps: Array) -> tuple[Array, float]:
    """Of `steps` (networks, trials, facts), about each network's mean for a fact."""
    strays = steps - stats.mean(steps, axis=1)[:, None]
    second, third = (stats.mean(strays**power, axis=1) for power in (2, 3))
    skews = stats.ratio(third, second**1.5)
    return stats.mean(np.sqrt(second), axis=0), float(stats.mean(skews.ravel()))


def ask_often(group: CodeGroup, trials: int, noise: float) -> Steps[Subject]:
    noisy = [with_noise(network, noise) for network in group.networks]
    cases = list(product(noisy, range(1, trials + 1)))
    recalls = yield from part(for_each(lambda case: case[0].recall(RESULT, case[1]), cases), 0, 0.6)
    judged = None
    if noisy[0].can_judge:
        judged = yield from part(judge_every_fact(noisy, _JUDGING_TRIALS, noise), 0.6, 0.4)
    wrong = ~np.array([recall.correct for recall in recalls])
    steps = np.reshape([recall.times for recall in recalls], (len(noisy), trials, -1))

    operands, seen = group.task.operands, builtin_table(COURSE).operands
    seen = np.vstack([seen, seen[:, ::-1]])
    pooled = Times(operands, np.concatenate(steps)).shared_with(seen).rows
    known = pooled[~np.isnan(pooled)]
    # With the sum and the second operand given, the open first operand is their difference.
    backwards = [network.recall(FIRST) for network in group.networks]
    subtracting = stats.mean(np.array([recall.times for recall in backwards]), axis=0)
    return Subject(
        "steps",
        Times(operands, stats.mean(steps, axis=1)),
        wrong.mean(axis=0),
        judged,
        np.quantile(known, [0.1, 0.5, 0.9]) if len(known) else np.full(3, np.nan),
        group.times.shared_with(seen),
        (operands[:, FIRST], subtracting),
        wrong.sum(),
        float(np.mean([recall.accuracy for recall in backwards])),
        *spread_and_skew(steps),
    )
