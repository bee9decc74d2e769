"""Jobs for the tests of child processes, and a pool that accepts them."""

import os
import time
from itertools import chain, repeat

from mentalbm.jobs.pool import Pool


def pids():
    return iter(os.getpid, None)  # without end


def idling():
    return repeat(None)


def ten_from(start):
    return range(start, start + 10)


def sleeping():
    return map(time.sleep, [0.1, 3600])


def niceness():
    yield os.nice(0)


def hold(path):
    os.open(path, os.O_WRONLY)
    return chain([os.getpid()], repeat(None))


def failing():
    yield 1 / 0


def unlisted_result():
    yield {1, 2}


POOL = Pool(
    __name__, [], [pids, idling, ten_from, sleeping, niceness, hold, failing, unlisted_result]
)
