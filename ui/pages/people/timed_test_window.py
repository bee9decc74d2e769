"""The timed test, in a modal window of its own, where the main window's keys do not reach."""

from collections.abc import Callable
from math import inf, nan
from time import perf_counter

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QDialog, QLabel, QStackedWidget, QWidget

from mentalbm.human.timed_test.forms import PRACTICE, Pace, rest_after
from mentalbm.human.timed_test.run import Run, Trial, score

from ...style.theme import Theme
from ...widgets.controls import frame, label, named
from ...widgets.layouts import hbox, vbox
from ...widgets.messages import Placeholder

Key = Qt.Key
# The arrows are for keyboards that have no Latin letters.
_SAYS_TRUE = {Key.Key_F: False, Key.Key_Left: False, Key.Key_J: True, Key.Key_Right: True}
# X11 repeats a held key as a release and a press, which Qt does not always mark as repeats.
_FASTEST_FINGER = 0.05  # seconds from letting a key go to pressing it again
_KEYS = "J is true and F is false."
_INSTRUCTIONS = (
    "Look at the dot. An equation such as 1 + 2 = 3 will take its place.\n\n"
    "Press J if it is true, and F if it is false (or → and ←).\n"
    "Keep a finger on each key, and be as fast as you can without making mistakes.\n\n"
    f"The first {len(PRACTICE)} are practice. Esc stops at any time and keeps your answers."
)


class Stimulus(QLabel):
    """A line that notes when it was first painted."""

    painted_at: float | None = None

    def present(self, text: str) -> None:
        self.painted_at = None
        self.setText(text)
        self.repaint()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.painted_at is None:
            self.painted_at = perf_counter()


class TimedTestWindow(QDialog):
    """It shows either a card, which waits for the student, or the stage with the equations."""

    def __init__(self, parent: QWidget, run: Run, pace: Pace, theme: Theme) -> None:
        super().__init__(parent, modal=True)
        named(self, "Take the test").setWindowTitle("Take the test")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._run, self._pace, self._theme = run, pace, theme
        self._released_at: dict[int, float] = {}
        self._then: Callable[[], None] = self._fixate
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self._then())
        self.card = Placeholder("Go on (Space)", self._fixate)
        self.card.message.setProperty("role", "lead")
        self.stimulus = Stimulus(alignment=Qt.AlignmentFlag.AlignCenter)
        self.stimulus.setStyleSheet(f"font-size: {min(theme.px(5), parent.width() // 10)}px")
        self.remark, self._count = label(role="heading", centred=True), label(role="muted")
        keys = hbox(label("F: false", "lead"), None, self._count, None, label("J: true", "lead"))
        self.stage = frame("card")
        self.stage.setLayout(vbox(None, self.stimulus, self.remark, None, keys, margin=24))
        self._screens = QStackedWidget()
        self._screens.addWidget(self.card)
        self._screens.addWidget(self.stage)
        self.setLayout(vbox(self._screens))
        self.resize(parent.size())
        self._wait("True or false?", _INSTRUCTIONS, "Start the practice")

    @property
    def asking(self) -> bool:
        """Whether an equation awaits its answer. All else on the stage ends with the timer."""
        return self.stage.isVisible() and not self._timer.isActive()

    def _wait(self, heading: str, message: str, action: str = "Go on") -> None:
        self._timer.stop()
        self.card.say(heading, message)
        self.card.button.present(f"{action} (Space)", "play")
        self.card.button.setAccessibleDescription(f"{heading} {message}")
        self._screens.setCurrentWidget(self.card)
        self.card.button.setFocus()

    def _after(self, milliseconds: int, then: Callable[[], None]) -> None:
        self._then = then
        self._timer.start(milliseconds)

    def _fixate(self) -> None:
        run = self._run
        count = f"{run.done + 1} of {len(run.items)}"
        if run.done < 0:
            count = f"Practice {len(run.trials) + 1} of {len(PRACTICE)}"
        self._count.setText(f"{count}  ·  Esc stops")
        self._screens.setCurrentWidget(self.stage)
        self.stimulus.setFocus()
        self.remark.clear()
        self.stimulus.present("•")  # a cross would be taken for the plus sign
        self._after(self._pace.fixation, lambda: self.stimulus.present(run.next_item.text))

    def _answer(self, said_true: bool, seconds: float) -> None:
        trial = Trial(self._run.next_item, said_true, round(1000 * seconds, 1), self._run.done < 0)
        if trial.practice:
            truth = "true, so press J" if trial.item.true else "false, so press F"
            self.remark.setText("✓ Right" if trial.correct else f"✗ This one is {truth}")
            self.remark.setStyleSheet(f"color: {self._theme['good' if trial.correct else 'bad']}")
        else:
            self.stimulus.present("")
        self._run.record(trial)
        feedback = self._pace.feedback if trial.correct else self._pace.correction
        self._after(feedback if trial.practice else self._pace.blank, self._go_on)

    def _go_on(self, interruption: str = "") -> None:
        """After a trial: the end, a break that is due, a pause, or the next trial."""
        run = self._run
        if run.done == len(run.items):
            self.accept()
        elif run.done == 0:
            coming = f"Now come {len(run.items)} equations that count, with no feedback.\n{_KEYS}"
            self._wait(f"Practice is over: {score(run.trials)}", coming, "Start the test")
        elif run.done == rest_after(run.form):
            self._wait("Half way", "Rest for as long as you like.")
        elif interruption:
            self._wait("Paused", f"{interruption}.\n{_KEYS}")
        else:
            self._fixate()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        left = event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow()
        if left and self.asking:
            run = self._run
            run.record(Trial(run.next_item, None, nan, run.done < 0))
            self._go_on("This window lost the focus, so the equation on show does not count")
        elif left and self.stage.isVisible():
            self._go_on("This window lost the focus")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        now, shown_at, key = perf_counter(), self.stimulus.painted_at, Key(event.key())
        held = event.isAutoRepeat() or now - self._released_at.get(key, -inf) < _FASTEST_FINGER
        if key == Key.Key_Escape:
            self.reject()
        elif key in _SAYS_TRUE and self.asking and shown_at is not None and not held:
            self._answer(_SAYS_TRUE[key], now - shown_at)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._released_at[event.key()] = perf_counter()

    def done(self, result: int) -> None:
        self._wait("", "")  # closing loses the focus too, which must not count as a trial
        super().done(result)
