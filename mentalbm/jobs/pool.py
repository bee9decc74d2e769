"""Runs many long generators behind one generator, which can be paused and stopped.

A job yields its items, and None wherever else it may be interrupted. The jobs rest while the caller
does not iterate, and closing the generator ends them. A job's exception is raised to the caller.
"""

import os
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from contextlib import ExitStack, closing
from itertools import chain
from typing import TypeVar

from threadpoolctl import threadpool_limits

from mentalbm.jobs.child import Child, Job, can_start_children, run_slice

T = TypeVar("T")

HEARTBEAT = 0.05  # seconds between yields, at most
MOST_PROCESSES = 6  # each costs about 40 MB


def cores() -> int:
    """How many processes to run at once."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_PROCESSES)


def run_here(jobs: Sequence[Job[T]]) -> Generator[list[T], None, None]:
    """One job after another in the caller's thread. Yields the items of each slice of time."""
    running, finished = chain.from_iterable(job() for job in jobs), False
    with threadpool_limits(1):  # the matrices are too small for BLAS's own threads
        while not finished:
            items, finished = run_slice(running)
            yield items


def run_in_processes(jobs: Sequence[Job[T]]) -> Generator[list[T], None, None]:
    """As `run_here`, on every core. Where no child can start, it is `run_here`."""
    with ExitStack() as ending:
        count = min(len(jobs), cores()) if can_start_children() else 0
        try:
            children = [ending.enter_context(closing(Child())) for _ in range(count)]
        except (OSError, NotImplementedError):  # no program to start, or no semaphores
            children = []
        while wait([child.started for child in children], HEARTBEAT).not_done:
            yield []
        children = [child for child in children if not child.started.exception()]
        yield from _share_out(deque(jobs), children) if children else run_here(jobs)


def _share_out(waiting: deque[Job[T]], children: list[Child]) -> Generator[list[T], None, None]:
    try:
        while waiting or any(child.slices for child in children):
            for child in children:
                if waiting and not child.slices:
                    child.begin(waiting.popleft())
            due = [child.slices[0] for child in children if child.slices]
            wait(due, HEARTBEAT, FIRST_COMPLETED)
            yield [item for child in children for item in child.collect()]
    except BrokenExecutor as cause:
        raise ChildProcessError(
            "A training process ended unexpectedly. The computer may be out of memory."
        ) from cause
