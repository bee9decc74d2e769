"""The second task: is 7 + 8 = 16 true or false? The paper names it; the rule is ours.

The operands are clamped and the result settles as in recall, while the proposed answer pulls
faintly on the result's units. The network says "true" if it comes to rest on that answer.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array

CANNOT_JUDGE = "Only the paper's kind of network can judge an equation. Ask this one for a result."


class Equation(NamedTuple):
    first: int
    second: int
    proposed: int


def pull(patterns: Array, suggestion: float) -> Array:
    """suggestion · (2p − 1): what a proposed answer's pattern p adds to each unit's input."""
    return np.float32(suggestion) * (2 * patterns - 1)


@dataclass(frozen=True, eq=False)
class Judgements:
    """What a network said of some equations. Arrays are (trials, equations)."""

    said_true: Array  # False also where it never settled
    steps: Array  # NaN where it never settled
    true: Array  # (equations,)

    @property
    def answered(self) -> Array:
        return ~np.isnan(self.steps)

    @property
    def correct(self) -> Array:
        return self.answered & (self.said_true == self.true)

    @property
    def times(self) -> Array:
        """Reaction times in steps; NaN where the judgement was wrong or missing."""
        return np.where(self.correct, self.steps, np.nan)
