"""One problem asked again and again, under noise."""

from dataclasses import dataclass, replace

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.protocol import NO_ANSWER, Network, Pins
from mentalbm.model.task import Problem


@dataclass(frozen=True, eq=False)
class Trials:
    """Arrays are (trials,), with NO_ANSWER where the network never settled."""

    answers: Array
    steps: Array
    right_answer: int
    proposed: int | None = None  # by an equation, which is called true if the answer is this

    def first(self, count: int) -> "Trials":
        return replace(self, answers=self.answers[:count], steps=self.steps[:count])

    @property
    def correct(self) -> Array:
        if self.proposed is None or self.proposed == self.right_answer:
            return self.answers == self.right_answer
        return ~np.isin(self.answers, (self.proposed, NO_ANSWER))

    @property
    def unanswered(self) -> int:
        return int((self.answers == NO_ANSWER).sum())

    @property
    def median_time(self) -> float:
        """Of the right answers."""
        return float(np.median(self.steps[self.correct])) if self.correct.any() else float("nan")


def ask_repeatedly(network: Network, problem: Problem, count: int, pins: Pins | None) -> Trials:
    """Trials 1 to `count`, which are those of `study --trials`."""
    runs = [network.settle(problem, pins, trial) for trial in range(1, count + 1)]
    answers, steps = np.array([(t.answer or NO_ANSWER, t.steps or NO_ANSWER) for t in runs]).T
    return Trials(answers, steps, runs[0].right_answer, runs[0].proposed)


def histogram(values: Array) -> tuple[Array, Array]:
    """The answers or times that occurred, and how often."""
    return np.unique(values[values != NO_ANSWER], return_counts=True)
