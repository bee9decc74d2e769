"""What the paper's machine shares with the earlier models: one set of weights, and a stack of them.

See protocol.py for what the methods mean.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Generic, Self, TypeVar, cast

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.layout import Layout
from mentalbm.model.meanfield.parameters import Parameters
from mentalbm.model.meanfield.settling import recall_facts, trajectory
from mentalbm.model.noise import shown_facts
from mentalbm.model.protocol import Network, Pins, Recall, Trajectory, resumed
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.task import RESULT, Problem, Task


@dataclass(frozen=True, eq=False)
class BaseNetwork:
    code: str
    seed: int
    epoch: int
    settings: Settings = field(repr=False)
    task: Task = field(repr=False)
    layout: Layout = field(repr=False)
    parameters: Parameters = field(repr=False)  # a stack of one
    velocity: Parameters | None = field(repr=False)  # the last change of the weights
    generator_state: Mapping[str, Any] = field(repr=False)

    @classmethod
    def untrained(
        cls, code: str, seed: int, settings: Settings, task: Task, layout: Layout, **more: Any
    ) -> Self:
        """With small random weights W, and no others yet. `more` fills a subclass's own fields."""
        seed, n_visible, n_hidden = check_seed(seed), layout.size, settings.hidden_units
        generator = np.random.default_rng(seed)
        p = Parameters.pack(
            W=settings.initial_weights * generator.standard_normal((n_visible, n_hidden)),
            L=np.zeros((n_visible, n_visible)),
            b=np.full(n_visible, settings.visible_bias),
            c=np.full(n_hidden, settings.hidden_bias),
            K=np.zeros((n_hidden, n_hidden)) if settings.hidden_links else None,
        ).locked()
        velocity, state = p.zeros().locked(), generator.bit_generator.state
        return cls(code, seed, 0, settings, task, layout, p, velocity, state, **more)

    def recall(self, open_slot: int = RESULT, trial: int = 1) -> Recall:
        usual = (open_slot, trial) == (RESULT, 1)
        return self._usual_recall if usual else self._recall(open_slot, trial)

    @cached_property
    def _usual_recall(self) -> Recall:
        """Kept, since learning curves and the search for the best weights both ask for it."""
        return self._recall(RESULT, 1)

    def _recall(self, open_slot: int, trial: int) -> Recall:
        shown, right = shown_facts(cast(Network, self), trial), self.task.facts[:, open_slot]
        return recall_facts(self.parameters, self.layout, shown, right, open_slot, self.settings)

    def settle(self, problem: Problem, pins: Pins | None = None, trial: int = 1) -> Trajectory:
        return trajectory(cast(Network, self), self.parameters, problem, pins, trial)

    def links(self) -> tuple[Array, Array]:
        return self.parameters.W[0], self.parameters.L[0]

    def state(self) -> dict[str, Array]:
        return self.parameters.named() | (self.velocity.named("velocity_") if self.velocity else {})

    def with_weights_of(self, other: Self) -> Self:
        return replace(self, parameters=other.parameters)

    def without_training_state(self) -> Self:
        return replace(self, velocity=None)


N = TypeVar("N", bound=BaseNetwork)


class BaseStack(Generic[N]):
    def __init__(self, networks: Sequence[N]) -> None:
        self.origins = list(networks)  # as they were when they were stacked
        self.epoch = networks[0].epoch
        self.parameters = Parameters.join([n.parameters for n in networks])
        self.velocity = Parameters.join([n.velocity or n.parameters.zeros() for n in networks])
        self.generators = [resumed(n.generator_state) for n in networks]

    def diverged(self) -> Array:
        return self.parameters.diverged()

    def snapshot(self, index: int) -> N:
        return replace(
            self.origins[index],
            epoch=self.epoch,
            parameters=self.parameters.select([index]).locked(),
            velocity=self.velocity.select([index]).locked(),
            generator_state=self.generators[index].bit_generator.state,
        )

    def keep(self, which: Array) -> None:
        self.origins = list(compress(self.origins, which))
        self.generators = list(compress(self.generators, which))
        self.parameters, self.velocity = self.parameters.select(which), self.velocity.select(which)
