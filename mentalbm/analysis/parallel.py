"""Run several long generators side by side, behind one generator that can pause and stop."""

import os
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from queue import Empty, SimpleQueue
from threading import Event, current_thread, main_thread
from time import monotonic
from typing import TypeVar

from threadpoolctl import threadpool_limits

from mentalbm.analysis.processes import Child, Job

T = TypeVar("T")

HEARTBEAT = 0.05  # seconds between yields
_ABANDONED = 4 * HEARTBEAT  # with no call for this long, the caller has paused
MOST_PROCESSES = 6  # each costs about 40 MB


def cores() -> int:
    """How many processes to run at once."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_PROCESSES)


def run_in_processes(jobs: Sequence[Job[T]]) -> Generator[list[T], None, None]:
    """As `run_together`, on every core. A job is a picklable call that returns the iterator."""
    waiting = deque(jobs)

    def feed(child: Child) -> Iterator[T | None]:
        while True:
            try:
                job = waiting.popleft()
            except IndexError:
                return
            yield from child.run(job)

    # Work driven from a background thread gives way to what is in front: the window.
    background = current_thread() is not main_thread()
    with ExitStack() as ending:
        children = [ending.enter_context(closing(Child(background))) for _ in jobs[: cores()]]
        feeds = [feed(child) for child in children]
        arrivals = ending.enter_context(closing(run_together(feeds, threads=cores())))
        for child in children:
            ending.callback(child.kill)  # first, so that no thread is left waiting for a reply
        for arrived in arrivals:  # noqa: UP028 (`yield from` would close it before the kills)
            yield arrived


def run_together(
    jobs: Sequence[Iterator[T | None]], threads: int = 1
) -> Generator[list[T], None, None]:
    """Start the jobs in order, and yield what they have produced at every heartbeat.

    A job yields None wherever it may be paused or stopped. The jobs rest while the caller does
    not iterate, and closing this generator ends them. A job's exception is raised here.
    More threads help only jobs that wait: computing ones fight over the interpreter lock.
    """
    produced: SimpleQueue[T] = SimpleQueue()
    closed, a_job_ended = Event(), Event()
    last_call = monotonic()

    def run(job: Iterator[T | None]) -> None:
        while not closed.is_set():
            if monotonic() - last_call > _ABANDONED:
                closed.wait(HEARTBEAT)
                continue
            try:
                item = next(job)
            except StopIteration:
                return
            if item is not None:
                produced.put(item)

    # The matrices are too small for BLAS's own threads, which would only fight with ours.
    with threadpool_limits(1), ThreadPoolExecutor(threads, "mentalbm-job") as pool:
        try:
            waiting = [pool.submit(run, job) for job in jobs]
            for future in waiting:
                future.add_done_callback(lambda _: a_job_ended.set())
            while waiting:
                last_call = monotonic()
                a_job_ended.wait(HEARTBEAT)
                a_job_ended.clear()
                for future in [each for each in waiting if each.done()]:
                    waiting.remove(future)
                    future.result()
                yield _drain(produced)
        finally:
            closed.set()


def _drain(queue: SimpleQueue[T]) -> list[T]:
    items = []
    try:
        while True:
            items.append(queue.get_nowait())
    except Empty:
        return items
