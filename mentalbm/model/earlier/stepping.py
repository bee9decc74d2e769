"""Recall for the models that have their own way of settling and their own stopping rule."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.earlier.base import EarlierNetwork
from mentalbm.model.equations import energy
from mentalbm.model.protocol import Traits
from mentalbm.model.settling import Clamping, Round, StackSettling

_RECALL_STREAM = 2  # of the seed's random numbers; recall never draws from training's
STOPS_AT_LIMITS = Traits(
    activity_range=(-1, 1),
    stopping_title="Least decided unit",
    stopping_measure="gap to ±1",
    stopping_explanation="Units run from −1 (empty) to +1 (full), and free ones start at 0. "
    "Settled: every free visible unit has come within the threshold of a limit.",
)


class SteppingNetwork(EarlierNetwork):
    """Free units start at 0. It has settled when its unrest falls below `settings.threshold`."""

    settles_as_table = True

    @abstractmethod
    def steps(self, state: Array, free: Array, generator: np.random.Generator) -> Iterator[Array]:
        """Change the free units of the state in place, the hidden ones first, without end.

        `free` has a truth value for each unit. After each step, yields each pattern's unrest.
        """

    def _settling(self, asked: Clamping) -> StackSettling:
        return _Stepping(self, asked)


class _Stepping(StackSettling):
    def __init__(self, network: SteppingNetwork, asked: Clamping) -> None:
        super().__init__(network.parameters, network.layout, network.settings, asked)
        hidden = [unit not in asked.hidden_pins for unit in range(self._p.hidden_units)]
        self._shown[self._moving] = 0
        self._state = np.concatenate([self.h, self._shown[None]], axis=1)
        generator = np.random.default_rng([network.seed, _RECALL_STREAM])
        self._steps = network.steps(self._state, np.array([*hidden, *~self.clamped]), generator)

    def rounds(self) -> Iterator[Round]:
        """Of one step each."""
        n_hidden, state = self._p.hidden_units, self._state
        for unrest in islice(self._steps, self._settings.max_steps):
            h, r = state[:, :n_hidden].copy(), state.take(n_hidden + self._moving, axis=1)
            change = unrest[None, None]
            yield Round(h[None], r[None], change, change < self._settings.threshold)

    def energy(self, visible: Array, hidden: Array) -> Array:
        return energy(visible, hidden, **self._p.named())


def distance_from_limits(activity: Array) -> Array:
    """For each pattern of (units, patterns): how far its least decided unit is from ±1."""
    return 1 - np.abs(activity).min(axis=0, initial=1)
