"""Brain-State-in-a-Box, after Anderson as Dallaway's 1993 thesis describes him.

A linear autoassociator with no hidden units. The sizes of the fields and all rates are ours.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.earlier.base import EarlierStack
from mentalbm.model.earlier.stepping import STOPS_AT_LIMITS, SteppingNetwork, distance_from_limits
from mentalbm.model.layout import Field, Layout
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.task import FIELD_NAMES, full_table

LINE_UNITS = (16, 16, 32)  # for each slot
SYMBOL_UNITS = (16, 16, 96)
FEEDBACK = 2
_SYMBOL_STREAM = 3  # of the seed's random numbers
CONSTANTS = Settings(
    operation="multiplication", hidden_units=0, learning_rate=0.08, momentum=0, weight_decay=0,
    max_epochs=30, threshold=0.001, max_steps=60,
)  # fmt: skip


def number_line(top: int, units: int) -> Array:
    """(top, units): a bar of +1 among -1, whose place grows with the logarithm of the number."""
    width = units // 2
    starts = np.round((units - width) * np.log(np.arange(1, top + 1)) / np.log(top))
    along = np.arange(units) - starts[:, None]
    return frozen(np.where((along >= 0) & (along < width), 1, -1), np.float32)


class BsbNetwork(SteppingNetwork):
    """Each number is a bar on a line joined to a random symbol. Every unit feeds every unit."""

    kind = "bsb"
    traits = replace(STOPS_AT_LIMITS, title="Brain-State-in-a-Box", frames_per_step=1)

    @classmethod
    def create(cls, seed: int) -> Self:
        task = full_table("multiplication", lowest=2)
        generator = np.random.default_rng([check_seed(seed), _SYMBOL_STREAM])
        fields = []
        for slot, name in enumerate(FIELD_NAMES):
            top = task.span(slot)[1]
            symbols = frozen(generator.choice([-1, 1], (top, SYMBOL_UNITS[slot])), np.float32)
            parts = {"line": number_line(top, LINE_UNITS[slot]), "symbol": symbols}
            fields += [Field(f"{name} ({part})", slot, rows, part) for part, rows in parts.items()]
        layout = Layout(tuple(fields))
        linked = np.ones((layout.size, layout.size), bool)
        return cls.build("line and symbol", seed, CONSTANTS, task, layout, linked)

    def learn(self, stack: EarlierStack) -> int:
        """The delta rule after each fact x: ΔL = rate · (x - L x) xᵀ / |x|². Biases stay 0."""
        weights = stack.parameters.L
        rate = self.settings.learning_rate / self.layout.size
        for x in stack.shuffled_facts()[..., None]:
            weights += rate * (x - weights @ x) * x.mT
        return len(self.task.facts) * self.crossings()

    def steps(self, state: Array, free: Array, generator: np.random.Generator) -> Iterator[Array]:
        """x = clip(x + feedback · L x), all free units at once."""
        rows = np.flatnonzero(free)
        weights, units = self.parameters.L[0, rows], state[0, :-1]
        while True:
            units[rows] = np.clip(units[rows] + FEEDBACK * (weights @ units), -1, 1)
            yield distance_from_limits(units[rows])
