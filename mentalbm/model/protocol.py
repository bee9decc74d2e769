"""A network and what it answers: all that pages, studies and storage use."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from mentalbm.arrays import Array, frozen, quiet_overflow, with_ones
from mentalbm.errors import InputError
from mentalbm.model.codes import Code, get_code
from mentalbm.model.damage import Lesion
from mentalbm.model.equations import free_energy, wake_phase
from mentalbm.model.layout import Layout
from mentalbm.model.learning import answering_phases, reading_phases
from mentalbm.model.parameters import Parameters
from mentalbm.model.settings import Settings, check_seed
from mentalbm.model.settling import NO_ANSWER, Clamping, MeanFieldSettling, StackSettling
from mentalbm.model.task import RESULT, Problem, Task, to_recall
from mentalbm.model.verification import CANNOT_JUDGE, Equation, Judgements, pull

_NOISE_STREAM = 4  # of the seed's random numbers; recall never draws from training's
# Equations that settle side by side. Many more would outgrow the processor's cache.
_AT_ONCE = 600

Unit = tuple[str, int]  # ("visible" or "hidden", index in that layer)
Pins = Mapping[Unit, float | None]  # units clamped by hand to a value, or freed (None)


@dataclass(frozen=True, eq=False)
class Recall:
    """A network's answer to each fact of its task. Arrays are (facts,)."""

    answers: Array
    steps: Array
    correct: Array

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
    proposed: int | None  # the answer that an equation shows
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
    frames_per_step: int
    activity_range: tuple[float, float]
    pull: Array | None  # (visible units,) what a proposed answer adds to each unit's input
    paths: Paths | None = None  # None: every link of the network, into every free unit

    @property
    def question(self) -> Problem:
        """The problem or the equation, as it was asked."""
        first, second, _ = self.problem
        if first and second and self.proposed:
            return Equation(first, second, self.proposed)
        return self.problem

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
    frames_per_step: int = 2  # up to the hidden layer, then down
    activity_range: tuple[float, float] = (0, 1)
    stopping_title: str = "Change in each step"
    stopping_measure: str = ""  # what must fall below the threshold, if it is not the change
    stopping_explanation: str = (
        "Readable: the answer no longer changes. Settled: the whole network has come to rest. "
        "The second is its reaction time."
    )


@dataclass(frozen=True, eq=False)
class Network:
    """One network at one moment of its training. It never changes; training makes new ones.

    It recalls as the paper's does. Other models say how they differ, mainly in `_settling`.
    """

    kind: ClassVar[str]  # its family's name in a file
    can_judge: ClassVar[bool] = False  # whether an equation is true or false
    # If so, one problem settles within the whole table, and meets the same random numbers.
    settles_as_table: ClassVar[bool] = False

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
    from_old_file: bool = field(default=False, repr=False)  # training again may give other weights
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
        )
        state = generator.bit_generator.state
        return cls(code, seed, 0, settings, task, layout, p, p.zeros(), state, **more)

    @property
    def traits(self) -> Traits:
        return Traits()

    @property
    def number_code(self) -> Code:
        """The code that `code` names, as it was when the network was made."""
        return get_code(self.layout.code or self.code)

    @property
    def machine_layout(self) -> Layout:
        """Of the visible units that `parameters` links, and that learn the facts."""
        return self.layout

    def generator(self) -> np.random.Generator:
        """A new generator of random numbers that goes on from where training left off."""
        generator = np.random.default_rng(0)
        generator.bit_generator.state = self.generator_state
        return generator

    def shown_facts(self, trial: int) -> Array:
        """(facts, visible): the facts' patterns on this trial, each unit times 1 + input_noise · z.

        The standard normal z depends on the seed, the fact and the trial alone.
        """
        patterns, noise = self.layout.encode(self.task.facts), self.settings.input_noise
        if not noise:
            return patterns
        z = np.random.default_rng([self.seed, _NOISE_STREAM, trial]).standard_normal(patterns.shape)
        return (patterns * (1 + noise * z)).astype(np.float32)

    def _settling(self, asked: Clamping) -> StackSettling:
        return MeanFieldSettling(self.parameters, self.layout, self.settings, asked)

    def recall(self, open_slot: int = RESULT, trial: int = 1) -> Recall:
        """Answer every fact of the task. Trials differ only under input noise."""
        usual = (open_slot, trial) == (RESULT, 1)
        return self._usual_recall if usual else self._recall(open_slot, trial)

    @cached_property
    def _usual_recall(self) -> Recall:
        """Kept, since learning curves and the search for the best weights both ask for it."""
        return self._recall(RESULT, 1)

    def _recall(self, slot: int, trial: int) -> Recall:
        asked = Clamping(with_ones(self.shown_facts(trial).T), slot)
        answers, steps = self._settling(asked).answers()
        return Recall(frozen(answers), frozen(steps), frozen(answers == self.task.facts[:, slot]))

    def known_facts(self) -> Array:
        """A mask (trained facts,): true for those that it answers rightly without noise."""
        return self.without_noise().recall().correct[self.task.trained]

    def settle(self, problem: Problem, pins: Pins | None = None, trial: int = 1) -> Trajectory:
        """One problem or equation, half-step by half-step."""
        fact, slot = self.task.fact_index(problem), to_recall(problem).index(None)
        proposed = problem.proposed if isinstance(problem, Equation) else None
        pulls = self._pulls(np.array([proposed])) if proposed else None
        pinned = (pins or {}).items()
        visible_pins = {unit: at for (layer, unit), at in pinned if layer == "visible"}
        hidden_pins = {u: at for (layer, u), at in pinned if layer == "hidden" and at is not None}
        facts, column = (slice(None), fact) if self.settles_as_table else (slice(fact, fact + 1), 0)
        shown = with_ones(self.shown_facts(trial)[facts].T)
        settling = self._settling(Clamping(shown, slot, visible_pins, hidden_pins, pulls))
        visible, hidden, change, steps = settling.course(column)
        if self.traits.frames_per_step == 1:
            visible, hidden = visible[::2], hidden[::2]
        return Trajectory(
            problem=to_recall(problem),
            proposed=proposed,
            right_answer=int(self.task.facts[fact, slot]),
            visible=frozen(visible),
            hidden=frozen(hidden),
            clamped_visible=frozen(settling.clamped),
            clamped_hidden=frozen(np.isin(np.arange(hidden.shape[1]), list(hidden_pins))),
            readings=frozen(settling.read(visible[:, self.layout.units(slot)])),
            energy=frozen(settling.energy(visible, hidden)),
            change=frozen(change),
            threshold=self.settings.threshold,
            steps=steps,
            frames_per_step=self.traits.frames_per_step,
            activity_range=self.traits.activity_range,
            pull=None if pulls is None else frozen(pulls[:, 0]),
        )

    def _pulls(self, proposed: Array) -> Array:
        """(visible, equations): what each proposed answer adds to the units' input."""
        if not self.can_judge:
            raise InputError(CANNOT_JUDGE)
        pulls = np.zeros((self.layout.size, len(proposed)), np.float32)
        patterns = self.layout.patterns(RESULT)[proposed - 1]
        pulls[self.layout.units(RESULT)] = pull(patterns.T, self.settings.suggestion)
        return pulls

    def judge(self, equations: Array, trials: int = 1) -> Judgements:
        """Say true or false to each row (a, b, proposed), on trials 1 to `trials`.

        A trial's noise is that of recalling the same fact on that trial.
        """
        for row in equations[~self.task.can_judge(equations)]:
            self.task.fact_index(Equation(*row.tolist()))  # refuses it, and says why
        facts = (equations[:, None, :RESULT] == self.task.operands).all(axis=2).argmax(axis=1)
        proposed = equations[:, RESULT]
        pulls, differing = self._pulls(proposed), trials if self.settings.input_noise else 1
        shown = np.array([self.shown_facts(trial + 1) for trial in range(differing)])
        answers, steps = np.full((2, differing, len(facts)), NO_ANSWER)
        for first in range(0, answers.size, _AT_ONCE):
            trial, item = divmod(np.arange(first, min(first + _AT_ONCE, answers.size)), len(facts))
            asked = Clamping(with_ones(shown[trial, facts[item]].T), pull=pulls.take(item, axis=1))
            answers[trial, item], steps[trial, item] = self._settling(asked).answers()
        return Judgements(
            np.broadcast_to(answers == proposed, (trials, len(facts))),
            np.broadcast_to(np.where(steps == NO_ANSWER, np.nan, steps), (trials, len(facts))),
            frozen(proposed == self.task.facts[facts, RESULT]),
        )

    def links(self) -> tuple[Array, Array]:
        """For drawing: the weights (visible, hidden) and (visible, visible)."""
        return self.parameters.W[0], self.parameters.L[0]

    def state(self) -> dict[str, Array]:
        """Everything that training has changed, as named arrays."""
        velocities = self.velocity.named("velocity_") if self.velocity else {}
        averages = {} if self.tutor_averages is None else {"tutor_averages": self.tutor_averages}
        return self.parameters.named() | velocities | averages

    def with_state(self, state: Mapping[str, Array]) -> Self:
        """The inverse of `state`."""

        def packed(prefix: str) -> Parameters:
            return Parameters.pack(**{n: state[prefix + n] for n in self.parameters.named()})

        velocity = packed("velocity_") if "velocity_W" in state else None
        averages = state.get("tutor_averages") if self.tutored_epochs else None
        return replace(self, parameters=packed(""), velocity=velocity, tutor_averages=averages)

    def with_settings(self, settings: Settings) -> Self:
        """The same weights under other recall settings."""
        return replace(self, settings=self.settings.updated(settings.values("recall")))

    def without_noise(self) -> Self:
        quiet = not self.settings.input_noise
        return self if quiet else replace(self, settings=replace(self.settings, input_noise=0.0))

    def with_weights_of(self, other: Self) -> Self:
        """At its own epoch, with the weights that it had at another."""
        return replace(self, parameters=other.parameters)

    def without_training_state(self) -> Self:
        """A lighter copy that recalls the same but cannot be trained on exactly."""
        return replace(self, velocity=None, tutor_averages=None)


@dataclass(frozen=True, eq=False)
class Inspectable(Network):
    """The paper's own machine, which can also be watched as it learns, looked into and damaged."""

    kind = "mean-field"
    can_judge = True

    def next_phases(self, tutoring: bool = False) -> tuple[Array, Array, Array, Array]:
        """v0, h0, v1 and h1 of the next epoch of reading or of tutoring, each (facts, units)."""
        p, v0 = self.parameters, self.layout.columns(self.task.facts)
        if tutoring:
            h0, v1, h1 = answering_phases(p, v0, self.layout)
        else:
            h0, v1, h1 = reading_phases(p, v0, self.layout, self.settings.rule, [self.generator()])
        return v0[:-1].T, h0[0].T, v1[0, :-1].T, h1[0].T

    def reconstruction_error(self) -> float:
        """Mean squared difference, per unit, between the trained facts and their reconstruction."""
        v0, _, v1, _ = self.next_phases()
        return float(((v0 - v1)[self.task.trained] ** 2).mean())

    @quiet_overflow
    def free_energy(self, visible: Array) -> Array:
        """(patterns,): F with each row of `visible` clamped, and the hidden layer settled on it."""
        p = self.parameters
        hidden = wake_phase(with_ones(visible.T), p.Wc, p.K)[0].T
        return free_energy(visible, hidden, np.array([], int), **p.named())

    def damaged(self, lesion: Lesion) -> Self:
        """A copy that has suffered the lesion."""
        return self.with_state(lesion.applied_to(self.parameters.named(), self.seed))


N = TypeVar("N", bound=Network)
