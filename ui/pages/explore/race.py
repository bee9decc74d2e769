"""The card on which two problems race, with the clock that plays them."""

import math
from time import monotonic

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent

from ...figures.explore import Answers, race_figure
from ...style.appearance import Appearance
from ...widgets.controls import Button
from ...workspace import Workspace
from ..figure_view import FigureView

_RACING = 7  # steps a second: slow enough to see the answer fill
_FOLLOWING = 45  # for a problem that was just dragged, whose answer must keep up with the hand
_HANDLES = [(lane, slot) for lane in (0, 1) for slot in (0, 1)]


class RaceCard(FigureView):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        name = "Two problems racing. Drag a number, or use the arrow keys"
        super().__init__(name, workspace.state, self._drag)
        self._exploring = workspace.exploring
        self.shows_caveat = False
        self.button = Button("Race", self.race, "primary", "play", "Ask both at once (Space)")
        self.add_button(self.button)
        self._answers: Answers | None = None
        self._held = False  # at the start, until a prediction has been made
        self._raced: object = None  # the network that last ran a race
        self._handle: tuple[int, int] | None = None  # once the keys have been used
        self._starts, self._speeds = [math.inf, math.inf], [_RACING, _RACING]
        self._clock = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._draw)

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    def follow(self, answers: Answers | None, held: bool) -> None:
        """A new network races by itself once it has learnt. A new problem runs alone."""
        if (answers, held) == (self._answers, self._held):
            return
        before, self._answers, self._held = self._answers, answers, held
        self.button.setEnabled(answers is not None and not held)
        if answers is None:
            return
        learner = answers.history.network.seed, answers.network.layout.code
        if held:
            self._raced, self._starts = None, [math.inf, math.inf]
        elif not answers.history.finished:
            self._starts = [-math.inf, -math.inf]
        elif learner != self._raced:
            self._raced = learner
            self.race()
        elif before:
            pairs = zip(before.trajectories, answers.trajectories, strict=True)
            for lane, (old, new) in enumerate(pairs):
                if old.problem != new.problem:
                    self._starts[lane], self._speeds[lane] = monotonic(), _FOLLOWING
        self._draw()

    def race(self) -> None:
        if not self._held:
            self._starts, self._speeds = [monotonic()] * 2, [_RACING, _RACING]
            self._draw()

    def choose_handle(self, by: int) -> None:
        place = _HANDLES.index(self._handle) + by if self._handle else 0
        self._handle = _HANDLES[place % len(_HANDLES)]
        self._draw()

    def move_handle(self, by: int) -> None:
        lane, slot = self._handle = self._handle or _HANDLES[0]
        self._exploring.set_operand(lane, slot, self._exploring.problems[lane][slot] + by)

    def _drag(self, pick: tuple[int, int, int]) -> None:
        self._handle = None
        self._exploring.set_operand(*pick)

    def _draw(self) -> None:
        if (answers := self._answers) is None:
            return
        steps = [
            min(max((monotonic() - start) * speed, 0), last)
            for start, speed, last in zip(self._starts, self._speeds, answers.lengths, strict=True)
        ]
        self.display(race_figure(answers, steps, self._handle))
        if self._held or self.busy or steps == answers.lengths or not self.isVisible():
            self._clock.stop()
            self._starts = self._starts if self._held else [-math.inf, -math.inf]
        elif not self.playing:
            self._clock.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.button.set_icon_only(self.width() < self._theme().px(19))
        super().resizeEvent(event)
