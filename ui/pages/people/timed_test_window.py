"""The timed test, in a modal window of its own, where the main window's keys do not reach."""

from collections.abc import Callable
from math import inf
from time import perf_counter

from PySide6.QtCore import QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from mentalbm.human.timed_test.forms import PRACTICE, Item, Pace, rest_after
from mentalbm.human.timed_test.run import LOST_FOCUS, Run, Trial, score

from ...style.theme import Theme
from ...widgets.controls import named
from ...widgets.layouts import vbox
from ...widgets.messages import Placeholder

# The arrows are for keyboards that have no Latin letters.
_SAYS_TRUE = {Qt.Key.Key_F: False, Qt.Key.Key_Left: False, Qt.Key.Key_J: True}
_SAYS_TRUE[Qt.Key.Key_Right] = True
# X11 repeats a held key as a release and a press, which Qt does not always mark as repeats.
_FASTEST_FINGER = 0.05  # seconds from letting a key go to pressing it again
_INSTRUCTIONS = (
    "Look at the dot. An equation such as 1 + 2 = 3 will take its place.\n\n"
    "Press J if it is true, and F if it is false (or → and ←).\n"
    "Keep a finger on each key, and be as fast as you can without making mistakes.\n\n"
    f"The first {len(PRACTICE)} are practice. Esc stops at any time and keeps your answers."
)


class Stimulus(QWidget):
    """Shows one line in the middle, and notes when it was first painted."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        named(self, "Equation")
        self.setAccessibleDescription("Press J if it is true, and F if it is false.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._theme = theme
        self.text = self.remark = self.count = ""
        self._tone = "text"
        self.painted_at: float | None = None

    def present(self, text: str, remark: str = "", tone: str = "text") -> None:
        self.text, self.remark, self._tone, self.painted_at = text, remark, tone, None
        self.repaint()
        self.setAccessibleName(remark or text or "Equation")

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area, align = self._theme, self.rect(), Qt.AlignmentFlag
        large = min(theme.px(5), area.width() // 10)
        margin = theme.px(1.5)
        edges = area.adjusted(margin, margin, -margin, -margin)
        below = QRect(0, area.center().y() + large, area.width(), large)
        with QPainter(self) as painter:
            painter.fillRect(area, QColor(theme["surface"]))
            for text, place, where, size, role in (
                (self.text, area, align.AlignCenter, large, "text"),
                (self.remark, below, align.AlignCenter, theme.px(1.7), self._tone),
                ("F: false", edges, align.AlignBottom | align.AlignLeft, theme.px(1.5), "muted"),
                ("J: true", edges, align.AlignBottom | align.AlignRight, theme.px(1.5), "muted"),
                (self.count, edges, align.AlignBottom | align.AlignHCenter, theme.px(1), "muted"),
            ):
                font = self.font()
                font.setPixelSize(size)
                painter.setFont(font)
                painter.setPen(QColor(theme[role]))
                painter.drawText(place, where, text)
        if self.painted_at is None:
            self.painted_at = perf_counter()


class TimedTestWindow(QDialog):
    """Its `phase` is "waiting", "fixation", "problem", "between" or "over"."""

    def __init__(self, parent: QWidget, run: Run, pace: Pace, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Take the test")
        self.setAccessibleName("Take the test")
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._run, self._pace = run, pace
        self._items = (*PRACTICE, *run.items)
        self.phase = "waiting"
        self._released_at: dict[int, float] = {}
        self._then: Callable[[], None] = self._fixate
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self._then())
        self.stimulus = Stimulus(theme)
        self.card = Placeholder("Go on (Space)", self._fixate)
        self.card.message.setProperty("role", "")
        self.card.message.setProperty("large", True)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.card)
        self._screens.addWidget(self.stimulus)
        self.setLayout(vbox(self._screens))
        self.resize(parent.size())
        self._wait("True or false?", _INSTRUCTIONS, "Start the practice (Space)")

    @property
    def item(self) -> Item:
        return self._items[len(self._run.trials)]

    @property
    def _practising(self) -> bool:
        return len(self._run.trials) < len(PRACTICE)

    def _wait(self, heading: str, message: str, action: str = "Go on (Space)") -> None:
        self._timer.stop()
        self.phase = "waiting"
        self.card.say(heading, message)
        self.card.button.present(action, "play")
        self.card.button.setAccessibleDescription(f"{heading} {message}")
        self._screens.setCurrentWidget(self.card)
        self.card.button.setFocus()

    def _after(self, milliseconds: int, then: Callable[[], None]) -> None:
        self._then = then
        self._timer.start(milliseconds)

    def _fixate(self) -> None:
        if not self.isActiveWindow():
            self._pause()
            return
        number = len(self._run.trials) + 1
        self.stimulus.count = (
            f"Practice {number} of {len(PRACTICE)}"
            if self._practising
            else f"{number - len(PRACTICE)} of {len(self._run.items)}"
        ) + "  ·  Esc stops"
        self.phase = "fixation"
        self._screens.setCurrentWidget(self.stimulus)
        self.stimulus.setFocus()
        self.stimulus.present("•")  # a cross would be taken for the plus sign
        self._after(self._pace.fixation, self._ask)

    def _ask(self) -> None:
        self.phase = "problem"
        self.stimulus.present(self.item.text)

    def _answer(self, said_true: bool, seconds: float) -> None:
        trial = Trial(self.item, said_true, round(1000 * seconds, 1), self._practising)
        self.phase = "between"
        if not trial.practice:
            self.stimulus.present("")
        elif trial.correct:
            self.stimulus.present(trial.item.text, "✓ Right", "good")
        else:
            truth = "true, so press J" if trial.item.true else "false, so press F"
            self.stimulus.present(trial.item.text, f"✗ This one is {truth}", "bad")
        self._run.record(trial)
        feedback = self._pace.feedback if trial.correct else self._pace.correction
        self._after(feedback if trial.practice else self._pace.blank, self._go_on)

    def _go_on(self) -> None:
        done, total = len(self._run.trials) - len(PRACTICE), len(self._run.items)
        if done == total:
            self.accept()
        elif done == 0:
            self._wait(
                f"Practice is over: {score(self._run.trials)}",
                f"Now come {total} equations that count, with no feedback.\n"
                "J is true and F is false.",
                "Start the test (Space)",
            )
        elif done == rest_after(self._run.form):
            self._wait("Half way", "Rest for as long as you like.")
        else:
            self._fixate()

    def _pause(self, discarded: bool = False) -> None:
        lost = ", so the equation that was showing does not count" if discarded else ""
        self._wait("Paused", f"This window lost the focus{lost}.\nJ is true and F is false.")

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() != QEvent.Type.ActivationChange or self.isActiveWindow():
            return
        if self.phase == "fixation":
            self._pause()
        elif self.phase == "problem":
            self._run.record(
                Trial(self.item, None, practice=self._practising, discarded=LOST_FOCUS)
            )
            self.phase = "between"
            if len(self._run.trials) in (len(PRACTICE), len(self._items)):
                self._go_on()
            else:
                self._pause(discarded=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        now, shown_at = perf_counter(), self.stimulus.painted_at
        said_true = _SAYS_TRUE.get(Qt.Key(event.key()))
        let_go = self._released_at.get(event.key(), -inf)
        if event.key() == Qt.Key.Key_Escape:
            self.reject()
        elif event.isAutoRepeat() or now - let_go < _FASTEST_FINGER or self.phase != "problem":
            return
        elif said_true is not None and shown_at is not None:
            self._answer(said_true, now - shown_at)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._released_at[event.key()] = perf_counter()

    def done(self, result: int) -> None:
        self._timer.stop()
        self.phase = "over"  # closing loses the focus too, which must not count as a trial
        super().done(result)
