"""The dual-code network: a numerosity machine for the facts, and a lexicon around it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, ClassVar, Self

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.model.codes import CODES, DUAL
from mentalbm.model.dual.lexicon import Lexicon, learn
from mentalbm.model.dual.settling import DualSettling, places
from mentalbm.model.dual_design import FITTED, Design
from mentalbm.model.equations import free_energy
from mentalbm.model.layout import Layout, make_dual_layout, make_layout
from mentalbm.model.meanfield.network import MeanFieldNetwork, MeanFieldStack
from mentalbm.model.noise import known_facts, shown_facts
from mentalbm.model.protocol import NO_ANSWER, Paths, Pins, Recall, Stored, Traits, Trajectory
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT, Problem, Task, full_table

CORE_CODE = CODES["numerosity"]


@dataclass(frozen=True, eq=False)
class DualNetwork:
    """See `protocol.Network` for what the methods mean."""

    kind: ClassVar[str] = "dual-code"
    code: ClassVar[str] = DUAL.name

    design: Design
    core: MeanFieldNetwork
    lexicon: Lexicon = field(repr=False)
    velocity: Lexicon | None = field(repr=False)

    @classmethod
    def create(cls, settings: Settings, seed: int, design: Design = FITTED) -> Self:
        core = MeanFieldNetwork.create(CORE_CODE, settings, seed)
        blank = Lexicon.blank(core.task.span(RESULT)[1], design.resting_bias)
        return cls(design, core, blank, blank)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        settings, state = stored.settings, dict(stored.state)
        design = stored.design
        if design is None or not settings.origin.dual_code or stored.code != cls.code:
            raise InputError("a dual-code network has another model's code or preset")
        found, expected = (
            [(field.slot, field.patterns.tolist()) for field in layout.fields]
            for layout in (stored.layout, make_dual_layout(settings.operation))
        )
        if found != expected:
            raise InputError("the code patterns do not fit a dual-code network")

        blank = Lexicon.blank(full_table(settings.operation).span(RESULT)[1])
        lexicons = []
        for prefix in ["", "velocity_"] if "velocity_W" in state else [""]:
            names = blank.named(prefix)
            if any(name not in state or state[name].shape != names[name].shape for name in names):
                raise InputError("the lexicon does not fit the code patterns")
            meaning, naming = map(state.pop, names)
            lexicons.append(Lexicon(meaning, naming, design.resting_bias))
        layout = make_layout(CORE_CODE, settings.operation)
        core = MeanFieldNetwork.restore(
            replace(stored, code=CORE_CODE.name, layout=layout, state=state)
        )
        return cls(design, core, lexicons[0], lexicons[1] if core.velocity else None)

    @property
    def traits(self) -> Traits:
        ten = "; units past ten wait for the tenth" if self.design.ten_first else ""
        return Traits(
            caveat="This model is ours, and was fitted to people's times.",
            reads_symbols=True,
            stopping_explanation="Readable: the answer no longer changes. Settled: at rest (the "
            f"reaction time). Different symbols slow each other{ten}.",
        )

    @property
    def seed(self) -> int:
        return self.core.seed

    @property
    def epoch(self) -> int:
        return self.core.epoch

    @property
    def tutored_epochs(self) -> int:
        return self.core.tutored_epochs

    @property
    def settings(self) -> Settings:
        return self.core.settings

    @property
    def task(self) -> Task:
        return self.core.task

    @property
    def generator_state(self) -> Mapping[str, Any]:
        return self.core.generator_state

    @property
    def layout(self) -> Layout:
        return make_dual_layout(self.task.operation)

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

    def recall(self, open_slot: int = RESULT, trial: int = 1) -> Recall:
        facts = self.task.facts
        answers, steps = np.full((2, len(facts)), NO_ANSWER)
        done = 0
        for _, visible, _, settled in self._settling(
            shown_facts(self, trial), open_slot, {}
        ).rounds():
            new = np.flatnonzero(settled.any(axis=0) & (steps == NO_ANSWER))
            step = settled[:, new].argmax(axis=0) + 1
            answers[new], steps[new] = self._read(visible[step, :, new], open_slot), done + step
            done += len(settled)
            if (steps != NO_ANSWER).all():
                break
        return Recall.of(answers, steps, facts[:, open_slot])

    def settle(self, problem: Problem, pins: Pins | None = None, trial: int = 1) -> Trajectory:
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
        energy = free_energy(visible[:, amounts], hidden, free, **self.core.parameters.named())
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
        weights = (self.design, self.core.parameters, self.lexicon, self.rivalry())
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

        W, L = self.core.links()
        for own, other in (given, reversed(given)):
            join(other.names, own.names, -self.rivalry())
            join(own.names, own.amounts, self.lexicon.meaning.T)
        join(amounts, opened.amounts, L[:, self.core.layout.units(open_slot)])
        join(opened.amounts, opened.names, self.lexicon.naming.T)
        upward = np.zeros((size, W.shape[1]), np.float32)
        upward[amounts] = W
        downward = upward.T * np.isin(np.arange(size), opened.amounts)
        return Paths(frozen(upward), frozen(downward), frozen(sideways))

    def state(self) -> dict[str, Array]:
        velocities = self.velocity.named("velocity_") if self.velocity else {}
        return self.core.state() | self.lexicon.named() | velocities

    def with_settings(self, settings: Settings) -> Self:
        return replace(self, core=self.core.with_settings(settings))

    def with_weights_of(self, other: Self) -> Self:
        return replace(self, core=self.core.with_weights_of(other.core), lexicon=other.lexicon)

    def without_training_state(self) -> Self:
        return replace(self, core=self.core.without_training_state(), velocity=None)

    @classmethod
    def stack(cls, networks: Sequence["DualNetwork"]) -> "DualStack":
        return DualStack(networks)


class DualStack:
    """See `protocol.Stack` for what the methods mean. Facts and names are learnt side by side."""

    def __init__(self, networks: Sequence[DualNetwork]) -> None:
        self._origins, settings = list(networks), networks[0].settings
        self._rate = networks[0].design.learning_boost * settings.learning_rate
        self._momentum = settings.momentum
        self._cores = MeanFieldStack([each.core for each in networks])
        self._lexicons = [(n.lexicon, n.velocity or Lexicon.blank(n.lexicon.top)) for n in networks]

    def learn(self) -> None:
        self._cores.learn()
        self._lexicons = [learn(*each, self._rate, self._momentum) for each in self._lexicons]

    def tutor(self) -> None:
        self._cores.tutor()  # the facts alone; the names stay as reading left them

    def mastered(self) -> Array:
        networks = map(self.snapshot, range(len(self._origins)))
        return np.array([known_facts(each).all() for each in networks])

    def diverged(self) -> Array:
        return self._cores.diverged()  # a lexicon's steps are bounded, so it cannot run away

    def snapshot(self, index: int) -> DualNetwork:
        core, (lexicon, velocity) = self._cores.snapshot(index), self._lexicons[index]
        return replace(self._origins[index], core=core, lexicon=lexicon, velocity=velocity)

    def keep(self, which: Array) -> None:
        self._cores.keep(which)
        self._origins = list(compress(self._origins, which))
        self._lexicons = list(compress(self._lexicons, which))
