"""What the earlier models share: a network that never changes, and a stack of them in training."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.layout import Layout
from mentalbm.model.meanfield.parameters import Parameters
from mentalbm.model.protocol import Pins, Recall, Traits, Trajectory, resumed
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.task import RESULT, Problem, Task


@dataclass(frozen=True, eq=False)
class EarlierNetwork(ABC):
    """See `protocol.Network`. The settings hold the model's own constants; users cannot set them.

    `work` is the cost of learning so far, in crossings: a unit that updates its activity for one
    pattern costs one crossing for each link into it. Tests of mastery are not counted.
    """

    kind: ClassVar[str]
    traits: ClassVar[Traits]
    # The learning rate falls as 1 / (1 + epoch / this), where a noisy sleep phase needs it to.
    rate_halves_at: ClassVar[float] = math.inf

    code: str
    seed: int
    epoch: int
    work: int
    settings: Settings = field(repr=False)
    task: Task = field(repr=False)
    layout: Layout = field(repr=False)
    exists: Array = field(repr=False)  # which entries of `parameters.packed` can learn
    parameters: Parameters = field(repr=False)  # a stack of one
    velocity: Parameters | None = field(repr=False)
    generator_state: Mapping[str, Any] = field(repr=False)

    @classmethod
    def build(
        cls, code: str, seed: int, settings: Settings, task: Task, layout: Layout, linked: Array
    ) -> Self:
        """An untrained network. `linked` (visible, visible) says which direct links exist."""
        seed = check_seed(seed)
        generator = np.random.default_rng(seed)
        shape = n_visible, n_hidden = layout.size, settings.hidden_units
        parameters = Parameters.pack(
            W=settings.initial_weights * generator.standard_normal(shape),
            L=np.zeros(linked.shape),
            b=np.full(n_visible, settings.visible_bias),
            c=np.full(n_hidden, settings.hidden_bias),
        ).locked()
        exists = Parameters.pack(np.ones(shape), linked, np.ones(n_visible), np.ones(n_hidden))
        return cls(
            code, seed, 0, 0, settings, task, layout, exists.locked().packed[0],
            parameters, None, generator.bit_generator.state,
        )  # fmt: skip

    @abstractmethod
    def learn(self, stack: "EarlierStack") -> Array | int:
        """Train a stack of networks like this one for an epoch. Returns each one's work."""

    @abstractmethod
    def recall(self, open_slot: int = RESULT) -> Recall: ...

    @abstractmethod
    def settle(self, problem: Problem, pins: Pins | None = None) -> Trajectory: ...

    def crossings(self, units: Array | slice = slice(None)) -> int:
        """The work of updating these units once. Hidden units are numbered first."""
        n_hidden = self.parameters.hidden_units
        links_in = np.count_nonzero(self.exists[:, :-1], axis=1)
        links_in[n_hidden:] += n_hidden
        return int(links_in[units].sum())

    @property
    def hidden(self) -> slice:
        return slice(0, self.parameters.hidden_units)

    def links(self) -> tuple[Array, Array]:
        return self.parameters.W[0], self.parameters.L[0]

    def state(self) -> dict[str, Array]:
        moving = {} if self.velocity is None else {"velocity": self.velocity.packed[0]}
        return self.parameters.named() | moving

    def with_settings(self, settings: Settings) -> Self:
        return self

    def without_training_state(self) -> Self:
        return replace(self, velocity=None)

    @classmethod
    def stack(cls, networks: Sequence["EarlierNetwork"]) -> "EarlierStack":
        return EarlierStack(networks)


class EarlierStack:
    """See `protocol.Stack`. The networks' class supplies the learning rule."""

    def __init__(self, networks: Sequence[EarlierNetwork]) -> None:
        self._model = networks[0]
        self._origins = list(networks)
        self._work = np.array([each.work for each in networks], np.int64)
        self.epoch = self._model.epoch
        self.parameters = Parameters.join([each.parameters for each in networks])
        self.velocity = Parameters.join([n.velocity or n.parameters.zeros() for n in networks])
        self.generators = [resumed(each.generator_state) for each in networks]

    def learn(self) -> None:
        self._work += self._model.learn(self)
        self.epoch += 1

    def shuffled_facts(self) -> Array:
        """(facts, networks, visible): each network's own patterns, in a new random order."""
        shown = (each.layout.encode(each.task.facts) for each in self._origins)
        return np.stack([g.permutation(v) for g, v in zip(self.generators, shown, strict=True)], 1)

    def climb(self, gradient: Array) -> None:
        """One change of the weights along a gradient, which is packed as they are and is spent."""
        settings, weights = self._model.settings, self.parameters.packed
        if settings.weight_decay:
            gradient[..., :-1] -= settings.weight_decay * weights[..., :-1]  # biases do not decay
        gradient *= self._model.exists
        gradient *= settings.learning_rate / (1 + self.epoch / self._model.rate_halves_at)
        velocity = self.velocity.packed
        velocity *= settings.momentum
        velocity += gradient
        weights += velocity

    def mastered(self) -> Array:
        return np.array([self.snapshot(i).recall().correct.all() for i in range(len(self._work))])

    def diverged(self) -> Array:
        return self.parameters.diverged()

    def snapshot(self, index: int) -> EarlierNetwork:
        parameters, velocity = (
            p.select([index]).locked() for p in (self.parameters, self.velocity)
        )
        return replace(
            self._origins[index],
            epoch=self.epoch,
            work=int(self._work[index]),
            parameters=parameters,
            velocity=velocity,
            generator_state=self.generators[index].bit_generator.state,
        )

    def keep(self, which: Array) -> None:
        kept = np.flatnonzero(which).tolist()
        self._origins = [self._origins[index] for index in kept]
        self.generators = [self.generators[index] for index in kept]
        self._work = self._work[kept]
        self.parameters, self.velocity = self.parameters.select(kept), self.velocity.select(kept)
