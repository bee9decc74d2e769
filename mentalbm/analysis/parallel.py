"""Run several long generators on a few threads, behind one generator that can pause and stop."""

import os
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from threading import Event
from time import monotonic
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")

HEARTBEAT = 0.05  # seconds between yields
_ABANDONED = 4 * HEARTBEAT  # with no call for this long, the caller has paused
_MOST_THREADS = 4  # beyond this they only queue for the interpreter lock


def run_together(jobs: Sequence[Iterator[T | None]]) -> Generator[list[T], None, None]:
    """Start the jobs in order, and yield what they have produced at every heartbeat.

    A job yields None wherever it may be paused or stopped. The jobs rest while the caller does
    not iterate, and closing this generator ends them. A job's exception is raised here.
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

    threads = min(os.cpu_count() or 1, _MOST_THREADS)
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
