"""What the numbers' names mean: one-way links from names to amounts, and back.

One lexicon serves every place of a fact, since 7 means the same wherever it stands. A place
whose numbers end at 9 uses the first nine units of each kind. Activities are (units, facts).
"""

from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array, frozen, logistic, quiet_overflow


@dataclass(frozen=True, eq=False)
class Lexicon:
    meaning: Array  # (amount units, names)
    naming: Array  # (names, amount units)
    resting_bias: float  # never learnt
    last_change: Array | float = 0  # of both matrices, for momentum

    @quiet_overflow
    def response(self, weights: Array, activity: Array) -> Array:
        """Of the amounts to names, through `meaning`, or of the names, through `naming`."""
        top = len(activity)
        return logistic(weights[:top, :top] @ activity + self.resting_bias)

    def taught(self, amounts: Array, rate: float, momentum: float) -> "Lexicon":
        """After one epoch of the delta rule, in which each column of `amounts` is met once."""
        names = np.eye(len(amounts), dtype=np.float32)
        to_amounts = (amounts - self.response(self.meaning, names)) @ names.T
        to_names = (names - self.response(self.naming, amounts)) @ amounts.T
        gradient = np.array([to_amounts, to_names]) / len(names)
        change = frozen(momentum * self.last_change + rate * gradient)
        meaning, naming = frozen(np.add([self.meaning, self.naming], change))
        return Lexicon(meaning, naming, self.resting_bias, change)

    def likeness(self, by_ratio: bool) -> Array:
        """(names, names): how many amount units two names both switch on, or else the cosine."""
        evoked = self.response(self.meaning, np.eye(len(self.meaning), dtype=np.float32))
        overlap = evoked.T @ evoked
        lengths = np.sqrt(np.diag(overlap))
        return overlap / np.outer(lengths, lengths) if by_ratio else overlap
