"""The problem being asked, of which network, against which rival, and what comes of it."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from time import sleep
from types import MappingProxyType
from typing import Any

import numpy as np

from mentalbm.analysis.trials import Trials, ask_repeatedly
from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.damage import KINDS, Lesion
from mentalbm.model.protocol import Inspectable, Network, Pins, Unit
from mentalbm.model.task import FIRST, RESULT, Problem, Subtraction, to_recall
from mentalbm.model.verification import CANNOT_JUDGE, Equation

from ..figures.settled import Damage, SettledProblem
from .computation import Computation
from .state import Part, State, known
from .training import Training, recall_of
from .worker import Worker, in_one_step

VIEWS = ("network", "hidden", "trials", "why")  # the last is of a race
TRIALS = 50
_SECONDS_A_TRIAL = 0.06  # slow enough to watch the histogram grow
_FIRST_PROBLEM: Problem = (7, 8, None)
_FIRST_RIVAL: Problem = (2, 3, None)
_LARGE_RIVAL: Problem = (9, 8, None)


@dataclass(frozen=True)
class _Question:
    network: Network
    problem: Problem
    pins: Pins = field(default_factory=dict)
    lesion: Lesion = field(default_factory=Lesion)
    name: str = ""
    trial: int = 1


def _does_damage(lesion: Lesion) -> bool:
    return lesion != Lesion(seed=lesion.seed)


@lru_cache(maxsize=4)
def _damaged(network: Network, lesion: Lesion) -> Network:
    if not _does_damage(lesion):
        return network
    if not isinstance(network, Inspectable):
        raise InputError("Only a mean-field network can be damaged.")
    return network.damaged(lesion)


def _settle(question: _Question) -> SettledProblem:
    intact, lesion, trial = question.network, question.lesion, question.trial
    network, slot = _damaged(intact, lesion), to_recall(question.problem).index(None)
    trajectory = network.settle(question.problem, question.pins, trial)
    damage = None
    if network is not intact:
        off = np.flatnonzero(lesion.silenced(intact.settings.hidden_units, intact.seed)).tolist()
        damage = Damage(lesion, off, recall_of(intact, slot, trial))
    recall, pinned = recall_of(network, slot, trial), bool(question.pins)
    return SettledProblem(network, trajectory, recall, pinned, damage, question.name, trial)


def _ask_many(question: _Question) -> Steps[tuple[Trials, int] | None]:
    """All the trials, and how many of them to show so far."""
    network = _damaged(question.network, question.lesion)
    trials = ask_repeatedly(network, question.problem, TRIALS, question.pins)
    for count in range(1, TRIALS + 1):
        yield Progress(count / TRIALS, (trials, count))
        sleep(_SECONDS_A_TRIAL)
    return None


def _ghost(
    old: SettledProblem, new: SettledProblem, ghost: SettledProblem | None
) -> SettledProblem | None:
    """The same question as it went before the settings last changed."""
    before, now = ((e.network.layout.code, e.network.seed, e.problem_name) for e in (old, new))
    if before != now or any(one.damage or one.pinned or one.model for one in (old, new)):
        return None
    return ghost if old.network.settings.values() == new.network.settings.values() else old


def _within(network: Network, problem: Problem, otherwise: Problem) -> Problem:
    """As much of the problem as this network can be asked."""
    task = network.task
    try:
        return task.parse(task.describe(problem if network.can_judge else to_recall(problem)))
    except InputError:
        return otherwise


class Settling(Part):
    def __init__(self, state: State, worker: Worker, training: Training) -> None:
        super().__init__(state)
        self._training = training
        self.problem = _FIRST_PROBLEM
        self.rival: Problem | str | None = None  # another problem, or another code
        self.external_network: Network | None = (
            None  # from a study or the Lab; the live one stays as it is
        )
        self.external_name = ""
        self.pins: Pins = {}
        self.lesion = Lesion()
        self.damaging = False  # the controls for damage are out
        self.selected: Unit | None = None
        self.settled: list[SettledProblem] = []  # one, or two in a race
        self.before: SettledProblem | None = None  # a ghost, from before a setting changed
        self.trial = 1  # under noise, asking the same problem again is another trial
        self._alone = VIEWS[0]  # the view while there is no race
        self.handle: int | None = None  # the slot of the number that the keys move, once used
        self.follows_hand = False  # the problem was dragged, so its answer must come quickly
        self.plays = 0  # goes up whenever the page should play from the start
        self._play_next = True
        self._answers = Computation[list[SettledProblem]](worker)
        self._answers.arrived.connect(self._show)
        self._trials = Computation[tuple[Trials, int] | None](worker)
        self._trials.changed.connect(self.changed)
        self._pinned_on: object = None
        state.code_changed.connect(self._leave_network)
        state.page_changed.connect(self._update)
        training.changed.connect(self._update)

    @property
    def busy(self) -> bool:
        """Does `settled` answer an earlier question?"""
        return self._answers.stale

    @property
    def trials(self) -> tuple[Trials, int] | None:
        """And how many of them have come."""
        return self._trials.value

    @property
    def intact(self) -> Network:
        return self.external_network or self._training.network

    @property
    def network(self) -> Network:
        """The one that is asked: under a lesion, a damaged copy."""
        return _damaged(self.intact, self.lesion)

    @property
    def view(self) -> str:
        if self.rival:
            return "why"
        offered = {"trials": self.is_noisy, "hidden": self.has_hidden_units}
        return self._alone if offered.get(self._alone, True) else "network"

    @property
    def has_hidden_units(self) -> bool:
        return self.can_pin and self.intact.settings.hidden_units > 0

    @property
    def is_noisy(self) -> bool:
        return self.intact.settings.input_noise > 0

    @property
    def can_pin(self) -> bool:
        return isinstance(self.intact, Inspectable)

    @property
    def can_damage(self) -> bool:
        return self.can_pin and not self.untrained

    @property
    def live_lesion(self) -> Lesion:
        """The damage to the live network, which has none while another is being visited."""
        return Lesion() if self.external_network else self.lesion

    @property
    def is_damaged(self) -> bool:
        return _does_damage(self.lesion)

    @property
    def untrained(self) -> str | None:
        """The code, of this network or its rival, that has no network fit to ask."""
        if self.external_network is None and self._training.history.network.epoch == 0:
            return self._state.code
        if isinstance(self.rival, str):
            history = self._training.histories.get(self.rival)
            alike = self.intact.settings.values("training")
            if not (history and history.network.epoch):
                return self.rival
            if history.network.settings.values("training") != alike:
                return self.rival
            if self._training.code_was_edited(self.rival):
                return self.rival
        return None

    def ask(self, problem: Problem | str, dragged: bool = False) -> None:
        problem, last = self._checked(problem), self.problem
        self.trial = self.trial + 1 if self.is_noisy and problem == last else 1
        self.problem = problem
        self._update(play=True, dragged=dragged)

    def drag(self, slot: int, number: int) -> None:
        """Move one given number, as far as the table goes. A proposed answer of 0 is none."""
        task, problem = self.intact.task, to_recall(self.problem)
        facts, proposed = task.facts, None
        if isinstance(self.problem, Equation):
            proposed = self.problem.proposed
        if slot == problem.index(None) == RESULT:
            proposed = min(max(number, 0), task.span(RESULT)[1])
        else:
            (other,) = {0, 1, 2} - {slot, problem.index(None)}
            fitting = np.flatnonzero(facts[:, other] == problem[other])
            problem = self._of_fact(fitting[np.abs(facts[fitting, slot] - number).argmin()])
        if proposed:
            first, second = task.operands[task.fact_index(problem)].tolist()
            problem = Equation(first, second, proposed)
        if problem != self.problem:
            self.ask(problem, dragged=True)

    def _movable(self) -> list[int]:
        given = [slot for slot, number in enumerate(self.problem) if number is not None]
        return sorted({*given, RESULT}) if self.intact.can_judge else given

    def choose_handle(self) -> None:
        """The next one."""
        slots, last = self._movable(), FIRST if self.handle is None else self.handle
        self.handle = next((slot for slot in slots if slot > last), slots[0])
        self.changed.emit()

    def move_handle(self, by: int) -> None:
        slots, task = self._movable(), self.intact.task
        slot = self.handle = self.handle if self.handle in slots else slots[0]
        facts, now = task.facts, self.problem[slot]
        if slot == RESULT and not isinstance(self.problem, Equation) and now:
            # Products lie far apart, so go to the next that the given operand has.
            (other,) = set(slots) - {RESULT}
            results = facts[facts[:, other] == self.problem[other], RESULT]
            by *= int(np.diff(np.sort(results)).min())
        # A first proposal starts from the right answer.
        self.drag(slot, now + by if now else int(facts[task.fact_index(self.problem), RESULT]))

    def ask_many(self) -> None:
        """Ask the present problem `TRIALS` times, and every later one too while this view shows."""
        if not self.is_noisy:
            raise InputError("Without noise every trial is the same. Turn noise on in Settings.")
        self._alone, self.rival, self.selected = "trials", None, None
        self._trials.clear()
        self._update()

    def show_view(self, view: str) -> None:
        known("view of settling", view, VIEWS)
        if view == "trials":
            self.ask_many()
        elif view == "why":
            self.race(self.rival or self._contrast())
        else:
            racing, self._alone, self.rival = bool(self.rival), view, None
            self._update(play=racing)

    def _contrast(self) -> Problem:
        """A small problem to race a large one, or a large one to race a small one."""
        task = self.intact.task
        small = task.sums[task.fact_index(self.problem)] < np.median(task.sums)
        return _LARGE_RIVAL if small else _FIRST_RIVAL

    def race(self, rival: Problem | str | None = _FIRST_RIVAL) -> None:
        """Against a problem, or against a code's network on the same problem. None ends it."""
        if isinstance(rival, str) and (rival in self._state.codes or rival.isalpha()):
            known("code", rival, self._state.codes)
            if self.external_network:
                raise InputError("Codes race on the live networks. Go back to the live network.")
            self.rival = rival
        else:
            self.rival = None if rival is None else self._checked(rival)
        self.selected = None
        self._update(play=True)

    def visit(
        self, network: Network | None, name: str = "", problem: Problem | None = None
    ) -> None:
        """Open another network on the Settle page; with None, go back to the live one."""
        if network is not self.external_network:
            self.lesion, self.pins, self.selected = Lesion(), {}, None
        self.external_network, self.external_name = network, name
        if isinstance(self.rival, str):
            self.rival = None
        self.problem = problem or self.problem
        self._state.show_page("settle")
        self._update(play=True)

    def select(self, unit: Unit | None) -> None:
        self.selected = unit if self.can_pin and not self.rival else None
        if self.selected and self._alone == "trials":  # the two share a place
            self._alone = "network"
        self._update()

    def touch(self, unit: Unit) -> None:
        """A click on a unit. While the controls for damage are out, it silences a hidden one."""
        if self.damaging and self.can_damage and unit[0] == "hidden":
            self.toggle_silence(unit[1])
        else:
            self.select(unit)

    def step_selection(self, by: int) -> None:
        """Move through the hidden units, then the visible ones."""
        n_visible, n_hidden = self.intact.links()[0].shape
        units = [("hidden", i) for i in range(n_hidden)] + [
            ("visible", i) for i in range(n_visible)
        ]
        index = units.index(self.selected) + by if self.selected in units else 0
        self.select(units[index % len(units)])

    def pin(self, unit: Unit, activity: float | None) -> None:
        """Clamp one unit to an activity, or free it with None."""
        if self.can_pin:
            self.pins = MappingProxyType({**self.pins, unit: activity})
            self._update()

    def unpin(self, unit: Unit | None = None) -> None:
        """Undo what was done by hand to one unit, or to all."""
        self.pins = {u: activity for u, activity in self.pins.items() if unit not in (None, u)}
        self._update()

    def show_damage(self, shown: bool = True) -> None:
        self.damaging = shown
        self.changed.emit()

    def damage(self, **amounts: Any) -> None:
        """Set some of `silence`, `cut`, `shrink` and `noise`, from 0 to 1. The rest stay."""
        for kind in amounts:
            known("kind of damage", kind, KINDS)
        self._strike(replace(self.lesion, **amounts), show=True)

    def cut_live_links(self, share: float) -> None:
        if self.external_network:
            self._leave_network()
        self._strike(replace(self.lesion, cut=share))

    def toggle_silence(self, hidden_unit: int) -> None:
        """Silence one hidden unit by hand, or undo that."""
        self._strike(self.lesion.toggled(hidden_unit))

    def strike_elsewhere(self) -> None:
        """The same amounts of damage, on other units and links."""
        self._strike(replace(self.lesion, seed=self.lesion.seed + 1))

    def heal(self) -> None:
        self.lesion = Lesion()
        self._update()

    def _strike(self, lesion: Lesion, show: bool = False) -> None:
        _damaged(self.intact, lesion)  # refuses another kind of model, or a unit that is not there
        self.lesion = lesion
        self.damaging |= show
        self._update()

    def start_over(self) -> None:
        """Back to the live network, alone and untouched."""
        self.external_network = self.rival = self.selected = None
        self.pins, self.damaging, self.settled, self.before = {}, False, [], None
        self._alone, self.trial, self.handle = VIEWS[0], 1, None
        self._answers.clear()
        self.heal()

    def ask_fact(self, index: int) -> None:
        self.ask(self._of_fact(index))

    def _of_fact(self, index: int) -> Problem:
        """With the same number open as now."""
        task = self.intact.task
        if isinstance(self.problem, Subtraction):
            taken, _, whole = task.facts[index].tolist()
            return Subtraction(taken, None, whole)
        return task.problem(index, to_recall(self.problem).index(None))

    def _checked(self, problem: Problem | str) -> Problem:
        task = self.intact.task
        problem = task.parse(problem) if isinstance(problem, str) else problem
        task.fact_index(problem)
        if isinstance(problem, Equation) and not self.intact.can_judge:
            raise InputError(CANNOT_JUDGE)
        return problem

    def _leave_network(self) -> None:
        self.external_network, self.lesion = None, Lesion()
        if self.rival == self._state.code:
            self.rival = None
        self._update(play=True)

    def _update(self, play: bool = False, dragged: bool = False) -> None:
        network = self.intact
        if play:
            self._play_next, self.follows_hand = True, dragged
        self.problem = _within(network, self.problem, _FIRST_PROBLEM)
        if isinstance(self.rival, tuple):
            self.rival = _within(network, self.rival, _FIRST_RIVAL)
        elif self.rival not in self._state.codes:
            self.rival = None
        self.trial = self.trial if self.is_noisy else 1
        shape = (network.traits, network.code, network.links()[0].shape)
        if shape != self._pinned_on:  # its units are not the ones that were picked
            self._pinned_on, self.pins, self.selected = shape, {}, None
            self.lesion = Lesion()
        if self._state.page == "settle":
            self._put_questions()
        self.changed.emit()

    def _put_questions(self) -> None:
        if self.untrained:
            self.settled, self._play_next = [], True
            self._answers.clear()
            return
        # An earlier model is known by its own name, not by its code.
        name = "" if self.can_pin else self.external_name
        questions = [_Question(self.intact, self.problem, self.pins, self.lesion, name, self.trial)]
        if isinstance(self.rival, str):
            rival = self._training.histories[self.rival].network
            questions.append(_Question(rival, self.problem, trial=self.trial))
        elif self.rival:
            questions.append(replace(questions[0], problem=self.rival))
        self._answers.ask(questions, in_one_step(lambda: list(map(_settle, questions))))
        self._play_if_due()
        repeated = replace(questions[0], trial=1) if self.view == "trials" else None
        if repeated != self._trials.asked:
            self._trials.clear()
        if repeated:
            self._trials.ask(repeated, _ask_many(repeated))

    def _show(self, settled: list[SettledProblem]) -> None:
        self.before = _ghost(self.settled[0], settled[0], self.before) if self.settled else None
        self.settled = [] if self.untrained else settled
        self._play_if_due()
        self.changed.emit()

    def _play_if_due(self) -> None:
        # While it is still learning, each new network would start the animation again.
        if self._play_next and not self.busy and not self._training.running:
            self._play_next = False
            self.plays += 1
