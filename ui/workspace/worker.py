"""The one way to run long work: `Steps` on a thread, with pause, cancel, progress and errors.

The thread only stores the latest progress. A timer on the window's thread collects it,
because a signal for every epoch would flood the event loop.
"""

import gc
from collections.abc import Callable
from threading import Event, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps

from .memory import return_free_pages

T = TypeVar("T")
POLL_MS = 30
_PAUSED_POLL_MS = 1000


class Job:
    """Steps that run on a thread of their own."""

    def __init__(
        self,
        steps: Steps[Any],
        on_progress: Callable[[Progress[Any]], None],
        on_end: Callable[[Exception | None], None],
        allowed: Event,
        on_wake: Callable[[], None],
    ) -> None:
        self._on_progress, self.on_end, self._on_wake = on_progress, on_end, on_wake
        self._latest = self._delivered = Progress[Any](0)  # with the latest partial result so far
        self.error: Exception | None = None
        self._cancelled, self._unpaused, self._allowed = Event(), Event(), allowed
        self._unpaused.set()
        self.thread = Thread(target=self._run, args=[steps], name="mentalbm-worker", daemon=True)

    def _run(self, steps: Steps[Any]) -> None:
        try:
            while self._may_go_on():
                progress = next(steps)
                so_far = self._latest.partial if progress.partial is None else progress.partial
                self._latest = Progress(progress.fraction, so_far)
        except StopIteration as end:
            self._latest = Progress(1.0, self._latest.partial if end.value is None else end.value)
        except Exception as error:
            self.error = error
        finally:
            steps.close()

    def deliver(self) -> None:
        """Tell what is new, on the window's thread. A partial result is told only once."""
        latest, before = self._latest, self._delivered
        self._delivered, is_new = latest, latest.partial is not before.partial
        if not self.cancelled and (is_new or latest.fraction != before.fraction):
            self._on_progress(latest if is_new else Progress(latest.fraction))

    def _may_go_on(self) -> bool:
        """Rests while paused or held."""
        while self._unpaused.wait() and not self._allowed.is_set():
            if self._cancelled.wait(0.05):
                break
        return not self.cancelled

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    @property
    def paused(self) -> bool:
        return not self._unpaused.is_set()

    def set_paused(self, paused: bool) -> None:
        if paused and not self.cancelled:
            self._unpaused.clear()
        else:
            self._unpaused.set()
            self._on_wake()

    def cancel(self) -> None:
        """Stop soon, and from now on deliver nothing, not even the end."""
        self._cancelled.set()
        self.set_paused(False)


class Worker(QObject):
    """Owns every job. Callbacks run on the window's thread."""

    refused = Signal(str)  # a job failed for a reason that its message explains
    delivering = Signal()  # the jobs' callbacks are about to run

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        self._computing: dict[object, Callable[[], None] | None] = {}
        self._allowed = Event()
        self._allowed.set()
        self._timer = QTimer(self, interval=POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def start(
        self,
        steps: Steps[T],
        on_progress: Callable[[Progress[T]], None],
        on_end: Callable[[Exception | None], None] = lambda error: None,
    ) -> Job:
        """`on_progress` may miss steps, but never the result. `on_end` gets the error, if any."""
        # A collection on a worker thread could destroy Qt objects there, so `_poll` collects.
        gc.disable()
        job = Job(steps, on_progress, on_end, self._allowed, self._wake)
        self._jobs.append(job)
        job.thread.start()
        self._wake()
        return job

    def compute(self, key: object, work: Callable[[], T], on_result: Callable[[T], None]) -> None:
        """Run one function. Requests with the same key take turns, and only the newest waits."""

        def at_once() -> Steps[T]:
            yield from ()
            return work()

        self.compute_in_steps(key, at_once(), on_result)

    def compute_in_steps(self, key: object, work: Steps[T], on_result: Callable[[T], None]) -> None:
        """As `compute`, but wherever the work yields, it gives way to a newer request."""
        if key in self._computing:
            self._computing[key] = lambda: self.compute_in_steps(key, work, on_result)
            return

        def until_overtaken() -> Steps[tuple[T] | None]:
            try:
                while True:
                    yield Progress(next(work).fraction)
                    if self._computing[key]:
                        return None
            except StopIteration as end:
                return (end.value,)  # boxed, since None is a result too

        def arrived(progress: Progress[tuple[T] | None]) -> None:
            if progress.partial:
                on_result(*progress.partial)

        def take_turn(error: Exception | None) -> None:
            if waiting := self._computing.pop(key):
                waiting()

        self._computing[key] = None
        self.start(until_overtaken(), arrived, take_turn)

    def hold_all(self, held: bool) -> None:
        """Rest every job, or let them go on."""
        if held:
            self._allowed.clear()
        else:
            self._allowed.set()

    def shut_down(self) -> None:
        """Cancel every job and wait for its thread."""
        for job in self._jobs:
            job.cancel()
        for job in self._jobs:
            job.thread.join()
        self._jobs.clear()
        self._computing.clear()
        self._poll()

    def _wake(self) -> None:
        if self._jobs and not (self._timer.isActive() and self._timer.interval() == POLL_MS):
            self._timer.start(POLL_MS)

    def _poll(self) -> None:
        self.delivering.emit()
        for job in list(self._jobs):
            if job in self._jobs:  # a callback may have run a dialog, and so this method
                self._deliver(job)
        if not self._jobs:
            self._timer.stop()
            gc.enable()
            # Python is slow to look at old objects, and by then closed figures have piled up.
            if gc.get_count()[2] > 1:
                gc.collect()
                return_free_pages()
            return
        if all(job.paused for job in self._jobs):
            self._timer.start(_PAUSED_POLL_MS)
        if gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(1 if gc.get_count()[1] > gc.get_threshold()[1] else 0)

    def _deliver(self, job: Job) -> None:
        ended = not job.thread.is_alive()  # read first, so that the last report is not missed
        if ended:
            self._jobs.remove(job)
        try:
            job.deliver()
        finally:
            if ended and not job.cancelled:
                job.on_end(job.error)
        if not ended or job.cancelled or job.error is None:
            return
        if not isinstance(job.error, InputError | ChildProcessError):
            raise job.error  # to the application's handler of unexpected errors
        self.refused.emit(str(job.error))
