"""Recall in the dual-code model: read the given names, retrieve the amount, and name it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array
from mentalbm.model.dual.lexicon import Lexicon
from mentalbm.model.equations import free_energy, recall_step
from mentalbm.model.layout import Layout
from mentalbm.model.protocol import Network
from mentalbm.model.settling import Clamping, StackSettling
from mentalbm.model.task import FIRST, RESULT, SECOND

TEN = 10


@dataclass(frozen=True)
class Design:
    """The model's mechanisms and constants; docs/model.md gives their reasons."""

    learning_boost: float  # the lexicon's learning rate, as a multiple of the setting
    resting_bias: float  # of the lexicon's units, so that one with no input stays nearly silent
    rivalry: float  # how much two names slow each other, for each unit of likeness
    by_ratio: bool  # likeness is the cosine of their amounts, and not the units in common
    slows_retrieval: bool  # and not only reading
    ten_first: float  # units past ten move at the tenth's activity to this power; 0 is no wait


class Place(NamedTuple):
    """The visible units of one number of a fact."""

    names: Array
    amounts: Array


def places(layout: Layout, open_slot: int) -> tuple[list[Place], Place, Array]:
    """The two given places, the open one, and the amounts of all: the machine's visible units."""
    every = [Place(*np.split(layout.units(slot), 2)) for slot in (FIRST, SECOND, RESULT)]
    amounts = np.concatenate([place.amounts for place in every])
    opened = every.pop(open_slot)
    return every, opened, amounts


class DualSettling(StackSettling):
    """One network, with every visible unit in r. In each step they move in this order:

    given names     x = x + rate · (shown - x) / (1 + R x')      x': the other given place's names
    given amounts   m = m + rate · (the lexicon's response to x - m)
    open amount     one step of the mean-field machine, which sees the given amounts, at `_pace`
    open names      y = y + rate · (the lexicon's response to that amount - y)
    """

    def __init__(
        self, network: Network, asked: Clamping, design: Design, lexicon: Lexicon, rivalry: Array
    ) -> None:
        p, layout = network.parameters, network.layout
        super().__init__(p, layout, network.settings, asked)
        self._design, self._lexicon, self._rivalry = design, lexicon, rivalry
        self._given, self._open, self._amounts = places(layout, asked.slot)
        self._open_among_amounts = np.isin(self._amounts, self._open.amounts)
        self._weights = p.Wc[..., :-1].copy().mT, p.L.copy(), p.K, p.c[..., None], p.b[..., None]
        self._moving = np.arange(layout.size)
        self.r = np.zeros_like(self._shown[None, :-1])
        self.r[0, layout.units(asked.slot)] = network.settings.start_activity
        for place in self._given:  # only names are shown
            self.clamped[place.amounts] = False
        self._shown[list(asked.visible_pins)] = 0  # a name that is set by hand is no longer shown
        self._pinned = {unit: at for unit, at in asked.visible_pins.items() if at is not None}
        for unit, value in self._pinned.items():
            self.clamped[unit], self.r[0, unit] = True, value

    def _step(self) -> None:
        v, lexicon, rate = self.r[0], self._lexicon, self._settings.settle_rate
        names = [v[place.names] for place in self._given]
        conflict = np.zeros(v.shape[1], np.float32)  # the shown names' mean hindrance
        for place, own, other in zip(self._given, names, reversed(names), strict=True):
            hindrance = self._rivalry[: len(own), : len(other)] @ other
            conflict += (self._shown[place.names] * hindrance).sum(axis=0) / len(names)
            self._move(place.names, self._shown[place.names], rate / (1 + hindrance))
            self._move(place.amounts, lexicon.response(lexicon.meaning, v[place.names]), rate)
        # To the machine every amount unit is free, but only the open ones follow it.
        amounts = v[self._amounts][None]
        amounts, self.h = recall_step(amounts, self.h, *self._weights, rate, self._held)
        self._move(self._open.amounts, amounts[0, self._open_among_amounts], self._pace(conflict))
        self._move(self._open.names, lexicon.response(lexicon.naming, v[self._open.amounts]), rate)

    def _pace(self, conflict: Array) -> Array:
        """The share of the machine's step that each unit of the open amount takes."""
        amount = self.r[0][self._open.amounts]
        pace = np.ones_like(amount)
        if self._design.slows_retrieval:
            pace /= 1 + conflict
        if len(amount) > TEN:
            pace[TEN:] *= amount[TEN - 1] ** self._design.ten_first
        return pace

    def _move(self, units: Array, target: Array, rate: Array | float) -> None:
        v = self.r[0]
        v[units] += rate * (target - v[units])
        for unit, value in self._pinned.items():
            v[unit] = value

    def read(self, activity: Array) -> Array:
        """The most active name. The amount itself is never read."""
        return activity[:, : len(self._open.names)].argmax(axis=1) + 1

    def course(self, column: int) -> tuple[Array, Array, Array, int | None]:
        """The given places move in the first half of a step, with the hidden layer."""
        visible, hidden, change, steps = super().course(column)
        given = np.concatenate([units for place in self._given for units in place])
        visible[1::2, given] = visible[2::2, given]
        return visible, hidden, change, steps

    def energy(self, visible: Array, hidden: Array) -> Array:
        """The machine's."""
        free = np.flatnonzero(self._open_among_amounts & ~self.clamped[self._amounts])
        return free_energy(visible[:, self._amounts], hidden, free, **self._p.named())
