"""Networks asked the whole table many times, under noise."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from mentalbm.analysis import statistics as stats
from mentalbm.analysis.curves import Times
from mentalbm.analysis.study import CodeGroup
from mentalbm.analysis.verification import Performance
from mentalbm.arrays import Array
from mentalbm.jobs.steps import Steps, for_each, part
from mentalbm.lab.judging import judge_every_fact
from mentalbm.model.protocol import Network, Recall
from mentalbm.model.task import RESULT, Task

_JUDGING_TRIALS = 10  # few, as each fact is shown with nine answers


@dataclass(frozen=True, eq=False)
class NoisyTrials:
    task: Task
    answers: Array  # (networks, trials, facts)
    steps: Array  # the same; NaN where the answer was wrong or missing
    judged: Performance | None = None  # true or false, if the networks can judge

    @property
    def wrong(self) -> Array:
        """A missing answer is wrong too."""
        return self.answers != self.task.facts[:, RESULT]

    @property
    def times(self) -> Times:
        """Each network's mean time for each fact."""
        return Times(self.task.operands, stats.mean(self.steps, axis=1))

    def spread(self) -> Array:
        """(networks, facts): the standard deviation over a fact's trials."""
        return np.sqrt(self._moment(2))

    def skew(self) -> Array:
        """(networks, facts): above 0 if a fact's slow trials stray further than its fast ones."""
        return stats.ratio(self._moment(3), self._moment(2) ** 1.5)

    def _moment(self, power: int) -> Array:
        """(networks, facts): about the mean of a fact's trials."""
        return stats.mean((self.steps - self.times.rows[:, None]) ** power, axis=1)


def ask_often(group: CodeGroup, count: int, noise: float) -> Steps[NoisyTrials]:
    def ask(case: tuple[Network, int]) -> Recall:
        network, trial = case
        return network.recall(RESULT, trial)

    noisy = group.outcomes[0].network.settings.updated({"input_noise": noise})
    networks = [outcome.network.with_settings(noisy) for outcome in group.outcomes]
    cases = list(product(networks, range(1, count + 1)))
    recalls = yield from part(for_each(ask, cases), 0, 0.6)
    judged = None
    if networks[0].can_judge:
        judged = yield from part(judge_every_fact(networks, _JUDGING_TRIALS, noise), 0.6, 0.4)
    shape = (len(group.outcomes), count, -1)
    answers = np.reshape([recall.answers for recall in recalls], shape)
    times = np.reshape([recall.times for recall in recalls], shape)
    return NoisyTrials(group.task, answers, times, judged)
