"""Running jobs side by side: results, errors, pausing, and that nothing is left behind."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain
from multiprocessing import spawn
from pathlib import Path

import pytest

from mentalbm.jobs.pool import run_here, run_in_processes
from tests.jobs import child_jobs

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def first_item(arrivals):
    return next(filter(None, arrivals))[0]


def everything(arrivals):
    return list(chain.from_iterable(arrivals))


@pytest.fixture(autouse=True)
def no_child_left():
    yield
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("run", [run_here, run_in_processes])
def test_every_item_but_the_nones_arrives_from_more_jobs_than_cores(run):
    jobs = [partial(iter, [2 * number, None, 2 * number + 1]) for number in range(8)]
    assert sorted(everything(run(jobs))) == list(range(16))


def test_a_childs_error_is_raised_with_its_traceback_and_ends_the_other_jobs():
    with pytest.raises(ZeroDivisionError) as raised:
        everything(run_in_processes([child_jobs.failing, child_jobs.times]))
    assert "1 / 0" in str(raised.value.__cause__)


def test_a_child_rests_during_a_pause_and_goes_on_after_it():
    with closing(run_in_processes([child_jobs.times])) as arrivals:
        first_item(arrivals)
        time.sleep(0.25)
        resumed, times = time.time(), []
        while not times or times[-1] < resumed:
            times += next(arrivals)
    assert sum(moment < resumed for moment in times) <= 10  # two slices, of five items at most


@posix
def test_closing_ends_a_child_that_is_busy():
    with closing(run_in_processes([child_jobs.sleeping])) as arrivals:
        pid = first_item(arrivals)
        assert next(arrivals) == []
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@posix
def test_a_killed_child_is_reported_even_in_mid_message():
    with closing(run_in_processes([child_jobs.long_messages])) as arrivals:
        pid = first_item(arrivals)
        assert pid != os.getpid()
        time.sleep(0.05)
        os.kill(pid, signal.SIGKILL)
        with pytest.raises(ChildProcessError):
            everything(arrivals)


@posix
def test_only_work_in_the_background_has_low_priority():
    def niceness():
        return first_item(run_in_processes([child_jobs.niceness]))

    with ThreadPoolExecutor() as threads:
        assert threads.submit(niceness).result() == min(os.nice(0) + 5, 19)
    assert niceness() == os.nice(0)


@posix
@pytest.mark.parametrize("ending", ["os.kill(os.getpid(), 9)", "os.killpg(0, 2)", "pass"])
def test_a_script_with_no_main_guard_leaves_no_child_however_it_ends(tmp_path, ending):
    # The child opens a named pipe, whose reader sees the end only when the child has gone.
    os.mkfifo(tmp_path / "alive")
    (tmp_path / "script.py").write_text(
        "import os, functools\n"
        "from mentalbm.jobs.pool import run_in_processes\n"
        "from tests.jobs import child_jobs\n"
        "arrivals = run_in_processes([functools.partial(child_jobs.hold, 'alive')])\n"
        "print(next(filter(None, arrivals)) != [os.getpid()], flush=True)\n" + ending
    )
    with subprocess.Popen(
        [sys.executable, "script.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as script:
        assert (tmp_path / "alive").read_bytes() == b""
        assert script.stdout.read() == b"True\n"


def test_jobs_run_here_if_python_is_embedded(monkeypatch):
    monkeypatch.setattr(sys, "executable", "some-host-program")
    with closing(run_in_processes([child_jobs.pids])) as arrivals:
        assert first_item(arrivals) == os.getpid()


def test_jobs_run_here_if_the_child_fails_to_start(monkeypatch):
    monkeypatch.setattr(spawn, "get_command_line", lambda **_: [sys.executable, "-c", "exit(1)"])
    with closing(run_in_processes([child_jobs.pids])) as arrivals:
        assert first_item(arrivals) == os.getpid()
