"""Running jobs side by side: results, errors, pausing, and that nothing is left behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain, repeat
from pathlib import Path

import pytest

from mentalbm.jobs import pool, processes
from mentalbm.jobs.pool import run_together
from tests.jobs import child_jobs
from tests.jobs.child_jobs import POOL

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="uses signals")

PIDS = partial(child_jobs.pids)


def first_item(arrivals):
    return next(arrived for arrived in arrivals if arrived)[0]


def everything(arrivals):
    return list(chain.from_iterable(arrivals))


@pytest.fixture(autouse=True)
def no_thread_left():
    yield
    assert not [each for each in threading.enumerate() if each.name == "mentalbm-job"]


def test_threads_deliver_every_item_but_the_nones():
    jobs = [iter([1, None, 2]), iter([]), iter([0, 3])]
    assert sorted(everything(run_together([partial(iter, job) for job in jobs], threads=2))) == [
        0,
        1,
        2,
        3,
    ]


def test_an_error_ends_the_other_threads():
    with pytest.raises(ZeroDivisionError):
        everything(run_together([partial(repeat, None), lambda: (1 / n for n in [0])], threads=2))


def test_processes_deliver_every_item_of_more_jobs_than_cores():
    jobs = [partial(child_jobs.ten_from, 10 * n) for n in range(pool.MOST_PROCESSES + 2)]
    assert sorted(everything(POOL.run(jobs))) == list(range(10 * len(jobs)))


def test_a_child_is_asked_for_nothing_during_a_pause_and_goes_on_after_it(monkeypatch):
    requests, send = [], POOL.messages.write
    monkeypatch.setattr(POOL.messages, "write", lambda *args: (requests.append(args), send(*args)))
    with closing(POOL.run([partial(child_jobs.idling)])) as arrivals:
        while len(requests) < 3:
            next(arrivals)
        time.sleep(0.3)
        paused_at = len(requests)
        time.sleep(0.4)
        assert len(requests) <= paused_at + 1  # one may have been on its way
        while len(requests) < paused_at + 3:
            next(arrivals)


@posix
def test_closing_ends_the_child():
    with closing(POOL.run([PIDS])) as arrivals:
        pid = first_item(arrivals)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_closing_does_not_wait_for_a_child_that_is_busy():
    with closing(POOL.run([partial(child_jobs.sleeping)])) as arrivals:
        assert [next(arrivals) for _ in range(20)] == [[]] * 20


@posix
def test_a_killed_child_is_reported():
    with closing(POOL.run([PIDS])) as arrivals:
        pid = first_item(arrivals)
        assert pid != os.getpid()
        os.kill(pid, signal.SIGKILL)
        with pytest.raises(ChildProcessError, match="ended unexpectedly"):
            everything(arrivals)


@posix
def test_only_work_in_the_background_has_low_priority():
    def niceness():
        return everything(POOL.run([partial(child_jobs.niceness)]))[0]

    with ThreadPoolExecutor() as threads:
        assert threads.submit(niceness).result() == min(os.nice(0) + 5, 19)
    assert niceness() == os.nice(0)


@posix
@pytest.mark.parametrize("ending", ["os.kill(os.getpid(), 9)", "os.kill(os.getpid(), 2)", "pass"])
def test_a_script_with_no_main_guard_leaves_no_child_however_it_ends(tmp_path, ending):
    # The child opens a named pipe, whose reader sees the end only when the child has gone.
    os.mkfifo(tmp_path / "alive")
    (tmp_path / "script.py").write_text(
        "import os, functools\n"
        "from tests.jobs import child_jobs\n"
        "arrivals = child_jobs.POOL.run([functools.partial(child_jobs.hold, 'alive')])\n"
        "print(next(filter(None, arrivals)) != [os.getpid()], flush=True)\n" + ending
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
    ) as script:
        assert (tmp_path / "alive").read_bytes() == b""
        assert script.stdout.read() == b"True\n"


@pytest.mark.parametrize("program", ["some-host-program", "python-that-is-missing"])
def test_jobs_run_here_where_no_child_can_start(monkeypatch, tmp_path, program):
    monkeypatch.setattr(sys, "executable", str(tmp_path / program))
    with closing(POOL.run([PIDS])) as arrivals:
        assert first_item(arrivals) == os.getpid()


def test_jobs_run_here_if_the_child_cannot_import_us(monkeypatch):
    monkeypatch.setattr(processes, "_START", "import no_such_module")
    with closing(POOL.run([PIDS])) as arrivals:
        assert first_item(arrivals) == os.getpid()


@pytest.mark.parametrize(
    ("job", "said"),
    [(child_jobs.failing, "ZeroDivisionError"), (child_jobs.unlisted_result, "set.* not listed")],
)
def test_a_childs_unforeseen_error_is_told_with_its_traceback(job, said):
    with pytest.raises(RuntimeError, match=said) as raised:
        everything(POOL.run([partial(job)]))
    assert "Traceback" in raised.value.__notes__[0]
