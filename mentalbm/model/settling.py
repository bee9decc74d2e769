"""Recall: clamp part of a fact and let the free units settle. Shapes are as in parameters.py."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from mentalbm.arrays import Array, quiet_divergence, quiet_overflow
from mentalbm.model.equations import free_energy, recall_step
from mentalbm.model.layout import Layout
from mentalbm.model.parameters import Parameters
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT

NO_ANSWER = 0  # in arrays of answers and of steps: the network never settled
# Steps between looks at the stopping rule. One look at many steps costs little more than at one.
ROUND = 8


class Clamping(NamedTuple):
    shown: Array  # (visible + 1, facts): whole facts, as `Layout.columns` gives them
    slot: int = RESULT  # the one that is left open
    visible_pins: Mapping[int, float | None] = {}  # units clamped by hand, or freed (None)
    hidden_pins: Mapping[int, float] = {}
    pull: Array | None = None  # (visible, facts): added to the units' input at every step


class Round(NamedTuple):
    """A few steps. Each array has the step as its first axis."""

    h: Array  # after the step
    r: Array
    change: Array  # (steps, networks, facts): what must fall below the threshold
    settled: Array  # where the stopping rule is met


class StackSettling:
    """Networks on their way to rest. A model supplies `_step`, or else all of `rounds`."""

    def __init__(self, p: Parameters, layout: Layout, settings: Settings, asked: Clamping) -> None:
        self._p, self._layout, self._settings, self._asked = p, layout, settings, asked
        self._shown = asked.shown.copy()
        self.clamped = np.ones(layout.size, bool)
        self.clamped[layout.units(asked.slot)] = False
        for unit, value in asked.visible_pins.items():
            self.clamped[unit], self._shown[unit] = value is not None, value or 0
        self._moving = np.flatnonzero(~self.clamped)  # the visible units that r holds
        networks, facts = len(p.packed), asked.shown.shape[-1]
        self._facts = np.arange(facts)  # the fact in each column
        self._waiting = np.ones((networks, facts), bool)  # where it has not yet settled
        self.r = np.full((networks, len(self._moving), facts), settings.start_activity, np.float32)
        self.h = np.zeros((networks, p.hidden_units, facts), np.float32)
        held = np.full((p.hidden_units, 1), np.nan, np.float32)
        for unit, value in asked.hidden_pins.items():
            self.h[:, unit] = held[unit] = value
        self._held = held if asked.hidden_pins else None
        self._change = np.full((networks, facts), -1, np.float32)  # so it never stops at step 1

    def _step(self) -> None:
        raise NotImplementedError

    def rounds(self) -> Iterator[Round]:
        for done in range(0, self._settings.max_steps, ROUND):
            yield self._round(min(ROUND, self._settings.max_steps - done))

    @quiet_divergence  # a change of ∞ or NaN is not below the threshold, so it gives no answer
    def _round(self, steps: int) -> Round:
        """Settled: the change is below the threshold, and no larger than the step before's."""
        h = np.empty((steps + 1, *self.h.shape), np.float32)
        r = np.empty((steps + 1, *self.r.shape), np.float32)
        h[0], r[0] = self.h, self.r
        for step in range(1, steps + 1):
            self._step()
            h[step], r[step] = self.h, self.r
        combine = np.add if self._settings.change_measure == "sum" else np.maximum
        change = combine(self._movement(h), self._movement(r))
        before, self._change = np.concatenate([self._change[None], change[:-1]]), change[-1]
        return Round(h[1:], r[1:], change, (change < self._settings.threshold) & (change <= before))

    def _movement(self, states: Array) -> Array:
        moved = states[1:] - states[:-1]
        np.abs(moved, out=moved)
        if self._settings.change_measure == "sum":  # as a product, which is several times faster
            return np.ones(moved.shape[2], np.float32) @ moved
        return moved.max(axis=2, initial=0)

    def read(self, activity: Array) -> Array:
        """The answer for each row of (rows, units of the open slot)."""
        return self._layout.read(self._asked.slot, activity)

    def answers_so_far(self) -> Iterator[tuple[Array, Array]]:
        """The answers and steps, (networks, facts), at first and whenever more have settled.

        It fills in the same two arrays throughout. A caller that has seen enough can stop early.
        """
        answers, steps = np.full((2, *self._change.shape), NO_ANSWER)
        units, done = self._layout.units(self._asked.slot), 0
        opened = slice(*self._moving.searchsorted([units[0], units[-1] + 1]))  # its rows in r
        yield answers, steps
        for _, r, _, settled in self.rounds():
            network, column = np.nonzero(settled.any(axis=0) & self._waiting)
            if len(network):
                step, fact = settled[:, network, column].argmax(axis=0), self._facts[column]
                answers[network, fact] = self.read(r[step, network, opened, column])
                steps[network, fact] = done + step + 1
                self._waiting[network, column] = False
                yield answers, steps
                if not self._waiting.any():
                    return
            done += len(settled)

    def answers(self) -> tuple[Array, Array]:
        """One network's answers and steps, (facts,)."""
        *_, (answers, steps) = self.answers_so_far()
        return answers[0], steps[0]

    def course(self, column: int) -> tuple[Array, Array, Array, int | None]:
        """One network on one fact: visible and hidden frames, each step's change, and the RT.

        Activity that runs away, as the dual-code model's can under noise, ends it with no RT.
        """
        h, r = [self.h[0, :, column].copy()], [self.r[0, :, column].copy()]
        changes, steps = [], None
        for step in (Round(*one) for more in self.rounds() for one in zip(*more, strict=True)):
            if not math.isfinite(step.change[0, column]):
                break
            h.append(step.h[0, :, column])
            r.append(step.r[0, :, column])
            changes.append(step.change[0, column])
            if step.settled[0, column]:
                steps = len(changes)
                break
        # Each step is two frames: first the hidden layer moves, then the free units.
        visible = np.tile(self._shown[:-1, column], (2 * len(r) - 1, 1))
        visible[:, self._moving] = np.repeat(r, 2, axis=0)[:-1]
        return visible, np.repeat(h, 2, axis=0)[1:], np.array(changes, float), steps

    def energy(self, visible: Array, hidden: Array) -> Array:
        """(frames,), for the frames of `course`."""
        energy = free_energy(visible, hidden, self._moving, **self._p.named())
        return energy if self._asked.pull is None else energy - visible @ self._asked.pull[:, 0]


class MeanFieldSettling(StackSettling):
    """The paper's recall, from h = 0 and r = `start_activity`."""

    def __init__(self, p: Parameters, layout: Layout, settings: Settings, asked: Clamping) -> None:
        super().__init__(p, layout, settings, asked)
        free = self._moving
        self._shown[..., free, :] = 0
        from_clamped = p.packed @ self._shown
        self._to_h = from_clamped[:, : p.hidden_units].copy()
        self._to_r = from_clamped.take(p.hidden_units + free, axis=1)
        if asked.pull is not None:
            self._to_r += asked.pull[free]
        L = p.L.take(free, axis=1).take(free, axis=2)
        self._W, self._L = p.Wc.take(free, axis=2).mT, L if L.any() else None
        self._rate = np.array(settings.settle_rate, np.float32)

    def _step(self) -> None:
        W, L, K = self._W, self._L, self._p.K
        self.r, self.h = recall_step(
            self.r, self.h, W, L, K, self._to_h, self._to_r, self._rate, self._held
        )

    @quiet_overflow
    def advance(self, steps: int) -> None:
        for _ in range(steps):
            self._step()

    def answers(self) -> tuple[Array, Array]:
        """It drops the facts that have settled. A stack must not: the width of a product can
        change its rounding, and no network may affect another."""
        so_far = self.answers_so_far()
        answers, steps = next(so_far)
        for _ in so_far:
            waiting = self._waiting[0].nonzero()[0]
            if 0 < len(waiting) < len(self._facts):
                for name in ("h", "r", "_to_h", "_to_r", "_change", "_facts", "_waiting"):
                    setattr(self, name, getattr(self, name).take(waiting, axis=-1))
        return answers[0], steps[0]
