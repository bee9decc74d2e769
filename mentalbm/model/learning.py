"""One epoch of contrastive learning: a wake phase, a sleep phase, and their difference.

Shapes are as in parameters.py. A learning rule is one way of making the sleep phase.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.layout import Layout
from mentalbm.model.parameters import Parameters, logistic
from mentalbm.model.settings import Settings
from mentalbm.model.settling import relax
from mentalbm.model.task import RESULT

HIDDEN_ROUNDS = 3  # of settling among linked hidden units, in each phase
SUPERVISED_STEPS = 25
SUPERVISED_RATE = 0.5


@dataclass(frozen=True, eq=False)
class Wake:
    """The wake phase, with all that a rule may use to make the sleep phase."""

    parameters: Parameters
    layout: Layout
    generators: Sequence[np.random.Generator]
    v0: Array  # (visible + 1, facts): the same facts for every network
    h0: Array
    from_visible: Array  # v0 L + b


def _reconstruct(wake: Wake, hidden: Array) -> Array:
    """v1 = σ(h Wᵀ + v0 L + b)"""
    drive = wake.parameters.W @ hidden
    drive += wake.from_visible
    return logistic(drive)


def mean_field_cd(wake: Wake) -> Array:
    return _reconstruct(wake, wake.h0)


def sampled_cd(wake: Wake) -> Array:
    by_fact = wake.h0.shape[:0:-1]
    chance = np.stack([generator.random(by_fact).T for generator in wake.generators])
    return _reconstruct(wake, (chance < wake.h0).astype(np.float32, order="C"))


def supervised(wake: Wake) -> Array:
    p, free = wake.parameters, wake.layout.units(RESULT)
    state = next(islice(relax(p, wake.v0, free, SUPERVISED_RATE), SUPERVISED_STEPS, None))
    v1 = np.tile(wake.v0[:-1], (len(state), 1, 1))
    v1[:, free] = state[:, p.hidden_units :]
    return v1


RULES: dict[str, Callable[[Wake], Array]] = {
    "mean-field-cd": mean_field_cd,
    "sampled-cd": sampled_cd,
    "supervised": supervised,
}


def hidden_response(p: Parameters, drive: Array, start: Array | None = None) -> Array:
    """h = σ(drive), or with links among hidden units, rounds of h = ½ (h + σ(drive + h K))."""
    if p.K is None:
        return logistic(drive)
    h = logistic(drive.copy()) if start is None else start
    for _ in range(HIDDEN_ROUNDS):
        h = (h + logistic(drive + p.K @ h)) / 2
    return h


def phases(
    p: Parameters, layout: Layout, v0: Array, rule: str, generators: Sequence[np.random.Generator]
) -> tuple[Array, Array, Array]:
    """h0, v1 and h1 for the facts v0. Like v0, v1 ends in a row of ones."""
    n_hidden = p.hidden_units
    h0 = hidden_response(p, p.to_hidden @ v0)
    v1 = np.empty((len(h0), *v0.shape), np.float32)
    v1[:, :-1] = RULES[rule](Wake(p, layout, generators, v0, h0, p.packed[:, n_hidden:] @ v0))
    v1[:, -1] = 1
    return h0, v1, hidden_response(p, p.to_hidden @ v1, h0)


def visible_link_mask(layout: Layout, visible_links: str) -> Array:
    """(visible, visible): which pairs of visible units are linked."""
    if visible_links == "between-fields":
        return layout.field_of_unit[:, None] != layout.field_of_unit
    return ~np.eye(layout.size, dtype=bool) & (visible_links == "all")


class Learner:
    """Applies epochs to a stack, keeping whatever is the same from one epoch to the next."""

    def __init__(self, layout: Layout, settings: Settings, v0: Array, shares: Array) -> None:
        """`shares` (networks, facts) weights the mean over facts."""
        self._layout, self._settings, self._v0 = layout, settings, v0
        n_hidden = settings.hidden_units
        # With the learning rate folded into the weights of the mean, the products below come
        # out as changes to the weights.
        self._shares = (settings.learning_rate * shares).astype(np.float32)[:, None, :]
        self._weighted_v0 = np.ascontiguousarray((v0 * self._shares).mT)
        self._visible_wake = v0[:-1] @ self._weighted_v0
        self._exists = np.ones((n_hidden + layout.size, layout.size + 1), np.float32)
        self._exists[n_hidden:, :-1] = visible_link_mask(layout, settings.visible_links)
        self._decay = np.full_like(self._exists, settings.learning_rate * settings.weight_decay)
        self._decay[:, -1] = 0  # biases do not decay

    def learn(
        self, p: Parameters, velocity: Parameters, generators: Sequence[np.random.Generator]
    ) -> None:
        """Change p and its velocity in place by <wake products> - <sleep products> - decay."""
        settings, n_hidden = self._settings, p.hidden_units
        h0, v1, h1 = phases(p, self._layout, self._v0, settings.rule, generators)
        weighted_v1 = (v1 * self._shares).mT
        change = np.empty_like(p.packed)
        np.subtract(h0 @ self._weighted_v0, h1 @ weighted_v1, out=change[:, :n_hidden])
        np.subtract(self._visible_wake, v1[:, :-1] @ weighted_v1, out=change[:, n_hidden:])
        change *= self._exists
        change -= self._decay * p.packed
        self._move(p.packed, velocity.packed, change)
        if p.K is not None and velocity.K is not None:
            change = h0 @ (h0 * self._shares).mT - h1 @ (h1 * self._shares).mT
            change *= ~np.eye(n_hidden, dtype=bool)
            change -= settings.learning_rate * settings.weight_decay * p.K
            self._move(p.K, velocity.K, change)

    def _move(self, weights: Array, velocity: Array, change: Array) -> None:
        velocity *= self._settings.momentum
        velocity += change
        weights += velocity
