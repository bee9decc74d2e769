"""Recall for the models that have their own way of settling and their own stopping rule."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import ClassVar

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.earlier.base import EarlierNetwork
from mentalbm.model.earlier.states import energy, showing
from mentalbm.model.protocol import NO_ANSWER, Pins, Recall, Traits, Trajectory
from mentalbm.model.task import Problem

_RECALL_STREAM = 2  # of the seed's random numbers; recall never draws from training's
STOPS_AT_LIMITS = Traits(
    stopping_title="Least decided unit",
    stopping_measure="gap to ±1",
    stopping_explanation="Units run from −1 (empty) to +1 (full), and free ones start at 0. "
    "Settled: every free visible unit has come within the threshold of a limit.",
)


class SteppingNetwork(EarlierNetwork):
    """Free units start at 0. It has settled when its unrest falls below `settings.threshold`."""

    activity_range: ClassVar[tuple[float, float]]

    @abstractmethod
    def steps(self, state: Array, free: Array, generator: np.random.Generator) -> Iterator[Array]:
        """Change the free units of the state in place, the hidden ones first, without end.

        `free` has a truth value for each unit. After each step, yields each pattern's unrest.
        """

    def _recall(self, open_slot: int, trial: int) -> Recall:
        state, free = self._start(open_slot, {})
        answers, steps = np.full((2, len(self.task.facts)), NO_ANSWER)
        for step, unrest in enumerate(self._run(state, free), start=1):
            settled = (unrest < self.settings.threshold) & (steps == NO_ANSWER)
            if settled.any():
                answers[settled] = self._read(open_slot, state[0].T[settled])
                steps[settled] = step
                if (steps != NO_ANSWER).all():
                    break
        return Recall.of(answers, steps, self.task.facts[:, open_slot])

    def _settle(self, problem: Problem, pins: Pins | None, trial: int) -> Trajectory:
        # The whole table settles and one column is kept, so the problem meets the same random
        # numbers and the same rounding as in `recall`.
        fact, slot = self.task.fact_index(problem), problem.index(None)
        state, free = self._start(slot, pins or {})
        n_hidden = self.parameters.hidden_units
        frames, changes, steps = [state[0, :, fact].copy()], [], None
        for unrest in self._run(state, free):
            now = state[0, :, fact].copy()
            if n_hidden:
                frames.append(np.concatenate([now[:n_hidden], frames[-1][n_hidden:]]))
            frames.append(now)
            changes.append(unrest[fact])
            if unrest[fact] < self.settings.threshold:
                steps = len(changes)
                break
        history = np.array(frames)
        return Trajectory(
            problem=problem,
            right_answer=int(self.task.facts[fact, slot]),
            visible=frozen(history[:, n_hidden:-1]),
            hidden=frozen(history[:, :n_hidden]),
            clamped_visible=frozen(~free[n_hidden:]),
            clamped_hidden=frozen(~free[:n_hidden]),
            readings=frozen(self._read(slot, history)),
            energy=frozen(energy(self.parameters, history.T[None])[0]),
            change=frozen(changes, float),
            threshold=self.settings.threshold,
            steps=steps,
            frames_per_step=2 if n_hidden else 1,
            activity_range=self.activity_range,
        )

    def rows(self, slot: int) -> Array:
        """Where a state holds the units that show this slot."""
        return self.parameters.hidden_units + self.layout.units(slot)

    def _start(self, slot: int, pins: Pins) -> tuple[Array, Array]:
        state = showing(self.parameters, self.layout, self.task.facts)
        free = np.zeros(state.shape[1] - 1, bool)
        free[self.hidden] = free[self.rows(slot)] = True
        for (layer, index), value in pins.items():
            row = index if layer == "hidden" else self.parameters.hidden_units + index
            free[row] = value is None
            state[:, row] = value or 0
        state[:, np.flatnonzero(free)] = 0
        return state, free

    def _run(self, state: Array, free: Array) -> Iterator[Array]:
        generator = np.random.default_rng([self.seed, _RECALL_STREAM])
        return islice(self.steps(state, free, generator), self.settings.max_steps)

    def _read(self, slot: int, states: Array) -> Array:
        return self.layout.read(slot, states[:, self.rows(slot)])


def distance_from_limits(activity: Array) -> Array:
    """For each pattern of (units, patterns): how far its least decided unit is from ±1."""
    return 1 - np.abs(activity).min(axis=0, initial=1)
