"""The clock of an animation."""

from time import monotonic

from PySide6.QtCore import QObject, Qt, QTimer, Signal

_FRAME_MS = 15  # a little over 60 a second, since some frames take longer
_LONGEST_TICK = 0.2  # seconds; after a stall the animation goes on, and does not jump


class Clock(QObject):
    """Its `position` runs from 0 to `end`, by `speed` in a second."""

    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.position = self.end = self.speed = self._last_tick = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self, speed: float, start: float = 0) -> None:
        self.position, self.speed, self._last_tick = start, speed, monotonic()
        self._timer.start()
        self.moved.emit()

    def stop_at(self, position: float) -> None:
        self.position = min(max(position, 0), self.end)
        self._timer.stop()
        self.moved.emit()

    def _tick(self) -> None:
        last, self._last_tick = self._last_tick, monotonic()
        self.position += min(self._last_tick - last, _LONGEST_TICK) * self.speed
        if self.position >= self.end:
            self.stop_at(self.end)
        else:
            self.moved.emit()
