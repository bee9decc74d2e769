"""MATHNET (McCloskey & Lindemann), as Dallaway's 1993 thesis describes it.

The fields, links, units, stopping rule and learning rule are the original's. The temperatures, the
rates and learning in batches are ours; docs/lab.md lists the differences.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, repeat
from typing import Self

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.earlier.base import EarlierStack
from mentalbm.model.earlier.states import couplings, products, showing
from mentalbm.model.earlier.stepping import STOPS_AT_LIMITS, SteppingNetwork, distance_from_limits
from mentalbm.model.layout import Field, Layout
from mentalbm.model.settings import Settings
from mentalbm.model.task import FIELD_NAMES, FIRST, RESULT, SECOND, full_table

ANNEALING = np.geomspace(16, 1, 16).tolist()  # one step at each temperature
STAGE_EPOCHS = 10  # of each times table, under the schedule
# The largest sum of the facts that are shown 7, 6, ... 2 times; the rest are shown once.
FREQUENCY_CLASSES = (6, 8, 10, 11, 13, 15)
CONSTANTS = Settings(
    operation="multiplication", hidden_units=40, initial_weights=0.5, hidden_bias=0,
    learning_rate=0.1, momentum=0.8, weight_decay=0, max_epochs=1000, threshold=0.1, max_steps=32,
)  # fmt: skip


def _bars(digits: Array) -> Array:
    """Three units at +1 among twelve at -1: units d to d + 2 for the digit d."""
    return frozen(np.where(np.abs(np.arange(12) - 1 - digits[:, None]) <= 1, 1, -1), np.float32)


@cache
def _layout() -> Layout:
    operands, results = _bars(np.arange(1, 10)), np.arange(1, 100)
    return Layout((
        Field(FIELD_NAMES[FIRST], FIRST, operands),
        Field(FIELD_NAMES[SECOND], SECOND, operands),
        Field("tens", RESULT, _bars(results // 10), "tens"),
        Field("ones", RESULT, _bars(results % 10), "ones"),
    ))  # fmt: skip


def sweep(
    weights: Array,
    state: Array,
    hidden: Array | slice,
    visible: Array,
    generators: Sequence[np.random.Generator],
) -> None:
    """s = tanh(net input): the hidden units, then these visible units one by one in random order.

    The weights have been divided by the temperature. Hidden units are not linked to each other,
    so their order makes no difference.
    """
    state[:, hidden] = np.tanh(weights[:, hidden] @ state)
    networks = np.arange(len(state))
    turns = np.array([generator.permutation(visible) for generator in generators]).T
    for units, incoming in zip(turns, weights[networks, turns, None], strict=True):
        state[networks, units] = np.tanh(incoming @ state)[:, 0]


@dataclass(frozen=True, eq=False)
class Mathnet(SteppingNetwork):
    """Learns by the difference between settling with the answer clamped and with it free."""

    kind = "mathnet"
    traits = replace(STOPS_AT_LIMITS, title="MATHNET")

    scheduled: bool = False

    @classmethod
    def create(cls, seed: int, schedule: bool = True, frequencies: bool = True) -> Self:
        task, layout = full_table("multiplication", lowest=2), _layout()
        if frequencies:
            times_shown = 7 - np.searchsorted(FREQUENCY_CLASSES, task.sums)
            task = replace(task, frequencies=frozen(times_shown, float))
        in_answer = np.isin(np.arange(layout.size), layout.units(RESULT))
        linked = np.outer(in_answer, in_answer) & ~np.eye(layout.size, dtype=bool)
        return replace(cls.build("bar", seed, CONSTANTS, task, layout, linked), scheduled=schedule)

    def times_shown(self, epoch: int) -> Array:
        """How often each fact comes in the epoch after `epoch`.

        The schedule adds the tables from 2 to 9 in turn, and shows the newest facts twice.
        """
        table, joins_with = 2 + epoch // STAGE_EPOCHS, self.task.operands.min(axis=1)
        if self.scheduled and table <= joins_with.max():
            return np.select([joins_with == table, joins_with < table], [2, 1])
        return self.task.frequencies

    def learn(self, stack: EarlierStack) -> int:
        p = stack.parameters
        answer = p.hidden_units + self.layout.units(RESULT)  # its rows in a state
        times_shown = self.times_shown(stack.epoch)
        shares = times_shown[times_shown > 0] / times_shown.sum()
        weights = couplings(p)
        state = showing(p, self.layout, self.task.facts[times_shown > 0])
        # With every visible unit clamped, annealing ends where its last step alone would.
        state[:, self.hidden] = np.tanh(weights[:, self.hidden] @ state / ANNEALING[-1])
        clamped = products(state, p.hidden_units, shares)
        state[:, answer] = 0
        for temperature in ANNEALING:
            sweep(weights / temperature, state, self.hidden, answer, stack.generators)
        stack.climb(clamped - products(state, p.hidden_units, shares))
        up, down = self.crossings(self.hidden), self.crossings(answer)
        return len(shares) * (up + len(ANNEALING) * (up + down))

    def steps(self, state: Array, free: Array, generator: np.random.Generator) -> Iterator[Array]:
        weights, rows = couplings(self.parameters), np.flatnonzero(free)
        hidden, visible = np.split(rows, [free[self.hidden].sum()])
        for temperature in chain(ANNEALING, repeat(ANNEALING[-1])):
            sweep(weights / temperature, state, hidden, visible, [generator])
            yield distance_from_limits(state[0, visible])
