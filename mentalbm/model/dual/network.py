"""The dual-code network: a numerosity machine for the facts, and a lexicon around it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.codes import CODES, DUAL
from mentalbm.model.dual.lexicon import Lexicon
from mentalbm.model.dual.settling import Design, DualSettling, places
from mentalbm.model.layout import Field, Layout, make_layout
from mentalbm.model.protocol import Network, Paths, Pins, Traits, Trajectory
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.settling import Clamping
from mentalbm.model.stack import Stack
from mentalbm.model.task import RESULT, Problem, make_task

CORE_CODE = CODES["numerosity"]
# All the numbers were fitted to people. A saved network brings its own.
FITTED = Design(6.9, -2.0, 3.8, by_ratio=True, slows_retrieval=True, ten_first=23)


@cache
def _dual_layout(operation: str) -> Layout:
    """Six fields: each number of a fact as a symbol (its name), then as an amount."""
    fields = (
        Field(f"{whole.name.split()[0]} {part}", whole.slot, half, part)
        for whole in make_layout(DUAL, operation).fields
        for part, half in zip(("symbol", "amount"), np.hsplit(whole.patterns, 2), strict=True)
    )
    return Layout(tuple(fields), DUAL)


@dataclass(frozen=True, eq=False)
class DualNetwork(Network):
    """Its `parameters` are those of the machine, whose visible units are the amounts alone."""

    kind = "dual-code"

    design: Design
    lexicon: Lexicon = field(repr=False)

    @classmethod
    def create(cls, settings: Settings, seed: int, design: Design = FITTED) -> Self:
        task = make_task(settings, check_seed(seed))
        nothing = frozen(np.zeros((task.span(RESULT)[1],) * 2), np.float32)
        own = {"design": design, "lexicon": Lexicon(nothing, nothing, design.resting_bias)}
        amounts = make_layout(CORE_CODE, task.operation)
        network = cls.untrained(DUAL.name, seed, settings, task, amounts, **own)
        return replace(network, layout=_dual_layout(task.operation))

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
    def machine_layout(self) -> Layout:
        return make_layout(CORE_CODE, self.task.operation)

    def competition(self) -> Array:
        """(names, names): two names compete as far as their learnt amounts are alike."""
        return self.design.rivalry * self.lexicon.likeness(self.design.by_ratio)

    def rivalry(self) -> Array:
        """Both places share one detector for each name, and no detector competes with itself."""
        return self.competition() * ~np.eye(len(self.lexicon.naming), dtype=bool)

    def _settling(self, asked: Clamping) -> DualSettling:
        return DualSettling(self, asked, self.design, self.lexicon, self.rivalry())

    def settle(self, problem: Problem, pins: Pins | None = None, trial: int = 1) -> Trajectory:
        t = super().settle(problem, pins, trial)
        paths = self._paths(problem.index(None))
        # Rivalry slows a rise, so it does nothing to a name that is not being read.
        moving = ~t.clamped_visible | (t.visible[-1] != t.visible[0])
        return replace(t, paths=replace(paths, sideways=frozen(paths.sideways * moving)))

    def links(self) -> tuple[Array, Array]:
        """The visible links are one-way, [from, to]: those that serve to recall a result."""
        paths = self._paths(RESULT)
        return paths.up, paths.sideways

    def _paths(self, open_slot: int) -> Paths:
        (given, opened, amounts), size = places(self.layout, open_slot), self.layout.size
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
        return super().state() | {"meaning": self.lexicon.meaning, "naming": self.lexicon.naming}

    def with_state(self, state: Mapping[str, Array]) -> Self:
        lexicon = Lexicon(state["meaning"], state["naming"], self.design.resting_bias)
        return replace(super().with_state(state), lexicon=lexicon)

    def with_weights_of(self, other: Self) -> Self:
        return replace(super().with_weights_of(other), lexicon=other.lexicon)


class DualStack(Stack[DualNetwork]):
    """Facts and names are read side by side. No seed affects the lexicon, so all share one."""

    def __init__(self, networks: Sequence[DualNetwork]) -> None:
        super().__init__(networks)
        self._lexicon = networks[0].lexicon
        self._rate = networks[0].design.learning_boost * self.settings.learning_rate

    def learn(self) -> None:
        super().learn()
        amounts = self.layout.patterns(RESULT).T
        self._lexicon = self._lexicon.taught(amounts, self._rate, self.settings.momentum)

    def snapshot(self, index: int) -> DualNetwork:
        return replace(super().snapshot(index), lexicon=self._lexicon)
