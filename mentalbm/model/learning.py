"""What an epoch of learning is made from: a wake phase, a sleep phase, and their mean products.

Shapes are as in parameters.py. The learning rules differ only in their sleep phase.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array, quiet_overflow
from mentalbm.model.equations import hidden_response, sleep_phase, wake_phase
from mentalbm.model.layout import Layout, visible_link_mask
from mentalbm.model.parameters import Parameters
from mentalbm.model.settings import Settings
from mentalbm.model.settling import Clamping, MeanFieldSettling
from mentalbm.model.task import RESULT

SUPERVISED_STEPS, TUTOR_STEPS = 25, 15  # of recall, in which the network makes its own answer
_OWN_ANSWER = Settings(settle_rate=0.5, start_activity=0)

Generators = Sequence[np.random.Generator]


class Phases(NamedTuple):
    """One epoch's activities, (networks, units, facts). The facts v0 are the same for all."""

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
    return Phases(h0, *sleep_phase(v0, h0, p.W, p.Wc, p.Lb, p.K, sample))


@quiet_overflow
def answering_phases(p: Parameters, v0: Array, layout: Layout, steps: int = TUTOR_STEPS) -> Phases:
    """The sleep phase is the network's own answer, after this many steps of recall."""
    settling = MeanFieldSettling(p, layout, _OWN_ANSWER, Clamping(v0))
    settling.advance(steps)
    v1 = v0[None].repeat(len(p.packed), axis=0)
    v1[:, layout.units(RESULT)] = settling.r
    h0 = wake_phase(v0, p.Wc, p.K)
    return Phases(h0, v1, hidden_response(p.Wc @ v1, p.K, start=h0))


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
