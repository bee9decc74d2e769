"""Networks in training, side by side. None affects another, and they share each matrix product."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Generic

import numpy as np

from mentalbm.arrays import frozen, quiet_divergence
from mentalbm.model.equations import tutored_change, weight_change
from mentalbm.model.learning import MeanProducts, answering_phases, reading_phases
from mentalbm.model.parameters import Parameters
from mentalbm.model.protocol import N
from mentalbm.model.task import practice

TUTOR_RATE = 0.08
TUTOR_DECAY = 0.985  # what is left of W and L after each epoch


class Stack(Generic[N]):
    """Networks with one code, one set of settings and one epoch, which read the table."""

    def __init__(self, networks: Sequence[N]) -> None:
        first = networks[0]
        self.origins = list(networks)  # as they were when they were stacked
        self.epoch, self.settings, self.layout = first.epoch, first.settings, first.machine_layout
        self.parameters = Parameters.join([n.parameters for n in networks])
        self.velocity = Parameters.join([n.velocity or n.parameters.zeros() for n in networks])
        self.generators = [network.generator() for network in networks]
        self._v0 = self.layout.columns(first.task.facts)
        self._products: MeanProducts | None = None
        self._link_decay = self.settings.learning_rate * self.settings.weight_decay
        self._decay = np.full_like(self.parameters.packed, self._link_decay)
        self._decay[..., -1] = 0  # biases do not decay

    def learn(self) -> None:
        """One epoch."""
        self.read()
        self.epoch += 1

    @quiet_divergence
    def read(self) -> None:
        """Change the weights by the paper's rule."""
        s, p, last = self.settings, self.parameters, self.velocity
        if self._products is None or self.epoch < s.small_first_epochs:
            shares = [practice(n.task, self.epoch, s.small_first_epochs) for n in self.origins]
            rates = s.learning_rate * np.array(shares)
            self._products = MeanProducts(self.layout, s, self._v0, rates)
        phases = reading_phases(p, self._v0, self.layout, s.rule, self.generators)
        wake, sleep = self._products.with_visible(phases)
        change = weight_change(p.packed, last.packed, wake, sleep, self._decay, s.momentum)
        change_of_K = None
        if p.K is not None and last.K is not None:
            wake, sleep = map(self._products.among_hidden, (phases.h0, phases.h1))
            change_of_K = weight_change(p.K, last.K, wake, sleep, self._link_decay, s.momentum)
            p.K[:] += change_of_K
        p.packed[:] += change
        self.velocity = Parameters(change, change_of_K)

    def snapshot(self, index: int) -> N:
        return replace(
            self.origins[index],
            epoch=self.epoch,
            parameters=self.parameters.of_network(index),
            velocity=self.velocity.of_network(index),
            generator_state=self.generators[index].bit_generator.state,
        )


class TutoredStack(Stack[N]):
    """Each network answers each fact, and learns from the right answer. K stays as it is.

    The tutor is our addition to the paper, for the codes that do not learn the table by reading it.
    """

    def __init__(self, networks: Sequence[N]) -> None:
        super().__init__(networks)
        shares = np.array([practice(network.task) for network in networks])
        self._answers = MeanProducts(self.layout, self.settings, self._v0, shares)
        self._left = np.append(np.full(self.layout.size, TUTOR_DECAY), 1).astype(np.float32)
        self._tutored_epochs = networks[0].tutored_epochs
        none_yet = np.zeros((2, *self.parameters.packed.shape[1:]), np.float32)
        self._averages = np.array(
            [none_yet if n.tutor_averages is None else n.tutor_averages for n in networks]
        )

    @quiet_divergence
    def learn(self) -> None:
        self.epoch += 1
        self._tutored_epochs += 1
        p, (mean, square) = self.parameters, self._averages.swapaxes(0, 1)
        right, own = self._answers.with_visible(answering_phases(p, self._v0, self.layout))
        p.packed[:] += tutored_change(right - own, mean, square, self._tutored_epochs, TUTOR_RATE)
        p.packed[:] *= self._left

    def snapshot(self, index: int) -> N:
        network, averages = super().snapshot(index), frozen(self._averages[index])
        return replace(network, tutored_epochs=self._tutored_epochs, tutor_averages=averages)
