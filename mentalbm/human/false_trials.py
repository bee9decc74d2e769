"""People's answers to false equations, such as 7 + 8 = 16. They never enter a table's means."""

from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array, frozen


@dataclass(frozen=True, eq=False)
class FalseTrials:
    """A row for each trial within the time limits. Where only means are known, one for each."""

    person: Array  # (trials,) places in the roster
    equations: Array  # (trials, 3): the operands as shown, and the answer proposed
    rt_ms: Array  # (trials,); NaN for an error or an outlier
    accepted: Array  # (trials,) 1 or 0, a rate for a mean, and NaN where unknown

    def __len__(self) -> int:
        return len(self.person)

    def of(self, people: Array) -> "FalseTrials":
        """Only the trials of those for whom the mask (people,) is true."""
        return FalseTrials(*(frozen(part[people[self.person]]) for part in vars(self).values()))

    def joined(self, more: "FalseTrials", first_place: int) -> "FalseTrials":
        """With the trials of people who join the roster at that place."""
        added = more.person + first_place, more.equations, more.rt_ms, more.accepted
        pairs = zip(vars(self).values(), added, strict=True)
        return FalseTrials(*(frozen(np.concatenate(pair)) for pair in pairs))


NO_FALSE_TRIALS = FalseTrials(
    frozen([], np.int64), frozen(np.empty((0, 3)), np.int64), frozen([]), frozen([])
)
