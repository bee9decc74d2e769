"""One epoch of reading the table: a wake phase, a sleep phase, and a change of the weights.

Shapes are as in parameters.py. The learning rules differ only in their sleep phase.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array, quiet_overflow
from mentalbm.model.equations import hidden_response, sleep_phase, wake_phase, weight_change
from mentalbm.model.layout import Layout, visible_link_mask
from mentalbm.model.meanfield.settling import StackSettling
from mentalbm.model.parameters import Parameters
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT

SUPERVISED_STEPS = 25
OWN_ANSWER_RATE = 0.5

Generators = Sequence[np.random.Generator]


class Phases(NamedTuple):
    """One epoch's activities, (networks, units, facts). v0 is the same for every network."""

    v0: Array
    h0: Array
    v1: Array
    h1: Array


@quiet_overflow
def reading_phases(
    p: Parameters, v0: Array, layout: Layout, rule: str, generators: Generators
) -> Phases:
    if rule == "supervised":
        return answering_phases(p, v0, layout, SUPERVISED_STEPS)
    h0, sample = wake_phase(v0, p.Wc, p.K), None
    if rule == "sampled-cd":
        chances = np.array([generator.random(h0.shape[:0:-1]).T for generator in generators])
        sample = np.ascontiguousarray(h0 > chances, np.float32)
    return Phases(v0, h0, *sleep_phase(v0, h0, p.W, p.Wc, p.Lb, p.K, sample))


@quiet_overflow
def answering_phases(p: Parameters, v0: Array, layout: Layout, steps: int) -> Phases:
    """The sleep phase is the network's own answer, after this many steps of recall."""
    result = layout.units(RESULT)
    settling = StackSettling(p, v0, result, OWN_ANSWER_RATE)
    settling.advance(steps)
    v1 = v0[None].repeat(len(p.packed), axis=0)
    v1[:, result] = settling.r
    h0 = wake_phase(v0, p.Wc, p.K)
    return Phases(v0, h0, v1, hidden_response(p.Wc @ v1, p.K, start=h0))


class MeanProducts:
    """⟨x₀y₀⟩ and ⟨x₁y₁⟩ for every link, packed as the weights are; 0 where there is no link."""

    def __init__(self, layout: Layout, settings: Settings, v0: Array, shares: Array) -> None:
        """`shares` (networks, facts) is each fact's weight in the means."""
        self._hidden = settings.hidden_units
        self._shares = shares.astype(np.float32)[:, None, :]
        # Spelt out to full size, since NumPy multiplies equal shapes several times faster.
        self._unit_shares = self._shares.repeat(len(v0), axis=1)
        self._weighted_v0 = np.ascontiguousarray((v0 * self._shares).mT)
        shape = (len(shares), self._hidden + layout.size, layout.size + 1)
        self._linked = np.ones(shape, np.float32)
        self._linked[:, self._hidden :, :-1] = visible_link_mask(layout, settings.visible_links)
        self._distinct_units = 1 - np.eye(self._hidden, dtype=np.float32)
        self._wake, self._sleep = np.zeros((2, *shape), np.float32)
        self._wake[:, self._hidden :] = v0[:-1] @ self._weighted_v0  # the facts never change
        self._wake *= self._linked

    def with_visible(self, phases: Phases) -> tuple[Array, Array]:
        """For W, L, b and c. The next call overwrites both."""
        weighted_v1 = (phases.v1 * self._unit_shares).mT
        np.matmul(phases.h0, self._weighted_v0, out=self._wake[:, : self._hidden])
        np.matmul(phases.h1, weighted_v1, out=self._sleep[:, : self._hidden])
        np.matmul(phases.v1[:, :-1], weighted_v1, out=self._sleep[:, self._hidden :])
        self._sleep *= self._linked
        return self._wake, self._sleep

    def among_hidden(self, h: Array) -> Array:
        """For K, in one phase."""
        return h @ (h * self._shares).mT * self._distinct_units


class Learner:
    """Applies epochs to a stack, keeping whatever is the same from one epoch to the next."""

    def __init__(self, layout: Layout, settings: Settings, v0: Array, shares: Array) -> None:
        """`shares` (networks, facts) is each fact's share of the practice."""
        self._layout, self._settings, self._v0 = layout, settings, v0
        self._products = MeanProducts(layout, settings, v0, settings.learning_rate * shares)
        self._link_decay = settings.learning_rate * settings.weight_decay
        shape = (len(shares), settings.hidden_units + layout.size, layout.size + 1)
        self._decay = np.full(shape, self._link_decay, np.float32)
        self._decay[..., -1] = 0  # biases do not decay

    def learn(self, p: Parameters, velocity: Parameters, generators: Generators) -> Parameters:
        """Change the weights p in place. Returns the change, which is the next `velocity`."""
        momentum = self._settings.momentum
        phases = reading_phases(p, self._v0, self._layout, self._settings.rule, generators)
        wake, sleep = self._products.with_visible(phases)
        change = weight_change(p.packed, velocity.packed, wake, sleep, self._decay, momentum)
        change_of_K = None
        if p.K is not None and velocity.K is not None:
            wake, sleep = map(self._products.among_hidden, (phases.h0, phases.h1))
            change_of_K = weight_change(p.K, velocity.K, wake, sleep, self._link_decay, momentum)
            p.K[:] += change_of_K
        p.packed[:] += change
        return Parameters(change, change_of_K)
