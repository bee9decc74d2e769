"""What pages, studies and storage know about a model, whichever family it belongs to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.model.damage import Lesion
from mentalbm.model.dual_design import Design
from mentalbm.model.layout import Layout
from mentalbm.model.settings import Settings
from mentalbm.model.task import RESULT, Problem, Task

NO_ANSWER = 0  # in arrays of answers and of steps: the network never settled

Unit = tuple[str, int]  # ("visible" or "hidden", index in that layer)
Pins = Mapping[Unit, float | None]  # units clamped by hand to a value, or freed (None)


@dataclass(frozen=True, eq=False)
class Recall:
    """A network's answer to each fact of its task. Arrays are (facts,)."""

    answers: Array
    steps: Array
    correct: Array

    @staticmethod
    def of(answers: Array, steps: Array, right_answers: Array) -> "Recall":
        return Recall(frozen(answers), frozen(steps), frozen(answers == right_answers))

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def times(self) -> Array:
        """Reaction times in steps; NaN where the answer was wrong or missing."""
        return np.where(self.correct, self.steps, np.nan)


@dataclass(frozen=True, eq=False)
class Paths:
    """The links that are in use during one recall, each as [from, to]."""

    up: Array  # (visible, hidden)
    down: Array  # (hidden, visible)
    sideways: Array  # (visible, visible)


@dataclass(frozen=True, eq=False)
class Trajectory:
    """One whole recall. Frame 0 is the start; each step adds `frames_per_step` frames."""

    problem: Problem
    right_answer: int
    visible: Array  # (frames, visible units)
    hidden: Array  # (frames, hidden units)
    clamped_visible: Array  # (visible units,) bool
    clamped_hidden: Array  # (hidden units,) bool
    readings: Array  # (frames,) the answer as it reads at each frame
    energy: Array  # (frames,)
    change: Array  # (steps,) the quantity that must fall below `threshold`
    threshold: float
    steps: int | None  # the reaction time; None if it never settled
    frames_per_step: int = 2  # up to the hidden layer, then down
    activity_range: tuple[float, float] = (0, 1)
    paths: Paths | None = None  # None: every link of the network, into every free unit

    @property
    def answer(self) -> int | None:
        return None if self.steps is None else int(self.readings[-1])

    @property
    def correct(self) -> bool:
        return self.answer == self.right_answer

    @property
    def readable_at(self) -> int | None:
        """The step from which the reading no longer changes."""
        if self.steps is None:
            return None
        others = np.flatnonzero(self.readings[:: self.frames_per_step] != self.answer)
        return int(others[-1]) + 1 if len(others) else 0


@dataclass(frozen=True)
class Traits:
    """How a model differs from the paper's, for whoever shows it."""

    title: str = ""  # for a model with constants of its own, which no code and preset name
    caveat: str = ""  # what was built in or fitted; it goes wherever the model is shown
    reads_symbols: bool = False  # each number has a field of symbols and one of amounts
    stopping_title: str = "Change in each step"
    stopping_measure: str = ""  # what must fall below the threshold, if it is not the change
    stopping_explanation: str = (
        "Readable: the answer no longer changes. Settled: the whole network has come to rest. "
        "The second is its reaction time."
    )


@dataclass(frozen=True, eq=False)
class Stored:
    """One network as a file has it. What all families have in common has been checked."""

    code: str
    seed: int
    epoch: int
    settings: Settings
    task: Task
    layout: Layout
    state: Mapping[str, Array]  # as `Network.state` gave it: finite, but of any names and shapes
    generator_state: Mapping[str, Any]
    tutored_epochs: int
    design: Design | None = None  # of a dual-code network


def resumed(generator_state: Mapping[str, Any]) -> np.random.Generator:
    """A new generator of random numbers that goes on from where a network's left off."""
    generator = np.random.default_rng(0)
    generator.bit_generator.state = generator_state
    return generator


class Network(Protocol):
    """One network at one moment of its training. It never changes; training makes new ones."""

    @property
    def kind(self) -> str: ...
    @property
    def code(self) -> str: ...
    @property
    def seed(self) -> int: ...
    @property
    def epoch(self) -> int: ...
    @property
    def tutored_epochs(self) -> int: ...  # the last so many of its epochs
    @property
    def settings(self) -> Settings: ...
    @property
    def task(self) -> Task: ...
    @property
    def layout(self) -> Layout: ...

    @property
    def generator_state(self) -> Mapping[str, Any]: ...
    @property
    def traits(self) -> Traits: ...

    def __hash__(self) -> int: ...

    def recall(self, open_slot: int = RESULT, trial: int = 1) -> Recall:
        """Answer every fact of the task. Trials differ only under input noise."""

    def settle(self, problem: Problem, pins: Pins | None = None, trial: int = 1) -> Trajectory: ...

    def links(self) -> tuple[Array, Array]:
        """For drawing: the weights (visible, hidden) and (visible, visible)."""

    def state(self) -> dict[str, Array]:
        """Everything that training has changed, as named arrays."""

    def with_settings(self, settings: Settings) -> Self:
        """The same weights under other recall settings."""

    def with_weights_of(self, other: Self) -> Self:
        """At its own epoch, with the weights that it had at another."""

    def without_training_state(self) -> Self:
        """A lighter copy that recalls the same but cannot be trained on exactly."""

    @classmethod
    def stack(cls, networks: Sequence[Any]) -> "Stack":
        """Networks of this class with one code, one set of settings and one epoch."""


@runtime_checkable
class Inspectable(Network, Protocol):
    """The paper's kind of network, which can be watched as it learns, looked into and damaged."""

    def next_phases(self, tutoring: bool = False) -> tuple[Array, Array, Array, Array]:
        """v0, h0, v1 and h1 of the next epoch of reading or of tutoring, each (facts, units)."""

    def reconstruction_error(self) -> float:
        """Mean squared difference, per unit, between the trained facts and their reconstruction."""

    def free_energy(self, visible: Array) -> Array:
        """(patterns,): F with each row of `visible` clamped, and the hidden layer settled on it."""

    def damaged(self, lesion: Lesion) -> Self:
        """A copy that has suffered the lesion."""


class Stack(Protocol):
    """Networks in training, side by side. None of them affects another."""

    def learn(self) -> None:
        """Let every network read the table for one epoch."""

    def tutor(self) -> None:
        """Tutor every network for one epoch."""

    def mastered(self) -> Array:
        """For each network: does it recall all its trained facts rightly, without noise?"""

    def diverged(self) -> Array: ...

    def snapshot(self, index: int) -> Network: ...

    def keep(self, which: Array) -> None:
        """Drop the networks for which `which` is false."""
