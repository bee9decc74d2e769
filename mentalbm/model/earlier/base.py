"""What the earlier models share: a network that never changes, and a stack of them in training."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.layout import Layout
from mentalbm.model.parameters import Parameters
from mentalbm.model.protocol import Network
from mentalbm.model.settings import Settings
from mentalbm.model.stack import Stack
from mentalbm.model.task import Task


@dataclass(frozen=True, eq=False)
class EarlierNetwork(Network):
    """The settings hold the model's own constants; users cannot set them.

    `work` is the cost of learning so far, in crossings: a unit that updates its activity for one
    pattern costs one crossing for each link into it. Tests of mastery are not counted.
    """

    # The learning rate falls as 1 / (1 + epoch / this), where a noisy sleep phase needs it to.
    rate_halves_at: ClassVar[float] = math.inf

    work: int
    exists: Array = field(repr=False)  # which entries of `parameters.packed` can learn

    @classmethod
    def build(
        cls, code: str, seed: int, settings: Settings, task: Task, layout: Layout, linked: Array
    ) -> Self:
        """An untrained network. `linked` (visible, visible) says which direct links exist."""
        shape = n_visible, n_hidden = layout.size, settings.hidden_units
        ones = Parameters.pack(np.ones(shape), linked, np.ones(n_visible), np.ones(n_hidden))
        return cls.untrained(code, seed, settings, task, layout, work=0, exists=ones.packed[0])

    @abstractmethod
    def learn(self, stack: "EarlierStack") -> Array | int:
        """Train a stack of networks like this one for an epoch. Returns each one's work."""

    def crossings(self, units: Array | slice = slice(None)) -> int:
        """The work of updating these units once. Hidden units are numbered first."""
        n_hidden = self.parameters.hidden_units
        links_in = np.count_nonzero(self.exists[:, :-1], axis=1)
        links_in[n_hidden:] += n_hidden
        return int(links_in[units].sum())

    @property
    def hidden(self) -> slice:
        return slice(0, self.parameters.hidden_units)

    def with_settings(self, settings: Settings) -> Self:
        return self


class EarlierStack(Stack[EarlierNetwork]):
    """The networks' class supplies the learning rule."""

    def __init__(self, networks: Sequence[EarlierNetwork]) -> None:
        super().__init__(networks)
        self._model = networks[0]
        self._work = np.array([network.work for network in networks], np.int64)

    def learn(self) -> None:
        self._work += self._model.learn(self)
        self.epoch += 1

    def shuffled_facts(self) -> Array:
        """(facts, networks, visible): each network's own patterns, in a new random order."""
        shown = (network.layout.encode(network.task.facts) for network in self.origins)
        return np.stack([g.permutation(v) for g, v in zip(self.generators, shown, strict=True)], 1)

    def climb(self, gradient: Array) -> None:
        """One change of the weights along a gradient, which is packed as they are and is spent."""
        settings, weights = self.settings, self.parameters.packed
        if settings.weight_decay:
            gradient[..., :-1] -= settings.weight_decay * weights[..., :-1]  # biases do not decay
        gradient *= self._model.exists
        gradient *= settings.learning_rate / (1 + self.epoch / self._model.rate_halves_at)
        velocity = self.velocity.packed
        velocity *= settings.momentum
        velocity += gradient
        weights += velocity

    def snapshot(self, index: int) -> EarlierNetwork:
        return replace(super().snapshot(index), work=int(self._work[index]))
