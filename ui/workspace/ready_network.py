"""Sees to it that the pages that ask the live network never find it untrained or outdated.

What is trained here follows from the code, the settings and the seed, so it is no work to save.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QTimer

from mentalbm.analysis.history import History, train_quickly
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import Code
from mentalbm.model.families import create_inspectable
from mentalbm.model.settings import Settings

from .computation import Computation
from .state import Part, State
from .training import Training
from .work import OpenWork
from .worker import Worker

_MOST_REMEMBERED = 24  # networks: the slider's stops and the built-in codes
_BREATHER_MS = 150  # between two networks that are trained ahead


class Recipe(NamedTuple):
    code: Code
    place: int  # which gives a drawn code its colour
    settings: Settings
    seed: int


# Training is repeatable, so a network that was made once need not be made again.
_remembered: dict[Recipe, History] = {}


def train_recipe(recipe: Recipe) -> Steps[History]:
    """Its partial results are those of tutoring, or of a reading that is unusually long."""
    history = History.begin(create_inspectable(recipe.code, recipe.settings, recipe.seed))
    for shown in train_quickly(history):
        history = shown or history
        worth_showing = shown and (history.tutoring or history.network.epoch > 400)
        yield Progress(0, history if worth_showing else None)
    return history


def _remember(recipe: Recipe, history: History) -> None:
    _remembered[recipe] = history
    if len(_remembered) > _MOST_REMEMBERED:
        del _remembered[next(iter(_remembered))]


class ReadyNetwork(Part):
    def __init__(
        self, state: State, worker: Worker, training: Training, wanted: Callable[[], list[str]]
    ) -> None:
        """`wanted` gives the codes whose trained networks the page on show needs."""
        super().__init__(state)
        self._worker, self._training, self._wanted = worker, training, wanted
        self._replaced: dict[str, History] = {}  # by code, in case the change is taken back
        self._now, self._ahead = Computation[History](worker), Computation[History](worker)
        self._now.arrived.connect(self._received)
        self._now.changed.connect(self.changed)
        self._ahead.arrived.connect(self._received_ahead)
        self._likely_next: Callable[[], Iterable[Code]] = list
        self._breather = QTimer(self, singleShot=True, interval=_BREATHER_MS)
        self._breather.timeout.connect(self._train_ahead)
        for signal in (state.page_changed, state.lesson_changed, training.changed):
            signal.connect(self.catch_up)
        state.opening.connect(self._replaced.clear)

    @property
    def busy(self) -> bool:
        return self._now.busy

    @property
    def failure(self) -> str:
        return self._now.failure

    @property
    def so_far(self) -> History | None:
        """The network in the making, once it has something to show."""
        return self._now.value if self.busy and not self._now.stale else None

    def train_ahead(self, codes: Callable[[], Iterable[Code]]) -> None:
        """In spare moments, train these codes, which the user is likely to choose."""
        self._likely_next = codes
        self._breather.start()

    def catch_up(self) -> None:
        work = self._state.work
        missing = [code for code in self._wanted() if not self._fits(work.histories.get(code))]
        if self._training.running or not missing:
            self._now.clear()
            return
        code = missing[0]
        recipe, earlier = self._recipe(work.codes[code]), self._replaced.get(code)
        if earlier and earlier.network.seed == work.seed and self._fits(earlier):
            self._keep(code, earlier)
        elif recipe in _remembered:
            self._keep(code, _remembered[recipe])
        elif recipe != self._now.asked:
            self._ahead.clear()
            self._now.cancel()
            self._now.ask(recipe, train_recipe(recipe))

    def _fits(self, history: History | None) -> bool:
        """A network from an older file keeps its weights until something else changes."""
        return bool(history and not self._state.work.is_outdated(replace(history, outdated=False)))

    def _recipe(self, code: Code) -> Recipe:
        return Recipe(code, code.place, self._state.settings, self._state.seed)

    def _received(self, history: History) -> None:
        if history.finished and isinstance(recipe := self._now.answered, Recipe):
            _remember(recipe, history)
            self.catch_up()

    def _keep(self, code: str, history: History) -> None:
        work = self._state.work
        if old := work.histories.get(code):
            self._replaced[code] = old
        work = work.without_network(code)
        self._state.adopt(replace(work, histories={**work.histories, code: history}), edit=False)
        self._breather.start()

    def _train_ahead(self) -> None:
        missing = (r for r in map(self._recipe, self._likely_next()) if r not in _remembered)
        if self._worker.busy:
            self._breather.start()
        elif (recipe := next(missing, None)) and not self._ahead.failure:
            self._ahead.ask(recipe, train_recipe(recipe))

    def _received_ahead(self, history: History) -> None:
        if history.finished and isinstance(recipe := self._ahead.answered, Recipe):
            _remember(recipe, history)
            self._breather.start()

    def _follow_work(self, before: OpenWork) -> None:
        self.catch_up()
