"""The stochastic Boltzmann machine: binary units, updated in turn, under a falling temperature."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

import numpy as np

from mentalbm.arrays import Array, logistic, quiet_overflow
from mentalbm.model.earlier.base import EarlierStack
from mentalbm.model.earlier.contrastive import SumsNetwork
from mentalbm.model.earlier.states import couplings, groups, products
from mentalbm.model.earlier.stepping import SteppingNetwork
from mentalbm.model.parameters import Parameters
from mentalbm.model.protocol import Traits
from mentalbm.model.settings import Settings

SLEEP_CHAINS = 20  # independent runs of the free network in each epoch
SLEEP_ANNEALING = np.geomspace(2, 1, 15).tolist()  # one sweep at each temperature
SLEEP_SAMPLES = 5  # further sweeps at temperature 1, whose states are counted
RECALL_ANNEALING = np.geomspace(1, 0.05, 40).tolist()
QUIET_SWEEPS = 10  # it has settled when no free visible unit has flipped in this many


@quiet_overflow
def sweep(
    weights: Array,
    state: Array,
    order: Sequence[slice | Array],
    temperature: float,
    generators: Sequence[np.random.Generator],
) -> None:
    """Switch each unit on with probability σ(net input / temperature), group after group."""
    chance = np.empty_like(state)
    for generator, its_chance in zip(generators, chance, strict=True):
        generator.random(dtype=np.float32, out=its_chance)
    for rows in order:
        drive = weights[:, rows] @ state
        drive /= temperature
        state[:, rows] = chance[:, rows] < logistic(drive)


class BoltzmannNetwork(SumsNetwork, SteppingNetwork):
    """Learns by the difference between the clamped and the free network's statistics."""

    kind = "boltzmann"
    traits = Traits(
        "Boltzmann machine",
        stopping_title="Recent flips",
        stopping_measure="flips",
        stopping_explanation="Units flip on and off by chance, less as the network cools. Settled: "
        f"no free visible unit has flipped for {QUIET_SWEEPS} steps.",
    )
    constants = Settings(learning_rate=1.5, weight_decay=0, threshold=0.5)
    rate_halves_at = 300

    def learn(self, stack: EarlierStack) -> int:
        p = stack.parameters
        gradient = products(self.wake(p), p.hidden_units)
        stack.climb(gradient - products(self.dream(p, stack.generators), p.hidden_units))
        sweeps = SLEEP_CHAINS * (len(SLEEP_ANNEALING) + SLEEP_SAMPLES)
        return len(self.task.facts) * self.crossings(self.hidden) + sweeps * self.crossings()

    def dream(self, p: Parameters, generators: Sequence[np.random.Generator]) -> Array:
        """States of the free network, annealed from a random start down to temperature 1."""
        weights, order = couplings(p), groups(p.hidden_units, self.layout)
        state = np.ones((len(weights), weights.shape[2], SLEEP_CHAINS), np.float32)
        for temperature in [np.inf, *SLEEP_ANNEALING]:
            sweep(weights, state, order, temperature, generators)
        samples = []
        for _ in range(SLEEP_SAMPLES):
            sweep(weights, state, order, 1, generators)
            samples.append(state.copy())
        return np.concatenate(samples, axis=2)

    def steps(self, state: Array, free: Array, generator: np.random.Generator) -> Iterator[Array]:
        weights, n_hidden = couplings(self.parameters), self.parameters.hidden_units
        order = [g.start + np.flatnonzero(free[g]) for g in groups(n_hidden, self.layout)]
        order = [rows for rows in order if len(rows)]
        # Sweeps that have not yet happened are not quiet ones.
        flips = deque([np.ones(state.shape[-1])] * QUIET_SWEEPS, maxlen=QUIET_SWEEPS)
        for temperature in chain(RECALL_ANNEALING, repeat(RECALL_ANNEALING[-1])):
            before = state[0, n_hidden:].copy()
            sweep(weights, state, order, temperature, [generator])
            flips.append((state[0, n_hidden:] != before).sum(axis=0))
            yield np.sum(flips, axis=0)
