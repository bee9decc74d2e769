"""What the Explore page shows: two problems, put to the live network as it is at this moment."""

from collections.abc import Iterator
from contextlib import suppress

from mentalbm.errors import InputError
from mentalbm.model.codes import Code
from mentalbm.model.drawn import NUMBERS

from ..figures.explore import Answers, answer
from ..figures.settled import SettledProblem
from .codes import Codes
from .computation import Computation
from .ready_network import ReadyNetwork
from .settling import Settling
from .state import Part, State, known
from .training import Training

VIEWS = ("race", "break", "details")
SMALL, LARGE = (2, 3), (9, 8)


class Exploring(Part):
    def __init__(
        self,
        state: State,
        codes: Codes,
        training: Training,
        ready: ReadyNetwork,
        settling: Settling,
    ) -> None:
        super().__init__(state)
        self._codes, self._training, self._ready, self._settling = codes, training, ready, settling
        self.view, self.problems = VIEWS[0], (SMALL, LARGE)
        self.waiting = True  # the code on show has no network, so any answers are another's
        self._answers: Computation[Answers] = self._new_result()
        for signal in (codes.changed, ready.changed, settling.changed):  # that follows training
            signal.connect(self._update)
        state.opening.connect(self.start_over)
        ready.likely_next = self._slider_stops

    @property
    def answers(self) -> Answers | None:
        return self._answers.value

    def show_view(self, view: str) -> None:
        self.view = known("view of Explore", view, VIEWS)
        self.changed.emit()

    def pose(self, lane: int, operands: tuple[int, int]) -> None:
        self.problems = (operands, self.problems[1]) if lane == 0 else (self.problems[0], operands)
        self._update()

    def set_operand(self, lane: int, slot: int, number: int) -> None:
        (lowest, highest), (a, b) = self._training.network.task.span(slot), self.problems[lane]
        number = min(max(number, lowest), highest)
        self.pose(lane, (number, b) if slot == 0 else (a, number))

    def start_over(self) -> None:
        self.view, self.problems = VIEWS[0], (SMALL, LARGE)
        self._update()

    def _slider_stops(self) -> Iterator[Code]:
        """The nearest first."""
        if self._state.page == "explore" and self._state.settings.operation == "addition":
            here = self._codes.width or NUMBERS
            with suppress(InputError):  # there is no room for the slider's code
                for width in sorted(range(1, NUMBERS + 1), key=lambda width: abs(width - here)):
                    yield self._codes.of_width(width)

    def _update(self) -> None:
        state, ready, training = self._state, self._ready, self._training
        history = ready.so_far or training.histories.get(state.code)
        self.waiting = not training.fits(history) or self._codes.shown.name != state.code
        if state.page == "explore" and history and not self.waiting:
            network = history.network if ready.so_far else training.network
            lesion = self._settling.live_lesion
            race = [SettledProblem(network, (a, b, None), lesion=lesion) for a, b in self.problems]
            self._answers.derive(answer, history, race)
        self.changed.emit()
