"""Clocks and scales that the sections share."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter, thread_time

import numpy as np
import psutil

from mentalbm.analysis.runner import finish_study
from mentalbm.analysis.study import Plan, Study, make_plan
from mentalbm.model.settings import resolve

SEED = 1000


def default_plan(preset: str = "standard") -> Plan:
    return make_plan(None, resolve(preset), seed=SEED)


def timed_study(plan: Plan) -> tuple[Study, float]:
    start = perf_counter()
    return finish_study(plan), perf_counter() - start


def processor_seconds() -> float:
    """Used so far by this process and its ended children. Windows leaves the children out."""
    return sum(os.times()[:4])


def side_by_side(calls: Sequence[Callable[[], object]], rounds: int) -> np.ndarray:
    """Each call's median processor seconds. They take turns, so that all meet the same noise."""
    seconds = np.empty((rounds, len(calls)))
    for turn, index in np.ndindex(seconds.shape):
        start = thread_time()
        calls[index]()
        seconds[turn, index] = thread_time() - start
    return np.median(seconds, axis=0)


def megabytes(process: psutil.Process) -> float:
    """Resident memory of a process and its children. Shared libraries count in each of them."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += each.memory_info().rss
    return total / 1e6
