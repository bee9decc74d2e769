"""The mean-field Boltzmann machine: one network, and a stack of them in training."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from mentalbm.arrays import Array, frozen, quiet_overflow, with_ones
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
from mentalbm.model.meanfield.tutoring import Tutor, tutoring_phases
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

    tutored_epochs: int = 0
    # (2, *parameters.packed[0].shape): the tutor's running mean and mean square for each weight
    tutor_averages: Array | None = field(default=None, repr=False)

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
        averages = state.get("tutor_averages")
        if averages is not None:
            expected["tutor_averages"] = (2, h + v, v + 1)
        if {name: array.shape for name, array in state.items()} != expected:
            raise InputError("the weights do not fit the settings and the code patterns")
        if averages is not None and averages[1].min() < 0:
            raise InputError("a mean square is negative")
        p, *velocities = (
            Parameters.pack(**{name: state[prefix + name] for name in shapes}).locked()
            for prefix in prefixes
        )
        who, velocity = (stored.code, stored.seed, stored.epoch), next(iter(velocities), None)
        tutoring = stored.tutored_epochs, averages if stored.tutored_epochs else None
        return cls(
            *who, settings, stored.task, layout, p, velocity, stored.generator_state, *tutoring
        )

    def next_phases(self, tutoring: bool = False) -> tuple[Array, Array, Array, Array]:
        p, shown = self.parameters, columns(self.layout, self.task.facts)
        if tutoring:
            v0, h0, v1, h1 = tutoring_phases(p, shown, self.layout)
        else:
            generators = [resumed(self.generator_state)]
            v0, h0, v1, h1 = reading_phases(p, shown, self.layout, self.settings.rule, generators)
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
        return replace(
            self.without_training_state(), parameters=Parameters.pack(**weights).locked()
        )

    def state(self) -> dict[str, Array]:
        averages = {} if self.tutor_averages is None else {"tutor_averages": self.tutor_averages}
        return super().state() | averages

    def without_training_state(self) -> Self:
        return replace(self, velocity=None, tutor_averages=None)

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
        self._tutor: Tutor | None = None
        self._tutored_epochs = first.tutored_epochs
        none_yet = np.zeros((2, *first.parameters.packed.shape[1:]), np.float32)
        self._averages = np.array(
            [none_yet if n.tutor_averages is None else n.tutor_averages for n in networks]
        )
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

    @np.errstate(over="ignore", invalid="ignore")
    def tutor(self) -> None:
        if self._tutor is None:
            shares = np.array([n.task.frequencies / n.task.frequencies.sum() for n in self.origins])
            self._tutor = Tutor(self._layout, self._settings, self._v0, shares)
        self.epoch += 1
        self._tutored_epochs += 1
        self._tutor.teach(self.parameters, self._averages, self._tutored_epochs)

    def snapshot(self, index: int) -> MeanFieldNetwork:
        network = super().snapshot(index)
        if not self._tutored_epochs:
            return network
        averages = frozen(self._averages[index])
        return replace(network, tutored_epochs=self._tutored_epochs, tutor_averages=averages)

    def mastered(self) -> Array:
        return self._mastery.passed(self.parameters)

    def keep(self, which: Array) -> None:
        super().keep(which)
        self._mastery.keep(which)
        self._averages = self._averages[which]
        self._learner = self._tutor = None
