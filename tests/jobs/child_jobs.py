"""Jobs for the tests of child processes."""

import os
import time
from itertools import chain, count, repeat


def pids():
    return iter(os.getpid, None)  # without end


def times():
    return (time.sleep(0.01) or time.time() for _ in count())


def sleeping():
    time.sleep(0.1)
    yield os.getpid()
    time.sleep(3600)


def long_messages():
    return chain([os.getpid()], (time.sleep(0.05) or bytes(20_000_000) for _ in count()))


def niceness():
    yield os.nice(0)


def hold(path):
    os.open(path, os.O_WRONLY)
    return chain([os.getpid()], repeat(None))


def failing():
    yield 1 / 0
