"""Recall in the dual-code model: read the given names, retrieve the amount, and name it.

All three go on at once, from the first step. The state is (visible units, facts), laid out as
in `layout.make_dual_layout`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mentalbm.arrays import Array, with_ones
from mentalbm.model.dual.lexicon import Lexicon
from mentalbm.model.dual_design import Design
from mentalbm.model.layout import Layout
from mentalbm.model.meanfield.settling import ROUND, StackSettling, StoppingRule
from mentalbm.model.parameters import Parameters
from mentalbm.model.protocol import Pins
from mentalbm.model.settings import Settings

TEN = 10


@dataclass(frozen=True, eq=False)
class Place:
    """The visible units of one number of a fact."""

    names: Array
    amounts: Array


def places(layout: Layout) -> list[Place]:
    """One for each slot."""
    slots = sorted({field.slot for field in layout.fields})
    return [Place(*np.split(layout.units(slot), 2)) for slot in slots]


class DualSettling:
    """One network on its way to rest. Each unit moves toward its target, in this order:

    given names     x = x + rate · (shown - x) / (1 + R x')      x': the other given place's names
    given amounts   m = m + rate · (lexicon.amounts(x) - m)
    open amount     one step of the mean-field machine, which sees the given amounts, at `_pace`
    open names      y = y + rate · (lexicon.names(r) - y)
    """

    def __init__(
        self,
        design: Design,
        core: Parameters,
        lexicon: Lexicon,
        rivalry: Array,
        layout: Layout,
        shown: Array,  # (facts, visible)
        open_slot: int,
        settings: Settings,
        pins: Pins,
    ) -> None:
        self._lexicon, self._rivalry, self._settings = lexicon, rivalry, settings
        self._design = design
        self._given = places(layout)
        self._amounts = np.concatenate([place.amounts for place in self._given])
        self._open = self._given.pop(open_slot)
        self._shown = shown.T

        self.clamped = np.zeros(layout.size, bool)  # driven from outside: shown, or pinned
        self.clamped[np.concatenate([place.names for place in self._given])] = True
        self.visible = np.zeros_like(self._shown)
        self.visible[layout.units(open_slot)] = settings.start_activity
        self.held_hidden: dict[int, float] = {}
        self._held: dict[int, float] = {}
        for (layer, index), value in pins.items():
            if value is not None:
                (self._held if layer == "visible" else self.held_hidden)[index] = value
            if layer == "visible":
                self.clamped[index] = value is not None
                self._shown[index] = 0  # a name that is freed is no longer shown
                self.visible[index] = self._held.get(index, self.visible[index])

        # To the machine every amount unit is free; each step overrules it on the given ones.
        amounts = with_ones(self.visible[self._amounts])
        everything = np.arange(len(self._amounts))
        self._core = StackSettling(
            core, amounts, everything, settings.settle_rate, 0, self.held_hidden
        )
        self._open_in_core = np.isin(self._amounts, self._open.amounts)

    def rounds(self) -> Iterator[tuple[Array, Array, Array, Array]]:
        """A few steps at a time, up to max_steps.

        Yields the hidden and the visible states before and after each step (steps + 1, units,
        facts), then each step's change and where the stopping rule is met (steps, facts).
        """
        rule, longest = StoppingRule(self._settings), self._settings.max_steps
        for done in range(0, longest, ROUND):
            states = [self._state()]
            for _ in range(min(ROUND, longest - done)):
                self._step()
                states.append(self._state())
            hidden, visible = map(np.array, zip(*states, strict=True))
            change, settled = rule.judge(hidden[:, None], visible[:, None])
            yield hidden, visible, change[:, 0], settled[:, 0]

    def _state(self) -> tuple[Array, Array]:
        return self._core.h[0].copy(), self.visible.copy()

    def _step(self) -> None:
        v, rate = self.visible, self._settings.settle_rate
        names = [v[place.names] for place in self._given]
        conflict = np.zeros(v.shape[1], np.float32)  # the shown names' mean hindrance
        for place, own, other in zip(self._given, names, reversed(names), strict=True):
            hindrance = self._rivalry[: len(own), : len(other)] @ other
            conflict += (self._shown[place.names] * hindrance).sum(axis=0) / len(names)
            self._move(place.names, self._shown[place.names], rate / (1 + hindrance))
            self._move(place.amounts, self._lexicon.amounts(v[place.names]), rate)
        self._core.r[0] = v[self._amounts]
        self._core.advance(1)
        self._move(self._open.amounts, self._core.r[0, self._open_in_core], self._pace(conflict))
        self._move(self._open.names, self._lexicon.names(v[self._open.amounts]), rate)

    def _pace(self, conflict: Array) -> Array:
        """The share of the machine's step that each unit of the open amount takes."""
        amount = self.visible[self._open.amounts]
        pace = np.ones_like(amount)
        if self._design.slows_retrieval:
            pace /= 1 + conflict
        if len(amount) > TEN:
            pace[TEN:] *= amount[TEN - 1] ** self._design.ten_first
        return pace

    def _move(self, units: Array, target: Array, rate: Array | float) -> None:
        self.visible[units] += rate * (target - self.visible[units])
        for index, value in self._held.items():
            self.visible[index] = value
