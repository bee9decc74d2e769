"""The mean-field Boltzmann machine: one network, and a stack of them in training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from mentalbm.arrays import Array, quiet_overflow, with_ones
from mentalbm.errors import InputError
from mentalbm.model.codes import Code
from mentalbm.model.damage import Lesion
from mentalbm.model.equations import free_energy, wake_phase
from mentalbm.model.layout import make_layout
from mentalbm.model.meanfield.base import BaseNetwork, BaseStack
from mentalbm.model.meanfield.learning import Learner, reading_phases
from mentalbm.model.meanfield.mastery import MasteryTest
from mentalbm.model.meanfield.parameters import Parameters
from mentalbm.model.meanfield.settling import columns
from mentalbm.model.protocol import Stored, Traits, resumed
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.task import (
    FIRST,
    RESULT,
    SECOND,
    full_table,
    make_task,
    practice,
)


@dataclass(frozen=True, eq=False)
class MeanFieldNetwork(BaseNetwork):
    """See `protocol.Inspectable` for what the methods mean."""

    kind: ClassVar[str] = "mean-field"
    traits: ClassVar[Traits] = Traits()

    @classmethod
    def create(cls, code: Code, settings: Settings, seed: int) -> Self:
        task, layout = make_task(settings, check_seed(seed)), make_layout(code, settings.operation)
        return cls.untrained(code.name, seed, settings, task, layout)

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
        p, *velocities = (
            Parameters.pack(**{name: state[prefix + name] for name in shapes}).locked()
            for prefix in prefixes
        )
        who, velocity = (stored.code, stored.seed, stored.epoch), next(iter(velocities), None)
        return cls(*who, settings, stored.task, layout, p, velocity, stored.generator_state)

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

    def with_settings(self, settings: Settings) -> Self:
        return replace(self, settings=self.settings.updated(settings.values("recall")))

    @classmethod
    def stack(cls, networks: Sequence["MeanFieldNetwork"]) -> "MeanFieldStack":
        return MeanFieldStack(networks)


class MeanFieldStack(BaseStack[MeanFieldNetwork]):
    """See `protocol.Stack` for what the methods mean."""

    def __init__(self, networks: Sequence[MeanFieldNetwork]) -> None:
        super().__init__(networks)
        first = networks[0]
        self._settings, self._layout = first.settings, first.layout
        self._v0 = columns(first.layout, first.task.facts)
        self._learner: Learner | None = None
        trained = np.array([n.task.trained for n in networks])
        self._mastery = MasteryTest(first.layout, first.task.facts, trained, first.settings)

    @np.errstate(over="ignore", invalid="ignore")  # `diverged` reports these
    def learn(self) -> None:
        schedule = self._settings.small_first_epochs
        if self._learner is None or self.epoch < schedule:
            shares = np.array([practice(n.task, self.epoch, schedule) for n in self.origins])
            self._learner = Learner(self._layout, self._settings, self._v0, shares)
        self.velocity = self._learner.learn(self.parameters, self.velocity, self.generators)
        self.epoch += 1

    def mastered(self) -> Array:
        return self._mastery.passed(self.parameters)

    def keep(self, which: Array) -> None:
        super().keep(which)
        self._mastery.keep(which)
        self._learner = None
