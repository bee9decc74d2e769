"""Clocks and scales that the sections share."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter, thread_time

import numpy as np
import psutil

from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import Study, make_plan
from mentalbm.model.settings import resolve

SEED = 1000
STANDARD = make_plan(None, resolve("standard"), 20, SEED)  # the yardstick: 100 networks


def standard_study() -> tuple[Study, float]:
    """And its elapsed seconds, with the start of the child processes."""
    start = perf_counter()
    return finish_study(STANDARD), perf_counter() - start


def side_by_side(
    calls: Sequence[Callable[[], object]], rounds: int, repeats: int = 1
) -> np.ndarray:
    """Each call's median processor seconds. They take turns, so that all meet the same noise."""
    seconds = np.empty((rounds, len(calls)))
    for turn, index in np.ndindex(seconds.shape):
        start = thread_time()
        for _ in range(repeats):
            calls[index]()
        seconds[turn, index] = (thread_time() - start) / repeats
    return np.median(seconds, axis=0)


def megabytes() -> float:
    """Resident memory of this process and its children. Shared libraries count in each of them."""
    total = 0
    for process in [psutil.Process(), *psutil.Process().children()]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6
