"""Plays a trajectory back: play, pause, step, scrub, and a timeline that marks its moments."""

import math
from collections.abc import Sequence
from time import monotonic

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...drawing.painter import CENTRE, Painter, pen, text_width
from ...style.appearance import Appearance
from ...widgets.controls import Button, Choice, Slider, named
from ...widgets.layouts import hbox

_SPEEDS = {1: "slow motion", 2: "½×", 4: "1×", 8: "2×", 16: "4×"}  # by half-steps a second
_FOLLOWING = 90  # half-steps a second: the answer to a dragged problem must keep up with the hand
FRAME_MS = 15  # a little over 60 a second, since the start of each half-step takes longer


class Timeline(Slider):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, "Timeline", "Drag through the settling, half a step at a time")
        self._appearance = appearance
        appearance.changed.connect(self.updateGeometry)
        self.marks: Sequence[tuple[int, str]] = ()

    def reached(self) -> list[tuple[int, str]]:
        """The marks that show. One further on would give the time away."""
        return [mark for mark in self.marks if mark[0] <= self.value()]

    def sizeHint(self) -> QSize:
        return QSize(self._appearance.theme.px(12), self._appearance.theme.px(2.9))

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def _x(self, frame: float) -> float:
        inset = 0.6 * self._appearance.theme.em
        return inset + frame / max(self.maximum(), 1) * (self.width() - 2 * inset)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._x(0)) / (self._x(self.maximum() or 1) - self._x(0))
        self.setValue(round(share * self.maximum()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._appearance.theme
        em, y, now = theme.em, 0.8 * theme.em, self._x(self.value())
        with QPainter(self) as device:
            painter = Painter(device, theme)
            painter.line(self._x(0), y, self._x(self.maximum() or 1), y, pen(theme, "outline", 3))
            painter.line(self._x(0), y, now, y, pen(theme, "accent", 4))
            free = float(self.width())  # labels are placed from the right, and never overlap
            for frame, text in sorted(self.reached(), reverse=True):
                x, half = self._x(frame), text_width(theme, text) / 2
                painter.line(x, y - 0.45 * em, x, y + 0.6 * em, pen(theme, "text", 1.6))
                middle = min(max(x, half), free - half)
                if middle >= half:
                    painter.text(middle, y + 1.25 * em, text, CENTRE)
                free = middle - half - 0.6 * em
            edge = pen(theme, "text" if self.hasFocus() else "accent", 2)
            painter.set_style("accent" if self.hasFocus() else "surface", edge)
            device.drawEllipse(round(now - em / 2), round(y - em / 2), round(em), round(em))


class Player(QWidget):
    """`position` is in frames, and lies between two of them while it plays."""

    moved = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.position = self._last_tick = 0.0
        self._hurried = False
        self.speed = Choice("Playing speed", lambda _: None, _SPEEDS, "Playing speed")
        self.speed.display(4)
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self.timeline = Timeline(appearance)
        self.timeline.valueChanged.connect(self.seek)
        self.play_button = Button(
            "Play", self.toggle, "primary", "play", "Play or pause (Space)", True
        )
        buttons = [
            Button("To the start", lambda: self.seek(0), "", "start", icon_only=True),
            Button("Half a step back", lambda: self.step(-1), "", "back", icon_only=True),
            self.play_button,
            Button("Half a step on", lambda: self.step(1), "", "forward", icon_only=True),
        ]
        self.setLayout(hbox(*buttons, (self.timeline, 1), self.speed, gap=5))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        """The style sheet would give the timeline a slider's height, and cut off its words."""
        return super().sizeHint().expandedTo(self.timeline.sizeHint())

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def last_frame(self) -> int:
        return self.timeline.maximum()

    def load(self, last_frame: int, marks: Sequence[tuple[int, str]]) -> None:
        """Show the end of a new trajectory, or go on from the same place if playing."""
        self.timeline.marks = marks
        self.position = min(self.position, last_frame) if self.playing else last_frame
        self.timeline.display(math.floor(self.position), last_frame)
        self.timeline.update()

    def play_from_start(self, hurried: bool = False) -> None:
        self.seek(0)
        self.toggle()
        self._hurried = hurried

    def toggle(self) -> None:
        if self.playing:
            self.seek(math.ceil(self.position))
            return
        if self.position >= self.last_frame:
            self._move_to(0)
        self._last_tick = monotonic()
        self._timer.start()
        self.play_button.present("Pause", "pause")

    def step(self, by: int) -> None:
        self.seek(round(self.position) + by)

    def seek(self, frame: int) -> None:
        self._timer.stop()
        self._hurried = False
        self.play_button.present("Play", "play")
        self._move_to(min(max(frame, 0), self.last_frame))

    def _tick(self) -> None:
        now = monotonic()
        speed = _FOLLOWING if self._hurried else self.speed.value
        position = self.position + min(now - self._last_tick, 0.2) * speed
        self._last_tick = now
        if position >= self.last_frame:
            self.seek(self.last_frame)
        else:
            self._move_to(position)

    def _move_to(self, position: float) -> None:
        self.position = position
        self.timeline.display(math.floor(position))
        self.moved.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.playing and not event.spontaneous():
            self.seek(self.last_frame)
