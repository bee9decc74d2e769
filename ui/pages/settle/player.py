"""Plays a settling back: play, pause, step, scrub, and a timeline that marks its moments."""

import math
from collections.abc import Sequence

from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...drawing.painter import CENTRE, Painter, pen, text_width
from ...figures.settled import SettledProblem
from ...figures.why import racers
from ...style.appearance import Appearance
from ...widgets.controls import Button, Choice, Slider, label
from ...widgets.layouts import hbox, vbox
from ..clock import Clock

_SPEEDS = {1: "slow motion", 2: "½×", 4: "1×", 8: "2×", 16: "4×"}  # by half-steps a second
_FOLLOWING = 90  # half-steps a second: the answer to a dragged problem must keep up with the hand


def _marks(shown: Sequence[SettledProblem]) -> list[tuple[int, str]]:
    """Frames of the timeline. Like the table of times, their words count whole steps."""
    names = [name for _, name, _ in racers(shown)] if len(shown) > 1 else ["settled"]
    marks = []
    for settled, name in zip(shown, names, strict=True):
        t = settled.trajectory
        marks.append(
            (settled.last_frame, f"{name}: {t.steps} steps" if t.steps else "never settled")
        )
        if len(shown) == 1 and t.readable_at is not None:
            marks.append((t.readable_at * t.frames_per_step, f"readable: {t.readable_at}"))
    return marks


class Player(QWidget):
    """Its clock counts frames, and lies between two of them while it plays."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance, self._shown = appearance, list[SettledProblem]()
        self.clock = clock = Clock(self)
        clock.moved.connect(self._follow_clock)
        self.speed = Choice("Playing speed", self._set_speed, _SPEEDS, "Playing speed")
        self.speed.display(4)
        tip = "Drag through the settling, half a step at a time"
        self.timeline = Slider("Timeline", clock.stop_at, tip)
        tip = "Play or pause (Space)"
        self.play_button = Button("Play", self.toggle, "primary", "play", tip, icon_only=True)
        back = Button("Half a step back", lambda: self.step(-1), "", "back", icon_only=True)
        on = Button("Half a step on", lambda: self.step(1), "", "forward", icon_only=True)
        line = vbox(self.timeline, label(" "), gap=0)  # the label keeps room for the marks
        self.setLayout(hbox(back, self.play_button, on, (line, 1), self.speed, gap=5))

    def reached(self) -> list[tuple[int, str]]:
        """The marks that show. One further on would give the time away."""
        marks = _marks(self._shown) if self._shown else []
        return [(frame, text) for frame, text in marks if frame <= self.clock.position]

    def load(self, shown: list[SettledProblem]) -> None:
        """Show the end of a new settling, or go on from the same place if playing."""
        if shown != self._shown:
            self._shown, self.clock.end = shown, max((one.last_frame for one in shown), default=0)
            if not self.clock.playing or self.clock.position > self.clock.end:
                self.clock.stop_at(self.clock.end)

    def play_from_start(self, hurried: bool = False) -> None:
        self.clock.play(_FOLLOWING if hurried else self.speed.value)

    def toggle(self) -> None:
        clock = self.clock
        if clock.playing:
            clock.stop_at(math.ceil(clock.position))
        else:
            clock.play(self.speed.value, clock.position if clock.position < clock.end else 0)

    def step(self, by: int) -> None:
        self.clock.stop_at(round(self.clock.position) + by)

    def _set_speed(self, speed: float) -> None:
        self.clock.speed = speed

    def _follow_clock(self) -> None:
        self.timeline.display(math.floor(self.clock.position), round(self.clock.end))
        self.play_button.present(*(("Pause", "pause") if self.clock.playing else ("Play", "play")))
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.clock.playing and not event.spontaneous():
            self.clock.stop_at(self.clock.end)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = self._appearance.theme, self.timeline.geometry()
        em, y, free = theme.em, line.center().y(), float(line.right())
        with QPainter(self) as device:
            painter = Painter(device, theme)
            for frame, text in sorted(self.reached(), reverse=True):  # so that none overlaps
                x = line.left() + 0.65 * em + frame / self.clock.end * (line.width() - 1.3 * em)
                painter.line(x, y - 0.5 * em, x, y + 0.7 * em, pen(theme, "text", 1.6))
                half = text_width(theme, text) / 2
                middle = min(max(x, line.left() + half), free - half)
                if middle >= line.left() + half:
                    painter.text(middle, y + 1.4 * em, text, CENTRE)
                free = middle - half - 0.6 * em
