"""What the numbers' names mean: one-way links from names to amounts, and back.

One lexicon serves every place of a fact, since 7 means the same wherever it stands. A place
whose numbers end at 9 uses the first nine units of each kind. Activities are (units, facts).
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.codes import patterns
from mentalbm.model.parameters import logistic
from mentalbm.model.settings import Settings

# Both were fitted to people; see docs/humanlike.md.
LEARNING_BOOST = 10.0  # the lexicon's learning rate, as a multiple of the setting
RESTING_BIAS = -3.0  # never learnt, so that a unit with no input stays nearly silent


@dataclass(frozen=True, eq=False)
class Lexicon:
    meaning: Array  # (amount units, names)
    naming: Array  # (names, amount units)

    @classmethod
    def blank(cls, top: int) -> Self:
        return cls(*frozen(np.zeros((2, top, top)), np.float32))

    @property
    def top(self) -> int:
        return len(self.meaning)

    def named(self, prefix: str = "") -> dict[str, Array]:
        return {prefix + each.name: getattr(self, each.name) for each in fields(self)}

    def amounts(self, names: Array) -> Array:
        """The amount units' response to these names."""
        return _respond(self.meaning, names)

    def names(self, amounts: Array) -> Array:
        """The name units' response to these amounts."""
        return _respond(self.naming, amounts)

    def overlap(self) -> Array:
        """(names, names): how many amount units two names both switch on."""
        evoked = self.amounts(np.eye(self.top, dtype=np.float32))
        return evoked.T @ evoked


def _respond(weights: Array, activity: Array) -> Array:
    top = len(activity)
    return logistic(weights[:top, :top] @ activity + RESTING_BIAS)


def learn(lexicon: Lexicon, velocity: Lexicon, settings: Settings) -> tuple[Lexicon, Lexicon]:
    """Both after one epoch of the delta rule, in which every number is met once."""
    names, amounts = np.eye(lexicon.top, dtype=np.float32), patterns("numerosity", lexicon.top).T
    moved, moves = [], []
    for weights, last_move, given, wanted in (
        (lexicon.meaning, velocity.meaning, names, amounts),
        (lexicon.naming, velocity.naming, amounts, names),
    ):
        gradient = (wanted - _respond(weights, given)) @ given.T / lexicon.top
        move = settings.momentum * last_move + LEARNING_BOOST * settings.learning_rate * gradient
        moves.append(frozen(move))
        moved.append(frozen(weights + move))
    return Lexicon(*moved), Lexicon(*moves)
