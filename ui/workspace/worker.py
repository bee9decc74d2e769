"""The one way to run long work: `Steps` on a thread, with pause, cancel, progress and errors.

The thread only stores the latest progress. A timer on the window's thread collects it,
because a signal for every epoch would flood the event loop.
"""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps, part

from .memory import return_free_pages

T = TypeVar("T")
POLL_MS = 16  # a frame
_PAUSED_POLL_MS = 1000
_NOT_BEGUN = Progress[Any](0)


def in_one_step(work: Callable[[], T]) -> Steps[T]:
    yield from ()
    return work()


@dataclass(eq=False)
class Job:
    key: object
    steps: Steps[Any]
    on_progress: Callable[[Progress[Any]], None]
    on_end: Callable[[Exception | None], None]
    thread: Thread | None = None  # none while it waits for its turn
    paused: bool = False
    superseded: bool = False  # it stops where it next yields
    cancelled: bool = False  # the same, and it delivers nothing more, not even its end
    done: bool = False
    error: Exception | None = None
    interrupted: Event = field(default_factory=Event)  # ends a rest at once
    _latest: Progress[Any] = _NOT_BEGUN  # with the latest partial result so far
    _delivered: Progress[Any] = _NOT_BEGUN

    def cancel(self) -> None:
        self.cancelled = True
        self.interrupted.set()

    def advance(self) -> None:
        """Do one step."""
        try:
            if not self.cancelled:
                self._note(next(self.steps))
            if self.cancelled or self.superseded:
                self.steps.close()
                self.done = True
        except StopIteration as end:
            self._note(Progress(1.0, end.value))
            self.done = True
        except Exception as error:
            self.error, self.done = error, True

    def _note(self, progress: Progress[Any]) -> None:
        so_far = self._latest.partial if progress.partial is None else progress.partial
        self._latest = Progress(progress.fraction, so_far)

    def deliver(self) -> None:
        """Tell what is new, on the window's thread. A partial result is told only once."""
        latest, before = self._latest, self._delivered
        self._delivered, is_new = latest, latest.partial is not before.partial
        if not self.cancelled and (is_new or latest.fraction != before.fraction):
            self.on_progress(latest if is_new else Progress(latest.fraction))


class Worker(QObject):
    """Owns every job. Callbacks run on the window's thread."""

    refused = Signal(str)  # a job failed for a reason that its message explains
    _job_done = Signal()  # from its thread, so that a result does not wait for the timer

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        self._held = False
        self._timer = QTimer(self, interval=POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)
        self._job_done.connect(self._poll, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def start(
        self,
        steps: Steps[T],
        on_progress: Callable[[Progress[T]], None],
        on_end: Callable[[Exception | None], None] = lambda error: None,
        key: object = None,
    ) -> Job:
        """`on_progress` may miss steps, but never the result. `on_end` gets the error, if any.

        Jobs with the same key take turns: the older stops where it next yields, and only the
        newest waits for that.
        """
        job = Job(object() if key is None else key, steps, on_progress, on_end)
        for older in self._with_key(job.key):
            older.superseded = True
            if older.thread is None:
                self._jobs.remove(older)
        self._jobs.append(job)
        self._start_waiting()
        self._wake()
        return job

    def compute(self, key: object, work: Callable[[], T], on_result: Callable[[T], None]) -> None:
        """Run one function, for work whose result nobody keeps, such as writing a file."""
        self.compute_in_steps(key, in_one_step(work), on_result)

    def compute_in_steps(self, key: object, work: Steps[T], on_result: Callable[[T], None]) -> None:
        def boxed() -> Steps[tuple[T]]:
            return ((yield from part(work, 0, 1)),)  # since None is a result too

        def arrived(progress: Progress[tuple[T]]) -> None:
            if progress.partial:
                on_result(*progress.partial)

        self.start(boxed(), arrived, key=key)

    def cancel(self, key: object) -> None:
        for job in self._with_key(key):
            job.cancel()
        self._wake()

    def set_paused(self, job: Job, paused: bool) -> None:
        job.paused = paused
        self._wake()

    def hold_all(self, held: bool) -> None:
        """Rest every job, or let them go on."""
        self._held = held

    def resting(self, job: Job) -> bool:
        return (job.paused or self._held) and not job.cancelled

    def shut_down(self) -> None:
        """Cancel every job and wait for its thread."""
        for job in self._jobs:
            job.cancel()
        for job in self._jobs:
            if job.thread:
                job.thread.join()
        self._jobs.clear()
        self._poll()

    def _with_key(self, key: object) -> list[Job]:
        return [job for job in self._jobs if job.key == key and not job.cancelled]

    def _start_waiting(self) -> None:
        for job in self._jobs:
            if job.thread is None and (job.cancelled or self._with_key(job.key)[0] is job):
                # A collection on a worker thread could destroy Qt objects, so `_poll` collects.
                gc.disable()
                job.thread = Thread(target=self._run, args=[job], name="worker", daemon=True)
                job.thread.start()

    def _run(self, job: Job) -> None:
        while not job.done:
            if self.resting(job):
                job.interrupted.wait(0.05)
            else:
                job.advance()
        self._job_done.emit()

    def _wake(self) -> None:
        if self._jobs and not (self._timer.isActive() and self._timer.interval() == POLL_MS):
            self._timer.start(POLL_MS)

    def _poll(self) -> None:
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
        ended = job.done  # read first, so that the last report is not missed
        if ended and job.thread:
            job.thread.join()
            self._jobs.remove(job)
            self._start_waiting()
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
