"""The card on which two problems race."""

from PySide6.QtGui import QResizeEvent

from ...figures.explore import Answers, race_figure
from ...widgets.controls import Button
from ...workspace import Workspace
from ..base import neighbour
from ..clock import Clock
from ..figure_view import FigureView

_RACING = 7  # steps a second: slow enough to see the answer fill
_FOLLOWING = 45  # for a problem that was just dragged, whose answer must keep up with the hand
_LANES = [0, 1]
_HANDLES = [(lane, slot) for lane in _LANES for slot in (0, 1)]


class RaceCard(FigureView):
    def __init__(self, workspace: Workspace) -> None:
        name = "Two problems racing. Drag a number, or use the arrow keys"
        super().__init__(name, workspace.state, self._drag)
        self._workspace, self._exploring = workspace, workspace.exploring
        self.shows_caveat = False
        self.button = Button("Race", self.race, "primary", "play", "Ask both at once (Space)")
        self.add_button(self.button)
        self._answers: Answers | None = None
        self._held = False  # at the start, until a prediction has been made
        self._raced: object = None  # the code and seed that last ran a race
        self._running = _LANES  # the lanes that the clock moves; any other has finished
        self._handle: tuple[int, int] | None = None  # once the keys have been used
        self.clock = Clock(self)
        self.clock.moved.connect(self._draw)

    def refresh(self) -> None:
        answers, held = self._exploring.answers, self._workspace.predicting
        self.button.setEnabled(bool(answers) and not held)
        if answers and (answers, held) != (self._answers, self._held):
            self._follow(answers, held)
        if self.busy and self.clock.playing:  # the next network needs the time
            self.clock.stop_at(self.clock.end)

    def _follow(self, answers: Answers, held: bool) -> None:
        """A new network races by itself once it has learnt. A new problem runs alone."""
        old, new = (self._answers or answers).race, answers.race
        changed = [lane for lane in _LANES if old[lane].problem != new[lane].problem]
        learner = answers.network.number_code, answers.network.seed
        self._answers, self._held, self.clock.end = answers, held, max(answers.lengths)
        if held:
            self._raced, self._running = None, _LANES
            self.clock.stop_at(0)
        elif answers.history.finished and learner != self._raced:
            self._raced = learner
            self.race()
        elif changed:
            self._running = changed
            self.clock.play(_FOLLOWING)
        elif not (self.clock.playing and answers.history.finished):
            self.clock.stop_at(self.clock.end)

    def race(self) -> None:
        if self.button.isEnabled():
            self._running = _LANES
            self.clock.play(_RACING)

    def choose_handle(self, by: int) -> None:
        self._handle = neighbour(_HANDLES, self._handle, by) if self._handle else _HANDLES[0]
        self._draw()

    def move_handle(self, by: int) -> None:
        lane, slot = self._handle = self._handle or _HANDLES[0]
        self._exploring.set_operand(lane, slot, self._exploring.problems[lane][slot] + by)

    def _drag(self, pick: tuple[int, int, int]) -> None:
        self._handle = None
        self._exploring.set_operand(*pick)

    def _draw(self) -> None:
        if answers := self._answers:
            clock, active = self.clock, dict([self._handle] if self._handle else [])
            steps = [clock.position if lane in self._running else clock.end for lane in _LANES]
            self.display(race_figure(answers, steps, active))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.button.set_icon_only(self.width() < self._workspace.appearance.theme.px(19))
        super().resizeEvent(event)
