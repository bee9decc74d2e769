"""The one way to run long work: `Steps` on a thread, with pause, cancel, progress and errors.

The thread only stores the latest progress. A timer on the window's thread collects it,
because a signal for every epoch would flood the event loop.
"""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from threading import Thread
from time import sleep
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mentalbm.errors import InputError
from mentalbm.jobs.steps import Progress, Steps

from ..commands import COMMANDS
from .memory import collect_garbage

T = TypeVar("T")
_POLL_MS, _PAUSED_POLL_MS = 16, 1000


def in_one_step(work: Callable[[], T]) -> Steps[T]:
    yield from ()
    return work()


@dataclass(eq=False)
class Job:
    key: object
    steps: Steps[Any]
    report: Callable[["Job"], None]  # called at each poll, and for the last time once it has ended
    thread: Thread | None = None  # none while it waits for its turn
    paused: bool = False
    superseded: bool = False  # it stops where it next yields
    cancelled: bool = False  # the same, and it reports nothing more
    fraction: float = 0
    value: Any = None  # its result, or the latest partial one
    error: Exception | None = None
    returned: bool = False
    done: bool = False  # its thread has nothing more to do
    ended: bool = False  # and the window's thread has seen that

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
            self.returned = self.done = True
        except Exception as error:
            self.error, self.done = error, True

    def _note(self, progress: Progress[Any]) -> None:
        self.fraction = progress.fraction
        if progress.partial is not None:
            self.value = progress.partial


class Worker(QObject):
    """Owns every job. Callbacks run on the window's thread."""

    _job_done = Signal()  # from its thread, so that a result does not wait for the timer

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        self._held = False
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)
        self._job_done.connect(self._poll, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def start(self, key: object, steps: Steps[Any], report: Callable[[Job], None]) -> Job:
        """Jobs with one key take turns: the older stops where it next yields, for the newest."""
        for older in self._with_key(key):
            older.superseded = True
            older.cancelled = older.thread is None
        self._jobs.append(job := Job(key, steps, report))
        self._start_waiting()
        self._timer.start(_POLL_MS)
        return job

    def compute(self, key: object, work: Callable[[], T], on_result: Callable[[T], object]) -> None:
        """Run one function, for work whose result nobody keeps, such as writing a file."""
        self.compute_in_steps(key, in_one_step(work), on_result)

    def compute_in_steps(
        self, key: object, work: Steps[T], on_result: Callable[[T], object]
    ) -> None:
        def report(job: Job) -> None:
            if job.ended and job.returned:
                on_result(job.value)

        self.start(key, work, report)

    def cancel(self, key: object) -> None:
        for job in self._with_key(key):
            job.cancelled = True

    def set_paused(self, job: Job, paused: bool) -> None:
        job.paused = paused
        self._timer.start(_POLL_MS)

    def hold_all(self, held: bool) -> None:
        """Rest every job, or let them go on."""
        self._held = held

    def resting(self, job: Job) -> bool:
        return (job.paused or self._held) and not job.cancelled

    def shut_down(self) -> None:
        """Cancel every job and wait for its thread."""
        for job in self._jobs:
            job.cancelled = True
        while self._jobs:
            if thread := self._jobs.pop().thread:
                thread.join()
        self._poll()

    def _with_key(self, key: object) -> list[Job]:
        return [job for job in self._jobs if job.key == key and not job.cancelled]

    def _start_waiting(self) -> None:
        self._jobs = [job for job in self._jobs if job.thread or not job.cancelled]
        for job in self._jobs:
            if job.thread is None and self._with_key(job.key)[0] is job:
                gc.disable()  # a collection on that thread could destroy Qt objects
                job.thread = Thread(target=self._run, args=[job], name="worker", daemon=True)
                job.thread.start()

    def _run(self, job: Job) -> None:
        while not job.done:
            if self.resting(job):
                sleep(0.05)
            else:
                job.advance()
        self._job_done.emit()

    def _poll(self) -> None:
        for job in list(self._jobs):
            if job in self._jobs:  # a callback may have run a dialog, and so this method
                self._hear(job)
        if not self._jobs:
            self._timer.stop()
            gc.enable()
        elif all(job.paused for job in self._jobs):
            self._timer.start(_PAUSED_POLL_MS)
        collect_garbage(at_rest=not self._jobs)

    def _hear(self, job: Job) -> None:
        if job.done and job.thread:
            job.thread.join()
            job.ended = True
            self._jobs.remove(job)
            self._start_waiting()
        if job.cancelled:
            return
        error = job.error if job.ended else None
        job.report(job)
        if isinstance(error, InputError | ChildProcessError):
            COMMANDS.refused.emit(str(error))
        elif error:
            raise error  # to the application's handler of unexpected errors
