"""The question that the Settle page puts to a network, and what comes of it."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mentalbm.errors import InputError
from mentalbm.model.damage import KINDS, Lesion
from mentalbm.model.protocol import Inspectable, Network, Pins, Unit
from mentalbm.model.task import RESULT, Problem, Subtraction, to_recall
from mentalbm.model.verification import CANNOT_JUDGE, Equation

from ..figures.settled import SettledProblem, damaged
from ..figures.units import has_hidden_units
from .computation import Computation
from .state import Part, State, known
from .training import Training, recalling_under

VIEWS = ("network", "hidden", "why", "trials")  # "why" is the view of a race
_USUAL: Problem = (7, 8, None)
SMALL: Problem = (2, 3, None)
_LARGE: Problem = (9, 8, None)


@dataclass(frozen=True)
class AskedProblem:
    problem: Problem = _USUAL
    rival: Problem | str | None = None  # another problem, or another code
    visitor: Network | None = None  # from a study or the Lab; the live one stays as it is
    visitor_name: str = ""
    pins: Pins = field(default_factory=dict)
    lesion: Lesion = field(default_factory=Lesion)
    damaging: bool = False  # the controls for damage are out
    selected: Unit | None = None
    view: str = VIEWS[0]
    trial: int = 1  # under noise, asking the same problem again is another trial
    turn: int = 0  # goes up whenever the settling should be played from the start


class Scene(NamedTuple):
    question: AskedProblem
    settled: list[SettledProblem]  # one, or two in a race
    before: SettledProblem | None = None  # the same question as it went under earlier settings


def _settle(question: AskedProblem, race: list[SettledProblem]) -> Scene:
    """Computes now, on the worker, what the figures will want."""
    for settled in race:
        _ = settled.trajectory, settled.recall, question.view == "trials" and settled.trials
    return Scene(question, race)


def _ghost(last: Scene, new: SettledProblem) -> SettledProblem | None:
    old, _ = both = last.settled[0], new
    asked = {(one.intact.layout.code, one.intact.seed, one.problem_name) for one in both}
    if len(asked) > 1 or any(one.damage or one.pins or one.model for one in both):
        return None
    return last.before if old.intact.settings.values() == new.intact.settings.values() else old


def _askable(network: Network, problem: Problem) -> Problem | None:
    """As much of the problem as this network can be asked, if anything."""
    task = network.task
    try:
        return task.parse(task.describe(problem if network.can_judge else to_recall(problem)))
    except InputError:
        return None


class Settling(Part):
    def __init__(self, state: State, training: Training) -> None:
        super().__init__(state)
        self._training = training
        self.question = AskedProblem()
        self.scene: Scene | None = None  # the latest; it may answer an earlier question
        self._shape: object = None  # tells apart the networks whose units do not match
        self._scenes: Computation[Scene] = self._new_result()
        self._scenes.arrived.connect(self._show)
        state.code_changed.connect(lambda: self._play(visitor=None, lesion=Lesion()))
        state.page_changed.connect(self.change)
        training.changed.connect(self.change)

    @property
    def settled(self) -> list[SettledProblem]:
        return self.scene.settled if self.scene else []

    @property
    def intact(self) -> Network:
        return self.question.visitor or self._training.network

    @property
    def asked(self) -> SettledProblem:
        """Without any rival. Nothing of it has been computed yet."""
        q = self.question
        return SettledProblem(self.intact, q.problem, q.pins, q.lesion, q.trial, q.visitor_name)

    @property
    def views(self) -> list[str]:
        """Those that this network has."""
        network = self.intact
        has = {"hidden": has_hidden_units(network), "trials": network.settings.input_noise}
        return [view for view in VIEWS if has.get(view, True)]

    @property
    def units(self) -> list[Unit]:
        """Those that can be looked into, held and damaged. An earlier model has none."""
        visible, hidden = self.intact.links()[0].shape
        units = [*product(["hidden"], range(hidden)), *product(["visible"], range(visible))]
        return units if isinstance(self.intact, Inspectable) else []

    @property
    def live_lesion(self) -> Lesion:
        """The damage to the live network, which has none while another is being visited."""
        return Lesion() if self.question.visitor else self.question.lesion

    @property
    def live_codes(self) -> list[str]:
        """Those whose live networks are asked."""
        own, rival = [] if self.question.visitor else [self._state.code], self.question.rival
        return [*own, rival] if isinstance(rival, str) else own

    @property
    def waiting(self) -> bool:
        """Does one of them lack a network that is fit to ask?"""
        histories = map(self._training.histories.get, self.live_codes)
        return not all(map(self._training.fits, histories))

    def change(self, **fields: Any) -> None:
        """Change these fields of the question. What the network cannot be asked is dropped."""
        self.question = replace(self.question, **fields)
        self.question = question = self._fitted()
        if self._state.page == "settle" and not self.waiting:
            self._scenes.derive(_settle, question, self._with_rival(self.asked))
        self.changed.emit()

    def ask(self, problem: Problem | str) -> None:
        problem, last = self._checked(problem), self.question
        self._play(problem=problem, trial=last.trial + 1 if problem == last.problem else 1)

    def ask_fact(self, index: int) -> None:
        """With the same number open as now."""
        problem = self.intact.task.problem(index, to_recall(self.question.problem).index(None))
        self.ask(self._written_alike(*problem))

    def moves(self, slot: int) -> dict[int, Problem]:
        """What the problem becomes with each number that this slot can take. 0 proposes nothing."""
        numbers, moves = list(self.question.problem), {}
        for number in range(0 if slot == RESULT else 1, self.intact.task.span(slot)[1] + 1):
            numbers[slot] = number or None
            if problem := _askable(self.intact, self._written_alike(*numbers)):
                moves[number] = problem
        return moves

    def show_view(self, view: str) -> None:
        task, question = self.intact.task, self.question
        if known("view of settling", view, VIEWS) == "trials" and view not in self.views:
            raise InputError("Without noise every trial is the same. Turn noise on in Settings.")
        if view == "why":  # a small problem races a large one
            is_small = task.sums[self.asked.fact] < np.median(task.sums)
            self.race(question.rival or (_LARGE if is_small else SMALL))
        elif view == "trials" or question.rival:
            self._play(view=view, rival=None, selected=None)
        else:
            self.change(view=view)

    def race(self, rival: Problem | str | None) -> None:
        """Against a problem, or against a code's network on the same problem. None ends it."""
        if isinstance(rival, str) and (rival in self._state.codes or rival.isalpha()):
            known("code", rival, self._state.codes)
            if self.question.visitor:
                raise InputError("Codes race on the live networks. Go back to the live network.")
        elif rival is not None:
            rival = self._checked(rival)
        self._play(rival=rival)

    def visit(
        self, network: Network | None, name: str = "", problem: Problem | None = None
    ) -> None:
        """Open another network on the Settle page; with None, go back to the live one."""
        if network is not self.question.visitor:
            self._shape = None
        self._play(visitor=network, visitor_name=name, problem=problem or self.question.problem)
        self._state.show_page("settle")

    def select(self, unit: Unit | None) -> None:
        view = self.question.view  # a unit's plot and the trials share a place
        self.change(selected=unit, view="network" if view == "trials" else view)

    def damage(self, **amounts: Any) -> None:
        """Set some of `silence`, `cut`, `shrink` and `noise`, from 0 to 1. The rest stay."""
        for kind in amounts:
            known("kind of damage", kind, KINDS)
        lesion = replace(self.question.lesion, **amounts)
        damaged(self.intact, lesion)  # refuses another kind of model
        self.change(lesion=lesion, damaging=True)

    def toggle_silence(self, unit: Unit | None) -> None:
        """Silence one hidden unit by hand, or undo that."""
        if unit and unit[0] == "hidden" and unit in self.units:
            self.change(lesion=self.question.lesion.toggled(unit[1]))

    def cut_live_links(self, share: float) -> None:
        lesion = replace(self.live_lesion, cut=share)
        self.change(visitor=None)
        self.change(lesion=lesion)

    def heal(self) -> None:
        self.change(lesion=Lesion())

    def start_over(self) -> None:
        """Back to the live network, alone and untouched."""
        self.scene = None
        self.question = AskedProblem(self.question.problem, turn=self.question.turn)
        self._scenes.clear()
        self._play()

    def _play(self, **fields: Any) -> None:
        self.change(turn=self.question.turn + 1, **fields)

    def _with_rival(self, first: SettledProblem) -> list[SettledProblem]:
        if isinstance(rival := self.question.rival, str):
            network = recalling_under(self._training.histories[rival].network, self._state.settings)
            return [first, SettledProblem(network, first.problem, trial=first.trial)]
        return [first, replace(first, problem=rival)] if rival else [first]

    def _written_alike(self, *numbers: Any) -> Problem:
        is_subtraction = isinstance(self.question.problem, Subtraction)
        return Subtraction(*numbers) if is_subtraction else (numbers[0], numbers[1], numbers[2])

    def _checked(self, problem: Problem | str) -> Problem:
        task = self.intact.task
        problem = task.parse(problem) if isinstance(problem, str) else problem
        task.fact_index(problem)
        if isinstance(problem, Equation) and not self.intact.can_judge:
            raise InputError(CANNOT_JUDGE)
        return problem

    def _fitted(self) -> AskedProblem:
        question, network, rival = self.question, self.intact, self.question.rival
        if (shape := (network.traits, network.code, network.links()[0].shape)) != self._shape:
            self._shape = shape
            question = replace(question, pins={}, selected=None, lesion=Lesion())
        if isinstance(rival, tuple):
            rival = _askable(network, rival) or SMALL
        elif question.visitor or rival == self._state.code or rival not in self._state.codes:
            rival = None
        alone = question.view if question.view in set(self.views) - {"why"} else VIEWS[0]
        return replace(
            question,
            problem=_askable(network, question.problem) or _USUAL,
            rival=rival,
            view="why" if rival else alone,
            pins={unit: pin for unit, pin in question.pins.items() if unit in self.units},
            selected=question.selected if question.selected in self.units and not rival else None,
            damaging=question.damaging and bool(self.units),
            trial=question.trial if network.settings.input_noise else 1,
        )

    def _show(self, scene: Scene) -> None:
        self.scene = scene._replace(before=_ghost(self.scene or scene, scene.settled[0]))
