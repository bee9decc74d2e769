"""A result that is being computed. The last one stays, marked stale, until the next is there."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal, SignalInstance

from mentalbm.jobs.steps import Steps

from .worker import Job, Worker, in_one_step

T = TypeVar("T")


def after_changes(parent: QObject, command: Callable[[], None], *signals: SignalInstance) -> None:
    """Do it soon, and after each signal: once all that a click or a lesson's step does is done."""
    timer = QTimer(parent, singleShot=True, interval=0)
    timer.timeout.connect(command)
    for signal in signals:
        signal.connect(timer.start)
    timer.start()


class Computation(QObject, Generic[T]):
    arrived = Signal(object)  # a result, or a partial one
    ended = Signal()  # the newest request has finished or failed; not if it was cancelled
    changed = Signal()  # after either of those, and when work starts, pauses or is cancelled
    progressed = Signal()  # `fraction` has changed

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self._worker = worker
        self.value: T | None = None
        self.asked: object = None  # the newest request
        self.answered: object = None  # the request that `value` belongs to
        self.fraction = 0.0
        self.failure = ""
        self._job: Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def stale(self) -> bool:
        return self.answered != self.asked

    @property
    def paused(self) -> bool:
        return self._job is not None and self._job.paused

    def ask(self, request: object, steps: Steps[T]) -> None:
        """Do the steps, unless this request was the last one too.

        Older work stops where it next yields. If it ends first, its result is shown meanwhile,
        so that a picture follows a slider that never rests.
        """
        if request != self.asked:
            self.asked, self.fraction, self.failure = request, 0, ""
            self._job = self._worker.start(self, steps, partial(self._hear, request))
            self.changed.emit()

    def derive(self, function: Callable[..., T], *inputs: object) -> None:
        """Make the value `function(*inputs)`. It is computed again only when one changes."""
        self.ask((function, inputs), in_one_step(partial(function, *inputs)))

    def start(self, steps: Steps[T]) -> None:
        """Do the steps now. Nothing more is heard of older work."""
        self._worker.cancel(self)
        self.ask(object(), steps)

    def set_paused(self, paused: bool) -> None:
        if self._job:
            self._worker.set_paused(self._job, paused)
            self.changed.emit()

    def cancel(self) -> None:
        """Stop, and keep the last result."""
        self._worker.cancel(self)
        self.asked, self.failure = self.answered, ""
        if self._job:
            self._job = None
            self.changed.emit()

    def clear(self) -> None:
        """Stop, and forget the last result."""
        self.value = self.answered = None
        self.cancel()

    def _hear(self, request: object, job: Job) -> None:
        # A page redraws for each of these, so it is told only of whole percents.
        if job is self._job and round(job.fraction, 2) != round(self.fraction, 2):
            self.fraction = job.fraction
            self.progressed.emit()
        value = job.value
        is_new = value is not self.value or request is not self.answered
        if is_new and value is not None and not job.cancelled:
            self.value, self.answered = value, request
            self.arrived.emit(value)
            self.changed.emit()
        if job is self._job and job.ended:
            self._job = None
            if job.error:
                self.failure = str(job.error) or "It stopped for no known reason."
            self.ended.emit()
            self.changed.emit()
