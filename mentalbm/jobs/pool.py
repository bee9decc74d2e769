"""Run several long generators side by side, behind one generator that can pause and stop."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from threading import Event, Thread, current_thread, main_thread
from time import monotonic
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from mentalbm.jobs.messages import Messages
from mentalbm.jobs.processes import Child, Job, serve

T = TypeVar("T")

HEARTBEAT = 0.05  # seconds between yields
_ABANDONED = 4 * HEARTBEAT  # with no call for this long, the caller has paused
_REST = 1  # seconds between a paused job's looks at whether the program has ended
MOST_PROCESSES = 6  # each costs about 40 MB


def cores() -> int:
    """How many processes to run at once."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_PROCESSES)


class Pool:
    """Child processes that accept only plain data and the listed classes and functions.

    Keep it as `POOL` in the named module, which each child imports to get the same lists.
    """

    def __init__(
        self, module: str, records: Iterable[type], functions: Iterable[Callable[..., Any]]
    ) -> None:
        self._module = module
        self.messages = Messages([*records, MemoryError, RuntimeError], functions)

    def serve(self) -> None:
        """Be one of the children, until the parent has gone."""
        serve(self.messages)

    def run(self, jobs: Sequence[Job[T]]) -> Generator[list[T], None, None]:
        """As `run_together`, on every core. A job is a `partial` of a listed function."""
        waiting = _queue(jobs)

        def feed(child: Child) -> Iterator[T | None]:
            for job in _taking(waiting):
                yield from child.run(job)

        # Work driven from a background thread gives way to what is in front: the window.
        background = current_thread() is not main_thread()
        with ExitStack() as ending:
            children = [
                ending.enter_context(closing(Child(self._module, self.messages, background)))
                for _ in range(min(len(jobs), cores()))
            ]
            feeds = [partial(feed, child) for child in children]
            arrivals = ending.enter_context(closing(run_together(feeds, threads=cores())))
            for child in children:
                ending.callback(child.kill)  # first, so that no thread is left waiting for a reply
            for arrived in arrivals:  # noqa: UP028 (`yield from` would close it before the kills)
                yield arrived


def run_together(jobs: Sequence[Job[T]], threads: int = 1) -> Generator[list[T], None, None]:
    """Start the jobs in order, and yield what they have produced at every heartbeat.

    A job yields None wherever it may be paused or stopped. The jobs rest while the caller does
    not iterate, and closing this generator ends them. A job's exception is raised here.
    More threads help only jobs that wait: computing ones fight over the interpreter lock.
    """
    waiting = _queue(jobs)
    produced: SimpleQueue[T] = SimpleQueue()
    endings: SimpleQueue[BaseException | None] = SimpleQueue()  # one from each thread
    working = min(threads, len(jobs))
    closed, called = Event(), Event()
    last_call = monotonic()

    def may_go_on() -> bool:
        while monotonic() - last_call > _ABANDONED and not closed.is_set():
            called.wait(_REST)
            if not main_thread().is_alive():  # Python would wait for this thread for ever
                raise RuntimeError("The program ended while this work was paused.")
        return not closed.is_set()

    def work() -> None:
        try:
            for item in chain.from_iterable(job() for job in _taking(waiting)):
                if item is not None:
                    produced.put(item)
                if not may_go_on():
                    break
        except BaseException as error:
            endings.put(error)
        else:
            endings.put(None)

    # The matrices are too small for BLAS's own threads, which would only fight with ours.
    with threadpool_limits(1), ExitStack() as ending:
        try:
            for _ in range(working):
                thread = Thread(target=work, name="mentalbm-job")
                thread.start()
                ending.callback(thread.join)
            while working:
                last_call = monotonic()
                called.set()
                with suppress(Empty):
                    if (error := endings.get(timeout=HEARTBEAT)) is not None:
                        raise error
                    working -= 1
                called.clear()
                yield [produced.get() for _ in range(produced.qsize())]
        finally:
            closed.set()
            called.set()


def _queue(jobs: Sequence[T]) -> deque[T]:
    """A deque is used as it is, so that its owner can add jobs while they run."""
    return jobs if isinstance(jobs, deque) else deque(jobs)


def _taking(shared: deque[T]) -> Iterator[T]:
    """Takes from a queue that other threads take from too."""
    while True:
        try:
            item = shared.popleft()
        except IndexError:
            return
        yield item
