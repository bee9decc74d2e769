"""A child process that runs a generator for its parent, one slice of time for each request.

Threads cannot share the interpreter lock well over such small arrays, and would take it from the
window. A child works only when asked, so it rests when its parent pauses.
"""

import copyreg
import ctypes
import multiprocessing
import os
import pickle  # noqa: TID251 (between our own processes, never in a file)
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock, Thread, current_thread, main_thread
from time import monotonic
from types import MappingProxyType, ModuleType
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")

Job = Callable[[], Iterator[T | None]]

SLICE = 0.04  # seconds of work for each request
_NICENESS = 5  # gives way to the window, yet does not starve beside other busy programs
_BELOW_NORMAL = 0x4000  # the same on Windows
_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3  # glibc's names

_starting = Lock()
_running: Iterator[object] = iter(())  # in a child, its job


def run_slice(running: Iterator[T | None]) -> tuple[list[T], bool]:
    """The items of one slice of time, and whether they were the last."""
    items, end = [], monotonic() + SLICE
    for item in running:
        if item is not None:
            items.append(item)
        if monotonic() > end:
            return items, False
    return items, True


def can_start_children() -> bool:
    """Not if Python is embedded in another program, or is a worker of somebody's own pool."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    is_our_app = getattr(sys, "frozen", False)
    return (is_python or is_our_app) and not multiprocessing.current_process().daemon


class Child(ProcessPoolExecutor):
    """A pool of one, so that every slice of a job goes to the process that holds its generator."""

    _call_queue: Any
    _result_queue: Any

    def __init__(self) -> None:
        # Work driven from a background thread gives way to what is in front: the window.
        in_background = current_thread() is not main_thread()
        super().__init__(1, multiprocessing.get_context("spawn"), _set_up, (in_background,))
        with _apart_from_the_caller():
            self.started = self.submit(os.getpid)
        # While we hold the child's ends of the pipes, its death in mid-message would hang us.
        self._call_queue._reader.close()
        self._result_queue._writer.close()
        self.slices: deque[Future[bytes]] = deque()  # requested, and not yet collected

    def begin(self, job: Job[Any]) -> None:
        """The second request is one ahead, so that the child never waits for the next."""
        self.slices += [self.submit(_advance, job), self.submit(_advance)]

    def collect(self) -> Iterator[Any]:
        """The items that have arrived. Requests another slice for each that was not the last."""
        while self.slices and self.slices[0].done():
            items, finished = pickle.loads(self.slices.popleft().result())
            if not finished:
                self.slices.append(self.submit(_advance))
            yield from items

    def close(self) -> None:
        """End it now, even in the middle of a slice."""
        for process in list(self._processes.values()):
            process.kill()
        self.shutdown()


@contextmanager
def _apart_from_the_caller() -> Iterator[None]:
    """A child started here does not run the caller's script again, which may have no `__main__`
    guard, and does not hear Ctrl+C, which is for its parent."""
    home = str(Path(__file__).parents[2])
    with _starting, ExitStack() as restoring:
        restoring.callback(sys.modules.update, __main__=sys.modules["__main__"])
        sys.modules["__main__"] = ModuleType("__main__")
        sys.path.append(home)  # a notebook may have left the folder that it imported us from
        restoring.callback(sys.path.pop)
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            restoring.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _set_up(low_priority: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    threadpool_limits(1)
    if sys.platform == "win32":
        if low_priority:
            this_process = ctypes.c_void_p(-1)
            ctypes.windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL)
        return
    if low_priority:
        os.nice(_NICENESS)
    # Otherwise Linux's allocator hands each freed array back, and asks for it again an epoch later.
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        for option in (_M_TOP_PAD, _M_MMAP_THRESHOLD):
            set_option(option, 16_000_000)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


def _advance(job: Job[Any] | None = None) -> bytes:
    """The next slice, of a new job or of the last. We pickle it, so that read-only stays so."""
    global _running
    if job is not None:
        _running = iter(job())
    copyreg.pickle(MappingProxyType, lambda mapping: (_read_only, (dict(mapping),)))
    return pickle.dumps(run_slice(_running), protocol=5)  # the first to keep an array's flag


def _read_only(mapping: dict[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(mapping)
