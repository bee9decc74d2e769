"""The mean-field learning rules that led up to the paper's.

All three have the facts, code, links and recall of the `standard` numerosity network, so that only
the way of learning differs.
"""

from typing import ClassVar, Self

import numpy as np

from mentalbm.arrays import Array, logistic, quiet_overflow
from mentalbm.model.codes import CODES
from mentalbm.model.earlier.base import EarlierNetwork, EarlierStack
from mentalbm.model.earlier.states import couplings, groups, products, showing
from mentalbm.model.layout import make_layout, visible_link_mask
from mentalbm.model.parameters import Parameters
from mentalbm.model.protocol import Traits
from mentalbm.model.settings import Settings
from mentalbm.model.task import full_table

EQUILIBRIUM_CHANGE = 0.01  # no unit moves further than this in a sweep
MOST_SWEEPS = 50


class SumsNetwork(EarlierNetwork):
    """The 81 sums in the numerosity code, with links between fields."""

    constants: ClassVar[Settings]

    @classmethod
    def create(cls, seed: int) -> Self:
        layout = make_layout(CODES["numerosity"], "addition")
        linked = visible_link_mask(layout, "between-fields")
        return cls.build("numerosity", seed, cls.constants, full_table("addition"), layout, linked)

    @quiet_overflow
    def wake(self, p: Parameters) -> Array:
        """The state with the facts clamped. Hidden units are not linked, so one update is exact."""
        state = showing(p, self.layout, self.task.facts)
        state[:, self.hidden] = logistic(p.Wc @ state[:, p.hidden_units :])
        return state

    def one_reconstruction_each(self) -> int:
        """The work of an epoch of contrastive divergence: up, down, and up again."""
        return len(self.task.facts) * (self.crossings() + self.crossings(self.hidden))


class EquilibriumNetwork(SumsNetwork):
    """The sleep phase frees every unit and runs from each fact until nothing moves."""

    kind = "mean-field-equilibrium"
    traits = Traits("Mean field")
    constants = Settings(learning_rate=0.1, momentum=0.9, max_epochs=1000)
    rate_halves_at = 200

    def learn(self, stack: EarlierStack) -> Array:
        p = stack.parameters
        state = self.wake(p)
        gradient = products(state, p.hidden_units)
        hidden, *fields = groups(p.hidden_units, self.layout)
        sweeps = equilibrate(couplings(p), state, [*fields, hidden])
        stack.climb(gradient - products(state, p.hidden_units))
        return len(self.task.facts) * self.crossings(self.hidden) + sweeps * self.crossings()


@quiet_overflow
def equilibrate(weights: Array, state: Array, order: list[slice]) -> Array:
    """Solve m = σ(Σ w m + bias) in place. Returns each network's sweeps, summed over patterns."""
    sweeps = np.zeros(len(state), np.int64)
    for index, (its_weights, its_state) in enumerate(zip(weights, state, strict=True)):
        moving = np.arange(state.shape[-1])
        for _ in range(MOST_SWEEPS):
            before = its_state.take(moving, axis=1)
            after = before.copy()
            for rows in order:
                after[rows] = logistic(its_weights[rows] @ after)
            its_state[:, moving] = after
            sweeps[index] += len(moving)
            moving = moving[np.abs(after - before).max(axis=0) >= EQUILIBRIUM_CHANGE]
            if not len(moving):
                break
    return sweeps


class BatchNetwork(SumsNetwork):
    """The paper's rule: the `standard` network itself, with its work counted."""

    kind = "cd-batch"
    traits = Traits("The paper's rule")
    constants = Settings()

    def learn(self, stack: EarlierStack) -> int:
        stack.read()
        return self.one_reconstruction_each()


class OnlineNetwork(SumsNetwork):
    """Contrastive divergence with a change of weights after each fact, in a new random order."""

    kind = "cd-online"
    traits = Traits("That rule, fact by fact")
    constants = Settings(learning_rate=0.3, momentum=0, max_epochs=200)

    @quiet_overflow
    def learn(self, stack: EarlierStack) -> int:
        p, n_hidden = stack.parameters, self.parameters.hidden_units
        # The two phases of one fact, side by side: wake counts for the links and sleep against.
        phases, signs = showing(p, self.layout, self.task.facts[:2]), np.array([1, -1])
        h0, h1 = phases[:, :n_hidden, :1], phases[:, :n_hidden, 1:]
        v0, v1 = phases[:, n_hidden:, :1], phases[:, n_hidden:, 1:]
        for shown in stack.shuffled_facts():
            v0[:, :-1, 0] = shown
            drive = p.packed @ v0
            h0[:] = logistic(drive[:, :n_hidden])
            v1[:, :-1] = logistic(drive[:, n_hidden:] + p.W @ h0)
            h1[:] = logistic(p.Wc @ v1)
            stack.climb(products(phases, n_hidden, signs))
        return self.one_reconstruction_each()
