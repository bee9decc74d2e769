"""The mean-field Boltzmann machine: one network, and a stack of them in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from mentalbm.arrays import Array, quiet_overflow, with_ones
from mentalbm.errors import InputError
from mentalbm.model.codes import Code
from mentalbm.model.damage import Lesion
from mentalbm.model.equations import free_energy, wake_phase
from mentalbm.model.layout import Layout, make_layout
from mentalbm.model.meanfield.learning import Learner, reading_phases
from mentalbm.model.meanfield.mastery import MasteryTest
from mentalbm.model.meanfield.parameters import Parameters
from mentalbm.model.meanfield.settling import columns, recall_facts, trajectory
from mentalbm.model.protocol import Pins, Recall, Stored, Traits, Trajectory, resumed
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.task import (
    FIRST,
    RESULT,
    SECOND,
    Problem,
    Task,
    full_table,
    make_task,
    practice,
)


@dataclass(frozen=True, eq=False)
class MeanFieldNetwork:
    """See `protocol.Inspectable` for what the methods mean."""

    kind: ClassVar[str] = "mean-field"
    traits: ClassVar[Traits] = Traits()

    code: str
    seed: int
    epoch: int
    settings: Settings = field(repr=False)
    task: Task = field(repr=False)
    layout: Layout = field(repr=False)
    parameters: Parameters = field(repr=False)  # a stack of one
    velocity: Parameters | None = field(repr=False)
    generator_state: Mapping[str, Any] = field(repr=False)

    @classmethod
    def create(cls, code: Code, settings: Settings, seed: int) -> Self:
        seed = check_seed(seed)
        layout = make_layout(code, settings.operation)
        n_visible, n_hidden = layout.size, settings.hidden_units
        generator = np.random.default_rng(seed)
        parameters = Parameters.pack(
            W=settings.initial_weights * generator.standard_normal((n_visible, n_hidden)),
            L=np.zeros((n_visible, n_visible)),
            b=np.full(n_visible, settings.visible_bias),
            c=np.full(n_hidden, settings.hidden_bias),
            K=np.zeros((n_hidden, n_hidden)) if settings.hidden_links else None,
        ).locked()
        task = make_task(settings, seed)
        velocity, state = parameters.zeros().locked(), generator.bit_generator.state
        return cls(code.name, seed, 0, settings, task, layout, parameters, velocity, state)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        settings, layout, state = stored.settings, stored.layout, stored.state
        if not np.array_equal(stored.task.facts, full_table(settings.operation).facts):
            raise InputError(f"the facts are not those of {settings.operation}")
        if [field.slot for field in layout.fields] != [FIRST, SECOND, RESULT] or not all(
            len(field.patterns) == stored.task.facts[:, field.slot].max()
            and field.patterns.min() >= 0
            for field in layout.fields
        ):
            raise InputError("the code patterns do not fit a mean-field network")

        v, h = layout.size, settings.hidden_units
        shapes = {"W": (v, h), "L": (v, v), "b": (v,), "c": (h,)}
        shapes |= {"K": (h, h)} if settings.hidden_links else {}
        prefixes = ["", "velocity_"] if "velocity_W" in state else [""]
        expected = {prefix + name: shape for prefix in prefixes for name, shape in shapes.items()}
        if {name: array.shape for name, array in state.items()} != expected:
            raise InputError("the weights do not fit the settings and the code patterns")
        parameters, *velocity = (
            Parameters.pack(**{name: state[prefix + name] for name in shapes}).locked()
            for prefix in prefixes
        )
        return cls(
            code=stored.code,
            seed=stored.seed,
            epoch=stored.epoch,
            settings=settings,
            task=stored.task,
            layout=layout,
            parameters=parameters,
            velocity=velocity[0] if velocity else None,
            generator_state=stored.generator_state,
        )

    def recall(self, open_slot: int = RESULT) -> Recall:
        return recall_facts(self.parameters, self.layout, self.task.facts, open_slot, self.settings)

    def settle(self, problem: Problem, pins: Pins | None = None) -> Trajectory:
        return trajectory(self.parameters, self.layout, self.task, problem, self.settings, pins)

    def next_phases(self) -> tuple[Array, Array, Array, Array]:
        shown, generators = columns(self.layout, self.task.facts), [resumed(self.generator_state)]
        v0, h0, v1, h1 = reading_phases(
            self.parameters, shown, self.layout, self.settings.rule, generators
        )
        return v0[:-1].T, h0[0].T, v1[0, :-1].T, h1[0].T

    def reconstruction_error(self) -> float:
        v0, _, v1, _ = self.next_phases()
        return float(((v0 - v1)[self.task.trained] ** 2).mean())

    @quiet_overflow
    def free_energy(self, visible: Array) -> Array:
        p = self.parameters
        hidden = wake_phase(with_ones(visible.T), p.Wc, p.K)[0].T
        return free_energy(visible, hidden, np.array([], int), **p.named())

    def damaged(self, lesion: Lesion) -> Self:
        weights = lesion.applied_to(self.parameters.named(), self.seed)
        return replace(self, parameters=Parameters.pack(**weights).locked(), velocity=None)

    def links(self) -> tuple[Array, Array]:
        return self.parameters.W[0], self.parameters.L[0]

    def state(self) -> dict[str, Array]:
        velocities = self.velocity.named() if self.velocity else {}
        return self.parameters.named() | {f"velocity_{k}": v for k, v in velocities.items()}

    def with_settings(self, settings: Settings) -> Self:
        return replace(self, settings=self.settings.updated(settings.values("recall")))

    def without_training_state(self) -> Self:
        return replace(self, velocity=None)

    @classmethod
    def stack(cls, networks: Sequence["MeanFieldNetwork"]) -> "MeanFieldStack":
        return MeanFieldStack(networks)


class MeanFieldStack:
    """See `protocol.Stack` for what the methods mean."""

    def __init__(self, networks: Sequence[MeanFieldNetwork]) -> None:
        first = networks[0]
        self._origins = list(networks)
        self._epoch, self._settings, self._layout = first.epoch, first.settings, first.layout
        self._v0 = columns(first.layout, first.task.facts)
        self._parameters = Parameters.join([n.parameters for n in networks])
        self._velocity = Parameters.join([n.velocity or n.parameters.zeros() for n in networks])
        self._generators = [resumed(n.generator_state) for n in networks]
        self._learner: Learner | None = None
        trained = np.array([n.task.trained for n in networks])
        self._mastery = MasteryTest(first.layout, first.task.facts, trained, first.settings)

    def learn(self) -> None:
        schedule = self._settings.small_first_epochs
        if self._learner is None or self._epoch < schedule:
            shares = np.array([practice(n.task, self._epoch, schedule) for n in self._origins])
            self._learner = Learner(self._layout, self._settings, self._v0, shares)
        with np.errstate(over="ignore", invalid="ignore"):  # `diverged` reports these
            self._velocity = self._learner.learn(self._parameters, self._velocity, self._generators)
        self._epoch += 1

    def mastered(self) -> Array:
        return self._mastery.passed(self._parameters)

    def diverged(self) -> Array:
        return self._parameters.diverged()

    def snapshot(self, index: int) -> MeanFieldNetwork:
        return replace(
            self._origins[index],
            epoch=self._epoch,
            parameters=self._parameters.select([index]).locked(),
            velocity=self._velocity.select([index]).locked(),
            generator_state=self._generators[index].bit_generator.state,
        )

    def keep(self, which: Array) -> None:
        kept = np.flatnonzero(which)
        self._origins = [self._origins[index] for index in kept]
        self._generators = [self._generators[index] for index in kept]
        self._parameters = self._parameters.select(kept)
        self._velocity = self._velocity.select(kept)
        self._mastery.keep(kept)
        self._learner = None
