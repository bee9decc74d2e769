"""What every family of networks has in common, and all that pages, studies and storage use."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from mentalbm.arrays import Array, frozen
from mentalbm.errors import InputError
from mentalbm.model.codes import Code, get_code
from mentalbm.model.damage import Lesion
from mentalbm.model.layout import Layout
from mentalbm.model.parameters import Parameters
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.task import RESULT, Problem, Task
from mentalbm.model.verification import CANNOT_JUDGE, Equation, Judgements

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

    problem: Problem  # with a slot open: 7 + 8, also for the equation 7 + 8 = 16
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
    proposed: int | None = None  # the answer that an equation shows
    pull: Array | None = None  # (visible units,) what that adds to each unit's input

    @property
    def question(self) -> Problem:
        """The problem or the equation, as it was asked."""
        first, second, _ = self.problem
        if self.proposed is None or first is None or second is None:
            return self.problem
        return Equation(first, second, self.proposed)

    @property
    def answer(self) -> int | None:
        return None if self.steps is None else int(self.readings[-1])

    @property
    def says(self) -> bool | None:
        """Whether it calls the equation true. None if it never settled, or was shown none."""
        return None if None in (self.proposed, self.answer) else self.answer == self.proposed

    @property
    def correct(self) -> bool:
        """Its answer is right or, for an equation, what it says."""
        if self.proposed is None:
            return self.answer == self.right_answer
        return self.says == (self.proposed == self.right_answer)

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


def resumed(generator_state: Mapping[str, Any]) -> np.random.Generator:
    """A new generator of random numbers that goes on from where a network's left off."""
    generator = np.random.default_rng(0)
    generator.bit_generator.state = generator_state
    return generator


@dataclass(frozen=True, eq=False)
class Network(ABC):
    """One network at one moment of its training. It never changes; training makes new ones."""

    kind: ClassVar[str]  # its family's name in a file
    can_judge: ClassVar[bool] = False  # whether an equation is true or false

    code: str
    seed: int
    epoch: int
    settings: Settings = field(repr=False)
    task: Task = field(repr=False)
    layout: Layout = field(repr=False)
    parameters: Parameters = field(repr=False)  # a stack of one
    velocity: Parameters | None = field(repr=False)  # the last change of the weights
    generator_state: Mapping[str, Any] = field(repr=False)
    _: KW_ONLY
    tutored_epochs: int = 0  # the last so many of its epochs
    # (2, *parameters.packed[0].shape): the tutor's running mean and mean square for each weight
    tutor_averages: Array | None = field(default=None, repr=False)

    @classmethod
    def untrained(
        cls, code: str, seed: int, settings: Settings, task: Task, layout: Layout, **more: Any
    ) -> Self:
        """With small random weights W, and no others yet. `more` fills a subclass's own fields."""
        seed, n_visible, n_hidden = check_seed(seed), layout.size, settings.hidden_units
        generator = np.random.default_rng(seed)
        p = Parameters.pack(
            W=settings.initial_weights * generator.standard_normal((n_visible, n_hidden)),
            L=np.zeros((n_visible, n_visible)),
            b=np.full(n_visible, settings.visible_bias),
            c=np.full(n_hidden, settings.hidden_bias),
            K=np.zeros((n_hidden, n_hidden)) if settings.hidden_links else None,
        ).locked()
        velocity, state = p.zeros().locked(), generator.bit_generator.state
        return cls(code, seed, 0, settings, task, layout, p, velocity, state, **more)

    @property
    def traits(self) -> Traits:
        return Traits()

    @property
    def number_code(self) -> Code:
        """The code that `code` names, as it was when the network was made."""
        return get_code(self.layout.code or self.code)

    def recall(self, open_slot: int = RESULT, trial: int = 1) -> Recall:
        """Answer every fact of the task. Trials differ only under input noise."""
        usual = (open_slot, trial) == (RESULT, 1)
        return self._usual_recall if usual else self._recall(open_slot, trial)

    @cached_property
    def _usual_recall(self) -> Recall:
        """Kept, since learning curves and the search for the best weights both ask for it."""
        return self._recall(RESULT, 1)

    @abstractmethod
    def _recall(self, open_slot: int, trial: int) -> Recall: ...

    def settle(self, problem: Problem, pins: Pins | None = None, trial: int = 1) -> Trajectory:
        """One problem or equation, half-step by half-step."""
        if isinstance(problem, Equation) and not self.can_judge:
            raise InputError(CANNOT_JUDGE)
        return self._settle(problem, pins, trial)

    @abstractmethod
    def _settle(self, problem: Problem, pins: Pins | None, trial: int) -> Trajectory: ...

    def judge(self, equations: Array, trials: int = 1) -> Judgements:
        """Say true or false to each row (a, b, proposed), on trials 1 to `trials`."""
        raise InputError(CANNOT_JUDGE)

    @abstractmethod
    def stack(self, networks: Sequence[Self]) -> "Stack[Self]":
        """Networks like this one, with one code, one set of settings and one epoch."""

    def links(self) -> tuple[Array, Array]:
        """For drawing: the weights (visible, hidden) and (visible, visible)."""
        return self.parameters.W[0], self.parameters.L[0]

    def state(self) -> dict[str, Array]:
        """Everything that training has changed, as named arrays."""
        velocities = self.velocity.named("velocity_") if self.velocity else {}
        averages = {} if self.tutor_averages is None else {"tutor_averages": self.tutor_averages}
        return self.parameters.named() | velocities | averages

    def with_state(self, state: Mapping[str, Array]) -> Self:
        """The inverse of `state`, for an untrained network. InputError if it does not fit."""
        blank = self if "velocity_W" in state else self.without_training_state()
        expected = {name: array.shape for name, array in blank.state().items()}
        if (averages := state.get("tutor_averages")) is not None:
            expected["tutor_averages"] = (2, *self.parameters.packed.shape[1:])
        if {name: array.shape for name, array in state.items()} != expected:
            raise InputError("the weights do not fit the settings and the code patterns")
        if averages is not None and averages[1].min() < 0:
            raise InputError("a mean square is negative")

        def packed(prefix: str) -> Parameters:
            arrays = {name: state[prefix + name] for name in self.parameters.named()}
            return Parameters.pack(**arrays).locked()

        return replace(
            blank,
            parameters=packed(""),
            velocity=blank.velocity and packed("velocity_"),
            tutor_averages=averages if self.tutored_epochs else None,
        )

    def with_settings(self, settings: Settings) -> Self:
        """The same weights under other recall settings."""
        return replace(self, settings=self.settings.updated(settings.values("recall")))

    def with_weights_of(self, other: Self) -> Self:
        """At its own epoch, with the weights that it had at another."""
        return replace(self, parameters=other.parameters)

    def without_training_state(self) -> Self:
        """A lighter copy that recalls the same but cannot be trained on exactly."""
        return replace(self, velocity=None, tutor_averages=None)


class Inspectable(Network):
    """The paper's kind of network, which can be watched as it learns, looked into and damaged."""

    @abstractmethod
    def next_phases(self, tutoring: bool = False) -> tuple[Array, Array, Array, Array]:
        """v0, h0, v1 and h1 of the next epoch of reading or of tutoring, each (facts, units)."""

    @abstractmethod
    def final_activity(self, fact: int) -> tuple[Array, Array]:
        """Visible and hidden, as `settle` would end, without the cost of a whole trajectory."""

    @abstractmethod
    def free_energy(self, visible: Array) -> Array:
        """(patterns,): F with each row of `visible` clamped, and the hidden layer settled on it."""

    def reconstruction_error(self) -> float:
        """Mean squared difference, per unit, between the trained facts and their reconstruction."""
        v0, _, v1, _ = self.next_phases()
        return float(((v0 - v1)[self.task.trained] ** 2).mean())

    def damaged(self, lesion: Lesion) -> Self:
        """A copy that has suffered the lesion."""
        weights = Parameters.pack(**lesion.applied_to(self.parameters.named(), self.seed))
        return replace(self.without_training_state(), parameters=weights.locked())


N = TypeVar("N", bound=Network)


class Stack(ABC, Generic[N]):
    """Networks in training, side by side. None of them affects another."""

    def __init__(self, networks: Sequence[N]) -> None:
        self.origins = list(networks)  # as they were when they were stacked
        self.epoch = networks[0].epoch
        self.parameters = Parameters.join([n.parameters for n in networks])
        self.velocity = Parameters.join([n.velocity or n.parameters.zeros() for n in networks])
        self.generators = [resumed(n.generator_state) for n in networks]

    @abstractmethod
    def learn(self) -> None:
        """Let every network read the table for one epoch."""

    def tutor(self) -> None:
        """Tutor every network for one epoch."""
        raise TypeError("This model has no tutor.")

    @abstractmethod
    def mastered(self) -> Array:
        """For each network: does it recall all its trained facts rightly, without noise?"""

    def snapshot(self, index: int) -> N:
        return replace(
            self.origins[index],
            epoch=self.epoch,
            parameters=self.parameters.select([index]).locked(),
            velocity=self.velocity.select([index]).locked(),
            generator_state=self.generators[index].bit_generator.state,
        )

    def keep(self, which: Array) -> None:
        """Drop the networks for which `which` is false."""
        self.origins = list(compress(self.origins, which))
        self.generators = list(compress(self.generators, which))
        self.parameters, self.velocity = self.parameters.select(which), self.velocity.select(which)
