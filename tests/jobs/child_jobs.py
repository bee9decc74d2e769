"""Jobs for the tests of child processes, and the start of a child that accepts them."""

import os
import time
from functools import cache
from itertools import chain, repeat

from mentalbm.analysis import cargo
from mentalbm.jobs.messages import Messages

START = (
    "import sys; sys.path[:] = sys.argv[1:]; from tests.jobs import child_jobs; "
    "from mentalbm.jobs import processes as p; p._messages = child_jobs.messages; p.serve()"
)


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


@cache
def messages():
    ours = [pids, idling, ten_from, sleeping, niceness, hold, failing, unlisted_result]
    return Messages(cargo.RECORDS, [*cargo.JOBS, *ours])
