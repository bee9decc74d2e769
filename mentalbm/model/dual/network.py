"""The dual-code network: a numerosity machine for the facts, and a lexicon around it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self, TypeVar

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.codes import CODES, DUAL
from mentalbm.model.dual.lexicon import Lexicon, learn
from mentalbm.model.dual.settling import DualSettling, places
from mentalbm.model.dual_design import FITTED, Design
from mentalbm.model.equations import free_energy
from mentalbm.model.layout import make_dual_layout, make_layout
from mentalbm.model.meanfield.network import MeanFieldStack
from mentalbm.model.noise import known_facts, shown_facts
from mentalbm.model.protocol import NO_ANSWER, Network, Paths, Pins, Recall, Traits, Trajectory
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.task import RESULT, Problem, make_task

CORE_CODE = CODES["numerosity"]


@dataclass(frozen=True, eq=False)
class DualNetwork(Network):
    """Its `parameters` are those of the machine, whose visible units are the amounts alone."""

    kind = "dual-code"

    design: Design
    lexicon: Lexicon = field(repr=False)
    lexicon_velocity: Lexicon = field(repr=False)

    @classmethod
    def create(cls, settings: Settings, seed: int, design: Design = FITTED) -> Self:
        task = make_task(settings, check_seed(seed))
        blank = Lexicon.blank(task.span(RESULT)[1], design.resting_bias)
        own = {"design": design, "lexicon": blank, "lexicon_velocity": blank}
        amounts = make_layout(CORE_CODE, task.operation)
        network = cls.untrained(DUAL.name, seed, settings, task, amounts, **own)
        return replace(network, layout=make_dual_layout(task.operation))

    @property
    def traits(self) -> Traits:
        ten = "; units past ten wait for the tenth" if self.design.ten_first else ""
        return Traits(
            caveat="This model is ours, and was fitted to people's times.",
            reads_symbols=True,
            stopping_explanation="Readable: the answer no longer changes. Settled: at rest (the "
            f"reaction time). Different symbols slow each other{ten}.",
        )

    def competition(self) -> Array:
        """(names, names): two names compete as far as their learnt amounts are alike."""
        likeness = self.lexicon.overlap()
        if self.design.by_ratio:
            lengths = np.sqrt(np.diag(likeness))
            likeness = likeness / np.outer(lengths, lengths)
        return self.design.rivalry * likeness

    def rivalry(self) -> Array:
        """Both places share one detector for each name, and no detector competes with itself."""
        return self.competition() * ~np.eye(self.lexicon.top, dtype=bool)

    def _recall(self, open_slot: int, trial: int) -> Recall:
        facts = self.task.facts
        answers, steps = np.full((2, len(facts)), NO_ANSWER)
        done = 0
        settling = self._settling(shown_facts(self, trial), open_slot, {})
        for _, visible, _, settled in settling.rounds():
            new = np.flatnonzero(settled.any(axis=0) & (steps == NO_ANSWER))
            step = settled[:, new].argmax(axis=0) + 1
            answers[new], steps[new] = self._read(visible[step, :, new], open_slot), done + step
            done += len(settled)
            if (steps != NO_ANSWER).all():
                break
        return Recall.of(answers, steps, facts[:, open_slot])

    def _settle(self, problem: Problem, pins: Pins | None, trial: int) -> Trajectory:
        fact, slot = self.task.fact_index(problem), problem.index(None)
        settling = self._settling(shown_facts(self, trial)[fact, None], slot, pins or {})
        h: list[Array] = []
        v: list[Array] = []
        changes: list[float] = []
        steps = None
        for hidden, visible, change, settled in settling.rounds():
            last = int(settled.argmax()) + 1 if settled.any() else len(settled)
            h[-1:], v[-1:] = hidden[: last + 1, :, 0], visible[: last + 1, :, 0]  # rounds overlap
            changes.extend(change[:last, 0])
            if settled.any():
                steps = len(changes)
                break

        # Each step is two frames: up from the given names to the hidden layer, then down.
        hidden, visible = np.repeat(h, 2, axis=0)[1:], np.repeat(v, 2, axis=0)[1:]
        opened, amounts = self.layout.units(slot), self._amount_units()
        visible[1::2, opened] = visible[:-1:2, opened]
        free = np.flatnonzero(np.isin(amounts, opened) & ~settling.clamped[amounts])
        energy = free_energy(visible[:, amounts], hidden, free, **self.parameters.named())
        paths = self._paths(slot)
        # Rivalry slows a rise, so it does nothing to a name that is not being read.
        moving = ~settling.clamped | (visible[-1] != visible[0])
        return Trajectory(
            problem=problem,
            right_answer=int(self.task.facts[fact, slot]),
            visible=frozen(visible),
            hidden=frozen(hidden),
            clamped_visible=frozen(settling.clamped),
            clamped_hidden=frozen(np.isin(np.arange(hidden.shape[1]), list(settling.held_hidden))),
            readings=frozen(self._read(visible, slot)),
            energy=frozen(energy),
            change=frozen(changes, float),
            threshold=self.settings.threshold,
            steps=steps,
            paths=replace(paths, sideways=frozen(paths.sideways * moving)),
        )

    def _settling(self, shown: Array, slot: int, pins: Pins) -> DualSettling:
        weights = (self.design, self.parameters, self.lexicon, self.rivalry())
        return DualSettling(*weights, self.layout, shown, slot, self.settings, pins)

    def _read(self, visible: Array, slot: int) -> Array:
        """The most active name in each row. The amount itself is never read."""
        return visible[:, places(self.layout)[slot].names].argmax(axis=1) + 1

    def _amount_units(self) -> Array:
        return np.concatenate([place.amounts for place in places(self.layout)])

    def links(self) -> tuple[Array, Array]:
        """The visible links are one-way, [from, to]: those that serve to recall a result."""
        paths = self._paths(RESULT)
        return paths.up, paths.sideways

    def _paths(self, open_slot: int) -> Paths:
        given, amounts, size = places(self.layout), self._amount_units(), self.layout.size
        opened = given.pop(open_slot)
        sideways = np.zeros((size, size), np.float32)

        def join(source: Array, to: Array, weights: Array) -> None:
            sideways[np.ix_(source, to)] = weights[: len(source), : len(to)]

        W, L = super().links()
        for own, other in (given, reversed(given)):
            join(other.names, own.names, -self.rivalry())
            join(own.names, own.amounts, self.lexicon.meaning.T)
        join(amounts, opened.amounts, L[:, np.isin(amounts, opened.amounts)])
        join(opened.amounts, opened.names, self.lexicon.naming.T)
        upward = np.zeros((size, W.shape[1]), np.float32)
        upward[amounts] = W
        downward = upward.T * np.isin(np.arange(size), opened.amounts)
        return Paths(frozen(upward), frozen(downward), frozen(sideways))

    def state(self) -> dict[str, Array]:
        velocities = self.lexicon_velocity.named("velocity_") if self.velocity else {}
        return super().state() | self.lexicon.named() | velocities

    def with_state(self, state: Mapping[str, Array]) -> Self:
        network, bias = super().with_state(state), self.design.resting_bias
        if network.velocity:
            velocity = Lexicon(state["velocity_meaning"], state["velocity_naming"], bias)
            network = replace(network, lexicon_velocity=velocity)
        return replace(network, lexicon=Lexicon(state["meaning"], state["naming"], bias))

    def with_weights_of(self, other: Self) -> Self:
        return replace(super().with_weights_of(other), lexicon=other.lexicon)

    def without_training_state(self) -> Self:
        blank = Lexicon.blank(self.lexicon.top)
        return replace(super().without_training_state(), lexicon_velocity=blank)

    def stack(self, networks: Sequence[Self]) -> "DualStack[Self]":
        return DualStack(networks)


D = TypeVar("D", bound=DualNetwork)


class DualStack(MeanFieldStack[D]):
    """Facts and names are read side by side. The tutor teaches the facts alone."""

    def __init__(self, networks: Sequence[D]) -> None:
        super().__init__(networks, make_layout(CORE_CODE, networks[0].task.operation))
        self._rate = networks[0].design.learning_boost * self._settings.learning_rate
        self._lexicons = [(network.lexicon, network.lexicon_velocity) for network in networks]

    def learn(self) -> None:
        super().learn()
        momentum = self._settings.momentum
        self._lexicons = [learn(*pair, self._rate, momentum) for pair in self._lexicons]

    def mastered(self) -> Array:
        return np.array([known_facts(self.snapshot(i)).all() for i in range(len(self.origins))])

    def snapshot(self, index: int) -> D:
        lexicon, velocity = self._lexicons[index]
        return replace(super().snapshot(index), lexicon=lexicon, lexicon_velocity=velocity)

    def keep(self, which: Array) -> None:
        super().keep(which)
        self._lexicons = list(compress(self._lexicons, which))
