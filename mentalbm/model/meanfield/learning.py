"""One epoch of contrastive learning: a wake phase, a sleep phase, and their difference.

Shapes are as in parameters.py. A learning rule is one way of making the sleep phase.
"""

from collections.abc import Callable, Sequence

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.layout import Layout
from mentalbm.model.meanfield.parameters import Parameters, logistic_of_minus
from mentalbm.model.meanfield.settling import Settling
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT

HIDDEN_ROUNDS = 3  # of settling among linked hidden units, in each phase
SUPERVISED_STEPS = 25
SUPERVISED_RATE = 0.5

Generators = Sequence[np.random.Generator]


class Phases:
    """The activities of a stack in an epoch, kept in arrays that each epoch fills in anew.

    Fresh arrays of this size would each cost the system a new set of memory pages.
    """

    def __init__(self, layout: Layout, settings: Settings, v0: Array, networks: int) -> None:
        self.layout, self._rule = layout, RULES[settings.rule]
        self.v0 = v0  # (visible + 1, facts): the same facts for every network
        self.v1 = np.tile(v0, (networks, 1, 1))  # so it too ends in a row of ones
        n_facts = v0.shape[1]
        self.h0, self.h1 = np.empty((2, networks, settings.hidden_units, n_facts), np.float32)
        self._drive, self._sideways = np.empty((2, networks, layout.size, n_facts), np.float32)

    @np.errstate(over="ignore")
    def run(self, p: Parameters, generators: Generators) -> None:
        _respond(p, self.v0, self.h0)
        self._rule(self, p, generators)
        _respond(p, self.v1, self.h1, start=self.h0)

    def reconstruct(self, p: Parameters, hidden: Array) -> None:
        """v1 = σ(h Wᵀ + v0 L + b)"""
        drive = np.matmul(p.W, hidden, self._drive)
        drive += np.matmul(p.to_visible, self.v0, self._sideways)
        _logistic(drive, self.v1[:, :-1])


def mean_field_cd(phases: Phases, p: Parameters, generators: Generators) -> None:
    phases.reconstruct(p, phases.h0)


def sampled_cd(phases: Phases, p: Parameters, generators: Generators) -> None:
    sample = np.empty_like(phases.h0)
    for generator, h0, its_sample in zip(generators, phases.h0, sample, strict=True):
        its_sample[:] = h0 > generator.random(h0.T.shape).T
    phases.reconstruct(p, sample)


def supervised(phases: Phases, p: Parameters, generators: Generators) -> None:
    free = phases.layout.units(RESULT)
    settling = Settling(p, phases.v0, free, SUPERVISED_RATE)
    settling.advance(SUPERVISED_STEPS)
    phases.v1[:, free] = settling.r  # the operands stay as in v0


# A rule sets v1, given the wake phase.
RULES: dict[str, Callable[[Phases, Parameters, Generators], None]] = {
    "mean-field-cd": mean_field_cd,
    "sampled-cd": sampled_cd,
    "supervised": supervised,
}


def _logistic(x: Array, out: Array) -> Array:
    return logistic_of_minus(np.negative(x, x), out)


def _respond(p: Parameters, v: Array, h: Array, start: Array | None = None) -> None:
    """h = σ(v W + c), or with links among hidden units, rounds of h = ½ (h + σ(v W + c + h K))."""
    if p.K is None:
        _logistic(np.matmul(p.to_hidden, v, h), h)
        return
    drive = p.to_hidden @ v
    h[:] = _logistic(drive.copy(), h) if start is None else start
    for _ in range(HIDDEN_ROUNDS):
        total = drive + p.K @ h
        h += _logistic(total, total)
        h /= 2


def visible_link_mask(layout: Layout, visible_links: str) -> Array:
    """(visible, visible): which pairs of visible units are linked."""
    if visible_links == "between-fields":
        return layout.field_of_unit[:, None] != layout.field_of_unit
    return ~np.eye(layout.size, dtype=bool) & (visible_links == "all")


class Learner:
    """Applies epochs to a stack, keeping whatever is the same from one epoch to the next."""

    def __init__(self, layout: Layout, settings: Settings, v0: Array, shares: Array) -> None:
        """`shares` (networks, facts) weights the mean over facts."""
        n_hidden, n_networks = settings.hidden_units, len(shares)
        self._settings, self._phases = settings, Phases(layout, settings, v0, n_networks)
        # With the learning rate folded into the weights of the mean, the products below come
        # out as changes to the weights.
        self._shares = (settings.learning_rate * shares).astype(np.float32)[:, None, :]
        self._weighted_v0 = np.ascontiguousarray((v0 * self._shares).mT)
        # Spelt out to full size, since NumPy multiplies equal shapes several times faster.
        self._unit_shares = self._shares.repeat(len(v0), axis=1)
        self._weighted_v1 = np.empty_like(self._unit_shares)
        shape = (n_networks, n_hidden + layout.size, layout.size + 1)
        self._exists = np.ones(shape, np.float32)
        self._exists[:, n_hidden:, :-1] = visible_link_mask(layout, settings.visible_links)
        self._decay = np.full(shape, settings.learning_rate * settings.weight_decay, np.float32)
        self._decay[..., -1] = 0  # biases do not decay
        self._momentum = np.array(settings.momentum, np.float32)
        self._wake, self._sleep, self._loss = np.empty((3, *shape), np.float32)
        self._wake[:, n_hidden:] = v0[:-1] @ self._weighted_v0  # the facts never change

    def learn(self, p: Parameters, velocity: Parameters, generators: Generators) -> None:
        """Change p and its velocity in place by <wake products> - <sleep products> - decay."""
        settings, n_hidden = self._settings, p.hidden_units
        self._phases.run(p, generators)
        h0, v1, h1 = self._phases.h0, self._phases.v1, self._phases.h1
        weighted_v1 = np.multiply(v1, self._unit_shares, self._weighted_v1).mT
        np.matmul(h0, self._weighted_v0, self._wake[:, :n_hidden])
        np.matmul(h1, weighted_v1, self._sleep[:, :n_hidden])
        np.matmul(v1[:, :-1], weighted_v1, self._sleep[:, n_hidden:])
        change = np.subtract(self._wake, self._sleep, self._sleep)
        change *= self._exists
        change -= np.multiply(self._decay, p.packed, self._loss)
        self._move(p.packed, velocity.packed, change)
        if p.K is not None and velocity.K is not None:
            change = h0 @ (h0 * self._shares).mT - h1 @ (h1 * self._shares).mT
            change *= ~np.eye(n_hidden, dtype=bool)
            change -= settings.learning_rate * settings.weight_decay * p.K
            self._move(p.K, velocity.K, change)

    def _move(self, weights: Array, velocity: Array, change: Array) -> None:
        velocity *= self._momentum
        velocity += change
        weights += velocity
