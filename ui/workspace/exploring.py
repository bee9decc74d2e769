"""What the Explore page shows: two problems, put to the live network as it is at this moment."""

from collections.abc import Callable
from functools import partial

from mentalbm.human.builtin import table_for
from mentalbm.model.codes import Code
from mentalbm.model.drawn import NUMBERS

from ..figures.explore import Answers, answer
from .codes import Codes
from .computation import Computation
from .ready_network import ReadyNetwork
from .settling import Settling
from .state import Part, State, known
from .training import Training
from .worker import Worker, in_one_step

VIEWS = ("race", "break", "details")
SMALL, LARGE = (2, 3), (9, 8)


class Exploring(Part):
    def __init__(
        self,
        state: State,
        worker: Worker,
        codes: Codes,
        training: Training,
        ready: ReadyNetwork,
        settling: Settling,
    ) -> None:
        super().__init__(state)
        self._codes, self._training, self._ready, self._settling = codes, training, ready, settling
        self.view = VIEWS[0]
        self.problems = (SMALL, LARGE)
        self._answers = Computation[Answers](worker)
        self._answers.changed.connect(self.changed)
        for signal in (codes.changed, training.changed, ready.changed, settling.changed):
            signal.connect(self._update)
        state.page_changed.connect(self._update)
        state.opening.connect(self.start_over)

    @property
    def answers(self) -> Answers | None:
        """The latest. They are those of an earlier network while `waiting`."""
        return self._answers.value

    @property
    def waiting(self) -> bool:
        return self._ask() is None

    def show_view(self, view: str) -> None:
        self.view = known("view of Explore", view, VIEWS)
        self.changed.emit()

    def pose(self, lane: int, operands: tuple[int, int]) -> None:
        self._training.network.task.fact_index((*operands, None))
        self.problems = (operands, self.problems[1]) if lane == 0 else (self.problems[0], operands)
        self._update()

    def set_operand(self, lane: int, slot: int, number: int) -> None:
        lowest, highest = self._training.network.task.span(slot)
        a, b = self.problems[lane]
        number = min(max(number, lowest), highest)
        self.pose(lane, (number, b) if slot == 0 else (a, number))

    def start_over(self) -> None:
        self.view, self.problems = VIEWS[0], (SMALL, LARGE)
        self._update()

    def train_ahead(self) -> None:
        """So that the slider finds its other stops ready."""
        self._ready.train_ahead(self._slider_stops)

    def _slider_stops(self) -> list[Code]:
        """The nearest first."""
        if self._state.page != "explore" or self._state.settings.operation != "addition":
            return []
        here = self._codes.width or NUMBERS
        widths = sorted(range(1, NUMBERS + 1), key=lambda width: abs(width - here))
        return [self._codes.of_width(width) for width in widths]

    def _ask(self) -> Callable[[], Answers] | None:
        """None while the code on show has no network."""
        state, ready = self._state, self._ready
        history = ready.so_far if ready.busy else self._training.histories.get(state.code)
        if history is None or ready.failure or self._codes.shown.name != state.code:
            return None
        network = history.network if ready.busy else self._training.network
        people = table_for(network.settings.operation)
        lesion = self._settling.live_lesion
        return partial(answer, history, network, state.settings, lesion, self.problems, people)

    def _update(self) -> None:
        if self._state.page == "explore" and isinstance(ask := self._ask(), partial):
            self._answers.ask(ask.args, in_one_step(ask))
        self.changed.emit()
