"""A child process that runs generators for its parent, one slice of time per request.

Threads cannot share the interpreter lock well over such small arrays, and would take it from the
window. `multiprocessing` is not used because its children run the caller's script again, which
breaks one that has no `__main__` guard.

The child works only when asked and ends when its pipe closes, so it rests when its parent
pauses and cannot outlive it. Only plain data passes through the pipes: see messages.py.
"""

import os
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import IO, Any, TypeVar

from mentalbm.jobs.messages import Messages, NotListedError

T = TypeVar("T")

Job = Callable[[], Iterator[T | None]]
_Failure = tuple[Exception, str]  # and its traceback

CHILD_FLAG = "--internal-child-process"  # how a frozen app starts itself as a child
SLICE = 0.04  # seconds of work for each request

_GREETING = b"mentalbm child\n"
_NICENESS = 5  # gives way to the window, yet does not starve beside other busy programs
# Otherwise Linux's allocator hands each freed array back, and asks for it again an epoch later.
_KEEP_FREED_MEMORY = dict.fromkeys(("MALLOC_TOP_PAD_", "MALLOC_MMAP_THRESHOLD_"), "16000000")
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "MKL_NUM_THREADS")
_START = "import sys; sys.path[:] = sys.argv[1:]; from {module} import POOL; POOL.serve()"

_frozen_app_serves = False


def freeze_support(serve_pool: Callable[[], None]) -> None:
    """A frozen app calls this first. In a child it calls `serve_pool`, which never returns."""
    global _frozen_app_serves
    _frozen_app_serves = True
    if sys.argv[1:] == [CHILD_FLAG]:
        serve_pool()


class Child:
    """One child process. Where none can be started, its jobs run in the calling thread."""

    def __init__(self, module: str, messages: Messages, low_priority: bool) -> None:
        self._messages = messages
        self._process = _start(module, low_priority)
        self._serving: bool | None = None  # not known until it has greeted us

    def run(self, job: Job[T]) -> Iterator[T | None]:
        """What `job()` yields, with fewer Nones. The pool must list the job and its items."""
        if self._process is None:
            yield from job()
            return
        requests, replies = self._pipes()
        if self._serving is None:
            # Anything before the greeting was printed by a start-up hook of this Python.
            self._serving = any(line.endswith(_GREETING) for line in replies)
            yield None
        if not self._serving:
            yield from job()
            return
        try:
            self._messages.write(requests, job)
            while True:
                self._messages.write(requests, None)  # one ahead, so that the child never waits
                items, finished, failure = self._messages.read(replies)
                yield from items
                if finished:
                    self._messages.read(replies)  # the empty reply to the request ahead
                    break
                yield None
        except (OSError, EOFError) as cause:
            raise ChildProcessError(
                "A training process ended unexpectedly. The computer may be out of memory."
            ) from cause
        if failure is not None:
            error, where = failure
            error.add_note(where)
            raise error

    def kill(self) -> None:
        """End it now. A thread that is waiting for it wakes up."""
        if self._process is not None:
            self._process.kill()

    def close(self) -> None:
        """End it and free its pipes, once no thread is using them."""
        if self._process is not None:
            self._process.kill()
            for pipe in self._pipes():
                with suppress(OSError):  # a request that was never read
                    pipe.close()
            self._process.wait()

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        assert self._process and self._process.stdin and self._process.stdout
        return self._process.stdin, self._process.stdout


def _command(module: str) -> list[str] | None:
    if getattr(sys, "frozen", False):
        return [sys.executable, CHILD_FLAG] if _frozen_app_serves else None
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return None  # Python is embedded in some other program
    home = Path(__file__).parents[2]  # a notebook may have left the folder it imported us from
    return [sys.executable, "-c", _START.format(module=module), *map(str, [*sys.path, home])]


def _start(module: str, low_priority: bool) -> "subprocess.Popen[bytes] | None":
    command = _command(module)
    if command is None:
        return None
    # In a group of its own, Ctrl-C reaches only the parent, which then ends it.
    options: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        options = {"creationflags": flags | low_priority * subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | dict.fromkeys(_ONE_THREAD, "1") | _KEEP_FREED_MEMORY,
            **options,
        )
    except OSError:
        return None
    if low_priority and sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + _NICENESS)
    return process


def serve(messages: Messages) -> None:
    """The child's whole life. A request is a new job, or None to go on with the last."""
    requests, replies = os.fdopen(0, "rb", closefd=False), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a stray print must not reach the pipe
    try:
        replies.write(_GREETING)
        replies.flush()
        running: Iterator[object] = iter(())
        while True:
            job = messages.read(requests)
            if job is not None:
                running = _started(job)
            try:
                messages.write(replies, _advance(running, messages))
            except NotListedError as error:
                running = iter(())
                messages.write(replies, ([], True, _failure(error, messages)))
    finally:
        os._exit(0)  # the parent has gone, or will report our end; a frozen app would show a box


def _started(job: Job[T]) -> Iterator[T | None]:
    yield from job()


def _advance(
    running: Iterator[object], messages: Messages
) -> tuple[list[object], bool, _Failure | None]:
    """One slice's items, whether the job has ended, and the error that ended it."""
    items: list[object] = []
    end = monotonic() + SLICE
    try:
        for item in running:
            if item is not None:
                items.append(item)
            if monotonic() > end:
                return items, False, None
    except Exception as error:
        return items, True, _failure(error, messages)
    return items, True, None


def _failure(error: Exception, messages: Messages) -> _Failure:
    where = "In a child process:\n" + "".join(traceback.format_exception(error))
    if messages.can_carry(error):
        return error, where
    if isinstance(error, MemoryError):  # NumPy has a kind of its own
        return MemoryError(str(error)), where
    return RuntimeError(f"{type(error).__name__}: {error}"), where
