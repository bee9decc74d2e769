"""What decides how far timers and background work have come at each action.

`SeededTiming` must be made before the app is imported, since it replaces what the app imports.
"""

import secrets
import time
from collections.abc import Callable
from random import Random
from typing import Any

from PySide6 import QtCore
from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtCore import QTimer as RealTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

__all__ = ["RealTimer", "RealTiming", "SeededTiming"]

_BURST = 0.02  # seconds that a burst of actions is said to take
_READING = 0.005  # and a look at the clock, so that work that watches it comes to an end
_STEPS = (0, 1, 1, 2, 4, 10)  # that a job takes between two bursts
_PAINTED = 0.1  # of the bursts; painting takes longer than all else
_LEAP, _LEAPS = 10, 0.003  # seconds and how often, to reach slow timers such as the autosave


class RealTiming:
    """The machine's own threads, processes and clock. Only these can show a race between them."""

    def watch(self, window: QWidget) -> None:
        pass

    def wait(self, seconds: float, then: Callable[[], None]) -> None:
        RealTimer.singleShot(round(1000 * seconds), then)


class _HeldPaint(QObject):
    """Lets a window's repaints pile up, until one is allowed."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._allowed = window, False
        window.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.UpdateRequest and not self._allowed

    def paint(self) -> None:
        self._allowed = True
        QCoreApplication.sendEvent(self._window, QEvent(QEvent.Type.UpdateRequest))
        self._allowed = False


class SeededTiming(RealTiming):
    """One thread and a simulated clock: the seed decides everything, and nothing waits."""

    def __init__(self, seed: int) -> None:
        self._random, self._now = Random(seed), 0.0
        self._due: dict[RealTimer, float] = {}  # the timers that are running
        self._jobs: list[Any] = []
        vars(time).update(monotonic=self._read_clock, perf_counter=self._read_clock)
        vars(time).update(sleep=self._sleep)
        vars(secrets).update(token_hex=lambda count: self._random.randbytes(count).hex())
        vars(QtCore).update(QTimer=self._timer_class())

        from mentalbm.analysis import runner

        vars(runner).update(run_in_processes=runner.run_here, cores=lambda: 2)

        from ui.workspace import worker

        vars(worker).update(Thread=self._thread_class())

    def watch(self, window: Any) -> None:
        self._worker, self._painting = window.workspace.worker, _HeldPaint(window)

    def wait(self, seconds: float, then: Callable[[], None]) -> None:
        # Two events, so that the user goes on inside a dialog that a timer or a job has opened.
        RealTimer.singleShot(0, lambda: self._pass(seconds))
        RealTimer.singleShot(0, then)

    def _pass(self, seconds: float) -> None:
        self._now += _LEAP if self._random.random() < _LEAPS else _BURST + seconds
        self._jobs = [job for job in self._jobs if not job.done]
        for job in self._jobs:
            for _ in range(self._random.choice(_STEPS)):
                if not (job.done or self._worker.resting(job)):
                    job.advance()
        for timer in list(self._due):
            if not isValid(timer):
                del self._due[timer]
            elif self._due.get(timer, float("inf")) <= self._now:
                timer.stop() if timer.isSingleShot() else timer.start()
                timer.timeout.emit()
        QCoreApplication.sendPostedEvents()
        if self._random.random() < _PAINTED:
            self._painting.paint()

    def _read_clock(self) -> float:
        self._now += _READING
        return self._now

    def _sleep(self, seconds: float) -> None:
        self._now += seconds

    def _timer_class(self) -> type:
        timing = self

        class SimulatedTimer(RealTimer):
            def start(self, milliseconds: int | None = None) -> None:
                if milliseconds is not None:
                    self.setInterval(milliseconds)
                timing._due[self] = timing._now + self.interval() / 1000

            def stop(self) -> None:
                timing._due.pop(self, None)

            def isActive(self) -> bool:
                return self in timing._due

        return SimulatedTimer

    def _thread_class(self) -> type:
        timing = self

        class SimulatedThread:
            def __init__(self, args: list[Any], **_: object) -> None:
                (self._job,) = args

            def start(self) -> None:
                timing._jobs.append(self._job)

            def join(self) -> None:
                while not self._job.done:
                    self._job.advance()

        return SimulatedThread
