"""The mean-field Boltzmann machine: one network, and a stack of them in training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mentalbm.arrays import Array, frozen, quiet_overflow, with_ones
from mentalbm.model.codes import Code
from mentalbm.model.equations import free_energy, wake_phase
from mentalbm.model.layout import Layout, make_layout
from mentalbm.model.meanfield.learning import Learner, reading_phases
from mentalbm.model.meanfield.mastery import MasteryTest
from mentalbm.model.meanfield.settling import (
    SettlingNetwork,
    StackSettling,
    columns,
    judge_equations,
)
from mentalbm.model.meanfield.tutoring import Tutor, tutoring_phases
from mentalbm.model.noise import shown_facts
from mentalbm.model.protocol import Inspectable, N, Stack, resumed
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.task import RESULT, make_task, practice
from mentalbm.model.verification import Judgements


@dataclass(frozen=True, eq=False)
class MeanFieldNetwork(SettlingNetwork, Inspectable):
    kind = "mean-field"
    can_judge = True

    @classmethod
    def create(cls, code: Code, settings: Settings, seed: int) -> Self:
        task, layout = make_task(settings, check_seed(seed)), make_layout(code, settings.operation)
        return cls.untrained(code.name, seed, settings, task, layout)

    def judge(self, equations: Array, trials: int = 1) -> Judgements:
        return judge_equations(self, equations, trials)

    def next_phases(self, tutoring: bool = False) -> tuple[Array, Array, Array, Array]:
        p, shown = self.parameters, columns(self.layout, self.task.facts)
        if tutoring:
            v0, h0, v1, h1 = tutoring_phases(p, shown, self.layout)
        else:
            generators = [resumed(self.generator_state)]
            v0, h0, v1, h1 = reading_phases(p, shown, self.layout, self.settings.rule, generators)
        return v0[:-1].T, h0[0].T, v1[0, :-1].T, h1[0].T

    def final_activity(self, fact: int) -> tuple[Array, Array]:
        settings, free = self.settings, self.layout.units(RESULT)
        visible = shown_facts(self, 1)[fact].copy()
        rate, start = settings.settle_rate, settings.start_activity
        settling = StackSettling(self.parameters, with_ones(visible[:, None]), free, rate, start)
        settling.advance(self.recall().steps[fact] or settings.max_steps)
        visible[free] = settling.r[0, :, 0]
        return visible, settling.h[0, :, 0]

    @quiet_overflow
    def free_energy(self, visible: Array) -> Array:
        p = self.parameters
        hidden = wake_phase(with_ones(visible.T), p.Wc, p.K)[0].T
        return free_energy(visible, hidden, np.array([], int), **p.named())

    def stack(self, networks: Sequence[Self]) -> Stack[Self]:
        return MeanFieldStack(networks, self.layout)


class MeanFieldStack(Stack[N]):
    def __init__(self, networks: Sequence[N], layout: Layout) -> None:
        """`layout` is that of the units which learn the facts."""
        super().__init__(networks)
        first = networks[0]
        self._settings, self._layout = first.settings, layout
        self._v0 = columns(layout, first.task.facts)
        self._learner: Learner | None = None
        self._tutor: Tutor | None = None
        self._tutored_epochs = first.tutored_epochs
        none_yet = np.zeros((2, *first.parameters.packed.shape[1:]), np.float32)
        self._averages = np.array(
            [none_yet if n.tutor_averages is None else n.tutor_averages for n in networks]
        )
        trained = np.array([n.task.trained for n in networks])
        self._mastery = MasteryTest(layout, first.task.facts, trained, first.settings)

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

    def snapshot(self, index: int) -> N:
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
