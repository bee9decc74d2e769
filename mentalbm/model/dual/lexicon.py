"""What the numbers' names mean: one-way links from names to amounts, and back.

One lexicon serves every place of a fact, since 7 means the same wherever it stands. A place
whose numbers end at 9 uses the first nine units of each kind. Activities are (units, facts).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mentalbm.arrays import Array, frozen, logistic, quiet_overflow
from mentalbm.model.codes import get_code


@dataclass(frozen=True, eq=False)
class Lexicon:
    meaning: Array  # (amount units, names)
    naming: Array  # (names, amount units)
    resting_bias: float  # never learnt

    @classmethod
    def blank(cls, top: int, resting_bias: float = 0) -> Self:
        nothing = frozen(np.zeros((top, top)), np.float32)
        return cls(nothing, nothing, resting_bias)

    @property
    def top(self) -> int:
        return len(self.meaning)

    def named(self, prefix: str = "") -> dict[str, Array]:
        return {f"{prefix}meaning": self.meaning, f"{prefix}naming": self.naming}

    def amounts(self, names: Array) -> Array:
        """The amount units' response to these names."""
        return self.respond(self.meaning, names)

    def names(self, amounts: Array) -> Array:
        """The name units' response to these amounts."""
        return self.respond(self.naming, amounts)

    def overlap(self) -> Array:
        """(names, names): how many amount units two names both switch on."""
        evoked = self.amounts(np.eye(self.top, dtype=np.float32))
        return evoked.T @ evoked

    @quiet_overflow
    def respond(self, weights: Array, activity: Array) -> Array:
        top = len(activity)
        return logistic(weights[:top, :top] @ activity + self.resting_bias)


def learn(
    lexicon: Lexicon, velocity: Lexicon, rate: float, momentum: float
) -> tuple[Lexicon, Lexicon]:
    """Both after one epoch of the delta rule, in which every number is met once."""
    names, amounts = (
        np.eye(lexicon.top, dtype=np.float32),
        get_code("numerosity").patterns(lexicon.top).T,
    )
    moved, moves = [], []
    for weights, last_move, given, wanted in (
        (lexicon.meaning, velocity.meaning, names, amounts),
        (lexicon.naming, velocity.naming, amounts, names),
    ):
        gradient = (wanted - lexicon.respond(weights, given)) @ given.T / lexicon.top
        move = momentum * last_move + rate * gradient
        moves.append(frozen(move))
        moved.append(frozen(weights + move))
    return Lexicon(moved[0], moved[1], lexicon.resting_bias), Lexicon(moves[0], moves[1], 0)
