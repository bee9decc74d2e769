"""Sees to it that the pages that ask the live network never find it untrained or outdated.

What is trained here follows from the code, the settings and the seed, so it is no work to save.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QTimer

from mentalbm.analysis.history import History, train_quickly
from mentalbm.jobs.steps import Progress, Steps
from mentalbm.model.codes import Code
from mentalbm.model.settings import Settings

from ..figures.naming import code_word
from .computation import Computation
from .state import Part, State
from .training import Training, untrained

_MOST_REMEMBERED = 24  # networks: the slider's stops and the built-in codes
_BREATHER_MS = 150  # between two networks that are trained ahead
_LONG_READING = 400  # epochs

Recipe = tuple[Code, int, Settings, int]  # what `untrained` takes
# Training is repeatable, so a network that was made once need not be made again.
_remembered: dict[Recipe, History] = {}


def train_recipe(recipe: Recipe) -> Steps[History]:
    """Its partial results are those of tutoring, or of a reading that is unusually long."""
    for history in train_quickly(untrained(*recipe)):
        worth_showing = history.tutoring or history.network.epoch > _LONG_READING
        yield Progress(0, history if worth_showing else None)
    return history


class ReadyNetwork(Part):
    def __init__(self, state: State, training: Training, wanted: Callable[[], list[str]]) -> None:
        """`wanted` gives the codes whose trained networks the page on show needs."""
        super().__init__(state)
        self._training, self._wanted = training, wanted
        self.likely_next: Callable[[], Iterable[Code]] = list  # trained in spare moments
        self._now: Computation[History] = self._new_result()
        self._ahead = Computation[History](self._worker)
        for computation in (self._now, self._ahead):
            computation.arrived.connect(self._received)
        self._breather = QTimer(self, singleShot=True, interval=_BREATHER_MS)
        self._breather.timeout.connect(self._train_ahead)
        for signal in (state.page_changed, state.lesson_changed, training.changed):
            signal.connect(self.catch_up)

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

    @property
    def status(self) -> str:
        """What the page is waiting for, or why that has failed; empty if it has its networks."""
        if self.failure or not (missing := self._missing()):
            return self.failure
        name = f"A new {code_word(missing[0])} network"
        if (history := self.so_far) and history.tutoring:
            right = history.recall.correct
            return f"{name} is being tutored: {right.sum()} of {len(right)} right…"
        return f"{name} is reading the {self._state.settings.operation} table…"

    def catch_up(self) -> None:
        if self._training.running or not (missing := self._missing()):
            self._now.clear()
            self._breather.start()
            return
        work, code, recipe = self._state.work, missing[0].name, self._recipe(missing[0])
        ghost = work.ghosts.get(code) if code in work.histories else None
        # When a change is taken back, its network returns too, even if it had been trained on.
        if ghost and ghost.network.seed == work.seed and self._training.fits(ghost):
            self._keep(code, ghost)
        elif recipe in _remembered:
            self._keep(code, _remembered[recipe])
        elif recipe != self._now.asked:
            self._ahead.clear()
            self._now.cancel()
            self._now.ask(recipe, train_recipe(recipe))

    def _missing(self) -> list[Code]:
        work, fits = self._state.work, self._training.fits
        return [work.codes[code] for code in self._wanted() if not fits(work.histories.get(code))]

    def _recipe(self, code: Code) -> Recipe:
        return code, code.place, self._state.settings, self._state.seed

    def _received(self, history: History) -> None:
        if history.finished:
            network, code = history.network, history.network.number_code
            _remembered[code, code.place, network.settings, network.seed] = history
            if len(_remembered) > _MOST_REMEMBERED:
                del _remembered[next(iter(_remembered))]
            self.catch_up()

    def _keep(self, code: str, history: History) -> None:
        work = self._state.work.without_network(code)
        self._state.adopt(replace(work, histories={**work.histories, code: history}), edit=False)

    def _train_ahead(self) -> None:
        missing = (r for r in map(self._recipe, self.likely_next()) if r not in _remembered)
        if (recipe := next(missing, None)) and self._worker.busy:
            self._breather.start()
        elif recipe and not self._ahead.failure:
            self._ahead.ask(recipe, train_recipe(recipe))
